"""Keys and windows on Microsoft Windows."""

import ctypes
from ctypes import wintypes

from . import Point
from .pynput_keys import PynputKeys

# Our own, as mss and pynput declare their types on theirs.
user32 = ctypes.WinDLL("user32")  # pyright: ignore[reportAttributeAccessIssue]
user32.VkKeyScanW.argtypes, user32.VkKeyScanW.restype = [wintypes.WCHAR], wintypes.SHORT

MODIFIER_CODES = {"ctrl": (0x11,), "alt": (0x12,), "system": (0x5B, 0x5C)}
IS_DOWN = 0x8000
GA_ROOT = 2
TAKES_ARROWS = 0x1E  # a window is being moved or sized, or one of the three kinds of menu is open


class GuiThreadInfo(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("flags", wintypes.DWORD),
        ("windows", wintypes.HWND * 6),
        ("caret", wintypes.RECT),
    )


class Win32Keys(PynputKeys):
    def code_of(self, character: str) -> int | None:
        if character.isascii() and character.isalnum():
            return ord(character.upper())  # every layout has these virtual keys
        found = user32.VkKeyScanW(character) if ord(character) <= 0xFFFF else -1
        return None if found == -1 else found & 0xFF

    def modifiers(self) -> set[str]:
        state = user32.GetAsyncKeyState
        return {key for key, codes in MODIFIER_CODES.items() if any(state(code) & IS_DOWN for code in codes)}


class Win32Windows:
    def at(self, point: Point) -> int:
        return user32.GetAncestor(user32.WindowFromPoint(wintypes.POINT(*point)), GA_ROOT)

    def has_focus(self, window: int) -> bool:
        return window == user32.GetForegroundWindow()

    def is_grabbed(self) -> bool:
        foreground = GuiThreadInfo(ctypes.sizeof(GuiThreadInfo))
        user32.GetGUIThreadInfo(0, ctypes.byref(foreground))
        return bool(foreground.flags & TAKES_ARROWS)

    def give_focus(self, window: int) -> None:
        user32.SetForegroundWindow(window)

    def title(self, window: int) -> str:
        text = ctypes.create_unicode_buffer(256)
        user32.GetWindowTextW(window, text, len(text))
        return text.value

    def listed(self) -> list[int]:
        windows = [0]
        while window := user32.FindWindowExW(None, wintypes.HWND(windows[-1]), None, None):
            windows.append(window)
        return [window for window in windows[1:] if user32.IsWindowVisible(window)]

    def close(self) -> None:
        pass
