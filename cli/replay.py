"""`wakka replay`."""

from pathlib import Path
from typing import Annotated

import typer

from ..evaluation.outputs import Outputs
from ..game.errors import InputError
from ..play.emulators.ale import Replay
from ..play.outcome import Ending, Outcome
from ..play.recording import Recording
from ..play.setup import Setup
from . import options
from .commentary import commentary
from .output import JsonOption, results


def command(
    file: Annotated[Path, typer.Argument(help="A recording, from wakka play --record.")],
    video: options.Video = None,
    video_from: options.VideoFrom = 0,
    watch: options.Watch = False,
    json: JsonOption = False,
) -> None:
    """Play a recording back on the ROM, and check its score."""
    recording = Recording.load(file)
    setup = Setup(max_frames=0, sticky=recording.sticky, mode=recording.mode)

    def check(outcome: Outcome) -> None:
        if outcome.ending != Ending.INTERRUPTED and outcome.score != recording.score:
            raise InputError(
                f"{file} claims a score of {recording.score:,}, but its actions score {outcome.score:,}. "
                "It was altered, or made with another version of ale-py."
            )

    outputs = Outputs(None, video, video_from, watch)
    emulator = Replay(outputs.with_sound(setup), recording.frames())
    with commentary(json, check) as commentator:
        outputs.play(setup, recording.seed, [commentator], emulator)
    if not json:
        results.print("The score matches the recording.")
