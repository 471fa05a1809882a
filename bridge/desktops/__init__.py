"""What each system does in its own way: pressing keys, and knowing which window would get them."""

import sys
from collections.abc import Collection
from typing import Protocol

from ..keys import Heard

Point = tuple[int, int]


class KeyDevice(Protocol):
    """Presses keys, and listens for them.

    A character names the key that types it. On a layout with no such key, it names a US keyboard's.
    """

    def has(self, key: str) -> bool: ...
    def send(self, key: str, down: bool) -> None: ...
    def modifiers(self) -> set[str]:
        """Which of ctrl, alt and system are down, whoever holds them."""
        ...

    def listen(self, keys: Collection[str], heard: Heard) -> None:
        """Has another thread report these keys from now on, whichever window gets them."""

    def close(self) -> None: ...


class Windows(Protocol):
    """The desktop's windows. Each is known by the system's number for it; 0 is none."""

    def at(self, point: Point) -> int: ...
    def has_focus(self, window: int) -> bool: ...
    def is_grabbed(self) -> bool:
        """Whether a menu or the like would get the keys, though `has_focus` has just said yes."""
        ...

    def give_focus(self, window: int) -> None:
        """Does nothing on a system that leaves the focus to the user."""

    def title(self, window: int) -> str:
        """With its program's name, where the system tells it."""
        ...

    def listed(self) -> list[int]:
        """All that are open, covered or not."""
        ...

    def exists(self, window: int) -> bool:
        """Whether it is still open, even if it is minimised or on another desktop."""
        ...

    def close(self) -> None: ...


def open_key_device() -> KeyDevice:
    if sys.platform == "win32":
        from .win32 import Win32Keys as Device
    elif sys.platform == "darwin":
        from .macos import MacKeys as Device
    else:
        from .x11 import X11Keys as Device
    return Device()


def open_windows() -> Windows:
    if sys.platform == "win32":
        from .win32 import Win32Windows as SystemWindows
    elif sys.platform == "darwin":
        from .macos import MacWindows as SystemWindows
    else:
        from .x11 import X11Windows as SystemWindows
    return SystemWindows()
