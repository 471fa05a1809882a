"""A virtual X display, for machines that have none and for tests."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from ..game.errors import InputError
from .processes import running

SIZE = (1280, 800)
REMEDY = "Install it: sudo apt install xvfb."


@contextmanager
def virtual_display(size: tuple[int, int] = SIZE) -> Iterator[str]:
    """Starts Xvfb on a free display number, which is this process's `DISPLAY` for the length of the block."""
    if not shutil.which("Xvfb"):
        raise InputError(f"There is no display, and no Xvfb to make a virtual one. {REMEDY}")
    screen = ["-screen", "0", "{}x{}x24".format(*size)]
    command = ["Xvfb", "-displayfd", "1", *screen, "-nolisten", "tcp", "-noreset"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        number = server.stdout.readline().decode().strip()  # written once it takes clients
        if not number:
            raise InputError(f"Xvfb didn't start. To see why, run: {' '.join(command)}")
        with _environment(DISPLAY=f":{number}", WAYLAND_DISPLAY="", XDG_SESSION_TYPE="x11"):
            yield f":{number}"


@contextmanager
def _environment(**values: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)
