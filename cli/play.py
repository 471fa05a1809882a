"""`wakka play`."""

from typing import Annotated

from typer import Option

from ..evaluation.outputs import Outputs
from ..viewer.window import has_display
from . import options
from .commentary import commentary
from .game import Chosen, with_game_options
from .output import JsonOption


@with_game_options
def command(
    chosen: Chosen,
    seed: options.Seed = 0,
    record: options.Record = None,
    video: options.Video = None,
    video_from: options.VideoFrom = 0,
    watch: options.Watch = False,
    show: Annotated[bool, Option("--show", help="As --watch if there is a display.")] = False,
    json: JsonOption = False,
) -> None:
    """Play one game, on the ROM or in the simulator."""
    if show and has_display() and not chosen.window:
        watch = True
    outputs = Outputs(record, video, video_from, watch)
    with chosen.open_window() as window, commentary(json) as commentator:
        outputs.play(chosen.setup, seed, [commentator], window)
