"""What delay costs, with the tracker and without, from games in an emulator that waits."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from ...game.state import Phase
from ...play.loop import Match, play_game
from ...play.setup import Setup
from ...screen.turns import TurnCounter
from ..games import FIRST_TUNING_SEED, run_games
from ..statistics import Estimate, estimate
from ..workers import Workers

DELAYS = range(13)  # of a whole sweep


class SweepPoint(NamedTuple):
    delay: int
    compensated: bool
    games: int
    mean: float  # score, with its 95% interval
    low: float
    high: float
    intended_turns: int
    missed_turns: int
    decisions: int  # in play
    misplaced: int  # the decisions for which the agent had Ms. Pac-Man's place wrong

    @property
    def missed_percent(self) -> float:
        return 100 * self.missed_turns / max(self.intended_turns, 1)

    @property
    def misplaced_percent(self) -> float:
        return 100 * self.misplaced / max(self.decisions, 1)


class Costs(NamedTuple):
    games: int
    from_ram: float  # the mean score
    # The points lost against that, seed by seed:
    by_delay: dict[int, Estimate]
    uncompensated: Estimate  # at the longest delay, without the tracker


class _CountedGame(NamedTuple):
    score: int
    counts: tuple[int, int, int, int]  # the last fields of a `SweepPoint`


def sweep_seeds(games: int) -> range:
    return range(FIRST_TUNING_SEED, FIRST_TUNING_SEED + games)


@contextmanager
def run_sweep(
    setup: Setup, games: int, workers: Workers, delays: Collection[int] = DELAYS
) -> Iterator[list[SweepPoint]]:
    """Play `games` at each delay, with the tracker and without. The block runs even if that is stopped early."""
    planned = [
        (replace(setup, delay=delay, compensate=compensate), seed)
        for seed in sweep_seeds(games)
        for delay in delays
        for compensate in (True, False)
    ]
    with run_games(planned, workers, _play_counting) as results:
        by_point: dict[tuple[int, bool], list[_CountedGame]] = defaultdict(list)
        for index, game in results.items():
            played, _ = planned[index]
            by_point[played.delay, played.compensate].append(game)
        yield [_point(delay, compensated, each) for (delay, compensated), each in sorted(by_point.items())]


def measure_costs(setup: Setup, delays: Collection[int], games: int, workers: Workers) -> Costs:
    """Play the same seeds from RAM and from late pixels, for the points that are lost."""
    from_ram = replace(setup, source="ram")
    late = {delay: replace(setup, source="pixels", delay=delay) for delay in sorted(delays)}
    setups = [from_ram, *late.values(), replace(late[max(late)], compensate=False)]
    scores: dict[int, list[int]] = defaultdict(list)
    with run_games([(each, seed) for seed in sweep_seeds(games) for each in setups], workers, play_game) as outcomes:
        for index, outcome in sorted(outcomes.items()):
            scores[index % len(setups)].append(outcome.score)
    best, *others = scores.values()
    *compensated, uncompensated = (estimate([a - b for a, b in zip(best, each, strict=True)]) for each in others)
    return Costs(games, estimate(best).mean, dict(zip(late, compensated, strict=True)), uncompensated)


def _point(delay: int, compensated: bool, games: list[_CountedGame]) -> SweepPoint:
    totals = map(sum, zip(*(game.counts for game in games), strict=True))
    return SweepPoint(delay, compensated, len(games), *estimate([game.score for game in games]), *totals)


def _play_counting(setup: Setup, seed: int) -> _CountedGame:
    turns = TurnCounter(setup.game)
    misplaced: list[bool] = []
    true_place = None  # Ms. Pac-Man's, as the next decision is made; None outside play

    def count(match: Match) -> None:
        nonlocal true_place
        seen, given = match.player.seen, match.player.state
        assert seen and given
        turns.watch(seen, given, match.emulator.stick)
        if true_place:
            misplaced.append(given.pacman != true_place)
        true_place = match.state.pacman if match.state.phase == Phase.PLAY else None

    outcome = play_game(setup, seed, [count])
    return _CountedGame(outcome.score, (turns.intended, turns.missed, len(misplaced), sum(misplaced)))
