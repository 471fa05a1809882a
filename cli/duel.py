"""`wakka duel`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..agents.registry import BUILT_IN, DEFAULT_AGENT, load_params
from ..game.arcade import read_maze
from ..play.setup import MAX_FRAMES, Setup
from ..play.teams import TEAMS
from ..viewer.duel import HUMAN, duel
from ..viewer.window import has_display
from . import options
from .commentary import commentary
from .output import JsonOption


def command(
    ghosts: Annotated[str, Option(metavar="TEAM", help=f"{', '.join(TEAMS)}, or a TOML file.")] = "classic",
    agent: Annotated[str, Option(help=f"{HUMAN}, {', '.join(BUILT_IN)}, or module:Class.")] = DEFAULT_AGENT,
    game: Annotated[str, Option(help="arcade, or thesis: equal speeds, no pills, free reversal.")] = "arcade",
    maze: Annotated[Path | None, Option(metavar="FILE", help="Play on your own maze.")] = None,
    seed: Annotated[int, Option(min=0, max=options.MAX_SEED, help="Seed of the ghosts' choices.")] = 0,
    max_frames: Annotated[int, Option(min=1, max=10**9, help="Stop after so many frames.")] = MAX_FRAMES,
    params: options.ParamsFile = None,
    video: options.Video = None,
    watch: Annotated[
        bool | None, Option(help="Show a window. By default, if there is a display and no --video or --json.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Play the simulated arcade against a team of ghosts, or watch an agent do so."""
    values, drawing = {} if agent == HUMAN else load_params(agent, params), read_maze(maze) if maze else None
    setup = Setup(game, max_frames, sticky=0.0, ghosts=ghosts, maze=drawing, agent=agent, params=values)
    watch = has_display() and not video and not json if watch is None else watch
    with commentary(json, agent=agent, ghosts=ghosts, game=game) as commentator:
        duel(setup, seed, watch, video, [commentator])
