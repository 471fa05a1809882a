"""`wakka eval`."""

from operator import attrgetter
from pathlib import Path
from typing import Annotated

from typer import Option

from ..play.cores import across_cores
from ..play.evaluation import summarise
from ..play.outcome import Outcome
from ..play.outputs import Outputs
from ..play.progress import tracked
from . import options
from .game import Chosen, with_game_options
from .output import JsonOption, print_json
from .tables import print_games, print_handling, print_levels


@with_game_options
def command(
    chosen: Chosen,
    seed: options.FirstSeed = 0,
    games: options.Games = 30,
    jobs: options.Jobs = 0,
    record: Annotated[Path | None, Option(metavar="DIR", help="Save each game's recording here.")] = None,
    video: Annotated[Path | None, Option(metavar="DIR", help="Save each game's video here.")] = None,
    deaths: Annotated[Path | None, Option(metavar="DIR", help="Save a clip and states of each death here.")] = None,
    watch: Annotated[bool, Option("--watch", help="Show the games in a window, one by one.")] = False,
    by_level: Annotated[bool, Option("--by-level", help="Also print where the points came from.")] = False,
    json: JsonOption = False,
) -> None:
    """Play many games of the ROM. The defaults are the standard protocol."""
    outputs, outcomes = Outputs(record, video, 0, watch, deaths, numbered=True), list[Outcome]()
    seeds = range(seed, seed + games)
    with outputs.folders_for(seeds), chosen.open_window() as window:
        calls = [(chosen.setup, each, (), window) for each in seeds]
        try:
            outcomes.extend(tracked(across_cores(outputs.play, calls, 1 if watch or window else jobs), games))
        finally:
            totals = window.totals(len(outcomes)) if window else {}
            outcomes.sort(key=attrgetter("seed"))
            if json:
                print_json(summarise(outcomes) | totals)
            elif outcomes:
                if by_level:
                    print_levels(outcomes)
                print_handling({str(game.seed): game.handling for game in outcomes} | {"All": totals})
                print_games(outcomes)
