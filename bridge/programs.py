"""Outside programs: where to find one, how to install it, and how to run it so that it ends when we do."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from glob import glob
from pathlib import Path
from typing import Any, NamedTuple

from ..game.errors import InputError

INSTALLERS = {
    "apt": "sudo apt install",
    "dnf": "sudo dnf install",
    "pacman": "sudo pacman -S",
    "brew": "brew install",
}
# Programs that are started from a desktop, or as root, often lack these on their PATH.
USUAL_FOLDERS = {"linux": ("/usr/games", "/usr/local/games"), "darwin": ("/opt/homebrew/bin", "/usr/local/bin")}


class Program(NamedTuple):
    name: str
    command: str
    packages: Mapping[str, str]  # by installer
    site: str  # from which to download it
    places: Mapping[str, tuple[str, ...]] = {}  # by `sys.platform`: patterns for where it is, if not on the PATH

    def find(self) -> Path | None:
        usual = [f"{folder}/{self.command}" for folder in USUAL_FOLDERS.get(sys.platform, ())]
        on_path = shutil.which(self.command)
        return Path(on_path).absolute() if on_path else first_file([*usual, *self.places.get(sys.platform, ())])

    def require(self) -> Path:
        if not (path := self.find()):
            raise InputError(f"{self.name} is not installed. {self.remedy()}")
        return path

    def remedy(self) -> str:
        """Return how to install it on this system."""
        # macOS has an `apt` too, but that is Java's.
        installers = {"win32": (), "darwin": ("brew",)}.get(sys.platform, INSTALLERS)
        for installer in installers:
            if installer in self.packages and shutil.which(installer):
                return f"Run: {INSTALLERS[installer]} {self.packages[installer]}"
        return f"Get it from {self.site}, and add its folder to the PATH."


def first_file(patterns: Iterable[str]) -> Path | None:
    """Find the file that the earliest pattern matches; of several, the last by name. `~` and `$NAME` are expanded."""
    for pattern in patterns:
        found = filter(os.path.isfile, glob(os.path.expandvars(os.path.expanduser(pattern))))
        if path := max(found, default=None):
            return Path(path)
    return None


@contextmanager
def environment_with(values: Mapping[str, str]) -> Iterator[None]:
    """Set these environment variables for the length of the block."""
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


GRACE = 3.0  # seconds between asking a program to stop and killing it
PR_SET_PDEATHSIG = 1  # Linux's request for a signal when the parent dies
CREATE_NEW_PROCESS_GROUP = 0x200
# Options that keep Ctrl-C from reaching a program before we have let go of the keys.
OWN_PROCESS_GROUP: dict[str, Any] = (
    {"creationflags": CREATE_NEW_PROCESS_GROUP} if sys.platform == "win32" else {"start_new_session": True}
)


@contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[Any]]:
    """Run `command` for the length of the block. On Linux it also ends if we are killed outright."""
    if sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        options["preexec_fn"] = lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL} | options
    with subprocess.Popen(command, **OWN_PROCESS_GROUP, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(GRACE)
            except subprocess.TimeoutExpired:
                process.kill()
