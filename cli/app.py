"""The `wakka` command."""

import os
import signal
import sys
from importlib import import_module
from typing import Any

# Each is the function `command` in the module of its name.
COMMANDS = (
    "play",
    "eval",
    "compare",
    "replay",
    "tune",
    "duel",
    "bench",
    "fidelity",
    "experiment",
    "transfer",
    "scaling",
    "calibrate",
    "latency",
    "doctor",
    "accuracy",
)


def build(names: tuple[str, ...] = COMMANDS) -> Any:
    import typer

    from .guard import protected

    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help="Plays the Atari 2600 Ms. Pac-Man ROM, from RAM or from the screen.")(lambda: None)
    for name in names:
        app.command(name)(protected(name, import_module(f".{name}", __package__).command))
    return app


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
