"""`wakka experiment`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..experiments.papers import EXPERIMENTS, Study, run_experiment
from ..experiments.papers.study import QUICK
from ..game.arcade import read_maze
from ..support.progress import notes, progress
from . import options
from .output import INTERRUPTED, JsonOption, print_json, print_table, results


def command(
    name: Annotated[str, Argument(help=", ".join(EXPERIMENTS))],
    out: Annotated[Path | None, Option(metavar="DIR", help="Where the report goes; runs/NAME unless given.")] = None,
    quick: Annotated[bool, Option("--quick", help="A small run, of under a minute.")] = False,
    seed: Annotated[int, Option(min=0, max=10**9, help="Decides every random choice.")] = 0,
    game: Annotated[str, Option(help="arcade, thesis, atari, or for grid rom; the paper's own unless given.")] = "",
    maze: Annotated[Path | None, Option(metavar="FILE", help="Run on your own maze.")] = None,
    games: Annotated[int | None, Option(min=2, max=5000, help="Games or trials of each case.")] = None,
    ghosts: Annotated[list[str] | None, Option(metavar="FILE", help="A team to add to the tournament.")] = None,
    jobs: options.Jobs = 0,
    json: JsonOption = False,
) -> None:
    """Rerun an experiment of the two papers, and set each published claim beside the result."""
    out, drawing = out or Path("runs", name), read_maze(maze) if maze else None
    with progress(name, None) as show:
        study = Study(name, out, seed, quick, game, drawing, games or 0, ghosts or (), jobs, show)
        try:
            findings = run_experiment(study)
        except KeyboardInterrupt:
            notes.print("Stopped. A sweep or a climb resumes if you run the same command again.")
            raise Exit(INTERRUPTED) from None
    if json:
        print_json(findings.as_dict(replace(study, game=game or EXPERIMENTS[name][1][0])))
    else:
        results.print(findings.method)
        for table in (*findings.summaries.values(), findings.claims_table()):
            results.print()
            print_table(*table)
        if quick:
            results.print(f"\n{QUICK}")
    if speed := findings.figures.get("games_a_second"):
        notes.print(f"{findings.figures['games']:,} games, at {speed:,.0f} a second.")
    notes.print(f"Wrote {out / 'report.html'}, with its plots and CSV files.")
