"""`wakka eval`."""

from operator import attrgetter
from pathlib import Path
from typing import Annotated

from typer import Option

from ..evaluation.forecast import most_seconds
from ..evaluation.outputs import Outputs
from ..evaluation.provenance import provenance
from ..evaluation.summary import play_checked, summarise
from ..evaluation.workers import open_workers
from ..game.errors import InputError
from ..play.outcome import Outcome
from ..play.setup import versions_of
from ..support.progress import tracked
from ..viewer.scene import FRAME_RATE
from . import options
from .game import Chosen, with_game_options
from .output import JsonOption, print_json
from .sheets import SheetsOption, check_sheet, write_sheet
from .tables import print_games, print_handling, print_levels


@with_game_options
def command(
    chosen: Chosen,
    seed: options.FirstSeed = 0,
    games: options.Games = 30,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    record: options.RecordFolder = None,
    video: options.VideoFolder = None,
    deaths: Annotated[Path | None, Option(metavar="DIR", help="Save a clip and states of each death here.")] = None,
    watch: Annotated[bool, Option("--watch", help="Show the games in a window, one by one.")] = False,
    by_level: Annotated[bool, Option("--by-level", help="Also print where the points came from.")] = False,
    table: SheetsOption = None,
    json: JsonOption = False,
) -> None:
    """Play many games of the ROM. The defaults are the standard protocol."""
    outputs, outcomes = Outputs(record, video, 0, watch, deaths, numbered=True), list[Outcome]()
    setup, seeds, in_turn = chosen.setup, range(seed, seed + games), watch or bool(chosen.window)
    if scheduler and (in_turn or record or video or deaths):
        raise InputError("A cluster's workers can't use this machine's screen or folders. Leave out --scheduler.")
    for path in table or ():
        check_sheet(path)
    with (
        outputs.folders_for(seeds),
        open_workers(1 if in_turn else jobs, scheduler) as workers,
        chosen.open_window() as window,
    ):
        if scheduler:
            most, calls = None, [(0, setup, versions_of(setup), each) for each in seeds]
            finished = (game for _, game in workers(play_checked, calls))
        else:
            most = games * setup.max_frames / FRAME_RATE if in_turn else most_seconds(setup, games, jobs)
            finished = workers(outputs.play, [(setup, each, (), window) for each in seeds])
        try:
            outcomes.extend(tracked(finished, games, most=most))
        finally:
            totals = window.totals(len(outcomes)) if window else {}
            outcomes.sort(key=attrgetter("seed"))
            result = summarise(outcomes) | totals | provenance(setup, (game.seed for game in outcomes))
            if json:
                print_json(result)
            elif outcomes:
                if by_level:
                    print_levels(outcomes)
                print_handling({str(game.seed): game.handling for game in outcomes} | {"All": totals})
                print_games(outcomes)
            for path in table if table and outcomes else ():
                write_sheet(path, [result | {"name": setup.agent}])
