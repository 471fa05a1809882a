"""Where games are played: on this machine's cores, or on a Dask cluster. The scores are the same on both."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from ..agents.parameters import Params
from ..agents.registry import agent_class
from ..game.errors import InputError
from ..game.kernel import source_digest
from ..game.platforms import world_named
from ..play.cores import across_cores
from ..play.setup import Setup
from ..play.simulated import simulate
from ..play.teams import CLASSIC, load_team

CONNECT_SECONDS, FIRST_WORKER_SECONDS = 3, 15
LEAST_TASKS = 64  # a batch of fewer candidates is split by seed, to keep every worker busy

# Runs a function on each tuple of arguments, and yields the results as they finish.
Workers = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], Iterator[Any]]


class Contest(NamedTuple):
    """What all candidates have in common."""

    agent: str
    conditions: Setup
    seeds: range


def play_candidates(
    workers: Workers, contest: Contest, candidates: dict[int, Params]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each candidate's number and its score on each seed, as soon as it has played them all."""
    seeds, code = contest.seeds, fingerprint(contest.agent, contest.conditions)
    share = max(len(candidates) * len(seeds) // LEAST_TASKS, 1)
    calls = [
        (number, params, contest._replace(seeds=seeds[first : first + share]), code)
        for number, params in candidates.items()
        for first in range(0, len(seeds), share)
    ]
    scores: dict[int, dict[int, int]] = defaultdict(dict)
    for number, some in workers(_play, calls):
        scores[number] |= some
        if len(scores[number]) == len(seeds):
            yield number, tuple(score for _, score in sorted(scores.pop(number).items()))


def _play(number: int, params: Params, contest: Contest, code: str) -> tuple[int, dict[int, int]]:
    # Checked for every task, since workers can join a cluster at any time.
    if fingerprint(contest.agent, contest.conditions) != code:
        raise InputError("A worker has other rules or code. Install the same wakka and agent on all, and restart them.")
    return number, {seed: simulate(contest.agent, params, seed, contest.conditions).score for seed in contest.seeds}


def fingerprint(agent: str, conditions: Setup) -> str:
    """A hash of all that decides a score: the rules, the mazes, the ghosts' team and the agent's source."""
    sources = source_digest(simulate.__module__) + source_digest(agent_class(agent).__module__)
    tables: list[Any] = [world_named(conditions.game, conditions.maze)]
    if conditions.ghosts != CLASSIC:
        tables.append(load_team(conditions.ghosts))
    return hashlib.sha256(sources.encode() + b"".join(table.tobytes() for table in tables)).hexdigest()[:16]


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
            "Check that its scheduler and workers are up and have this wakka, then run again to resume."
        ) from None
