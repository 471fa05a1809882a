"""A process that lets go of the keys when their sender can't, since a key stays down after its sender is killed.

Its argument is the stop chord. The sender writes a line of the keys that it holds, at each change and as a heartbeat.
The guard writes `READY`, and then `STOP` if that chord is pressed.
"""

import os
import queue
import sys
import threading
from typing import IO

from .desktops import KeyDevice, open_key_device
from .keys import keys_in

SILENCE = 0.4  # seconds without a line, after which the sender is taken to hang
READY = b"ready\n"
STOP = b"stop\n"
END_OF_INPUT = b""


def guard(stop_chord: str) -> None:
    # The pipe to the sender stops being standard output, where any library may print.
    reports = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    device = open_key_device()
    _listen_for(keys_in(stop_chord), device, reports)
    reports.write(READY)
    _release_abandoned_keys(device)


def _listen_for(chord: frozenset[str], device: KeyDevice, reports: IO[bytes]) -> None:
    down: set[str] = set()

    def heard(key: str, pressed: bool) -> None:
        if pressed:
            down.add(key)
        else:
            down.discard(key)
        if down == chord:
            reports.write(STOP)

    device.listen(chord, heard)


def _release_abandoned_keys(device: KeyDevice) -> None:
    """Whenever the sender falls silent, and when it ends."""
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def read_lines() -> None:  # in a thread, since Windows can't wait on a pipe with a timeout
        while line := sys.stdin.buffer.readline():
            lines.put(line)
        lines.put(END_OF_INPUT)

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
    guard(sys.argv[1])
