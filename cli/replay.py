"""`wakka replay`."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..game.errors import InputError
from ..play.loop import Ending, replay_game
from ..play.recording import Recording
from . import options
from .output import INTERRUPTED, JsonOption, print_json, results
from .spectators import describe, seat_spectators


def command(
    file: Annotated[Path, typer.Argument(help="A recording, from wakka play --record.")],
    video: options.Video = None,
    video_from: options.VideoFrom = 0,
    watch: options.Watch = False,
    json: JsonOption = False,
) -> None:
    """Play a recording back on the ROM, and check its score."""
    recording = Recording.load(file)
    with ExitStack() as stack:
        outcome = replay_game(recording, seat_spectators(stack, watch, video, video_from))
    interrupted = outcome.ending == Ending.INTERRUPTED
    if not interrupted and outcome.score != recording.score:
        raise InputError(
            f"{file} claims a score of {recording.score:,}, but its actions score {outcome.score:,}. "
            "It was altered, or made with another version of ale-py."
        )
    if json:
        print_json(asdict(outcome))
    else:
        results.print(describe(outcome), "" if interrupted else "The score matches the recording.")
    if interrupted:
        raise typer.Exit(INTERRUPTED)
