"""The `wakka` command."""

import os
import signal
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated, Any, NamedTuple

SIGNAL_EXIT_BASE = 128  # by the shells' custom, a signal's number is added to this for the exit code


class CommandLine(NamedTuple):
    """A program of commands. Each is the function `command` in the module of its name."""

    name: str
    help: str
    package: str  # that holds those modules
    groups: Mapping[str, tuple[str, ...]]  # the commands under each of the help's headings, in order

    @property
    def commands(self) -> dict[str, str]:
        """Each command's heading."""
        return {name: group for group, names in self.groups.items() for name in names}


WAKKA = CommandLine(
    name="wakka",
    help="Plays Ms. Pac-Man, on the Atari 2600 or the arcade board, from RAM or from the screen.",
    package="wakka.cli",
    groups={
        "Play and watch": ("play", "duel", "replay", "review"),
        "Score and improve agents": ("eval", "compare", "tune", "train", "dataset"),
        "Play from the screen": ("doctor", "calibrate", "latency"),
        "Check the claims": ("experiment", "bench", "fidelity"),
    },
)


def build(names: Collection[str] = (), program: CommandLine = WAKKA) -> Any:
    """The program as a typer application, with the commands named, or else with all of them."""
    import typer

    from .guard import protected
    from .help import PlainCommand, PlainGroup

    app = typer.Typer(cls=PlainGroup, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback(help=program.help)
    def common(
        _: Annotated[
            bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
        ] = False,
    ) -> None: ...

    for name in names or program.commands:
        command = import_module(f"{program.package}.{name}").command
        app.command(name, cls=PlainCommand, rich_help_panel=program.commands[name])(protected(name, command))
    return app


def _print_version(asked: bool) -> None:
    from importlib.metadata import version

    from .output import results

    if asked:
        results.print(f"wakka {version('wakka')}")
        sys.exit(0)


def main(program: CommandLine = WAKKA) -> None:
    with _exiting_at_ctrl_c():
        from .guard import guarded

        # Importing only the command that was asked for keeps the start quick.
        asked_for = [name for name in sys.argv[1:2] if name in program.commands]
        app = build(asked_for, program)
    with guarded():
        app(prog_name=program.name)


@contextmanager
def _exiting_at_ctrl_c() -> Iterator[None]:
    """For imports: nothing is at stake yet, and a library may turn KeyboardInterrupt into an error of its own."""
    usual = signal.getsignal(signal.SIGINT)
    if usual != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(SIGNAL_EXIT_BASE + signal.SIGINT))
    yield
    signal.signal(signal.SIGINT, usual)
