"""`wakka latency`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..agents.registry import DEFAULT_AGENT
from ..play.roms import check_rom
from . import options
from .output import JsonOption, print_json, print_table, results

if TYPE_CHECKING:
    from ..evaluation.latency.findings import LatencyFindings


def command(
    out: Annotated[Path, Option(metavar="DIR", help="Where the CSV files and the report go.")] = Path("latency"),
    trials: Annotated[int, Option(min=1, max=10_000, help="Reversals to time, for each source.")] = 40,
    agent: options.Agent = DEFAULT_AGENT,
    params: options.ParamsFile = None,
    game: options.Game = "atari",
    rom: options.Rom = None,
    stella: Annotated[bool, Option(help="Also time Stella, if it is installed.")] = True,
    sweep: Annotated[bool, Option("--sweep", help="Also play with delays of 0 to 12 frames.")] = False,
    games: Annotated[int, Option(min=1, max=1000, help="Games at each point of the sweep.")] = 5,
    max_frames: Annotated[int, Option(min=1, help="The length of the sweep's games, at most.")] = 6000,
    jobs: options.Jobs = 0,
    json: JsonOption = False,
) -> None:
    """Compare the latency of playing from RAM and from the screen."""
    from ..evaluation.latency.comparison import compare_latency

    check_rom(game, rom)
    # Sticky actions stay on in the sweep, though they too lose turns: without them, every seed is the same game.
    setup = options.make_setup(
        agent, params, game=game, rom=rom, emulator="mame" if rom else "ale", max_frames=max_frames
    )
    with compare_latency(setup, out, trials, stella, games if sweep else 0, jobs) as (findings, report):
        if json:
            print_json(findings.as_dict() | {"report": str(report)})
        else:
            _print(findings, report)


def _print(findings: "LatencyFindings", report: Path) -> None:
    results.print(f"{findings.conclusion()}\n")
    print_table(*findings.narrow_stage_table())
    if findings.sweep:
        results.print()
        print_table(*findings.sweep_table())
    results.print(f"\n{findings.conditions()}\nReport: {report}")
