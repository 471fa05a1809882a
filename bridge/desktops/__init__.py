"""The two things that each system does in its own way: pressing keys, and knowing which window would get them."""

import sys
from collections.abc import Callable, Collection
from pkgutil import resolve_name
from typing import Protocol

# This system's two classes, by name, since no other system's can be imported.
KEYS, WINDOWS = {
    "win32": ("win32:Win32Keys", "win32:Win32Windows"),
    "darwin": ("macos:MacKeys", "macos:MacWindows"),
}.get(sys.platform, ("x11:X11Keys", "x11:X11Windows"))

Point = tuple[int, int]
Heard = Callable[[str, bool], None]  # is told a key's name, and whether it went down


class KeyDevice(Protocol):
    """A system's keys. A character names the key that types it, or on a layout with no such key, a US keyboard's."""

    def has(self, key: str) -> bool: ...
    def send(self, key: str, down: bool) -> None: ...
    def modifiers(self) -> set[str]: ...  # which of ctrl, alt and system are down, whoever holds them
    def listen(self, keys: Collection[str], heard: Heard) -> None: ...  # on a thread, whichever window gets them
    def close(self) -> None:
        """Let go of the system's connection, if it has one."""


class Windows(Protocol):
    """The desktop's windows. Each is known by the system's number for it; 0 is none."""

    def at(self, point: Point) -> int: ...
    def has_focus(self, window: int) -> bool: ...
    def is_grabbed(self) -> bool: ...  # a menu or the like would get the keys, though `has_focus` has just said yes
    def title(self, window: int) -> str: ...  # with its program's name, where the system tells it
    def listed(self) -> list[int]: ...  # all that are open, covered or not
    def exists(self, window: int) -> bool: ...  # even if it is minimised or on another desktop
    def give_focus(self, window: int) -> None:
        """Focus the window, unless the system leaves that to the user."""

    def close(self) -> None:
        """Let go of the system's connection, if it has one."""


def open_key_device() -> KeyDevice:
    return resolve_name(f"{__name__}.{KEYS}")()


def open_windows() -> Windows:
    return resolve_name(f"{__name__}.{WINDOWS}")()
