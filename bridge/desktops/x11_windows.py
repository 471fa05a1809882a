"""Which window would get a key, on X11."""

from contextlib import suppress
from typing import Any

from Xlib import X, Xatom, error

from . import Point
from .x11 import Client, connected


class X11Windows(Client):
    """A window is known by its frame: a window manager wraps each in one, and frames are the root's children.

    A menu grabs the keyboard and leaves the focus where it was. Only events to the focused window tell of that.
    """

    def __init__(self) -> None:
        super().__init__()
        self._focused: Any = None
        self._its_frame, self._in_doubt = 0, True
        self._steady = False  # the window has the focus, and an event will tell if it loses that
        self.display.set_error_handler(lambda *_: None)  # any window may close while we speak of it

    @connected()
    def at(self, point: Point) -> int:
        frame = self.root.translate_coords(self.root, *point).child
        return frame and frame.id

    @connected()
    def has_focus(self, window: int) -> bool:
        if self._steady and window == self._its_frame and not self.display.pending_events():
            return True
        focused = self.display.get_input_focus().focus
        self._steady = bool(window) and window == self._its_frame and focused == self._focused
        if focused in (X.PointerRoot, self.root):
            focused = self.root.query_pointer().child  # keys then follow the mouse
        if focused != self._focused or window != self._its_frame:
            self._focused, self._its_frame, self._in_doubt = focused, 0, True
            with suppress(error.XError):
                self._its_frame = focused and self._frame_of(focused).id
            if window and window == self._its_frame:
                focused.change_attributes(event_mask=X.FocusChangeMask)
        return bool(window) and window == self._its_frame

    @connected()
    def is_grabbed(self) -> bool:
        while self.display.pending_events():
            event, self._steady = self.display.next_event(), False
            if event.type in (X.FocusIn, X.FocusOut) and event.window == self._focused:
                self._in_doubt = event.type == X.FocusOut or event.mode == X.NotifyWhileGrabbed
        # Trying a grab of our own settles it. Tried on every frame, that could keep a menu from opening.
        if self._in_doubt:
            with suppress(error.XError):
                answer = self._focused.grab_keyboard(True, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
                self._in_doubt = answer != X.GrabSuccess
            self.display.ungrab_keyboard(X.CurrentTime)
            self.display.sync()
        return self._in_doubt

    @connected()
    def give_focus(self, window: int) -> None:
        with suppress(error.XError):
            self._inside(window).set_input_focus(X.RevertToParent, X.CurrentTime)
            self.display.sync()

    @connected()
    def title(self, window: int) -> str:
        with suppress(error.XError):
            inner, names = self._inside(window), (self.display.get_atom("_NET_WM_NAME"), Xatom.WM_NAME, Xatom.WM_CLASS)
            texts = [inner.get_full_property(name, X.AnyPropertyType) for name in names]
            return " ".join(text.value.decode(errors="replace") for text in texts if text and text.format == 8)
        return ""

    @connected()
    def listed(self) -> list[int]:
        return [frame.id for frame in self.root.query_tree().children]

    def _frame_of(self, window: Any) -> Any:
        while (parent := window.query_tree().parent) and parent != self.root:
            window = parent
        return window

    def _inside(self, frame: int) -> Any:
        """The program's own window, which a window manager marks with its state."""
        windows = [self.display.create_resource_object("window", frame)]
        for window in windows:
            if window.get_full_property(self.display.get_atom("WM_STATE"), X.AnyPropertyType):
                return window
            windows += window.query_tree().children
        return windows[0]
