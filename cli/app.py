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
    """A program of commands. The one listed as "play.duel" is the function `duel_command` in the module `play`."""

    name: str
    help: str
    package: str  # that holds those modules
    groups: Mapping[str, tuple[str, ...]]  # the commands under each of the help's headings, in order

    @property
    def commands(self) -> dict[str, tuple[str, str]]:
        """Return each command's module and heading, by its name."""
        listed = ((*entry.split("."), heading) for heading, entries in self.groups.items() for entry in entries)
        return {name: (module, heading) for module, name, heading in listed}


WAKKA = CommandLine(
    name="wakka",
    help="Plays Ms. Pac-Man, on the Atari 2600 or the arcade board, from RAM or from the screen.",
    package="wakka.cli",
    groups={
        "Play and watch": ("play.play", "play.duel", "replay.replay", "replay.review"),
        "Score and improve agents": ("scores.eval", "scores.compare", "tune.tune", "tune.train", "scores.dataset"),
        "Play from the screen": ("desktop.doctor", "desktop.calibrate", "desktop.latency"),
        "Check the claims": ("claims.experiment", "claims.bench", "claims.fidelity"),
    },
)


def build(names: Collection[str] = (), program: CommandLine = WAKKA) -> Any:
    """Return the program as a typer application, with the commands named, or else with all of them."""
    import typer

    from .guard import PlainCommand, PlainGroup, protected

    app = typer.Typer(cls=PlainGroup, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback(help=program.help)
    def common(
        _: Annotated[
            bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
        ] = False,
    ) -> None: ...

    for name in names or program.commands:
        module, heading = program.commands[name]
        command = getattr(import_module(f"{program.package}.{module}"), f"{name}_command")
        app.command(name, cls=PlainCommand, rich_help_panel=heading)(protected(name, command))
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
    """Exit at once on Ctrl-C. During imports nothing is at stake, and a library may turn it into its own error."""
    usual = signal.getsignal(signal.SIGINT)
    if usual != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(SIGNAL_EXIT_BASE + signal.SIGINT))
    yield
    signal.signal(signal.SIGINT, usual)
