"""`wakka experiment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..evaluation.parallel import open_workers
from ..evaluation.seeds import MAX_SEARCH_SEED
from ..experiments.papers import EXPERIMENTS, Study, StudyResults, run_experiment
from ..experiments.papers.results import QUICK_NOTE
from ..game.arcade import read_maze
from ..support.progress import notes
from . import options
from .output import INTERRUPTED, JsonOption, print_json, print_table, results

MAX_GAMES = 5000


def command(
    name: Annotated[str, Argument(help=", ".join(EXPERIMENTS))],
    out: Annotated[Path | None, Option(metavar="DIR", help="Where the report goes; runs/NAME unless given.")] = None,
    quick: Annotated[bool, Option("--quick", help="A small run, of under a minute.")] = False,
    seed: Annotated[int, Option(min=0, max=MAX_SEARCH_SEED, help="Decides every random choice.")] = 0,
    game: Annotated[str, Option(help="arcade, thesis, atari, or for grid rom; the paper's own unless given.")] = "",
    maze: Annotated[Path | None, Option(metavar="FILE", help="Run on your own maze.")] = None,
    games: Annotated[int | None, Option(min=2, max=MAX_GAMES, help="Games or trials of each case.")] = None,
    ghosts: Annotated[
        list[str] | None, Option(metavar="TEAM", help="A file or module:Class, for the tournament.")
    ] = None,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    json: JsonOption = False,
) -> None:
    """Rerun an experiment of the two papers, and set each published claim beside the result."""
    out = out or Path("runs", name)
    drawing = read_maze(maze) if maze else None
    try:
        with open_workers(jobs, scheduler) as workers:
            found = run_experiment(Study(name, out, seed, quick, game, drawing, games or 0, ghosts or (), workers))
    except KeyboardInterrupt:
        notes.print(f"Stopped. Any finished games are in {out}, and the same command carries on from them.")
        raise Exit(INTERRUPTED) from None
    if json:
        print_json(found.as_dict())
    else:
        _print(found)
    if speed := found.figures.get("games_a_second"):
        notes.print(f"{found.figures['games']:,} games, at {speed:,.0f} a second.")
    notes.print(f"Wrote {out / 'report.html'}, with its plots and CSV files.")


def _print(found: StudyResults) -> None:
    results.print(found.method)
    for table in (*found.summaries.values(), found.claims_table()):
        results.print()
        print_table(*table)
    if found.study.quick:
        results.print(f"\n{QUICK_NOTE}")
