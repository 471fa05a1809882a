"""`python -m lab planted`."""

from wakka.cli import options
from wakka.cli.output import JsonOption, show
from wakka.evaluation.documents import Table


def planted_command(seed: options.FirstSeed = 0, games: options.Games = 20, json: JsonOption = False) -> None:
    """Plant a mistake in good games, and see whether wakka review finds it and knows the better way."""
    from ..planted import rates, trial

    trials = [trial(each) for each in range(seed, seed + games)]
    rows = [(name.replace("_", " "), f"{rate:,.2f}") for name, rate in rates(trials).items()]
    show(json, rates(trials) | {"trials": [each._asdict() for each in trials]}, [Table(("Figure", "Value"), rows)])
