"""Work shared out among this machine's cores."""

import _thread
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import Any, TypeVar

from ..agents.registry import blaming_plug_ins
from ..game.errors import InputError

Result = TypeVar("Result")

LAST_WORDS = 2.0  # seconds in which an orphaned worker may save its game's recording and video

_orphaned = threading.Event()


def across_cores(task: Callable[..., Result], calls: Sequence[tuple[Any, ...]], jobs: int = 0) -> Iterator[Result]:
    """Each call's result as it finishes, on `jobs` processes, or one a core if that is 0."""
    from joblib import Parallel, cpu_count, delayed, parallel_config

    jobs = min(jobs or cpu_count(), len(calls))
    if jobs <= 1:
        yield from (task(*call) for call in calls)
        return
    with parallel_config("loky", initializer=_follow_parent, initargs=(os.getpid(),)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # about the tasks that an early end cancels
        pool: Any = Parallel(jobs, return_as="generator_unordered", batch_size=1)  # pyright: ignore[reportArgumentType]
        try:
            for result in pool(delayed(_attempt)(task, call) for call in calls):
                if isinstance(result, InputError):
                    raise result
                yield result
        except BrokenExecutor:
            raise InputError(
                "A worker process died: it was killed, ran out of memory or crashed. Run again with fewer --jobs."
            ) from None


def _attempt(task: Callable[..., Result], call: tuple[Any, ...]) -> Result | InputError:
    """An error is returned, so that it waits its turn behind the results that came before it."""
    try:
        with blaming_plug_ins():
            return task(*call)
    except InputError as error:
        return error
    finally:
        if _orphaned.is_set():
            os._exit(1)


def _follow_parent(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, which ends it. If the parent is killed first, it ends itself."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        try:
            _outlive(parent)
        finally:
            _orphaned.set()
            _thread.interrupt_main(signal.SIGTERM)  # which a game in progress takes as a request to stop
            time.sleep(LAST_WORDS)
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _outlive(parent: int) -> None:
    if sys.platform == "win32":  # where a process's parent never changes
        import _winapi

        _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(0.5)
