"""Requests to stop, put off until between two frames, so that no key is half sent and no recording half written."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from ..support.numba_internals import COMPILING

ENDING_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")  # no system has them all
ENDING_SIGNALS = [each for each in signal.Signals if each.name in ENDING_NAMES]
PATIENCE_SECONDS = 3  # after a request to end, for which a frame may go on


def interrupting() -> AbstractContextManager[None]:
    """Have any request to end raise KeyboardInterrupt within the block, as Ctrl-C does."""
    return _handling(signal.default_int_handler)


@contextmanager
def stop_requests(stop: threading.Event, patient: bool = False) -> Iterator[threading.Event]:
    """Have a request to end only set `stop`, within the block.

    A second one raises KeyboardInterrupt. So does one that comes during a compile. Since an agent may hang, the first
    is also repeated after a few seconds, unless the block is `patient`.
    """
    reminders: list[threading.Timer] = []

    def note(number: int, _frame: object) -> None:
        if stop.is_set() or COMPILING.is_set():
            raise KeyboardInterrupt
        stop.set()
        if not patient:
            reminders.append(threading.Timer(PATIENCE_SECONDS, _signal_main_thread, [number]))
            reminders[0].start()

    try:
        with _handling(note):
            yield stop
    finally:
        for reminder in reminders:
            reminder.cancel()


def _signal_main_thread(number: int) -> None:
    """Wake the main thread even from a sleep. On Windows only Ctrl-C does that."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, number)


@contextmanager
def _handling(handler: Callable[[int, Any], object]) -> Iterator[None]:
    # Only the main thread gets signals. One that is ignored, under nohup or in a worker, stays so.
    in_main_thread = threading.current_thread() is threading.main_thread()
    handled = [each for each in ENDING_SIGNALS if in_main_thread and signal.getsignal(each) != signal.SIG_IGN]
    before = {each: signal.signal(each, handler) for each in handled}
    try:
        yield
    finally:
        for each, usual in before.items():
            signal.signal(each, usual)
