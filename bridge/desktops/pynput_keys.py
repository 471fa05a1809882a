"""Keys on Windows and macOS, through pynput."""

from collections.abc import Collection
from typing import Any

from pynput.keyboard import Controller, Key, KeyCode, Listener  # pyright: ignore

from ..keys import character_of
from . import Heard, KeyDevice

# Our names for keys, by pynput's. Without Fn, a Mac's F8 is its play/pause key.
HEARD_AS = {"cmd": "system", "alt_gr": "alt", "media_play_pause": "f8"}
LISTENER_WAIT = 0.05  # seconds in which one that has been refused ends


class PynputKeys(KeyDevice):
    """The keys of either system, once a subclass has added `code_of` and `modifiers`."""

    def __init__(self) -> None:
        self._controller = Controller()

    def code_of(self, character: str) -> int | None:
        """Return the system's number for a key. Given the character, pynput may type it as text, or on the keypad."""
        raise NotImplementedError

    def has(self, key: str) -> bool:
        return self._key(key) is not None

    def send(self, key: str, down: bool) -> None:
        (self._controller.press if down else self._controller.release)(self._key(key))

    def listen(self, keys: Collection[str], heard: Heard) -> None:
        names = {self.code_of(character): key for key in keys if (character := character_of(key))}

        def take(key: Any, down: bool) -> None:
            if isinstance(key, Key):
                name = key.name.removesuffix("_l").removesuffix("_r")
                name = HEARD_AS.get(name, name)
            else:
                name = key and names.get(key.vk)
            if name and name in keys:
                heard(name, down)

        listener = Listener(lambda key: take(key, True), lambda key: take(key, False))
        listener.start()
        listener.wait()
        listener.join(LISTENER_WAIT)
        if not listener.is_alive():  # where macOS refuses, pynput says that it is ready, and ends
            raise OSError("the system lets nobody listen for keys")

    def _key(self, key: str) -> Any:
        """Return the key as pynput takes it, or None if the keyboard lacks it."""
        if not (character := character_of(key)):
            return Key["cmd" if key == "system" else key]
        code = self.code_of(character)
        return None if code is None else KeyCode.from_vk(code)
