"""Ctrl-C between frames, never in the middle of one, so that a recording always matches its score."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def noting_interrupts() -> Iterator[list[object]]:
    """Yields a list that Ctrl-C adds to. A second Ctrl-C raises as usual, in case an agent hangs."""
    noted: list[object] = []

    def note(number: int, _frame: object) -> None:
        if noted:
            raise KeyboardInterrupt
        noted.append(number)

    # Only the main thread gets signals, and a worker that ignores them should go on doing so.
    ours = threading.current_thread() is threading.main_thread()
    if not ours or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield noted
        return
    signal.signal(signal.SIGINT, note)
    try:
        yield noted
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
