"""`Program`: an outside program that the user installs, with where to find it and how to get it."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from glob import glob
from pathlib import Path
from typing import NamedTuple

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
        """How to install it on this system."""
        # macOS has an `apt` too, but that is Java's.
        installers = {"win32": (), "darwin": ("brew",)}.get(sys.platform, INSTALLERS)
        for installer in installers:
            if installer in self.packages and shutil.which(installer):
                return f"Run: {INSTALLERS[installer]} {self.packages[installer]}"
        return f"Get it from {self.site}, and add its folder to the PATH."


def first_file(patterns: Iterable[str]) -> Path | None:
    """The file that the earliest pattern matches; of several, the last by name. `~` and `$VARIABLES` are expanded."""
    for pattern in patterns:
        found = filter(os.path.isfile, glob(os.path.expandvars(os.path.expanduser(pattern))))
        if path := max(found, default=None):
            return Path(path)
    return None
