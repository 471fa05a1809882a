"""Which window would get a key, on X11."""

from contextlib import suppress
from typing import Any

from Xlib import X, Xatom, error

from . import Point
from .x11 import Client, connected

TEXT_BITS = 8  # in each item of a property that holds text


class X11Windows(Client):
    """A window is known by its frame: a window manager wraps each in one, and frames are the root's children.

    A menu grabs the keyboard and leaves the focus where it was. Only events to the focused window tell of that.
    """

    def __init__(self) -> None:
        super().__init__()
        self._focused: Any = None
        self._focused_frame = 0
        self._maybe_grabbed = True
        self._focus_known = False  # the window has the focus, and an event will tell if it loses that
        self.display.set_error_handler(lambda *_: None)  # any window may close while we speak of it

    @connected()
    def at(self, point: Point) -> int:
        frame = self.root.translate_coords(self.root, *point).child
        return frame and frame.id

    @connected()
    def has_focus(self, window: int) -> bool:
        if not window:
            return False
        had_focus = window == self._focused_frame
        if had_focus and self._focus_known and not self.display.pending_events():
            return True  # this saves a round trip to the server on most frames
        focused = self.display.get_input_focus().focus
        self._focus_known = had_focus and focused == self._focused
        if focused in (X.PointerRoot, self.root):
            focused = self.root.query_pointer().child  # keys then follow the mouse
        if focused != self._focused or not had_focus:
            self._focused = focused
            self._focused_frame = self._frame_of(focused)
            self._maybe_grabbed = True
            if window == self._focused_frame:
                focused.change_attributes(event_mask=X.FocusChangeMask)
        return window == self._focused_frame

    @connected()
    def is_grabbed(self) -> bool:
        while self.display.pending_events():
            event = self.display.next_event()
            self._focus_known = False
            if event.type in (X.FocusIn, X.FocusOut) and event.window == self._focused:
                self._maybe_grabbed = event.type == X.FocusOut or event.mode == X.NotifyWhileGrabbed
        # Trying a grab of our own settles it. Tried on every frame, that could keep a menu from opening.
        if self._maybe_grabbed:
            with suppress(error.XError):
                answer = self._focused.grab_keyboard(True, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
                self._maybe_grabbed = answer != X.GrabSuccess
            self.display.ungrab_keyboard(X.CurrentTime)
            self.display.sync()
        return self._maybe_grabbed

    @connected()
    def give_focus(self, window: int) -> None:
        with suppress(error.XError):
            self._inside(window).set_input_focus(X.RevertToParent, X.CurrentTime)
            self.display.sync()

    @connected()
    def title(self, window: int) -> str:
        with suppress(error.XError):
            inner = self._inside(window)
            names = (self.display.get_atom("_NET_WM_NAME"), Xatom.WM_NAME, Xatom.WM_CLASS)
            texts = [inner.get_full_property(name, X.AnyPropertyType) for name in names]
            return " ".join(text.value.decode(errors="replace") for text in texts if text and text.format == TEXT_BITS)
        return ""

    @connected()
    def listed(self) -> list[int]:
        return [frame.id for frame in self.root.query_tree().children]

    def exists(self, window: int) -> bool:
        return window in self.listed()

    def _frame_of(self, window: Any) -> int:
        """0 if there is no window, or it has closed."""
        with suppress(error.XError):
            while window and (parent := window.query_tree().parent) and parent != self.root:
                window = parent
            return window and window.id
        return 0

    def _inside(self, frame: int) -> Any:
        """The program's own window, which a window manager marks with its state."""
        windows = [self.display.create_resource_object("window", frame)]
        for window in windows:
            if window.get_full_property(self.display.get_atom("WM_STATE"), X.AnyPropertyType):
                return window
            windows += window.query_tree().children
        return windows[0]
