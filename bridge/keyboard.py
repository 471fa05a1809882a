"""Real keys, held through pynput, and never left down."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO, Any, cast

from ..game.direction import NONE
from ..game.errors import InputError
from .key_guard import SILENCE, key_code
from .keys import Keys
from .signals import stop_requests

TAP = 0.15  # seconds; an emulator looks at its keys once a frame, and less often on a busy machine
BEAT = 0.1  # seconds between signs of life to the guard


class Keyboard:
    """Use `open_keyboard`."""

    def __init__(self, keys: Keys, guard: IO[bytes]) -> None:
        from pynput.keyboard import Controller

        self.keys = keys
        self.stop = threading.Event()  # set by the stop key, Ctrl-C or a request to end
        self._controller, self._guard = Controller(), guard
        self._codes = {name: key_code(name) for name in keys}
        self._sticks = [keys.of(stick) for stick in range(9)]
        self._down = frozenset[str]()
        self._last_beat = 0.0

    def hold(self, stick: int) -> None:
        """Put the joystick at `stick`. Call it again within `SILENCE`, or the keys come up."""
        self._hold(self._sticks[stick])

    def tap_start(self) -> None:
        self._hold(frozenset([self.keys.start]))
        time.sleep(TAP)
        self.hold(NONE)

    def release(self, names: Iterable[str]) -> None:
        for name in names:
            self._controller.release(self._codes[name])

    def close(self) -> None:
        self.hold(NONE)
        del self._controller  # it closes its X connection when collected, and the display may not last till then

    def _hold(self, wanted: frozenset[str]) -> None:
        before, now = self._down, time.monotonic()
        silence = now - self._last_beat
        # After a silence the guard may have let go, so whatever is wanted is pressed afresh.
        kept = before & wanted if silence < SILENCE else frozenset[str]()
        if bool(wanted) != bool(before) or (wanted and silence > BEAT):
            self._last_beat = now
            with suppress(OSError):  # we can play on without the guard
                self._guard.write(b"1" if wanted else b"0")
        self._down = before | wanted
        # Each key waits for the desktop's answer, so the urgent ones go first.
        for name in wanted - kept:
            self._controller.press(self._codes[name])
        self.release(before - wanted)
        self._down = wanted


@contextmanager
def open_keyboard(keys: Keys) -> Iterator[Keyboard]:
    """A keyboard that starts and ends with every key up. A guard process sees to that if we are killed or hang."""
    command = [sys.executable, "-m", f"{__package__}.key_guard", keys.stop, *keys.sent]
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "bufsize": 0}
    with subprocess.Popen(command, start_new_session=True, **pipes) as guard:
        orders, reports = cast(IO[bytes], guard.stdin), cast(IO[bytes], guard.stdout)
        if not reports.read(1):
            raise InputError("Can't listen for the stop key on this desktop. Run wakka doctor.")
        with closing(Keyboard(keys, orders)) as keyboard, stop_requests(keyboard.stop):
            keyboard.release(keys.sent)
            threading.Thread(target=lambda: reports.read(1) and keyboard.stop.set(), daemon=True).start()
            yield keyboard
