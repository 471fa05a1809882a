"""`wakka doctor`."""

from .output import JsonOption, print_json, results


def command(json: JsonOption = False) -> None:
    """Check what this machine has for playing from the screen, with a remedy for each lack."""
    from ..bridge.checks import all_checks

    checks = all_checks()
    if json:
        print_json({"ok": all(check.ok for check in checks), "checks": [check._asdict() for check in checks]})
        return
    for check in checks:
        results.print(f"{'ok' if check.ok else 'NO':4}{check.name:18}{check.detail}")
        if check.remedy:
            results.print(f"{'':22}{check.remedy}")
    results.print("\nPlaying from RAM needs none of these.")
