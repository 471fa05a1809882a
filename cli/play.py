"""`wakka play`."""

from typing import Annotated

from typer import Option

from ..evaluation.outputs import Outputs
from ..game.errors import InputError
from ..viewer.spectators import Showing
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
    video_to: options.VideoTo = None,
    watch: options.Watch = False,
    show: Annotated[bool, Option("--show", help="As --watch if there is a display.")] = False,
    json: JsonOption = False,
) -> None:
    """Have an agent play one game, on the ROM or in the simulator, or play it yourself."""
    if show and has_display() and not chosen.window:
        watch = True
    if chosen.window and chosen.setup.human and not record:
        raise InputError("With --agent human on the screen, wakka only watches and records. Add --record FILE.")
    outputs = Outputs(record, Showing(watch, video, options.filmed_frames(video_from, video_to)))
    with chosen.open_window() as window, commentary(json) as commentator:
        outputs.play(chosen.setup, seed, [commentator], window)
