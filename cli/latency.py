"""`wakka latency`."""

from pathlib import Path
from typing import Annotated

import typer

from ..agents.registry import DEFAULT_AGENT
from ..bridge.emulators import STELLA
from ..bridge.mame import rom_folder
from ..support.files import make_folder
from ..support.progress import notes
from . import options
from .game import check_rom
from .output import INTERRUPTED, JsonOption, print_json, print_table, results


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the CSV files and the report go.")] = Path("latency"),
    trials: Annotated[int, typer.Option(min=1, max=10_000, help="Reversals to time, for each source.")] = 40,
    agent: options.Agent = DEFAULT_AGENT,
    params: options.ParamsFile = None,
    game: options.Game = "atari",
    rom: options.Rom = None,
    stella: Annotated[bool, typer.Option(help="Also time Stella, if it is installed.")] = True,
    sweep: Annotated[bool, typer.Option("--sweep", help="Also play with delays of 0 to 12 frames.")] = False,
    games: Annotated[int, typer.Option(min=1, max=1000, help="Games at each point of the sweep.")] = 5,
    max_frames: Annotated[int, typer.Option(min=1, help="The length of the sweep's games, at most.")] = 6000,
    jobs: options.Jobs = 0,
    json: JsonOption = False,
) -> None:
    """Compare the latency of playing from RAM and from the screen."""
    from ..evaluation.latency import sweep as latency_sweep
    from ..evaluation.latency import timing
    from ..evaluation.latency.findings import PAGE, Findings
    from ..screen.opening import WindowOptions

    check_rom(game, rom)
    # Without sticky actions the seed would change nothing, so they stay on, though they too lose turns.
    where = {"game": game, "rom": rom, "emulator": "mame" if rom else "ale"}
    setup = options.make_setup(agent, params, **where, max_frames=max_frames)
    if rom:
        windows = [WindowOptions("mame", game=game, rom=rom_folder(rom), share_ram=True)]
    else:
        with_stella = stella and STELLA.launcher and STELLA.launcher.program.find()
        windows = [WindowOptions(name) for name in (("ale", "stella") if with_stella else ("ale",))]
    make_folder(out)
    page = out / PAGE
    findings = Findings(setup, {})
    for window in windows:
        notes.print(f"Timing {window.launch}.")
        findings.timings |= timing.measure(setup, window, trials)
        findings.machine = timing.machine()
        findings.write(out)  # now, in case what follows is cut short
    total = games * 2 * len(latency_sweep.DELAYS) if sweep else 0
    if sweep:
        findings.sweep = latency_sweep.sweep(setup, games, jobs)
        findings.write(out)
    if json:
        print_json(findings.as_dict() | {"report": str(page)})
    else:
        results.print(f"{findings.conclusion()}\n")
        print_table(*findings.narrow_stage_table())
        if findings.sweep:
            results.print()
            print_table(*findings.sweep_table())
        results.print(f"\n{findings.conditions()}\nReport: {page}")
    if sum(point.games for point in findings.sweep) < total:
        raise typer.Exit(INTERRUPTED)
