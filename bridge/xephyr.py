"""An X display in a window, which under Wayland can be both watched and grabbed."""

import os
import threading
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from .programs import Program
from .xvfb import serving

if TYPE_CHECKING:
    from .desktops.x11_keys import X11Keys

SIZE = (840, 620)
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
    from .desktops.x11_keys import X11Keys

    outer_name = os.environ["DISPLAY"]
    done = threading.Event()
    with (
        serving(XEPHYR, "-screen", "{}x{}".format(*SIZE), "-no-host-grab", "-title", "wakka") as name,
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
