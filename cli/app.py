"""The `wakka` command."""

import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any

# Each is the function `command` in the module of its name. The help shows them in this order.
GROUPS = {
    "Play and watch": ("play", "duel", "replay"),
    "Score and improve agents": ("eval", "compare", "tune", "train", "dataset"),
    "Play from the screen": ("doctor", "calibrate", "latency"),
    "Rerun the two papers": ("experiment",),
    "Measure wakka itself": ("bench", "fidelity", "accuracy", "pictures", "transfer", "scaling"),
}
COMMANDS = {name: group for group, names in GROUPS.items() for name in names}


def build(names: Iterable[str] = COMMANDS) -> Any:
    import typer

    from .guard import protected

    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def wakka(
        _: Annotated[
            bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
        ] = False,
    ) -> None:
        """Plays Ms. Pac-Man, on the Atari 2600 or the arcade board, from RAM or from the screen."""

    for name in names:
        app.command(name, rich_help_panel=COMMANDS[name])(
            protected(name, import_module(f".{name}", __package__).command)
        )
    return app


def _print_version(asked: bool) -> None:
    from ..play.provenance import versions
    from .output import results

    if asked:
        results.print(f"wakka {versions()['wakka']}")
        sys.exit(0)


def main() -> None:
    # Nothing is at stake during the imports, and a library may turn KeyboardInterrupt into an error of its own.
    usual = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, usual if usual == signal.SIG_IGN else lambda *_: os._exit(130))
    from .guard import guarded

    # Importing only the command that was asked for keeps the start quick.
    app = build(tuple(name for name in sys.argv[1:2] if name in COMMANDS) or COMMANDS)
    signal.signal(signal.SIGINT, usual)
    with guarded():
        app(prog_name="wakka")
