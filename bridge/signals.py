"""Requests to stop, heard between frames and never within one: no key is half sent, and no recording is torn."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from ..support.kernel import COMPILING

ENDING_SIGNALS = [
    each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
]


def interrupting() -> AbstractContextManager[None]:
    """Any request to end raises KeyboardInterrupt, as Ctrl-C does."""
    return _handling(signal.default_int_handler)


@contextmanager
def stop_requests(stop: threading.Event) -> Iterator[threading.Event]:
    """A request to end only sets `stop`. It raises if it is the second, as an agent may hang, or during a compile."""

    def note(_number: int, _frame: object) -> None:
        if stop.is_set() or COMPILING.is_set():
            raise KeyboardInterrupt
        stop.set()

    with _handling(note):
        yield stop


@contextmanager
def _handling(handler: Callable[[int, Any], object]) -> Iterator[None]:
    # Only the main thread gets signals. One that is ignored, under nohup or in a worker, stays so.
    heard = ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else []
    before = {each: signal.signal(each, handler) for each in heard if signal.getsignal(each) != signal.SIG_IGN}
    try:
        yield
    finally:
        for each, usual in before.items():
            signal.signal(each, usual)
