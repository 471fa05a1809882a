"""Programs that we start, and so must stop."""

import ctypes
import math
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

GRACE = 3.0  # seconds between asking a program to stop and killing it
PR_SET_PDEATHSIG = 1  # Linux's request for a signal when the parent dies
CREATE_NEW_PROCESS_GROUP = 0x200
# Options that keep Ctrl-C from reaching a program before we have let go of the keys.
OWN_PROCESS_GROUP: dict[str, Any] = (
    {"creationflags": CREATE_NEW_PROCESS_GROUP} if sys.platform == "win32" else {"start_new_session": True}
)


@contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[Any]]:
    """Runs `command` for the length of the block. On Linux it also ends if we are killed outright."""
    if sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        options["preexec_fn"] = lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL} | options
    with subprocess.Popen(command, **OWN_PROCESS_GROUP, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(GRACE)
            except subprocess.TimeoutExpired:
                process.kill()


class AnswerTimeout:
    """Kills a program that takes too long over an answer, which frees whoever is waiting to read it."""

    TICK = 0.25  # seconds. Ticks are counted, so that time in which we were suspended ourselves is not

    def __init__(self, process: subprocess.Popen[Any]) -> None:
        self.fired = False
        self._process = process
        self._seconds_left = math.inf
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def allow(self, seconds: float) -> None:
        self._seconds_left = seconds

    def rest(self) -> None:
        self._seconds_left = math.inf

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        while not self._closed.wait(self.TICK):
            self._seconds_left -= self.TICK
            if self._seconds_left < 0:
                self.fired = True
                self._process.kill()
                return
