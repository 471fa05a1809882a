"""What delay costs in score and in missed turns, with and without compensation, in an emulator that waits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from ...play.loop import Match, play_game
from ...play.setup import Setup
from ...screen.turns import TurnCounter
from ..games import run_games
from ..parallel import Workers
from ..seeds import FIRST_TUNING_SEED
from ..statistics import estimate

DELAYS = range(13)


class SweepPoint(NamedTuple):
    delay: int
    compensated: bool
    games: int
    mean: float  # score, with its 95% interval
    low: float
    high: float
    intended_turns: int
    missed_turns: int

    @property
    def missed_percent(self) -> float:
        return 100 * self.missed_turns / max(self.intended_turns, 1)


class _CountedGame(NamedTuple):
    score: int
    intended_turns: int
    missed_turns: int


def sweep_seeds(games: int) -> range:
    return range(FIRST_TUNING_SEED, FIRST_TUNING_SEED + games)


@contextmanager
def run_sweep(setup: Setup, games: int, workers: Workers, delays: Sequence[int] = DELAYS) -> Iterator[list[SweepPoint]]:
    """Plays so many games at each point. As with `run_games`, the block runs even if it is stopped early."""
    planned = [
        (replace(setup, delay=delay, compensate=compensate), seed)
        for seed in sweep_seeds(games)
        for delay in delays
        for compensate in (True, False)
    ]
    with run_games(planned, workers, _play_counting_turns) as results:
        by_point: dict[tuple[int, bool], list[_CountedGame]] = defaultdict(list)
        for index, game in results.items():
            played, _ = planned[index]
            by_point[played.delay, played.compensate].append(game)
        yield [_point(delay, compensated, each) for (delay, compensated), each in sorted(by_point.items())]


def _point(delay: int, compensated: bool, games: list[_CountedGame]) -> SweepPoint:
    mean, low, high = estimate([game.score for game in games])
    intended = sum(game.intended_turns for game in games)
    missed = sum(game.missed_turns for game in games)
    return SweepPoint(delay, compensated, len(games), mean, low, high, intended, missed)


def _play_counting_turns(setup: Setup, seed: int) -> _CountedGame:
    turns = TurnCounter(setup.game)

    def count(match: Match) -> None:
        assert match.player.seen and match.player.state
        turns.watch(match.player.seen, match.player.state, match.emulator.stick)

    outcome = play_game(setup, seed, [count])
    return _CountedGame(outcome.score, turns.intended, turns.missed)
