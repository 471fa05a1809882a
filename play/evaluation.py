"""Many games on the ROM, across cores."""

import os
import signal
import statistics
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from .loop import Ending, Outcome, Setup, play_game
from .statistics import estimate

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


def evaluate(
    setup: Setup,
    seeds: Iterable[int],
    jobs: int = 0,
    finished: Callable[[Outcome], object] = lambda _: None,
    play: Callable[[Setup, int], Outcome] = play_game,
) -> list[Outcome]:
    """The games in order of seed: all of them, or after Ctrl-C those that had finished."""
    outcomes = []
    try:
        for outcome in across_cores(play, [(setup, seed) for seed in seeds], jobs):
            if outcome.ending == Ending.INTERRUPTED:
                break
            outcomes.append(outcome)
            finished(outcome)
    except KeyboardInterrupt:
        pass
    return sorted(outcomes, key=lambda outcome: outcome.seed)


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """What the standard protocol reports, as JSON values."""
    scores = [outcome.score for outcome in outcomes]
    games = {"scores": scores, "games": [asdict(outcome) for outcome in outcomes]}
    if not scores:
        return {"mean": None, "ci95": None} | games
    mean, low, high = estimate(scores)
    return {
        "mean": mean,
        "ci95": [low, high],
        "median": statistics.median(scores),
        "range": [min(scores), max(scores)],
        "reached_frame_limit": sum(outcome.ending == Ending.FRAME_LIMIT for outcome in outcomes),
    } | games
