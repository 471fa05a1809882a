"""The ROM, running in the Stella emulator."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from ale_py import roms

from ..game.errors import InputError
from .processes import running

REMEDY = "Install it (sudo apt install stella) and put it on the PATH, or use --launch ale."

SETTINGS = {
    "video": "software",  # OpenGL can't hold 60 frames a second on a virtual display
    "vsync": "0",
    "audio.enabled": "0",
    "tia.zoom": "2",
    "tia.correct_aspect": "0",
    "tia.inter": "0",
    "tv.filter": "0",
    "tv.scanlines": "0",
    "palette": "standard",
    "uimessages": "0",
    "grabmouse": "0",
    "plr.timemachine": "0",
    "center": "0",
    "windowedpos": "100x80",
}


@contextmanager
def stella(changes: dict[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    """Stella's window, with `changes` to our settings."""
    if not shutil.which("stella"):
        raise InputError(f"Stella is not installed. {REMEDY}")
    flags = [word for name, value in (SETTINGS | (changes or {})).items() for word in (f"-{name}", value)]
    environment = os.environ | {"SDL_AUDIODRIVER": "dummy"}
    if sys.platform == "linux":
        environment["SDL_VIDEODRIVER"] = "x11"
    # Stella saves its flags as the user's settings, unless it is given a folder of its own.
    with tempfile.TemporaryDirectory(prefix="wakka-stella-") as folder:
        command = ["stella", "-basedir", folder, *flags, str(roms.get_rom_path("ms_pacman"))]
        with running(command, env=environment, stderr=subprocess.DEVNULL) as process:
            yield process
