"""Where games are played: on this machine's cores, or on a Dask cluster. The scores are the same on both."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from ..agents.parameters import Params
from ..agents.registry import blaming_plug_ins
from ..game.errors import InputError
from ..play.loop import play_game
from ..play.setup import SIMULATOR, Setup, Versions, versions_of
from ..play.simulated import simulate
from ..support.progress import tracked
from .cores import across_cores

CONNECT_SECONDS, FIRST_WORKER_SECONDS = 3, 15
LEAST_TASKS = 64  # a batch of fewer candidates is split by seed, to keep every worker busy

# Runs a function on each tuple of arguments, and yields the results as they finish.
Workers = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], Iterator[Any]]


def play_candidates(
    workers: Workers, setup: Setup, seeds: range, candidates: dict[int, Params]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each candidate's number and its score on each seed, as soon as it has played them all."""
    share, versions = max(len(candidates) * len(seeds) // LEAST_TASKS, 1), versions_of(setup)
    calls = [
        (number, replace(setup, params=setup.params | params), seeds[first : first + share], versions)
        for number, params in candidates.items()
        for first in range(0, len(seeds), share)
    ]
    scores: dict[int, dict[int, int]] = defaultdict(dict)
    for number, some in workers(_play, calls):
        scores[number] |= some
        if len(scores[number]) == len(seeds):
            yield number, tuple(score for _, score in sorted(scores.pop(number).items()))


def scores_of(
    workers: Workers, setup: Setup, seeds: range, what: str = "Games", most: float | None = None
) -> list[int]:
    calls = [(seed, setup, [seed], versions_of(setup)) for seed in seeds]
    games = tracked(workers(_play, calls), len(seeds), what, most)
    return [scores[seed] for seed, scores in sorted(games)]


@blaming_plug_ins()
def _play(number: int, setup: Setup, seeds: range, versions: Versions) -> tuple[int, dict[int, int]]:
    if versions_of(setup) != versions:
        raise InputError("A worker has other rules or code. Install the same wakka and agent on all, and restart them.")
    play = partial(simulate, setup.agent, setup.params, setup=setup)
    return number, {
        seed: (play(seed) if setup.emulator == SIMULATOR else play_game(setup, seed)).score for seed in seeds
    }


@contextmanager
def open_workers(jobs: int = 0, scheduler: str | None = None) -> Iterator[Workers]:
    """`jobs` local processes (0 for one a core), or the workers of the Dask scheduler at that address."""
    if scheduler is None:
        yield partial(across_cores, jobs=jobs)
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask. Install it with: pip install 'wakka[cluster]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks of the faults reported here
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Can't reach a Dask scheduler at {scheduler!r}: {error}. Check the address.") from None
    with client:
        try:
            client.wait_for_workers(1, FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"The scheduler has no workers. Start some with: dask worker {scheduler}") from None
        yield partial(_on_cluster, client)


def _on_cluster(client: Any, task: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
    """The scheduler gives a dead worker's tasks to the others."""
    from distributed import as_completed

    try:
        futures = [client.submit(partial(task, *call), key=None, pure=False) for call in calls]
        for future in as_completed(futures, loop=client.loop):
            yield future.result()
    except InputError:
        raise
    except Exception as error:  # a lost scheduler, a worker without wakka, or whatever a user's agent raises
        raise InputError(
            f"The cluster failed with {type(error).__name__}: {error}. "
            "Check that its scheduler and workers are up and have this wakka, then run again."
        ) from None
