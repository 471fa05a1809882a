"""`wakka play` and `wakka duel`: one game."""

from typing import Annotated

from typer import Option

from ..agents.registry import BUILT_IN, DEFAULT_AGENT
from ..evaluation.outputs import Outputs
from ..game.arcade import read_maze
from ..game.errors import InputError
from ..play.outcome import HUMAN
from ..play.setup import SIMULATOR
from ..play.teams import CLASSIC
from ..viewer.spectators import Showing
from ..viewer.window import has_display
from . import options
from .game import Chosen, with_game_options
from .output import JsonOption
from .terminal import commentary


@with_game_options
def play_command(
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


WATCH_HELP = "Show a window. By default, if there is a display and no --video or --json."


def duel_command(
    ghosts: options.Ghosts = CLASSIC,
    agent: Annotated[str, Option(help=f"{HUMAN}, {', '.join(BUILT_IN)}, or module:Class.")] = DEFAULT_AGENT,
    game: Annotated[str, Option(help="arcade, or thesis: equal speeds, no pills, free reversal.")] = "arcade",
    maze: options.MazeFile = None,
    level: options.Level = 1,
    seed: Annotated[int, Option(min=0, max=options.MAX_SEED, help="Seed of the ghosts' choices.")] = 0,
    max_frames: options.GamesMaxFrames = None,
    params: options.ParamsFile = None,
    record: options.Record = None,
    video: options.Video = None,
    watch: Annotated[bool | None, Option(help=WATCH_HELP)] = None,
    json: JsonOption = False,
) -> None:
    """Play the simulated arcade against a team of ghosts, or watch an agent do so."""
    setup = options.make_setup(
        agent,
        params,
        human=agent == HUMAN,
        emulator=SIMULATOR,
        game=game,
        ghosts=ghosts,
        maze=maze and read_maze(maze),
        level=level,
        max_frames=max_frames,
        sticky=0.0,
    )
    if watch is None:
        watch = has_display() and not (video or json)
    with commentary(json, agent=agent, ghosts=ghosts, game=game) as commentator:
        Outputs(record, Showing(watch, video, lingers=True)).play(setup, seed, [commentator])
