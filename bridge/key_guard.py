"""A process that lets go of the keys when their sender can't: a key stays down after its sender is killed.

Its arguments name the stop key, then the sender's. The sender writes "1" while it holds any and "0" when it holds
none. The guard writes a byte when it is ready, and another when the stop key is pressed.
"""

import os
import queue
import sys
import threading
from typing import Any

SILENCE = 0.4  # seconds without a word, after which the sender is taken to hang


def key_code(name: str) -> Any:
    from pynput.keyboard import Key, KeyCode

    if len(name) > 1:
        return Key[name]
    # Given a character, pynput only posts an event to an X window; given a key's code, it holds the key.
    return KeyCode.from_vk(ord(name)) if sys.platform == "linux" else KeyCode.from_char(name)


def guard(stop: str, *names: str) -> None:
    from pynput.keyboard import Controller, Listener

    controller, words = Controller(), queue.SimpleQueue[bytes]()

    def listen() -> None:
        while word := sys.stdin.buffer.read(1):
            words.put(word)
        words.put(b"")

    def heard(key: Any) -> None:
        if (getattr(key, "name", None) or getattr(key, "char", None) or "").lower() == stop:
            os.write(1, b"s")

    listener = Listener(on_press=heard)
    listener.start()
    listener.wait()
    threading.Thread(target=listen, daemon=True).start()
    os.write(1, b"r")
    word = b"0"
    while word:
        holding = word == b"1"
        try:
            word = words.get(timeout=SILENCE if holding else None)
            abandoned = holding and not word
        except queue.Empty:
            word, abandoned = b"0", True
        if abandoned:
            for name in names:
                controller.release(key_code(name))


if __name__ == "__main__":
    guard(*sys.argv[1:])
