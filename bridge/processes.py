"""Programs that we start, and so must stop."""

import ctypes
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

GRACE = 3.0  # seconds between asking a program to stop and killing it
PR_SET_PDEATHSIG = 1
ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


@contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[Any]]:
    """Runs `command` for the length of the block. On Linux it also ends if we are killed outright."""
    if sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        options["preexec_fn"] = lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL} | options
    # In a session of its own, Ctrl-C doesn't reach it before we have let go of the keys.
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(GRACE)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def signals_set(stop: threading.Event) -> Iterator[None]:
    """Ctrl-C or a request to end only sets `stop`, so that no key is left half sent. A second one raises."""

    def note(_number: int, _frame: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    before = {}
    if threading.current_thread() is threading.main_thread():
        for number in signal.Signals:
            # nohup asks us to ignore a hang-up.
            ignored = number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
            if number.name in ENDING_SIGNALS and not ignored:
                before[number] = signal.signal(number, note)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
