"""`wakka fidelity`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..support.progress import notes
from .output import JsonOption, print_json, print_table, results

SHARES = ("frame_exact", "pacman_exact", "ghost_exact", "ghost_choice_covered")


def command(
    recordings: Annotated[list[Path], typer.Argument(help="Recordings, best made with --sticky 0.")],
    json: JsonOption = False,
) -> None:
    """Measure how true the simulator is to the ROM."""
    from ..experiments.fidelity import measure_fidelity

    with notes.status("Stepping the ROM and the simulator"):
        summary = measure_fidelity(recordings)
    if json:
        print_json(summary)
        return
    results.print(
        f"Log-loss of {summary['choices']:,} ghosts' choices: {summary['log_loss']:.3f}, "
        f"against {summary['uniform_log_loss']:.3f} for a uniform choice.\n"
        "In this table the simulator is told the ROM's choices, and its fruit is copied.\n"
    )
    rows = [_row(f"Level {figures['level']}", figures) for figures in summary["by_level"]]
    rows += [_row(f"Maze {figures['maze']}", figures) for figures in summary["by_maze"]]
    header = ("", "Frames", "Deaths", "One frame", "Her, 60", "Ghosts, 60", "Choices")
    print_table(header, [*rows, _row("All", summary)])
    if summary["fruit_windows"]:
        results.print(
            f"\nLeft to itself for 60 frames, the fruit is exact {summary['fruit_exact']:.1%} of the time, "
            f"and {summary['fruit_error']:.1f} pixels off on average."
        )
    results.print()
    print_table(
        ("Model's odds", "Taken", "Turns offered"),
        [(f"{row['expected']:.0%}", f"{row['taken']:.0%}", row["offered"]) for row in summary["calibration"]],
    )
    results.print()
    print_table(
        ("Disagreement", "Frames", "First at", "In"),
        [(key, row["frames"], row["first_frame"], row["recording"]) for key, row in summary["disagreements"].items()],
    )


def _row(name: str, figures: dict[str, Any]) -> tuple[object, ...]:
    shares = ("-" if figures[key] is None else f"{figures[key]:.2%}" for key in SHARES)
    return name, figures["frames"], figures["deaths"], *shares
