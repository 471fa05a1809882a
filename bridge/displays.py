"""Chooses the display on which to launch an emulator."""

import os
import sys
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext

from .xephyr import XEPHYR, nested_display
from .xvfb import XVFB, virtual_display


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
