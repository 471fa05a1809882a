"""`python -m lab transfer`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wakka.cli import options
from wakka.cli.output import JsonOption, show
from wakka.evaluation.statistics import Estimate
from wakka.support.progress import notes

from ..transfer import transfer


def transfer_command(
    out: Annotated[Path, Option(metavar="DIR", help="Where the report goes.")] = Path("runs/transfer"),
    quick: Annotated[bool, Option("--quick", help="A few seconds' run, too small to measure anything.")] = False,
    jobs: options.Jobs = 0,
    json: JsonOption = False,
) -> None:
    """Measure whether the simulator ranks parameter sets as the ROM does."""
    figures = transfer(out, quick, jobs)
    summary = (
        f"Rank correlation over {len(figures['rom_means'])} parameter sets: {figures['rank_correlation']:.3f}.\n"
        f"The defaults average {Estimate(**figures['defaults_simulator'])} in the simulator and "
        f"{Estimate(**figures['defaults_rom'])} on the ROM, a difference of {figures['defaults_difference']:+.1%}."
    )
    show(json, figures, [summary])
    notes.print(f"Wrote {out / 'transfer.html'}.")
