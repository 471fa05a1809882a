"""`wakka eval`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..evaluation.folders import OutputFolders
from ..evaluation.scoring import evaluate
from ..evaluation.seeds import FIRST_REPORTED_SEED, REPORTED_GAMES
from . import options
from .game import Chosen, with_game_options
from .output import JsonOption, print_json
from .tables import TablesOption, print_result


@with_game_options
def command(
    chosen: Chosen,
    seed: options.FirstSeed = FIRST_REPORTED_SEED,
    games: options.Games = REPORTED_GAMES,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    record: options.RecordFolder = None,
    video: options.VideoFolder = None,
    deaths: Annotated[Path | None, Option(metavar="DIR", help="Save a clip and states of each death here.")] = None,
    watch: Annotated[bool, Option("--watch", help="Show the games in a window, one by one.")] = False,
    by_level: Annotated[bool, Option("--by-level", help="Also print where the points came from.")] = False,
    table: TablesOption = None,
    json: JsonOption = False,
) -> None:
    """Score an agent over many games. The defaults are the standard protocol."""
    seeds = range(seed, seed + games)
    folders = OutputFolders(record, video, deaths, watch)
    with evaluate(chosen.setup, seeds, jobs, scheduler, folders, table or (), chosen.open_window) as result:
        if json:
            print_json(result)
        else:
            print_result(result, by_level)
