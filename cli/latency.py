"""`wakka latency`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..agents.registry import DEFAULT_AGENT
from ..bridge.emulators import LAUNCHED, STELLA
from ..game.errors import InputError
from ..play.roms import check_rom
from . import options, screen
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
    launch: Annotated[
        str | None, Option(metavar="EMULATOR", help=f"Also time {screen.EMULATORS}, or window for one that is open.")
    ] = None,
    stella: Annotated[bool, Option(help="Without --launch, also time Stella, if it is installed.")] = True,
    profile: screen.ProfileFile = None,
    region: screen.Region = None,
    keys: screen.KeyChanges = "",
    sweep: Annotated[bool, Option("--sweep", help="Also play with delays of 0 to 12 frames.")] = False,
    games: Annotated[
        int | None, Option(min=0, max=1000, help="Also play so many at each delay, for points; 0 for the times alone.")
    ] = None,
    max_frames: Annotated[int, Option(min=1, help="The length of each game, at most.")] = 6000,
    jobs: options.Jobs = 0,
    json: JsonOption = False,
) -> None:
    """Find how much later the screen is than RAM, and what that costs her."""
    from ..evaluation.latency.comparison import compare_latency

    check_rom(game, rom)
    if sweep and games == 0:
        raise InputError("--sweep needs games to play. Give --games 1 or more.")
    if not launch and (profile or region or keys):
        launch = screen.WINDOW
    if not launch and stella and not rom and STELLA.launcher and STELLA.launcher.program.find():
        launch = "stella"
    other = launch and screen.window_options(_to_launch(launch), keys, region, game, rom, profile=profile)
    # Sticky actions stay on in the games, though they too lose turns: without them, every seed is the same game.
    setup = options.make_setup(
        agent, params, game=game, rom=rom, emulator="mame" if rom else "ale", max_frames=max_frames
    )
    with compare_latency(setup, out, trials, other or None, games, sweep, jobs) as (findings, report):
        if json:
            print_json(findings.as_dict() | {"report": str(report)})
        else:
            _print(findings, report)


def _to_launch(name: str) -> str | None:
    if name.lower() not in (*LAUNCHED, screen.WINDOW):
        raise InputError(f"Can't time an emulator called {name!r}. Choose from {', '.join(LAUNCHED)} and window.")
    return None if name.lower() == screen.WINDOW else name.lower()


def _print(findings: "LatencyFindings", report: Path) -> None:
    for paragraph in filter(None, ("\n".join(findings.answer()), findings.conclusion())):
        results.print(f"{paragraph}\n")
    print_table(*findings.loop_table())
    if findings.sweep:
        results.print()
        print_table(*findings.sweep_table())
    results.print(f"\n{findings.conditions()}\nReport: {report}")
