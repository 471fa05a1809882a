"""`wakka duel`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ..agents.registry import BUILT_IN, DEFAULT_AGENT, load_params
from ..game.arcade import read_maze
from ..play.duel import HUMAN, duel
from ..play.loop import MAX_FRAMES, Ending
from ..play.simulated import Conditions
from ..play.teams import TEAMS
from ..play.viewer.window import has_display
from . import options
from .output import INTERRUPTED, JsonOption, print_json, results
from .spectators import describe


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
    """Play the arcade-style game against a team of ghosts, or watch an agent do so."""
    conditions = Conditions(game, max_frames, sticky=0.0, ghosts=ghosts, maze=read_maze(maze) if maze else None)
    watch = has_display() and not video and not json if watch is None else watch
    outcome = duel(agent, {} if agent == HUMAN else load_params(agent, params), seed, conditions, watch, video)
    if json:
        names = ("seed", "score", "frames", "levels", "ending")
        print_json({"agent": agent, "ghosts": ghosts, "game": game} | {name: getattr(outcome, name) for name in names})
    else:
        results.print(describe(outcome))
    if outcome.ending == Ending.INTERRUPTED and agent != HUMAN:  # for a player, Esc is the usual way out
        raise Exit(INTERRUPTED)
