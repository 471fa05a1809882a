"""A process that lets go of the keys when their sender can't, since a key stays down after its sender is killed.

Its argument is the stop chord. The sender writes a line of the keys that it holds, at each change and as a heartbeat.
The guard writes `READY`, and then `STOP` if that chord is pressed.
"""

import os
import queue
import sys
import threading

from .desktops import open_key_device
from .keys import keys_in

SILENCE = 0.4  # seconds without a line, after which the sender is taken to hang
READY = b"ready\n"
STOP = b"stop\n"
END_OF_INPUT = b""


def guard(stop_chord: frozenset[str]) -> None:
    """Release the sender's keys whenever it falls silent, and when it ends."""
    # The pipe to the sender stops being standard output, where any library may print.
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    down: set[str] = set()
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def heard(key: str, pressed: bool) -> None:
        (down.add if pressed else down.discard)(key)
        if down == stop_chord:
            reports.write(STOP)

    def read_lines() -> None:  # in a thread, since Windows can't wait on a pipe with a timeout
        while line := sys.stdin.buffer.readline():
            lines.put(line)
        lines.put(END_OF_INPUT)

    device = open_key_device()
    device.listen(stop_chord, heard)
    reports.write(READY)
    threading.Thread(target=read_lines, daemon=True).start()
    held: list[str] = []
    line = None
    while line != END_OF_INPUT:
        try:
            line = lines.get(timeout=SILENCE if held else None)
        except queue.Empty:
            line = None
        if line:
            held = line.decode().split()
            continue
        while held:
            device.send(held.pop(), False)


if __name__ == "__main__":
    guard(keys_in(sys.argv[1]))
