"""Starts a known emulator in a window, with settings of its own."""

import glob
import os
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..game.errors import InputError
from .emulators import Launcher
from .processes import running
from .programs import first_file

LOG = "errors.txt"
LAST_WORDS = 300  # how many characters of a program's last output a message quotes


class EmulatorClosed(InputError):
    """The emulator, or its window, is gone."""


class Launched(NamedTuple):
    """An emulator that we have started."""

    process: subprocess.Popen[bytes]
    folder: Path  # in which it runs

    def check_running(self) -> None:
        if (code := self.process.poll()) is None:
            return
        log = " ".join((self.folder / LOG).read_text(errors="replace").split())
        said = f" It said: {log[-LAST_WORDS:]}" if code and log else ""
        raise EmulatorClosed(f"The emulator has closed, with exit code {code}. Launch it again.{said}")


def arguments(template: str, **places: object) -> list[str]:
    """One of a launcher's argument strings as a list. A path stays one argument, whatever is in it."""
    return [word.format(**places) for word in template.split()]


def find_core(launcher: Launcher) -> Path | None:
    """The library that does the emulating, for a program that needs one."""
    folders = {"program": launcher.program.require().parent, "packages": sysconfig.get_path("platlib")}
    escaped = {name: glob.escape(str(folder)) for name, folder in folders.items()}
    return first_file(pattern.format(**escaped) for pattern in launcher.cores)


@contextmanager
def launch(launcher: Launcher, game: str, rom: Path, *more: str) -> Iterator[Launched]:
    """Runs the emulator on a platform's game for the length of the block, with `more` arguments after its own."""
    program = launcher.program.require()
    core = find_core(launcher)
    with throwaway_folder() as folder:
        settings = (f'{name} = "{value.format(folder=folder)}"\n' for name, value in launcher.settings.items())
        (folder / "settings.cfg").write_text("".join(settings), "utf-8")
        window = [launcher.window, launcher.systems.get(sys.platform, ""), launcher.sizes.get(game, "")]
        template = " ".join([launcher.private, *window, launcher.games[game]])
        command = [str(program), *arguments(template, folder=folder, rom=rom.absolute(), core=core), *more]
        with windowed(command, folder) as launched:
            yield launched


@contextmanager
def throwaway_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="wakka-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def windowed(command: list[str], folder: Path) -> Iterator[Launched]:
    """Runs a program that draws with SDL, and keeps what it writes in `folder`."""
    environment = os.environ | {"SDL_AUDIODRIVER": "dummy", "XDG_CONFIG_HOME": str(folder)}
    environment["SDL_NO_SIGNAL_HANDLERS"] = "1"  # or SDL would turn SIGTERM into an event, which MAME ignores
    if sys.platform == "linux":
        # OpenGL can't hold 60 frames a second on a virtual display. macOS, though, has no window without it.
        environment |= {"SDL_VIDEODRIVER": "x11", "SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        environment["DBUS_FATAL_WARNINGS"] = "0"  # or, with no session bus, GameMode's library would abort RetroArch
    if sys.platform == "darwin" and command[0] != sys.executable:
        environment["HOME"] = str(folder)  # there Stella ignores -basedir, and saves our flags under ~/Library
        (folder / "Library" / "Application Support").mkdir(parents=True)
    with (folder / LOG).open("wb") as errors, running(command, env=environment, cwd=folder, stderr=errors) as process:
        yield Launched(process, folder)
