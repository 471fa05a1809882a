"""Keys on X11: pressed through its XTEST extension, and overheard through RECORD.

pynput does the same, but on Linux it requires evdev, which can't be installed without a compiler.
"""

import threading
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from Xlib import XK, X, error
from Xlib.ext import record

from ..keys import character_of
from . import Heard
from .x11 import Client, connected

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

    @connected()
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
        """The codes of the keys that have this name on the layout in use, or else on a US keyboard."""
        codes = [code for code in map(self.display.keysym_to_keycode, _keysyms(key)) if code]
        return codes or ([US_CODES[key]] if key in US_CODES else [])


def _keysyms(key: str) -> list[int]:
    """All the numbers by which a layout may know the key."""
    if not (character := character_of(key)):
        return [XK.string_to_keysym(name) for name in KEYSYM_NAMES.get(key, key.capitalize()).split()]
    if character.isascii():
        return [ord(character)]
    encoded = {script: character.encode(encoding, "ignore") for script, encoding in SCRIPTS.items()}
    older = [(script << 8) | byte[0] for script, byte in encoded.items() if byte]
    return [*older, FIRST_UNICODE_KEYSYM + ord(character)]
