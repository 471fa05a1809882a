"""What the tests that open real windows share."""

import shutil
import subprocess
import time
from contextlib import closing, contextmanager

import pytest

pytest.importorskip("Xlib", reason="needs Linux, and the screen extra")

from Xlib import XK, X

from wakka.bridge.desktops.x11 import X11Keys
from wakka.bridge.displays import virtual_display
from wakka.bridge.programs import running


def needs(*programs):
    missing = [name for name in programs if not (shutil.which(name) or shutil.which(name, path="/usr/games"))]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)}")


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


class User(X11Keys):
    """Someone at the X display."""

    def code(self, name):
        return self.display.keysym_to_keycode(XK.string_to_keysym(name))

    def key(self, name, down):
        self.send_code(self.code(name), down)
        self.display.sync()  # so that other clients find it so at once

    def tap(self, *names):
        for name in names:
            self.key(name, True)
        for name in reversed(names):
            self.key(name, False)

    def window(self, x, y, width, height):
        """A white one, which no window manager moves."""
        looks = {"background_pixel": 0xFFFFFF, "override_redirect": True, "event_mask": X.KeyPressMask}
        window = self.root.create_window(x, y, width, height, 0, X.CopyFromParent, **looks)
        window.map()
        self.display.sync()
        return window

    def focus(self, window):
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self.display.sync()

    def close_window(self, window):
        window.destroy()
        self.display.sync()

    def open_menu(self):
        menu = self.window(1100, 10, 100, 100)
        eventually(lambda: menu.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime) == X.GrabSuccess)
        return menu

    def presses_in(self, window):
        self.display.sync()
        events = [self.display.next_event() for _ in range(self.display.pending_events())]
        return sum(event.type == X.KeyPress and event.window == window for event in events)


@contextmanager
def desktop(**screen):
    with virtual_display(**screen), closing(User()) as user:
        yield user


@contextmanager
def window_manager(user):
    with running(["openbox"], stderr=subprocess.DEVNULL):
        ready = user.display.get_atom("_NET_CLIENT_LIST")
        eventually(lambda: user.root.get_full_property(ready, X.AnyPropertyType) is not None)
        yield
