"""A virtual X display, for machines that have none and for tests."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from ..game.errors import InputError
from .processes import running
from .programs import Program

SIZE = (1280, 800)
XVFB = Program(
    "Xvfb", "Xvfb", {"apt": "xvfb", "dnf": "xorg-x11-server-Xvfb", "pacman": "xorg-server-xvfb"}, "https://www.x.org"
)

displaced: list[str] = []  # for each server that is running, the `DISPLAY` that it has replaced, or ""


def virtual_display(size: tuple[int, int] = SIZE, depth: int = 24) -> AbstractContextManager[str]:
    """Runs Xvfb as this process's display for the length of the block."""
    return serving(XVFB, "-screen", "0", "{}x{}x{}".format(*size, depth))


@contextmanager
def serving(server: Program, *options: str) -> Iterator[str]:
    """Starts an X server on a free display number, which is this process's `DISPLAY` for the length of the block."""
    command = [str(server.require()), "-displayfd", "1", *options, "-nolisten", "tcp", "-noreset"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        number = process.stdout.readline().decode().strip()  # written once it takes clients
        if not number:
            raise InputError(f"{server.name} didn't start. To see why, run: {' '.join(command)}")
        displaced.append(os.environ.get("DISPLAY", ""))
        try:
            with _environment(DISPLAY=f":{number}", WAYLAND_DISPLAY="", XDG_SESSION_TYPE="x11"):
                yield f":{number}"
        finally:
            displaced.pop()


@contextmanager
def _environment(**values: str) -> Iterator[None]:
    """Sets environment variables for the length of the block."""
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)
