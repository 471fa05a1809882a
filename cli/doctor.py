"""`wakka doctor`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..bridge.checks import Check, all_checks
from ..play.loop import play_game
from ..play.setup import Setup
from ..support.files import check_writable
from ..support.progress import progress
from . import options
from .game import check_rom
from .output import JsonOption, print_json, results

REPORT = Path("wakka-arcade-report.zip")


def command(
    game: options.Game = "atari",
    rom: options.Rom = None,
    out: Annotated[Path, Option(metavar="FILE", help="Where a report on the arcade goes, if one is due.")] = REPORT,
    json: JsonOption = False,
) -> None:
    """Check what this machine has for playing from the screen; or with --game arcade, wakka against your ROM."""
    check_rom(game, rom)
    checks = _on_the_board(game, rom, out) if rom else all_checks()
    ok = all(check.ok for check in checks)
    if json:
        print_json({"ok": ok, "checks": [check._asdict() for check in checks]})
        return
    width = 2 + max(len(check.name) for check in checks)
    for check in checks:
        results.print(f"{'ok' if check.ok else 'NO':4}{check.name:{width}}{check.detail}")
        if check.remedy and not rom:
            results.print(f"{'':{4 + width}}{check.remedy}")
    verdict = next((check.remedy for check in checks if not check.ok), "All three agree on this ROM.")
    results.print(f"\n{verdict}" if rom else "\nPlaying from RAM needs none of these.")


def _on_the_board(game: str, rom: Path, out: Path) -> list[Check]:
    from ..evaluation.self_check import MINUTE, Agreement

    check_writable(out)
    agreement = Agreement(game)
    with progress("Playing a minute of the game", MINUTE) as advance:
        setup = Setup(game, MINUTE, sticky=0.0, agent="influence", emulator="mame", rom=rom)
        play_game(setup, 0, [agreement, lambda _: advance()])
    checks = agreement.checks(f"wakka has this wrong. Please send its authors {out}, which holds none of your ROM.")
    if not all(check.ok for check in checks):
        agreement.write_report(out)
    return checks
