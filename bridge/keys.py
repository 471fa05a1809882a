"""Which keys are the joystick, the console's start switch and the agent's stop button."""

from string import ascii_lowercase, digits
from typing import NamedTuple

from ..game.direction import Direction
from ..game.errors import InputError

# Those that pynput has on every platform.
NAMED_KEYS = (
    *("up", "right", "down", "left", "space", "enter", "tab", "backspace", "delete", "esc"),
    *("home", "end", "page_up", "page_down", *(f"f{number}" for number in range(1, 21))),
)


class Keys(NamedTuple):
    """The defaults are Stella's. It quits on Esc, and gives F8 only a switch that this game ignores."""

    up: str = "up"
    right: str = "right"
    down: str = "down"
    left: str = "left"
    start: str = "f2"
    stop: str = "f8"

    @classmethod
    def parse(cls, text: str) -> "Keys":
        """From changes to the defaults, such as `up=w,left=a,start=enter`."""
        changes = {}
        for pair in filter(str.strip, text.lower().split(",")):
            role, _, key = (part.strip() for part in pair.partition("="))
            if role not in cls._fields or role in changes:
                roles = ", ".join(cls._fields)
                raise InputError(f"Can't use {pair!r} in --keys. Write ROLE=KEY, once for any of {roles}.")
            if key not in (*NAMED_KEYS, *ascii_lowercase, *digits):
                names = ", ".join(NAMED_KEYS[: NAMED_KEYS.index("f1")])
                raise InputError(f"There is no key called {key!r}. Use a to z, 0 to 9, f1 to f20, {names}.")
            changes[role] = key
        keys = cls(**changes)
        if twice := [key for key in keys if keys.count(key) > 1]:
            raise InputError(f"The key {twice[0]!r} has two roles. Give each its own in --keys.")
        return keys

    def __str__(self) -> str:
        return ",".join(f"{role}={key}" for role, key in self._asdict().items())

    @property
    def sent(self) -> tuple[str, ...]:
        """Those that we ever press."""
        return self.up, self.right, self.down, self.left, self.start

    def of(self, stick: int) -> frozenset[str]:
        """Those that put the joystick at `stick`."""
        ways = Direction(stick).name.lower().split("_")
        return frozenset(getattr(self, way) for way in ways if way != "none")
