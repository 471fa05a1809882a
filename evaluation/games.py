"""`run_games`, the one way to play many games: their seeds, their batches for workers, and a forecast of their time."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

from ..agents.registry import BUILT_IN
from ..game.errors import InputError
from ..play.emulators import emulator_of
from ..play.loop import play_game
from ..play.provenance import Versions, versions_of
from ..play.setup import Setup
from ..play.teams import class_named_by
from ..support.plug_ins import blaming_plug_ins
from ..support.progress import notes, progress
from .workers import Call, Workers

# Which seeds are for what. The ranges are apart, so that no score is judged on the games that chose its agent.

FIRST_REPORTED_SEED = 0  # the standard protocol's 30 games
REPORTED_GAMES = 30

FIRST_TUNING_SEED = 1000  # searches, experiments and datasets
MAX_SEARCH_SEED = 10**9  # the most that a search's --seed may add to that

# A parameter file need not say which seeds chose it, so comparisons start beyond the reach of any search.
FIRST_COMPARISON_SEED = 2_000_000_000


# Playing the games, in batches.

Result = TypeVar("Result")
GameSpec = tuple[Setup, int]  # a setup and a seed: all that decides a game

BATCH_SECONDS = 0.2  # short games go to a worker together, until they last about this long
BATCHES_A_WORKER = 4  # at least, of the games that are left, so that the workers finish together


@contextmanager
def run_games(
    games: Sequence[GameSpec],
    workers: Workers,
    play: Callable[[Setup, int], Result] = play_game,
    *,
    finished: Callable[[int, Result], object] = lambda *_: None,
    label: str | None = "Games",
    most_seconds: float | None = None,
) -> Iterator[dict[int, Result]]:
    """Plays the games, and then enters the block with each finished one's result, by its index in `games`, in order.

    The block runs even after Ctrl-C or a failure, so that it can report or save the games that did finish. What
    stopped the run is raised when the block ends.

    `play(setup, seed)` runs on a worker, so it and its result must be picklable. `finished(index, result)` is called
    here, as each game ends. `label` names the progress bar; with None there is no bar. `most_seconds` replaces the
    bar's own forecast.
    """
    results: dict[int, Result] = {}
    batcher = _Batcher(games, play, workers)

    def receive(batch: _PlayedBatch[Result]) -> None:
        batcher.note_pace(batch)
        results.update(batch.results)
        for index, result in batch.results.items():
            finished(index, result)
            advance()
        if batch.failure:
            raise batch.failure

    stopped_by = None
    try:
        if label and workers.local and most_seconds is None:
            most_seconds = _longest_run([setup for setup, _ in games], workers.count)
        with progress(label, len(games), most_seconds) if label else nullcontext(lambda: None) as advance:
            workers.run(_play_batch, batcher.calls(), len(games), receive)
    except (Exception, KeyboardInterrupt) as error:
        stopped_by = error
    yield dict(sorted(results.items()))
    if stopped_by:
        raise stopped_by


class _PlayedBatch(NamedTuple, Generic[Result]):
    results: dict[int, Result]  # by the games' indices
    seconds: float
    failure: BaseException | None  # returned rather than raised, so that the games before it are kept


class _Batcher:
    """Cuts the games into batches, whose size follows the pace of those that have come back."""

    def __init__(self, games: Sequence[GameSpec], play: Callable[[Setup, int], Any], workers: Workers) -> None:
        self._games = games
        self._play = play
        self._workers = workers
        self._size = 1
        self._versions: dict[Hashable, tuple[Setup, Versions]] = {}

    def calls(self) -> Iterator[Call]:
        """The arguments of `_play_batch`, for each batch."""
        start = 0
        while left := len(self._games) - start:
            fair_share = left // (BATCHES_A_WORKER * self._workers.count)
            size = max(min(self._size, fair_share), 1)
            batch = {index: self._games[index] for index in range(start, start + size)}
            yield self._play, batch, self._versions_for(batch)
            start += size

    def note_pace(self, batch: _PlayedBatch[Any]) -> None:
        if batch.seconds < BATCH_SECONDS / 2:
            self._size = max(self._size, 2 * len(batch.results))
        elif batch.seconds > BATCH_SECONDS:
            self._size = int(len(batch.results) * BATCH_SECONDS / batch.seconds)

    def _versions_for(self, batch: dict[int, GameSpec]) -> list[tuple[Setup, Versions]]:
        """What a cluster's worker must agree with. Setups that differ only in numbers have the same versions."""
        if self._workers.local:
            return []
        setups = {_code_of(setup): setup for setup, _ in batch.values()}
        for code, setup in setups.items():
            if code not in self._versions:
                self._versions[code] = setup, versions_of(setup)
        return [self._versions[code] for code in setups]


def _code_of(setup: Setup) -> Hashable:
    """The parts of a setup that name code or files."""
    texts = [value for value in setup.params.values() if isinstance(value, str)]
    return setup.game, setup.agent, setup.ghosts, *texts


def _play_batch(
    play: Callable[[Setup, int], Result], batch: dict[int, GameSpec], expected: list[tuple[Setup, Versions]]
) -> _PlayedBatch[Result]:
    """Runs on a worker. Every batch checks the versions, since a worker can join a cluster at any time."""
    began = perf_counter()
    results = {}
    failure = None
    try:
        with blaming_plug_ins():
            if any(versions_of(setup) != versions for setup, versions in expected):
                raise InputError(
                    "A worker has other rules or code. Install the same wakka and agent on all, and restart them."
                )
            for index, (setup, seed) in batch.items():
                results[index] = play(setup, seed)
    except (InputError, KeyboardInterrupt) as error:
        failure = error
    return _PlayedBatch(results, perf_counter() - began, failure)


# How long games will take, judged from a moment's play, so that a long command can say so from its start.

LEAST_FRAMES = 500_000  # of all the games together; fewer are not worth a second's trial
TRIAL_FRAMES = 1500


def most_seconds(setup: Setup, games: int, jobs: int) -> float | None:
    """How long the games would take if all lasted to the frame limit, or None if that isn't worth finding out.

    A user's own code gets no trial game, which might have side effects.
    """
    can_try = setup.agent in BUILT_IN and not class_named_by(setup.ghosts) and emulator_of(setup).starts_quickly
    if notes.quiet or not can_try or games * setup.max_frames < LEAST_FRAMES:
        return None
    _trial_seconds(setup, 1)  # compiles
    to_start = _trial_seconds(setup, 1)
    a_frame = max(_trial_seconds(setup, TRIAL_FRAMES) - to_start, 0) / TRIAL_FRAMES
    cores = os.cpu_count() or 1
    games_a_core = math.ceil(games / min(jobs or cores, cores))
    return games_a_core * (to_start + a_frame * setup.max_frames)


def _longest_run(setups: Sequence[Setup], jobs: int) -> float | None:
    """`most_seconds` for one game of each setup. One trial serves all that share an agent, an emulator and a limit."""
    alike = defaultdict(list)
    for setup in setups:
        alike[setup.agent, setup.emulator, setup.source, setup.max_frames].append(setup)
    forecasts = [most_seconds(group[0], len(group), jobs) for group in alike.values()]
    return sum(filter(None, forecasts)) if all(forecasts) else None


def _trial_seconds(setup: Setup, frames: int) -> float:
    began = perf_counter()
    play_game(replace(setup, max_frames=frames), FIRST_TUNING_SEED)
    return perf_counter() - began
