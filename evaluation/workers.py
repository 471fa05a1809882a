"""Workers: this process, a pool of processes on this machine, or a Dask cluster. Results are the same on all."""

import _thread
import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from multiprocessing import Pipe
from typing import Any, TypeVar

from ..bridge.programs import environment_with
from ..game.errors import InputError
from ..support.plug_ins import opened_folders

Result = TypeVar("Result")
Call = tuple[Any, ...]  # a task's arguments

CONNECT_SECONDS = 3
FIRST_WORKER_SECONDS = 15
WAKE_SECONDS = 0.5  # on Windows, Ctrl-C is heard only between waits
CALLS_A_WORKER = 2  # one running and one queued, so that no worker waits for this process
LEAST_CLUSTER_CALLS = 256  # queued at once, so that workers which join a cluster later find work
SAVING_SECONDS = 5  # in which a worker that is told to stop may save its game's recording and video
IDLE_SECONDS = 300  # after which an unused worker ends
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
SAFE_PATH = "PYTHONSAFEPATH"  # without it, a new Python imports from the current folder before its own library

_shared: "Pool | None" = None
_told_to_stop = threading.Event()  # in a worker


class Pool:
    """Worker processes on this machine, which save their games in progress when the run is stopped or killed.

    Each watches a pipe, the lifeline, and stops when it closes: by `stop`, or because this process died.
    """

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
        with environment_with({SAFE_PATH: "1"}):  # loky's resource trackers get this process's, not the workers'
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
        with environment_with({SAFE_PATH: "1"}):
            return self._executor.submit(_unless_stopped, task, *arguments)

    def stop(self, unfinished: Iterable[Future[Any]] = ()) -> list[Any]:
        """End the workers, once they have saved their games. Return the results of tasks that finished meanwhile."""
        self._lifeline.close()
        with suppress(KeyboardInterrupt):  # a second Ctrl-C cuts the wait short
            wait(unfinished, SAVING_SECONDS)
        self._executor.shutdown(kill_workers=True)
        return _results_so_far(unfinished)


def _shared_pool(least: int, most: int) -> Pool:
    """Return a pool whose size is in that range. The last one serves if it can, as workers take seconds to start."""
    global _shared
    if _shared and not _shared.stopped:
        if least <= _shared.size <= most and _shared.folder == os.getcwd():
            return _shared
        _shared.stop()
    _shared = Pool(least)
    return _shared


def _results_so_far(futures: Iterable[Future[Result]]) -> list[Result]:
    return [each.result() for each in futures if each.done() and not each.cancelled() and not each.exception()]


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


class Workers:
    """Up to `count` processes on this machine. They start when there is more than one call to make."""

    local = True

    def __init__(self, count: int) -> None:
        self.count = count

    def run(
        self, task: Callable[..., Result], calls: Iterable[Call], total: int, finished: Callable[[Result], object]
    ) -> None:
        """Make the calls, of which there are at most `total`, and hand each result to `finished` as it comes."""
        needed = min(self.count, total)
        if needed <= 1:
            for call in calls:
                finished(task(*call))
            return
        try:
            _share_out(_shared_pool(needed, self.count), CALLS_A_WORKER * needed, task, calls, finished)
        except BrokenExecutor:
            raise InputError(
                "A worker process died: it was killed, ran out of memory or crashed. Run again with fewer --jobs."
            ) from None

    def map(self, task: Callable[..., Result], calls: Sequence[Call]) -> list[Result]:
        """Return the calls' results, in the calls' order. For games, use `run_games`."""
        results: dict[int, Result] = {}
        numbered = [(number, task, call) for number, call in enumerate(calls)]
        self.run(_numbered, numbered, len(calls), results.update)
        return [results[number] for number in range(len(calls))]


class Cluster(Workers):
    """The workers of a Dask scheduler, which gives a dead worker's tasks to the others."""

    local = False

    def __init__(self, client: Any) -> None:
        super().__init__(sum(client.nthreads().values()))
        self._executor = client.get_executor(pure=False)

    def run(
        self, task: Callable[..., Result], calls: Iterable[Call], total: int, finished: Callable[[Result], object]
    ) -> None:
        try:
            _share_out(self, max(CALLS_A_WORKER * self.count, LEAST_CLUSTER_CALLS), task, calls, finished)
        except InputError:
            raise
        except Exception as error:  # a lost scheduler, or a worker without wakka
            raise InputError(
                f"The cluster failed with {type(error).__name__}: {error}. "
                "Check that its scheduler and workers are up and have this wakka, then run again."
            ) from None

    def submit(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        # Dask would look into the arguments for tasks of its own, and copy them.
        return self._executor.submit(partial(task, *arguments))

    def stop(self, unfinished: set[Future[Any]]) -> list[Any]:
        """Return the results of the tasks that have finished. The scheduler drops the rest when the client closes."""
        return _results_so_far(unfinished)


@contextmanager
def open_workers(jobs: int = 0, scheduler: str | None = None) -> Iterator[Workers]:
    """Yield `jobs` local processes (0 for one a core), or the workers of the Dask scheduler at that address."""
    if scheduler is None:
        from joblib import cpu_count

        yield Workers(jobs or cpu_count())
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it with: pip install 'wakka[cluster]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks of the faults reported here
    warnings.filterwarnings("ignore", "Sending large graph")  # a training sends new weights in each round
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Can't reach a Dask scheduler at {scheduler!r}: {error}. Check the address.") from None
    with client:
        try:
            client.wait_for_workers(1, FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"The scheduler has no workers. Start some with: dask worker {scheduler}") from None
        yield Cluster(client)


def _share_out(
    executor: Pool | Cluster,
    at_once: int,
    task: Callable[..., Result],
    calls: Iterable[Call],
    finished: Callable[[Result], object],
) -> None:
    """Keep `at_once` calls under way. The next is drawn only when there is room, so it can depend on past results."""
    waiting = iter(calls)
    unfinished: set[Future[Result]] = set()
    try:
        while True:
            unfinished.update(executor.submit(task, *call) for call in islice(waiting, at_once - len(unfinished)))
            if not unfinished:
                return
            for future in wait(unfinished, WAKE_SECONDS, FIRST_COMPLETED).done:
                unfinished.remove(future)
                finished(future.result())
    except BaseException:
        for result in executor.stop(unfinished):
            with suppress(InputError, KeyboardInterrupt):  # the first failure is the one to report
                finished(result)
        raise


def _numbered(number: int, task: Callable[..., Result], call: Call) -> dict[int, Result]:
    return {number: task(*call)}
