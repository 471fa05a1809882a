"""Work shared out among this machine's cores."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Result = TypeVar("Result")


def across_cores(task: Callable[..., Result], calls: Sequence[tuple[Any, ...]], jobs: int = 0) -> Iterator[Result]:
    """Each call's result as it finishes, on `jobs` processes, or one a core if that is 0."""
    from joblib import Parallel, cpu_count, delayed, parallel_config

    with parallel_config("loky", initializer=_follow_parent), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # about the tasks that Ctrl-C cancels
        pool = Parallel(max(min(jobs or cpu_count(), len(calls)), 1), return_as="generator_unordered", batch_size=1)  # pyright: ignore[reportArgumentType]
        yield from pool(delayed(task)(*call) for call in calls)  # pyright: ignore[reportReturnType]


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, which ends it. If the parent is killed first, it ends itself."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
