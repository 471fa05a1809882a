"""`wakka doctor`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ..bridge.checks import Check, all_checks
from ..play.roms import check_rom
from . import options
from .output import JsonOption, print_json, results

REPORT = Path("wakka-arcade-report.zip")
FAILED = 1  # the exit code after a failed check


def command(
    game: options.Game = "atari",
    rom: options.Rom = None,
    out: Annotated[Path, Option(metavar="FILE", help="Where a report on the arcade goes, if one is due.")] = REPORT,
    minutes: Annotated[int, Option(help="How long to play the arcade, in the game's time.")] = 1,
    json: JsonOption = False,
) -> None:
    """Check what this machine has for playing from the screen; or with --game arcade, wakka against your ROM."""
    check_rom(game, rom)
    if rom:
        from ..evaluation.board_report import check_board

        checks = check_board(game, rom, out, minutes)
    else:
        checks = all_checks()
    ok = all(check.ok for check in checks)
    if json:
        print_json({"ok": ok, "checks": [check._asdict() for check in checks]})
    else:
        _print_checks(checks, on_board=bool(rom))
    if not ok:
        raise Exit(FAILED)


def _print_checks(checks: list[Check], on_board: bool) -> None:
    width = 2 + max(len(check.name) for check in checks)
    for check in checks:
        results.print(f"{'ok' if check.ok else 'NO':4}{check.name:{width}}{check.detail}")
        if check.remedy and not on_board:
            results.print(f"{'':{4 + width}}{check.remedy}")
    verdict = next((check.remedy for check in checks if not check.ok), "Memory, pictures and the simulator agree.")
    results.print(f"\n{verdict}" if on_board else "\nPlaying from RAM needs none of these.")
