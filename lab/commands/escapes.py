"""`python -m lab escapes`."""

from itertools import islice
from typing import Annotated

from typer import Option

from wakka.cli import options
from wakka.cli.output import JsonOption, show
from wakka.evaluation.documents import Table
from wakka.support.progress import tracked


def escapes_command(
    seed: options.FirstSeed = 0,
    deaths: Annotated[int, Option(min=1, help="Deaths to review for each kind of clumsy player.")] = 20,
    json: JsonOption = False,
) -> None:
    """Review the deaths of clumsy players, and try each escape on the ROM."""
    from ..escapes import KINDS, counts, trials

    each_trial = (trial for kind in KINDS for trial in islice(trials(kind, seed), deaths))
    done = list(tracked(each_trial, deaths * len(KINDS), "Deaths"))
    rows = [(name.replace("_", " "), number) for name, number in counts(done).items()]
    show(json, counts(done) | {"trials": [each._asdict() for each in done]}, [Table(("Figure", "Deaths"), rows)])
