"""Worker processes on this machine, which save their games in progress when the run is stopped or killed."""

import _thread
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from typing import Any, TypeVar

from ..support.plug_ins import opened_folders

Result = TypeVar("Result")

SAVING_SECONDS = 5  # in which a worker that is told to stop may save its game's recording and video
IDLE_SECONDS = 300  # after which an unused worker ends
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
SAFE_PATH = "PYTHONSAFEPATH"  # without it, a new Python imports from the current folder before its own library

_shared: "Pool | None" = None
_told_to_stop = threading.Event()  # in a worker


class Pool:
    """Each worker watches a pipe, the lifeline, and stops when it closes: by `stop`, or because this process died."""

    def __init__(self, size: int) -> None:
        # Unlike the standard library's pool, loky's doesn't run the user's script again in each worker.
        from joblib import cpu_count
        from joblib.externals.loky import ProcessPoolExecutor

        # Loky replaces a worker that has grown by 300 MB, as one that compiles does. No task is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        self.size = size
        self.folder = os.getcwd()  # from which its workers take relative paths
        workers_end, self._lifeline = Pipe(duplex=False)
        threads = str(max(cpu_count() // size, 1))  # or each worker's NumPy or PyTorch would take every core
        limits = {name: os.environ.get(name, threads) for name in THREAD_LIMITS}
        with _safe_path():
            self._executor = ProcessPoolExecutor(
                size,
                timeout=IDLE_SECONDS,
                initializer=_start_worker,
                initargs=(workers_end, opened_folders()),
                env=limits | {SAFE_PATH: "1"},
            )

    @property
    def stopped(self) -> bool:
        return self._lifeline.closed

    def submit(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        with _safe_path():
            return self._executor.submit(_unless_stopped, task, *arguments)

    def stop(self, unfinished: Iterable[Future[Any]] = ()) -> list[Any]:
        """Ends the workers, once they have saved their games. Returns the results of tasks that finished meanwhile."""
        self._lifeline.close()
        with suppress(KeyboardInterrupt):  # a second Ctrl-C cuts the wait short
            wait(unfinished, SAVING_SECONDS)
        self._executor.shutdown(kill_workers=True)
        return results_so_far(unfinished)


def shared_pool(least: int, most: int) -> Pool:
    """A pool whose size is in that range. The last one is used again if it suits, as workers take seconds to start."""
    global _shared
    if _shared and not _shared.stopped:
        if least <= _shared.size <= most and _shared.folder == os.getcwd():
            return _shared
        _shared.stop()
    _shared = Pool(least)
    return _shared


def results_so_far(futures: Iterable[Future[Result]]) -> list[Result]:
    return [each.result() for each in futures if each.done() and not each.cancelled() and not each.exception()]


@contextmanager
def _safe_path() -> Iterator[None]:
    """Covers the resource trackers, which loky starts in this process's environment and not in the workers'."""
    usual = os.environ.get(SAFE_PATH)
    os.environ[SAFE_PATH] = "1"
    try:
        yield
    finally:
        del os.environ[SAFE_PATH]
        os.environ.update({SAFE_PATH: usual} if usual else {})


def _unless_stopped(task: Callable[..., Result], *arguments: Any) -> Result:
    if _told_to_stop.is_set():
        raise KeyboardInterrupt
    return task(*arguments)


def _start_worker(lifeline: Any, plug_in_folders: list[str]) -> None:
    del os.environ[SAFE_PATH]  # a script that the user's agent starts must find its neighbours
    sys.path[:] = [path for path in sys.path if path not in plug_in_folders]  # until a plug-in is loaded here
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends Ctrl-C to the workers too, but the parent decides
    threading.Thread(target=_watch, args=(lifeline,), daemon=True).start()


def _watch(lifeline: Any) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()  # nothing is ever sent
    _told_to_stop.set()
    for _ in range(SAVING_SECONDS):
        # A game in progress takes this as a request to stop. Anything else ignores it, as does a game that is starting.
        _thread.interrupt_main(signal.SIGTERM)
        time.sleep(1)
    os._exit(1)
