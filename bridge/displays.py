"""The X display on which an emulator is launched: the desktop's own, a hidden one, or one nested in a window."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING

from ..game.errors import InputError
from .programs import Program, running

if TYPE_CHECKING:
    from .desktops.x11 import X11Keys


def under_wayland() -> bool:
    return bool(os.environ.get("WAYLAND_DISPLAY")) or os.environ.get("XDG_SESSION_TYPE") == "wayland"


def display_for_launch(our_keys: Collection[str], say: Callable[[str], object]) -> AbstractContextManager[object]:
    """The desktop's own display if that can be grabbed and sent keys, and otherwise one that we start."""
    has_x = bool(os.environ.get("DISPLAY"))  # under Wayland this is Xwayland, which shows Xephyr's window
    if sys.platform != "linux" or (has_x and not under_wayland()):
        return nullcontext()
    if has_x and (XEPHYR.find() or not XVFB.find()):
        say("Under Wayland the game runs in a nested X server. The stop key works while that has the focus.")
        return nested_display(our_keys)
    hint = f"Xephyr would show it under Wayland. {XEPHYR.remedy()}" if has_x else "--video FILE keeps a picture of it."
    say(f"The game will be on a hidden display. {hint}")
    return virtual_display()


# A virtual X display, for machines that have none and for tests.

VIRTUAL_SIZE = (1280, 800)
XVFB = Program(
    "Xvfb", "Xvfb", {"apt": "xvfb", "dnf": "xorg-x11-server-Xvfb", "pacman": "xorg-server-xvfb"}, "https://www.x.org"
)

displaced: list[str] = []  # for each server that is running, the `DISPLAY` that it has replaced, or ""


def virtual_display(size: tuple[int, int] = VIRTUAL_SIZE, depth: int = 24) -> AbstractContextManager[str]:
    """Runs Xvfb as this process's display for the length of the block."""
    return _serving(XVFB, "-screen", "0", "{}x{}x{}".format(*size, depth))


@contextmanager
def _serving(server: Program, *options: str) -> Iterator[str]:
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


# An X display in a window, which under Wayland can be both watched and grabbed.

NESTED_SIZE = (840, 620)
RELAY_EVERY = 0.1  # seconds
XEPHYR = Program(
    "Xephyr",
    "Xephyr",
    {"apt": "xserver-xephyr", "dnf": "xorg-x11-server-Xephyr", "pacman": "xorg-server-xephyr"},
    "https://www.x.org",
)


@contextmanager
def nested_display(our_keys: Collection[str] = ()) -> Iterator[str]:
    """Runs Xephyr as this process's display for the length of the block. `our_keys` are those that we will press."""
    from .desktops.x11 import X11Keys

    outer_name = os.environ["DISPLAY"]
    done = threading.Event()
    with (
        _serving(XEPHYR, "-screen", "{}x{}".format(*NESTED_SIZE), "-no-host-grab", "-title", "wakka") as name,
        closing(X11Keys(outer_name)) as outer,
        closing(X11Keys(name)) as inner,
    ):
        relay = threading.Thread(target=_relay_releases, args=(outer, inner, our_keys, done), daemon=True)
        relay.start()
        try:
            yield name
        finally:
            done.set()
            relay.join()


def _relay_releases(outer: "X11Keys", inner: "X11Keys", our_keys: Collection[str], done: threading.Event) -> None:
    """Releases in Xephyr the modifiers that the user has let go of outside it.

    After Alt-Tab, Alt comes up in another window, and would stay down in Xephyr for good.
    """
    from Xlib.error import ConnectionClosedError

    with suppress(ConnectionClosedError):
        modifiers = {code for codes in inner.display.get_modifier_mapping() for code in codes}
        ours = {code for key in our_keys for code in inner.codes(key)[:1]}
        users = modifiers - ours
        while not done.wait(RELAY_EVERY):
            for code in (inner.codes_down() & users) - outer.codes_down():
                inner.send_code(code, True)  # a device can only release what it has pressed
                inner.send_code(code, False)
