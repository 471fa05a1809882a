"""`wakka tune`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from ..agents.registry import DEFAULT_AGENT
from ..evaluation.statistics import estimate
from ..game.errors import InputError
from ..play.simulated import Conditions
from ..support.progress import notes
from ..tuning.folder import BEST
from ..tuning.methods import METHODS
from ..tuning.search import DEFAULT_GAMES, DEFAULT_METHOD, DEFAULT_STEP, DEFAULT_TRIALS, MAX_GAMES, Search
from ..tuning.sides import GHOSTS, PLAYER
from ..tuning.space import parse_ranges, read_start
from ..tuning.tune import tune
from . import options
from .game import with_conditions
from .output import INTERRUPTED, JsonOption, print_json, print_table, results

DEFAULT_OUT = Path("runs/tune")
STAGES = {
    "search": "Winner, the search's seeds",
    "fresh": "Winner, fresh seeds",
    "rom": "Winner, real ROM",
    "defaults": "Defaults, fresh seeds",
}


@with_conditions
def command(
    conditions: Conditions,
    agent: options.Agent = DEFAULT_AGENT,
    side: Annotated[str, Option(help=f"Whose parameters: {PLAYER}, or {GHOSTS} that are written in Python.")] = PLAYER,
    method: Annotated[str, Option(help=f"{', '.join(METHODS)}.")] = DEFAULT_METHOD,
    trials: Annotated[
        int | None, Option(help=f"Candidates to try; for a grid, the most. {DEFAULT_TRIALS}, or all of a stepped grid.")
    ] = None,
    games: Annotated[int, Option(help="Simulated games for each candidate.")] = DEFAULT_GAMES,
    seed: Annotated[int, Option(help="Seed of the search. Its games' seeds start 1,000 higher.")] = 0,
    out: Annotated[Path, Option(metavar="DIR", help="Where results go. The same command resumes.")] = DEFAULT_OUT,
    ranges: Annotated[
        list[str] | None,
        Option("--range", metavar="NAME=LOW:HIGH:STEP", help="Narrow one; the step is optional. NAME=VALUE fixes it."),
    ] = None,
    only: Annotated[list[str] | None, Option(metavar="NAME,...", help="Vary these, and no others.")] = None,
    params: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Start from these values. Repeat it for several hill climbs.")
    ] = None,
    step: Annotated[float, Option(help="First step of hill-climb and cma, as a share of each range.")] = DEFAULT_STEP,
    fresh_games: Annotated[
        int | None, Option(min=0, max=MAX_GAMES, help="Simulated games to check the winner. 4 times --games.")
    ] = None,
    rom_games: Annotated[
        int | None, Option(min=0, max=MAX_GAMES, help="ROM games to check the winner. Half of --games, up to 10.")
    ] = None,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    json: JsonOption = False,
) -> None:
    """Search for an agent's best parameters in the simulator, then check them on the ROM."""
    files = [read_start(agent, path, conditions.game) for path in params or ()] or [{}]
    if side == GHOSTS and len(files) > 1:
        raise InputError("While the ghosts are tuned, --params sets the one player that they meet. Give one file.")
    search = Search(
        agent,
        method,
        trials,
        games,
        seed,
        conditions,
        ranges=parse_ranges(ranges or ()),
        only=[name.strip() for names in only or () for name in names.split(",") if name.strip()],
        starts=[{}] if side == GHOSTS else files,
        step=step,
        side=side,
        player_params=files[0] if side == GHOSTS else {},
    )
    try:
        report = tune(search, out, fresh_games, rom_games, jobs, scheduler)
    except KeyboardInterrupt:
        notes.print(f"Stopped. The finished trials are in {out}, and the same command carries on from them.")
        raise typer.Exit(INTERRUPTED) from None
    if json:
        print_json(report)
    else:
        _print_report(report, out, search.tuned.option)


def _print_report(report: dict[str, Any], out: Path, option: str) -> None:
    print_table(("Parameter", "Best"), [(name, f"{value:g}") for name, value in report["best_params"].items()])
    results.print()
    played = {title: report[stage]["scores"] for stage, title in STAGES.items() if report[stage]}
    rows = [(title, len(scores), estimate(scores)) for title, scores in played.items()]
    print_table(("Played", "Games", "Mean (95% interval)"), rows)
    if report["side"] == GHOSTS:
        results.print("\nThe ghosts' score is hers, negated.", end="")
    results.print(f"\nThe best of {report['trials']:,} trials, whose table and plots are in {out}.")
    results.print(f"To use it: {option} {out / BEST}")
