"""Keys and windows on macOS."""

from functools import cache
from typing import Any

import Quartz  # pyright: ignore[reportMissingImports]
from pynput._util.darwin import keycode_context, keycode_to_string  # pyright: ignore

from . import Windows
from .pynput_keys import PynputKeys

US_KEYS = "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `"  # by key code; the keypad's come later
MODIFIER_FLAGS = {
    "ctrl": Quartz.kCGEventFlagMaskControl,
    "alt": Quartz.kCGEventFlagMaskAlternate,
    "system": Quartz.kCGEventFlagMaskCommand,
}
ORDINARY_LAYER = 0
MENU_LAYER = 101


class MacKeys(PynputKeys):
    def code_of(self, character: str) -> int | None:
        if character in _layout():
            return _layout().index(character)
        return US_KEYS.index(character) if character.isascii() and character.isalnum() else None

    def modifiers(self) -> set[str]:
        state = Quartz.CGEventSourceFlagsState(Quartz.kCGEventSourceStateHIDSystemState)
        return {key for key, flag in MODIFIER_FLAGS.items() if state & flag}


class MacWindows(Windows):
    def __init__(self) -> None:
        self._all: list[Any] = []  # the windows of every layer, as last listed

    def at(self, point: tuple[int, int]) -> int:
        return next((number for number, window in self._ordinary().items() if _covers(window, point)), 0)

    def has_focus(self, window: int) -> bool:
        return self.listed()[:1] == [window]  # the one in front has it

    def is_grabbed(self) -> bool:
        return any(window["kCGWindowLayer"] == MENU_LAYER for window in self._all)

    def title(self, window: int) -> str:
        facts = self._ordinary().get(window, {})
        return f"{facts.get('kCGWindowName', '')} {facts.get('kCGWindowOwnerName', '')}"

    def listed(self) -> list[int]:
        return list(self._ordinary())

    def exists(self, window: int) -> bool:
        every = Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionAll, 0) or []
        return any(each["kCGWindowNumber"] == window for each in every)

    def _ordinary(self) -> dict[int, Any]:
        """Return the programs' own windows by number, from front to back."""
        self._all = Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionOnScreenOnly, 0) or []
        ordinary = (window for window in self._all if window["kCGWindowLayer"] == ORDINARY_LAYER)
        return {window["kCGWindowNumber"]: window for window in ordinary}


@cache
def _layout() -> list[str]:
    """Return what each key of the main block types."""
    with keycode_context() as context:
        return [keycode_to_string(context, code) for code in range(len(US_KEYS))]


def _covers(window: Any, point: tuple[int, int]) -> bool:
    box = window["kCGWindowBounds"]
    x, y = point[0] - box["X"], point[1] - box["Y"]
    return 0 <= x < box["Width"] and 0 <= y < box["Height"]
