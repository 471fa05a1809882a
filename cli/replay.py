"""`wakka replay`."""

from pathlib import Path
from typing import Annotated

import typer

from ..game.errors import InputError
from ..play.outputs import Outputs
from ..play.recording import Recording
from ..play.setup import Setup
from . import options
from .commentary import print_outcome, status_line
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
    outputs = Outputs(None, video, video_from, watch, play_game=lambda _setup, _seed, seats: recording.replay(seats))
    with status_line() as status:
        outcome = outputs.play(Setup(), recording.seed, [status])
    if outcome.score != recording.score:
        raise InputError(
            f"{file} claims a score of {recording.score:,}, but its actions score {outcome.score:,}. "
            "It was altered, or made with another version of ale-py."
        )
    print_outcome(outcome, json)
    if not json:
        results.print("The score matches the recording.")
