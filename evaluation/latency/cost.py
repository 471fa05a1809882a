"""What delay costs, with the tracker and without, from games in an emulator that waits."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from ...game.state import Phase
from ...play.loop import Match, play_game
from ...play.setup import Setup
from ...screen.turns import TurnCounter
from ..games import FIRST_TUNING_SEED, run_setups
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


def sweep_seeds(games: int) -> range:
    return range(FIRST_TUNING_SEED, FIRST_TUNING_SEED + games)


@contextmanager
def run_sweep(
    setup: Setup, games: int, workers: Workers, delays: Collection[int] = DELAYS
) -> Iterator[list[SweepPoint]]:
    """Play `games` at each delay, with the tracker and without. The block runs even if that is stopped early."""
    setups = [
        replace(setup, delay=delay, compensate=compensate) for delay in sorted(delays) for compensate in (False, True)
    ]
    with run_setups(setups, sweep_seeds(games), workers, _play_counting) as by_setup:
        yield [_point(each, played) for each, played in zip(setups, by_setup, strict=True) if played]


def measure_costs(setup: Setup, delays: Collection[int], games: int, workers: Workers) -> Costs:
    """Play the same seeds from RAM and from late pixels, for the points that are lost."""
    from_ram = replace(setup, source="ram")
    late = {delay: replace(setup, source="pixels", delay=delay) for delay in sorted(delays)}
    setups = [from_ram, *late.values(), replace(late[max(late)], compensate=False)]
    with run_setups(setups, sweep_seeds(games), workers) as by_setup:
        best, *others = ([game.score for game in played] for played in by_setup)
    *compensated, uncompensated = (estimate([a - b for a, b in zip(best, each, strict=True)]) for each in others)
    return Costs(games, estimate(best).mean, dict(zip(late, compensated, strict=True)), uncompensated)


def _point(setup: Setup, games: list[tuple[int, ...]]) -> SweepPoint:
    scores, *counts = zip(*games, strict=True)
    return SweepPoint(setup.delay, setup.compensate, len(games), *estimate(scores), *map(sum, counts))


def _play_counting(setup: Setup, seed: int) -> tuple[int, ...]:
    """Return a game's score, and then its share of the last four fields of a `SweepPoint`."""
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

    return play_game(setup, seed, [count]).score, turns.intended, turns.missed, len(misplaced), sum(misplaced)
