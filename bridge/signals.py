"""Requests to stop, heard between frames and never within one: no key is half sent, and no recording is torn."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

ENDING_SIGNALS = [
    each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
]


@contextmanager
def stop_requests(stop: threading.Event) -> Iterator[threading.Event]:
    """Ctrl-C or a request to end only sets `stop`. A second one raises as usual, in case an agent hangs."""

    def note(_number: int, _frame: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    # Only the main thread gets signals. One that is ignored, under nohup or in a worker, stays so.
    heard = ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else []
    before = {each: signal.signal(each, note) for each in heard if signal.getsignal(each) != signal.SIG_IGN}
    try:
        yield stop
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
