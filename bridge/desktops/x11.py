"""Keys and windows on X11, through python-xlib."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from io import StringIO
from typing import Any

from Xlib import XK, X, Xatom, error, protocol
from Xlib.display import Display
from Xlib.ext import record

from ...game.errors import InputError
from ..keys import character_of
from . import Heard


class Client:
    def __init__(self, name: str | None = None) -> None:
        # Xlib keeps one table of events for all servers, and trips over a second that numbers its extensions otherwise.
        protocol.display.Display.event_classes = {**protocol.event.event_class}
        with redirect_stdout(StringIO()):  # Xlib prints its warnings, which would spoil --json
            self.display: Any = Display(name)
        self.root = self.display.screen().root

    def close(self) -> None:
        with suppress(error.ConnectionClosedError):
            self.display.close()


@contextmanager
def _connected() -> Iterator[None]:
    """Turn a lost connection into a message."""
    try:
        yield
    except error.ConnectionClosedError:
        raise InputError("The display has closed. Start the game again on one that stays open.") from None


KEYSYM_NAMES = {
    "space": "space",
    "enter": "Return",
    "backspace": "BackSpace",
    "esc": "Escape",
    "page_up": "Prior",
    "page_down": "Next",
    "shift": "Shift_L Shift_R",
    "ctrl": "Control_L Control_R",
    "alt": "Alt_L Alt_R",
    "system": "Super_L Super_R",
}
MODIFIER_MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask | X.Mod5Mask, "system": X.Mod4Mask}  # Mod5 is AltGr
US_ROWS = {10: "1234567890", 24: "qwertyuiop", 38: "asdfghjkl", 52: "zxcvbnm"}  # by their first key's code
US_CODES = {character: first + place for first, row in US_ROWS.items() for place, character in enumerate(row)}
# Keysyms older than Unicode have a script's number as their high byte, and its 8-bit encoding as their low one.
SCRIPTS = {0: "latin1", 1: "latin2", 2: "latin3", 3: "latin4", 5: "arabic", 6: "koi8_r", 12: "hebrew", 13: "thai"}
FIRST_UNICODE_KEYSYM = 0x1000000
KEY_CODES = range(256)
TEXT_BITS = 8  # in each item of a property that holds text
EVENT_BYTES = 32  # of which the first is the event's kind, and the second its key's code
# RECORD takes a range for each kind of message. All are empty but the keys'.
KEY_EVENTS_ONLY = {
    **dict.fromkeys(("core_requests", "core_replies", "delivered_events", "errors"), (0, 0)),
    **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
    "device_events": (X.KeyPress, X.KeyRelease),
    "client_started": False,
    "client_died": False,
}


class X11Keys(Client):
    """Keys, pressed through the XTEST extension and overheard through RECORD.

    pynput does the same, but on Linux it requires evdev, which can't be installed without a compiler.
    """

    def has(self, key: str) -> bool:
        return bool(self.codes(key))

    def send(self, key: str, down: bool) -> None:
        self.send_code(self.codes(key)[0], down)

    def send_code(self, code: int, down: bool) -> None:
        with suppress(error.ConnectionClosedError):  # the next grab names the cause
            self.display.xtest_fake_input(X.KeyPress if down else X.KeyRelease, code)
            if down:
                self.display.flush()  # waiting for an answer would put off the release of the key before
            else:
                self.display.sync()

    @_connected()
    def modifiers(self) -> set[str]:
        state = self.root.query_pointer().mask
        return {key for key, mask in MODIFIER_MASKS.items() if state & mask}

    def listen(self, keys: Collection[str], heard: Heard) -> None:
        names = {code: key for key in keys for code in self.codes(key)}
        begun = threading.Event()

        def take(reply: Any) -> None:
            begun.set()
            for kind, code in zip(reply.data[::EVENT_BYTES], reply.data[1::EVENT_BYTES], strict=True):
                if code in names:
                    heard(names[code], kind == X.KeyPress)

        recorder = Client().display  # recording takes a connection over
        context = recorder.record_create_context(0, [record.AllClients], [KEY_EVENTS_ONLY])
        threading.Thread(target=recorder.record_enable_context, args=(context, take), daemon=True).start()
        begun.wait()

    def codes_down(self) -> set[int]:
        bits = int.from_bytes(bytes(self.display.query_keymap()), "little")
        return {code for code in KEY_CODES if (bits >> code) & 1}

    def codes(self, key: str) -> list[int]:
        """Return the codes of the keys that have this name on the layout in use, or else on a US keyboard."""
        codes = [code for code in map(self.display.keysym_to_keycode, _keysyms(key)) if code]
        return codes or ([US_CODES[key]] if key in US_CODES else [])


def _keysyms(key: str) -> list[int]:
    """Return all the numbers by which a layout may know the key."""
    if not (character := character_of(key)):
        return [XK.string_to_keysym(name) for name in KEYSYM_NAMES.get(key, key.capitalize()).split()]
    if character.isascii():
        return [ord(character)]
    encoded = {script: character.encode(encoding, "ignore") for script, encoding in SCRIPTS.items()}
    older = [(script << 8) | byte[0] for script, byte in encoded.items() if byte]
    return [*older, FIRST_UNICODE_KEYSYM + ord(character)]


class X11Windows(Client):
    """The windows, each known by the frame in which a window manager wraps it. Frames are the root's children.

    A menu grabs the keyboard and leaves the focus where it was. Only events to the focused window tell of that.
    """

    def __init__(self) -> None:
        super().__init__()
        self._focused: Any = None
        self._focused_frame = 0
        self._maybe_grabbed = True
        self._focus_known = False  # the window has the focus, and an event will tell if it loses that
        self.display.set_error_handler(lambda *_: None)  # any window may close while we speak of it

    @_connected()
    def at(self, point: tuple[int, int]) -> int:
        frame = self.root.translate_coords(self.root, *point).child
        return frame and frame.id

    @_connected()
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

    @_connected()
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

    @_connected()
    def give_focus(self, window: int) -> None:
        with suppress(error.XError):
            self._inside(window).set_input_focus(X.RevertToParent, X.CurrentTime)
            self.display.sync()

    @_connected()
    def title(self, window: int) -> str:
        with suppress(error.XError):
            inner = self._inside(window)
            names = (self.display.get_atom("_NET_WM_NAME"), Xatom.WM_NAME, Xatom.WM_CLASS)
            texts = [inner.get_full_property(name, X.AnyPropertyType) for name in names]
            return " ".join(text.value.decode(errors="replace") for text in texts if text and text.format == TEXT_BITS)
        return ""

    @_connected()
    def listed(self) -> list[int]:
        return [frame.id for frame in self.root.query_tree().children]

    def exists(self, window: int) -> bool:
        return window in self.listed()

    def _frame_of(self, window: Any) -> int:
        """Return the window's frame, or 0 if there is no window or it has closed."""
        with suppress(error.XError):
            while window and (parent := window.query_tree().parent) and parent != self.root:
                window = parent
            return window and window.id
        return 0

    def _inside(self, frame: int) -> Any:
        """Return the program's own window, which a window manager marks with its state."""
        windows = [self.display.create_resource_object("window", frame)]
        for window in windows:
            if window.get_full_property(self.display.get_atom("WM_STATE"), X.AnyPropertyType):
                return window
            windows += window.query_tree().children
        return windows[0]
