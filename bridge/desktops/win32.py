"""Keys and windows on Microsoft Windows."""

import ctypes
from ctypes import wintypes

from . import Windows
from .pynput_keys import PynputKeys

# A handle of our own, since mss and pynput set argument types on theirs.
user32 = ctypes.WinDLL("user32")  # pyright: ignore[reportAttributeAccessIssue]
user32.VkKeyScanW.argtypes = [wintypes.WCHAR]
user32.VkKeyScanW.restype = wintypes.SHORT

MODIFIER_CODES = {"ctrl": (0x11,), "alt": (0x12,), "system": (0x5B, 0x5C)}  # virtual-key codes
IS_DOWN = 0x8000
NO_KEY = -1
KEY_CODE_BITS = 0xFF  # of what VkKeyScanW returns; the rest are its modifiers
LAST_WCHAR = 0xFFFF
LONGEST_TITLE = 256
GA_ROOT = 2  # asks for the top-level window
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
        found = user32.VkKeyScanW(character) if ord(character) <= LAST_WCHAR else NO_KEY
        return None if found == NO_KEY else (found & KEY_CODE_BITS)

    def modifiers(self) -> set[str]:
        state = user32.GetAsyncKeyState
        return {key for key, codes in MODIFIER_CODES.items() if any(state(code) & IS_DOWN for code in codes)}


class Win32Windows(Windows):
    def at(self, point: tuple[int, int]) -> int:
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
        text = ctypes.create_unicode_buffer(LONGEST_TITLE)
        user32.GetWindowTextW(window, text, len(text))
        return text.value

    def listed(self) -> list[int]:
        visible = []
        window = 0
        while window := user32.FindWindowExW(None, wintypes.HWND(window), None, None):  # the next after it
            if user32.IsWindowVisible(window):
                visible.append(window)
        return visible

    def exists(self, window: int) -> bool:
        return bool(user32.IsWindow(wintypes.HWND(window)))
