"""The `wakka` command."""

import sys
from importlib import import_module

import typer

from ..game.errors import InputError
from ..play.progress import notes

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


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(help="Plays the Atari 2600 Ms. Pac-Man ROM, from RAM or from the screen.")(lambda: None)
    for name in names:
        app.command(name)(import_module(f".{name}", __package__).command)
    return app


def main() -> None:
    # Importing only the command that was asked for keeps the start quick.
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    notes.quiet = False
    try:
        build(asked or COMMANDS)(prog_name="wakka")
    except InputError as error:
        print(f"wakka: {error}", file=sys.stderr)
        sys.exit(2)
