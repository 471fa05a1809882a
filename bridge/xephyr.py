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
GLANCE = 0.1  # seconds
XEPHYR = Program(
    "Xephyr",
    "Xephyr",
    {"apt": "xserver-xephyr", "dnf": "xorg-x11-server-Xephyr", "pacman": "xorg-server-xephyr"},
    "https://www.x.org",
)


@contextmanager
def nested_display(our_keys: Collection[str] = ()) -> Iterator[str]:
    from .desktops.x11_keys import X11Keys

    desktops, done = os.environ["DISPLAY"], threading.Event()
    with (
        serving(XEPHYR, "-screen", "{}x{}".format(*SIZE), "-no-host-grab", "-title", "wakka") as name,
        closing(X11Keys(desktops)) as outer,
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
    """After Alt-Tab, Alt comes up in another window, and would stay down in Xephyr for good."""
    from Xlib.error import ConnectionClosedError

    with suppress(ConnectionClosedError):
        modifiers = {code for codes in inner.display.get_modifier_mapping() for code in codes}
        users = modifiers - {code for key in our_keys for code in inner.codes(key)[:1]}
        while not done.wait(GLANCE):
            for code in (inner.codes_down() & users) - outer.codes_down():
                inner.send_code(code, True)  # a device can only release what it has pressed
                inner.send_code(code, False)
