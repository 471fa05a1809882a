"""A process that lets go of the keys when their sender can't: a key stays down after its sender is killed.

Its argument is the stop chord. The sender writes a line of the keys that it holds, at each change and as a sign of
life. The guard writes `READY`, and then `STOP` if that chord is pressed.
"""

import os
import queue
import sys
import threading

from .desktops import open_key_device
from .keys import keys_in

SILENCE = 0.4  # seconds without a word, after which the sender is taken to hang
READY, STOP = b"ready\n", b"stop\n"


def guard(stop: str) -> None:
    # The sender's pipe stops being standard output, where any library may print.
    reports = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    device, lines, chord, down = open_key_device(), queue.SimpleQueue[bytes](), keys_in(stop), set[str]()

    def read_lines() -> None:
        while line := sys.stdin.buffer.readline():
            lines.put(line)
        lines.put(b"")

    def heard(key: str, pressed: bool) -> None:
        (down.add if pressed else down.discard)(key)
        if down == chord:
            reports.write(STOP)

    device.listen(chord, heard)
    threading.Thread(target=read_lines, daemon=True).start()
    reports.write(READY)
    line = b"\n"
    while line:
        held = line.decode().split()
        try:
            line = lines.get(timeout=SILENCE if held else None)
            abandoned = not line
        except queue.Empty:
            line, abandoned = b"\n", True
        for key in held if abandoned else ():
            device.send(key, False)


if __name__ == "__main__":
    guard(sys.argv[1])
