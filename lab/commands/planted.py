"""`python -m lab planted`."""

from wakka.cli import options
from wakka.cli.output import JsonOption, print_json, print_table


def planted_command(seed: options.FirstSeed = 0, games: options.Games = 20, json: JsonOption = False) -> None:
    """Plant a mistake in good games, and see whether wakka review finds it and knows the better way."""
    from ..planted import rates, trial

    trials = [trial(each) for each in range(seed, seed + games)]
    if json:
        print_json(rates(trials) | {"trials": [each._asdict() for each in trials]})
    else:
        print_table(("Figure", "Value"), [(name.replace("_", " "), f"{x:,.2f}") for name, x in rates(trials).items()])
