"""Real keys, held through pynput, and never left down."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any

from ..game.direction import NONE
from .key_guard import SILENCE, key_code
from .keys import Keys
from .processes import signals_set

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
        self.release(before - kept)
        for name in wanted - kept:
            self._controller.press(self._codes[name])
        self._down = wanted

    def _heard(self, key: Any) -> None:
        name = getattr(key, "name", None) or getattr(key, "char", None) or ""
        if name.lower() == self.keys.stop:
            self.stop.set()


@contextmanager
def open_keyboard(keys: Keys) -> Iterator[Keyboard]:
    """A keyboard that starts and ends with every key up. A guard process sees to that if we are killed or hang."""
    from pynput.keyboard import Listener

    command = [sys.executable, "-m", f"{__package__}.key_guard", *keys.sent]
    with ExitStack() as stack:
        guard = subprocess.Popen(
            command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0, start_new_session=True
        )
        stack.enter_context(guard)
        assert guard.stdin
        keyboard = Keyboard(keys, guard.stdin)
        stack.enter_context(signals_set(keyboard.stop))
        stack.callback(keyboard.close)
        keyboard.release(keys.sent)
        listener = Listener(on_press=keyboard._heard)
        listener.start()
        listener.wait()
        stack.callback(listener.stop)
        yield keyboard
