"""Whether keys would reach the window at a point of the desktop."""

import ctypes
import sys
from typing import Any, Protocol

Point = tuple[int, int]


class Focus(Protocol):
    def is_at(self, point: Point) -> bool: ...
    def move_to(self, point: Point) -> None:
        """Give that window the focus, where the platform lets us."""

    def close(self) -> None: ...


def open_focus() -> Focus:
    return {"darwin": MacFocus, "win32": WindowsFocus}.get(sys.platform, X11Focus)()


class X11Focus:
    def __init__(self) -> None:
        from Xlib.display import Display

        self._display: Any = Display()
        self._root = self._display.screen().root

    def is_at(self, point: Point) -> bool:
        from Xlib import X, error

        try:
            window = self._display.get_input_focus().focus
            if window in (X.PointerRoot, self._root):
                window = self._root.query_pointer().child  # keys then follow the mouse
            if not window:
                return False
            # A window manager wraps each window in a frame, and frames are the root's children.
            while (parent := window.query_tree().parent) != self._root:
                window = parent
            return window == self._child_at(self._root, point)
        except error.XError:  # the window closed as we asked
            return False

    def move_to(self, point: Point) -> None:
        from Xlib import X, error

        window = self._root
        while child := self._child_at(window, point):
            window = child
        window.set_input_focus(X.RevertToParent, X.CurrentTime, onerror=error.CatchError())
        self._display.sync()

    def close(self) -> None:
        self._display.close()

    def _child_at(self, window: Any, point: Point) -> Any:
        return window.translate_coords(self._root, *point).child


class _ClickToFocus:
    def move_to(self, point: Point) -> None:
        """These platforms leave the focus to the user."""

    def close(self) -> None:
        pass


class WindowsFocus(_ClickToFocus):
    def is_at(self, point: Point) -> bool:
        from ctypes import wintypes

        user32 = ctypes.windll.user32  # pyright: ignore[reportAttributeAccessIssue]
        top_level = 2  # GA_ROOT
        window = user32.GetAncestor(user32.WindowFromPoint(wintypes.POINT(*point)), top_level)
        return window == user32.GetForegroundWindow()


class MacFocus(_ClickToFocus):
    def is_at(self, point: Point) -> bool:
        import Quartz  # pyright: ignore[reportMissingImports]

        windows = Quartz.CGWindowListCopyWindowInfo(Quartz.kCGWindowListOptionOnScreenOnly, 0)
        # Listed front to back; the layer of ordinary windows is 0.
        box = next((window["kCGWindowBounds"] for window in windows if window["kCGWindowLayer"] == 0), None)
        return bool(box and 0 <= point[0] - box["X"] < box["Width"] and 0 <= point[1] - box["Y"] < box["Height"])
