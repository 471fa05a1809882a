"""`python -m lab scaling`."""

from typing import Annotated

from typer import Option

from wakka.cli.output import JsonOption, show

from ..scaling import scaling


def scaling_command(
    quick: Annotated[bool, Option("--quick", help="A few seconds' run, too small to measure anything.")] = False,
    json: JsonOption = False,
) -> None:
    """Time a search on one core, on two, and at ten times the trials. It needs two idle cores."""
    figures = scaling(quick)
    summary = (
        f"Two cores search {figures['two_cores_vs_one']:.2f} times as fast as one.\n"
        f"In a search ten times as long, a trial takes {figures['trial_time_at_ten_times']:.2f} times as long."
    )
    show(json, figures, [summary])
