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
MASKS = {"ctrl": X.ControlMask, "alt": X.Mod1Mask | X.Mod5Mask, "system": X.Mod4Mask}  # Mod5 is AltGr
US_ROWS = {10: "1234567890", 24: "qwertyuiop", 38: "asdfghjkl", 52: "zxcvbnm"}  # by their first key's code
US_CODES = {character: first + place for first, row in US_ROWS.items() for place, character in enumerate(row)}
# Keysyms older than Unicode have a script's number as their high byte, and its 8-bit encoding as their low one.
SCRIPTS = {0: "latin1", 1: "latin2", 2: "latin3", 3: "latin4", 5: "arabic", 6: "koi8_r", 12: "hebrew", 13: "thai"}
UNICODE = 0x1000000
EVENT_BYTES = 32


class X11Keys(Client):
    def has(self, key: str) -> bool:
        return bool(self.codes(key))

    def send(self, key: str, down: bool) -> None:
        self.send_code(self.codes(key)[0], down)

    def send_code(self, code: int, down: bool) -> None:
        with suppress(error.ConnectionClosedError):  # the next grab names the cause
            self.display.xtest_fake_input(X.KeyPress if down else X.KeyRelease, code)
            # Waiting for an answer after a press would keep the last key down beside it for that long.
            (self.display.flush if down else self.display.sync)()

    @connected()
    def modifiers(self) -> set[str]:
        state = self.root.query_pointer().mask
        return {key for key, mask in MASKS.items() if state & mask}

    def listen(self, keys: Collection[str], heard: Heard) -> None:
        names, begun = {code: key for key in keys for code in self.codes(key)}, threading.Event()

        def take(reply: Any) -> None:
            begun.set()
            for kind, code in zip(reply.data[::EVENT_BYTES], reply.data[1::EVENT_BYTES], strict=True):
                if code in names:
                    heard(names[code], kind == X.KeyPress)

        nothing = dict.fromkeys(("core_requests", "core_replies", "delivered_events", "errors"), (0, 0))
        nothing |= dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
        wanted = nothing | {"device_events": (X.KeyPress, X.KeyRelease), "client_started": False, "client_died": False}
        recorder = Client().display  # recording takes a connection over
        context = recorder.record_create_context(0, [record.AllClients], [wanted])
        threading.Thread(target=recorder.record_enable_context, args=(context, take), daemon=True).start()
        begun.wait()

    def codes_down(self) -> set[int]:
        bits = int.from_bytes(bytes(self.display.query_keymap()), "little")
        return {code for code in range(256) if bits >> code & 1}

    def codes(self, key: str) -> list[int]:
        if character := character_of(key):
            encoded = {script: character.encode(encoding, "ignore") for script, encoding in SCRIPTS.items()}
            keysyms = [script << 8 | byte[0] for script, byte in encoded.items() if byte]
            keysyms = keysyms[:1] if character.isascii() else [*keysyms, UNICODE + ord(character)]
        else:
            keysyms = [XK.string_to_keysym(name) for name in KEYSYM_NAMES.get(key, key.capitalize()).split()]
        codes = [code for code in map(self.display.keysym_to_keycode, keysyms) if code]
        return codes or ([US_CODES[key]] if key in US_CODES else [])
