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
from .programs import OWN_PROCESS_GROUP
from .signals import stop_requests

HEARTBEAT = 0.1  # seconds between lines to the guard, while a key is down


class Keyboard:
    """The keys that we hold down, of which a guard process is told. Get one from `open_keyboard`."""

    def __init__(self, device: KeyDevice, guard: IO[bytes]) -> None:
        self.stop = threading.Event()  # set by the stop key, Ctrl-C or a request to end
        self.down = frozenset[str]()
        self._device = device
        self._guard = guard
        self._told_guard_at = 0.0

    def hold(self, wanted: frozenset[str] = frozenset()) -> None:
        """Hold just these keys. Call this again within `SILENCE`, or they come up."""
        before = self.down
        silence = time.monotonic() - self._told_guard_at
        # After a silence the guard may have let go, so whatever is wanted is pressed afresh.
        kept = (before & wanted) if silence < SILENCE else frozenset[str]()
        if (wanted - before) or (wanted and silence > HEARTBEAT):
            self._tell_guard(before | wanted)
        self.down = before | wanted
        # Presses go first, as a release waits for the desktop's answer. Modifiers go down first and come up last.
        for key in sorted(wanted - kept, key=lambda key: key not in MODIFIERS):
            self._device.send(key, True)
        for key in sorted(before - wanted, key=lambda key: key in MODIFIERS):
            self._device.send(key, False)
        if before - wanted:
            self._tell_guard(wanted)
        self.down = wanted

    def users_modifiers(self) -> set[str]:
        """Return the modifiers that someone else holds. They make our keys commands: Alt and an arrow rewind Stella."""
        return self._device.modifiers() - self.down

    def close(self) -> None:
        self.hold()

    def _tell_guard(self, held: frozenset[str]) -> None:
        self._told_guard_at = time.monotonic()
        with suppress(OSError):  # we can play on without the guard
            self._guard.write(" ".join(held).encode() + b"\n")


@contextmanager
def open_keyboard(keys: Keys) -> Iterator[Keyboard]:
    """Yield a keyboard that starts and ends with `keys` up. A guard process sees to that if we are killed or hang."""
    command = [sys.executable, "-P", "-m", f"{__package__}.key_guard", keys.stop]
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "bufsize": 0}
    with closing(open_key_device()) as device:
        if lacking := [key for key in keys_in(*keys) if not device.has(key)]:
            raise InputError(f"This keyboard has no key {min(lacking)!r}. Choose another in --keys.")
        with subprocess.Popen(command, **OWN_PROCESS_GROUP, **pipes) as guard:
            to_guard = cast(IO[bytes], guard.stdin)
            reports = cast(IO[bytes], guard.stdout)
            # The guard ends when its input does. Until then Windows can't close the pipe that our thread is reading.
            with to_guard, closing(Keyboard(device, to_guard)) as keyboard:
                if not any(line.endswith(READY) for line in reports):
                    raise InputError("Can't listen for the stop key on this desktop. Run wakka doctor.")
                for key in keys.sent:
                    device.send(key, False)
                threading.Thread(target=_await_stop, args=(reports, keyboard.stop), daemon=True).start()
                with stop_requests(keyboard.stop, patient=True):
                    yield keyboard


def _await_stop(reports: IO[bytes], stop: threading.Event) -> None:
    with suppress(OSError, ValueError):  # the pipe has been closed
        if reports.readline() == STOP:
            stop.set()
