"""`run_games`, the one way to play many games: their seeds, their batches for workers, and a forecast of their time."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from time import perf_counter
from typing import Generic, NamedTuple, TypeVar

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

# The ranges of seeds are apart, so that no agent is judged on the games that chose it.
FIRST_REPORTED_SEED = 0  # the standard protocol's 30 games
REPORTED_GAMES = 30

FIRST_TUNING_SEED = 1000  # searches, experiments and datasets
MAX_SEARCH_SEED = 10**9  # the most that a search's --seed may add to that

# A parameter file need not say which seeds chose it, so comparisons start beyond the reach of any search.
FIRST_COMPARISON_SEED = 2_000_000_000

Result = TypeVar("Result")
GameSpec = tuple[Setup, int]  # a setup and a seed: all that decides a game

BATCH_SECONDS = 0.2  # short games go to a worker together, until they last about this long
BATCHES_A_WORKER = 4  # at least, of the games that are left, so that the workers finish together
LEAST_FRAMES = 500_000  # of all the games together; fewer are not worth a forecast, which takes a second
TRIAL_FRAMES = 1500  # that are played for a forecast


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
    """Play the games, and then enter the block with each finished one's result, by its index in `games`, in order.

    The block runs even after Ctrl-C or a failure, so that it can report or save the games that did finish. What
    stopped the run is raised when the block ends.

    `play(setup, seed)` runs on a worker, so it and its result must be picklable. `finished(index, result)` is called
    here, as each game ends. `label` names the progress bar; with None there is no bar. `most_seconds` replaces the
    bar's own forecast.
    """
    results: dict[int, Result] = {}
    codes = {} if workers.local else {_code_of(setup): setup for setup, _ in games}
    batch_size = 1  # it follows the pace of the batches that have come back

    def calls() -> Iterator[Call]:
        versions = {code: (setup, versions_of(setup)) for code, setup in codes.items()}  # for a cluster to agree with
        start = 0
        while left := len(games) - start:
            size = max(min(batch_size, left // (BATCHES_A_WORKER * workers.count)), 1)
            batch = {index: games[index] for index in range(start, start + size)}
            needed = {_code_of(setup) for setup, _ in batch.values()} if versions else ()
            yield play, batch, [versions[code] for code in needed]
            start += size

    def receive(batch: _PlayedBatch[Result]) -> None:
        nonlocal batch_size
        if batch.seconds < BATCH_SECONDS / 2:
            batch_size = max(batch_size, 2 * len(batch.results))
        elif batch.seconds > BATCH_SECONDS:
            batch_size = int(len(batch.results) * BATCH_SECONDS / batch.seconds)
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
            workers.run(_play_batch, calls(), len(games), receive)
    except (Exception, KeyboardInterrupt) as error:
        stopped_by = error
    yield dict(sorted(results.items()))
    if stopped_by:
        raise stopped_by


@contextmanager
def run_setups(
    setups: Sequence[Setup], seeds: Sequence[int], workers: Workers, play: Callable[[Setup, int], Result] = play_game
) -> Iterator[list[list[Result]]]:
    """Play each setup on each seed, as `run_games` does, and enter the block with each setup's results."""
    games = [(setup, seed) for seed in seeds for setup in setups]  # seed by seed, so that a stopped run can be compared
    with run_games(games, workers, play, label="Games" if games else None) as results:
        by_setup = [[] for _ in setups]
        for index, result in results.items():
            by_setup[index % len(setups)].append(result)
        yield by_setup


class _PlayedBatch(NamedTuple, Generic[Result]):
    results: dict[int, Result]  # by the games' indices
    seconds: float
    failure: BaseException | None  # returned rather than raised, so that the games before it are kept


def _code_of(setup: Setup) -> Hashable:
    """Return the parts of a setup that name code or files. Setups that share them have the same versions."""
    texts = [value for value in setup.params.values() if isinstance(value, str)]
    return setup.game, setup.agent, setup.ghosts, *texts


def _play_batch(
    play: Callable[[Setup, int], Result], batch: dict[int, GameSpec], expected: list[tuple[Setup, Versions]]
) -> _PlayedBatch[Result]:
    """Play a batch on a worker. Each checks the versions, since a worker can join a cluster at any time."""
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


def most_seconds(setup: Setup, games: int, jobs: int) -> float | None:
    """Forecast the games' time if all last to the frame limit, from a moment's play. None if it isn't worth it.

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
    """Forecast one game of each setup. One trial serves all that share an agent, an emulator and a limit."""
    alike = defaultdict(list)
    for setup in setups:
        alike[setup.agent, setup.emulator, setup.source, setup.max_frames].append(setup)
    forecasts = [most_seconds(group[0], len(group), jobs) for group in alike.values()]
    return sum(filter(None, forecasts)) if all(forecasts) else None


def _trial_seconds(setup: Setup, frames: int) -> float:
    began = perf_counter()
    play_game(replace(setup, max_frames=frames), FIRST_TUNING_SEED)
    return perf_counter() - began
