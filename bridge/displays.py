"""The X display on which an emulator is launched: the desktop's own, a hidden one, or one nested in a window."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress

from ..game.errors import InputError
from .programs import Program, environment_with, running

VIRTUAL_SIZE = (1280, 800)
NESTED_SIZE = (840, 620)
RELAY_EVERY = 0.1  # seconds
SITE = "https://www.x.org"
XVFB = Program("Xvfb", "Xvfb", {"apt": "xvfb", "dnf": "xorg-x11-server-Xvfb", "pacman": "xorg-server-xvfb"}, SITE)
XEPHYR = Program(
    "Xephyr", "Xephyr", {"apt": "xserver-xephyr", "dnf": "xorg-x11-server-Xephyr", "pacman": "xorg-server-xephyr"}, SITE
)

displaced: list[str] = []  # for each server that is running, the `DISPLAY` that it has replaced, or ""


def under_wayland() -> bool:
    return bool(os.environ.get("WAYLAND_DISPLAY")) or os.environ.get("XDG_SESSION_TYPE") == "wayland"


def display_for_launch(our_keys: Collection[str], say: Callable[[str], object]) -> AbstractContextManager[object]:
    """Use the desktop's own display if that can be grabbed and sent keys, and otherwise start one."""
    has_x = bool(os.environ.get("DISPLAY"))  # under Wayland this is Xwayland, which shows Xephyr's window
    if sys.platform != "linux" or (has_x and not under_wayland()):
        return nullcontext()
    if has_x and (XEPHYR.find() or not XVFB.find()):
        say("Under Wayland the game runs in a nested X server. The stop key works while that has the focus.")
        return nested_display(our_keys)
    hint = f" Xephyr would show it under Wayland. {XEPHYR.remedy()}" if has_x else ""
    say(f"The game will be on a hidden display.{hint}")
    return virtual_display()


def virtual_display(size: tuple[int, int] = VIRTUAL_SIZE, depth: int = 24) -> AbstractContextManager[str]:
    """Run Xvfb, which is hidden, as this process's display for the length of the block."""
    return _serving(XVFB, "-screen", "0", "{}x{}x{}".format(*size, depth))


@contextmanager
def _serving(server: Program, *options: str) -> Iterator[str]:
    """Start an X server on a free display number, which is this process's `DISPLAY` for the length of the block."""
    command = [str(server.require()), "-displayfd", "1", *options, "-nolisten", "tcp", "-noreset"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        number = process.stdout.readline().decode().strip()  # written once it takes clients
        if not number:
            raise InputError(f"{server.name} didn't start. To see why, run: {' '.join(command)}")
        displaced.append(os.environ.get("DISPLAY", ""))
        try:
            with environment_with({"DISPLAY": f":{number}", "WAYLAND_DISPLAY": "", "XDG_SESSION_TYPE": "x11"}):
                yield f":{number}"
        finally:
            displaced.pop()


@contextmanager
def nested_display(our_keys: Collection[str] = ()) -> Iterator[str]:
    """Run Xephyr, a display in a window, as this process's for the length of the block. We will press `our_keys`."""
    from Xlib.error import ConnectionClosedError

    from .desktops.x11 import X11Keys

    def relay_releases() -> None:
        """Release the modifiers that were let go of outside. After Alt-Tab, Alt would stay down in Xephyr for good."""
        with suppress(ConnectionClosedError):
            modifiers = {code for codes in inner.display.get_modifier_mapping() for code in codes}
            users = modifiers - {code for key in our_keys for code in inner.codes(key)[:1]}
            while not done.wait(RELAY_EVERY):
                for code in (inner.codes_down() & users) - outer.codes_down():
                    inner.send_code(code, True)  # a device can only release what it has pressed
                    inner.send_code(code, False)

    outer_name = os.environ["DISPLAY"]
    done = threading.Event()
    with (
        _serving(XEPHYR, "-screen", "{}x{}".format(*NESTED_SIZE), "-no-host-grab", "-title", "wakka") as name,
        closing(X11Keys(outer_name)) as outer,
        closing(X11Keys(name)) as inner,
    ):
        relay = threading.Thread(target=relay_releases, daemon=True)
        relay.start()
        try:
            yield name
        finally:
            done.set()
            relay.join()
