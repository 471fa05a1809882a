"""`Keys`: which keys are the joystick, the start switch, the coin slot and the agent's stop button."""

import unicodedata
from typing import NamedTuple, Self

from ..game.direction import PARTS
from ..game.errors import InputError

MODIFIERS = ("shift", "ctrl", "alt", "system")  # the last is the Windows, Command or Super key
CURSOR_KEYS = ("up", "right", "down", "left", "home", "end", "page_up", "page_down")
SPECIAL_KEYS = (*CURSOR_KEYS, "space", "enter", "tab", "backspace", "delete", "esc")
FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 21))
SPELT_OUT = {"comma": ",", "plus": "+"}  # these characters divide roles and chords
ALIASES = {
    "return": "enter",
    "escape": "esc",
    "control": "ctrl",
    "option": "alt",
    "pageup": "page_up",
    "pagedown": "page_down",
    **dict.fromkeys(("cmd", "command", "win", "super", "meta"), "system"),
}


class Keys(NamedTuple):
    """The key for each role, or a chord such as `shift+enter`."""

    up: str = "up"
    right: str = "right"
    down: str = "down"
    left: str = "left"
    start: str = ""  # each emulator has its own
    coin: str = ""
    stop: str = "f8"  # not Esc, which quits most emulators

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read changes to the defaults, such as `up=w,left=a,start=shift+enter`."""
        changes = {}
        for pair in filter(str.strip, unicodedata.normalize("NFC", text).lower().split(",")):
            role, _, chord = (part.strip() for part in pair.partition("="))
            if role not in cls._fields or role in changes:
                roles = ", ".join(cls._fields)
                raise InputError(f"Can't use {pair!r} in --keys. Write ROLE=KEY, once for any of {roles}.")
            changes[role] = _parse_chord(chord)
        return cls(**changes).checked()

    def __str__(self) -> str:
        """Return the text that `parse` takes."""
        return ",".join(f"{role}={chord}" for role, chord in self._asdict().items() if chord)

    def checked(self) -> Self:
        """Return these keys, or refuse them if one has two roles."""
        for chord in filter(None, self):
            if self.count(chord) > 1:
                raise InputError(f"The key {chord!r} has two roles. Give each its own in --keys.")
        if keys_in(self.stop) <= self.sent:
            raise InputError(f"The key {self.stop!r} has two roles: wakka would stop itself. Change it in --keys.")
        return self

    def filled_from(self, defaults: "Keys") -> Self:
        """Return these keys, with an emulator's own for the roles that the user left open."""
        return self._make(chord or default for chord, default in zip(self, defaults, strict=True)).checked()

    @property
    def sent(self) -> frozenset[str]:
        """The keys that we ever press."""
        return keys_in(self.up, self.right, self.down, self.left, self.start, self.coin)

    @property
    def only_stop(self) -> Self:
        """The stop key alone. A keyboard with it presses nothing, and lets go of nothing that a person holds."""
        return self._make(chord if chord == self.stop else "" for chord in self)

    def of(self, stick: int) -> frozenset[str]:
        """Return the keys that put the joystick at `stick`."""
        return keys_in(*(getattr(self, way.name.lower()) for way in PARTS[stick]))


def keys_in(*chords: str) -> frozenset[str]:
    """Return the single keys of which these chords are made."""
    return frozenset(key for chord in chords if chord for key in chord.split("+"))


def character_of(key: str) -> str | None:
    """Return what the key types, if it is named for that."""
    return key if len(key) == 1 else SPELT_OUT.get(key)


def _parse_chord(text: str) -> str:
    """Return the chord in its one spelling: our names for its keys, with the modifiers first."""
    keys = [ALIASES.get(key, key) for key in map(str.strip, text.split("+"))]
    for key in keys:
        named = key in (*MODIFIERS, *SPECIAL_KEYS, *FUNCTION_KEYS)
        typed = character_of(key) and key.isprintable()
        if not (named or typed):
            names = ", ".join((*SPECIAL_KEYS, *SPELT_OUT, *MODIFIERS))
            raise InputError(f"There is no key called {key!r}. Use the character on it, f1 to f20, {names}.")
    others = [key for key in keys if key not in MODIFIERS]
    if len(others) > 1:
        raise InputError(f"The chord {text!r} has two keys. Join one to any of {', '.join(MODIFIERS)}.")
    modifiers = [key for key in MODIFIERS if key in keys]
    return "+".join(modifiers + others)
