"""`wakka compare`."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..agents.parameters import agent_named_in
from ..bridge.ale import MAX_SEED
from ..evaluation.saved_results import read_results
from ..evaluation.scoring import compare
from ..evaluation.seeds import FIRST_COMPARISON_SEED
from ..evaluation.summary import Summary
from ..play.setup import Setup
from . import options
from .game import Chosen, with_contender_options
from .output import JsonOption, print_json
from .tables import TablesOption, print_comparison

DEFAULT_GAMES = 10
CONTENDERS_HELP = "Agents' names, .toml parameter files or saved .json results. LABEL=... names one's row."
SEED_HELP = f"Seed of the first game: {FIRST_COMPARISON_SEED:,}, or as in the first saved result."
GAMES_HELP = f"How many games: {DEFAULT_GAMES}, or as in the first saved result."

Contender = Setup | Summary


@with_contender_options
def command(
    chosen: Chosen,
    contenders: Annotated[list[str], Argument(help=CONTENDERS_HELP)],
    seed: Annotated[int | None, Option(min=0, max=MAX_SEED - options.MAX_GAMES, help=SEED_HELP)] = None,
    games: Annotated[int | None, Option(min=1, max=options.MAX_GAMES, help=GAMES_HELP)] = None,
    jobs: options.Jobs = 0,
    scheduler: options.Scheduler = None,
    table: TablesOption = None,
    json: JsonOption = False,
) -> None:
    """Play agents or parameter files on the same seeds, beside any saved results, and give each one's lead."""
    choices, rows = zip(*(row for contender in contenders for row in _rows_of(contender, chosen)), strict=True)
    with compare(_distinct(choices), rows, _seeds(seed, games, rows), jobs, scheduler, table or ()) as comparison:
        if json:
            print_json(comparison)
        else:
            print_comparison(comparison)


def _rows_of(argument: str, chosen: Chosen) -> Iterator[tuple[list[str], Contender]]:
    """Yields each row that an argument stands for, after the names that it could have."""
    label, _, given = ("", "", argument) if "=" not in argument or os.path.isfile(argument) else argument.partition("=")
    path = Path(given)
    if given.lower().endswith(".json"):
        for result in read_results(path):
            own = result.pop("name")
            files = [label] if label else [""] * bool(own) + _tails(path.with_suffix(""))
            yield [f"{file} {own}".strip() for file in files], result
    elif given.lower().endswith(".toml"):  # one that names no agent is for that of --agent
        yield [label] if label else _tails(path), chosen.for_agent(agent_named_in(path) or chosen.setup.agent, path)
    else:
        yield [label or given], chosen.for_agent(given, None)


def _tails(path: Path) -> list[str]:
    """A file's name, and then that with one more of its folders at a time."""
    return [Path(*path.parts[-count:]).as_posix() for count in range(1, len(path.parts) + 1)]


def _distinct(choices: Sequence[Sequence[str]]) -> list[str]:
    """Gives each row the first of its names that no other could have, or else its first with a number."""
    wanted = Counter(name for names in choices for name in names)
    given = Counter[str]()
    distinct: dict[str, None] = {}
    for names in choices:
        name = next((name for name in names if wanted[name] == 1), "")
        while not name or name in distinct:
            given[names[0]] += 1
            name = f"{names[0]} ({given[names[0]]})"
        distinct[name] = None
    return list(distinct)


def _seeds(first: int | None, count: int | None, rows: Sequence[Contender]) -> Sequence[int]:
    """Unless they are given, those of the first saved result, so that new games are paired with its own."""
    saved = next((row["seeds"] for row in rows if not isinstance(row, Setup)), None)
    usual = saved or range(FIRST_COMPARISON_SEED, FIRST_COMPARISON_SEED + DEFAULT_GAMES)
    if first is None and count is None:
        return usual
    start = usual[0] if first is None else first
    return range(start, start + (count or len(usual)))
