"""Scoring one agent, or comparing several. Each enters its block with the result, even that of a stopped run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from ..bridge.ale import MAX_SEED
from ..game.errors import InputError
from ..play.setup import Setup
from ..viewer.scene import FRAME_RATE
from .folders import OutputFolders
from .games import run_games
from .parallel import open_workers
from .score_tables import check_tables, writing_tables
from .summary import Summary, comparison_of, result_of


@contextmanager
def evaluate(
    setup: Setup,
    seeds: range,
    jobs: int,
    scheduler: str | None,
    folders: OutputFolders,
    tables: Sequence[Path],
    open_window: Callable[[], AbstractContextManager[Any]] = nullcontext,
) -> Iterator[Summary]:
    """`open_window` is for play from the screen, where one window plays all the games."""
    on_screen = folders.watch or setup.emulator_class.real_time  # so the games go one by one, at their real speed
    if scheduler and (on_screen or folders.paths):
        raise InputError("A cluster's workers can't use this machine's screen or folders. Leave out --scheduler.")
    check_tables(tables)
    most_seconds = len(seeds) * setup.max_frames / FRAME_RATE if on_screen else None
    games = [(setup, seed) for seed in seeds]
    with (
        folders.claimed(setup, seeds),
        open_workers(1 if on_screen else jobs, scheduler) as workers,
        open_window() as window,
        run_games(games, workers, partial(folders.play, emulator=window), most_seconds=most_seconds) as outcomes,
    ):
        result = result_of(setup, outcomes.values(), len(seeds))
        if window:
            result |= window.totals(len(outcomes))
        with writing_tables(tables, [result | {"name": setup.agent}]):
            yield result


@contextmanager
def compare(
    names: Sequence[str],
    contenders: Sequence[Setup | Summary],
    seeds: Sequence[int],
    jobs: int,
    scheduler: str | None,
    tables: Sequence[Path],
) -> Iterator[Summary]:
    """Each contender is a setup to play on `seeds`, or a saved result."""
    setups = [each for each in contenders if isinstance(each, Setup)]
    if any(setup.emulator_class.real_time for setup in setups):
        raise InputError("Games in real time have no seeds to compare on. Score each agent with wakka eval.")
    if setups and max(seeds) > MAX_SEED:
        raise InputError(f"No game can be played on seed {max(seeds):,}. Give a --seed well below {MAX_SEED:,}.")
    check_tables(tables)
    games = [(setup, seed) for seed in seeds for setup in setups]  # seed by seed, so that a stopped run can be compared
    with (
        open_workers(jobs if games else 1, scheduler) as workers,
        run_games(games, workers, label="Games" if games else None) as outcomes,
    ):
        by_setup = [[] for _ in setups]
        for index, outcome in outcomes.items():
            by_setup[index % len(setups)].append(outcome)
        played = (result_of(setup, own, len(seeds)) for setup, own in zip(setups, by_setup, strict=True))
        comparison = comparison_of(names, [next(played) if isinstance(each, Setup) else each for each in contenders])
        with writing_tables(tables, comparison["agents"]):
            yield comparison
