"""Real keys, held for as long as they are wanted, and never left down."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO, Any, cast

from ..game.errors import InputError
from .desktops import KeyDevice, open_key_device
from .key_guard import READY, SILENCE, STOP
from .keys import MODIFIERS, Keys, keys_in
from .processes import APART
from .signals import stop_requests

BEAT = 0.1  # seconds between signs of life to the guard


class Keyboard:
    """Use `open_keyboard`."""

    def __init__(self, device: KeyDevice, guard: IO[bytes]) -> None:
        self.stop = threading.Event()  # set by the stop key, Ctrl-C or a request to end
        self.down = frozenset[str]()
        self._device, self._guard = device, guard
        self._last_beat = 0.0

    def hold(self, wanted: frozenset[str] = frozenset()) -> None:
        """Hold just these keys. Call it again within `SILENCE`, or they come up."""
        before, silence = self.down, time.monotonic() - self._last_beat
        # After a silence the guard may have let go, so whatever is wanted is pressed afresh.
        kept = before & wanted if silence < SILENCE else frozenset[str]()
        if wanted - before or (wanted and silence > BEAT):
            self._tell_guard(before | wanted)
        self.down = before | wanted
        # A key may wait for the desktop's answer, so the urgent ones go first. Modifiers enclose their chord.
        for key in sorted(wanted - kept, key=lambda key: key not in MODIFIERS):
            self._device.send(key, True)
        for key in sorted(before - wanted, key=lambda key: key in MODIFIERS):
            self._device.send(key, False)
        if before - wanted:
            self._tell_guard(wanted)
        self.down = wanted

    def users_modifiers(self) -> set[str]:
        """Those that would turn our keys into commands: Alt with an arrow rewinds Stella."""
        return self._device.modifiers() - self.down

    def close(self) -> None:
        self.hold()

    def _tell_guard(self, held: frozenset[str]) -> None:
        self._last_beat = time.monotonic()
        with suppress(OSError):  # we can play on without the guard
            self._guard.write(" ".join(held).encode() + b"\n")


@contextmanager
def open_keyboard(keys: Keys) -> Iterator[Keyboard]:
    """A keyboard that starts and ends with `keys` up. A guard process sees to that if we are killed or hang."""
    command = [sys.executable, "-m", f"{__package__}.key_guard", keys.stop]
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "bufsize": 0}
    with closing(open_key_device()) as device:
        if lacking := [key for key in keys_in(*keys) if not device.has(key)]:
            raise InputError(f"This keyboard has no key {min(lacking)!r}. Choose another in --keys.")
        with subprocess.Popen(command, **APART, **pipes) as guard:
            orders, reports = cast(IO[bytes], guard.stdin), cast(IO[bytes], guard.stdout)
            # The guard ends when its orders do. Until then Windows can't close the pipe that our thread is reading.
            with orders, closing(Keyboard(device, orders)) as keyboard:
                if not any(line.endswith(READY) for line in reports):
                    raise InputError("Can't listen for the stop key on this desktop. Run wakka doctor.")
                for key in keys.sent:
                    device.send(key, False)
                threading.Thread(target=_await_stop, args=(reports, keyboard.stop), daemon=True).start()
                with stop_requests(keyboard.stop):
                    yield keyboard


def _await_stop(reports: IO[bytes], stop: threading.Event) -> None:
    with suppress(OSError, ValueError):  # the pipe has been closed
        if reports.readline() == STOP:
            stop.set()
