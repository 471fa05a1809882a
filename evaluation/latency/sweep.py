"""What delay costs in score and in missed turns, with and without compensation, in ALE."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...play.loop import Match, play_game
from ...play.setup import Setup
from ...screen.turns import Turns
from ...support.progress import tracked
from ..cores import across_cores
from ..statistics import estimate

DELAYS = range(13)
FIRST_SEED = 1000


class Point(NamedTuple):
    delay: int
    compensated: bool
    games: int
    mean: float
    low: float
    high: float
    intended_turns: int
    missed_turns: int

    @property
    def missed_percent(self) -> float:
        return 100 * self.missed_turns / max(self.intended_turns, 1)


def sweep(setup: Setup, games: int, jobs: int = 0, delays: Sequence[int] = DELAYS) -> list[Point]:
    """After Ctrl-C, the games that had finished."""
    calls = [
        (replace(setup, delay=delay, compensate=compensate), seed)
        for seed in range(FIRST_SEED, FIRST_SEED + games)
        for delay in delays
        for compensate in (True, False)
    ]
    results = defaultdict(list)
    with suppress(KeyboardInterrupt):
        for condition, result in tracked(across_cores(_play, calls, jobs), len(calls)):
            results[condition].append(result)
    points = []
    for (delay, compensated), games_played in sorted(results.items()):
        scores, intended, missed = zip(*games_played, strict=True)
        mean, low, high = estimate(scores)
        points.append(Point(delay, compensated, len(scores), mean, low, high, sum(intended), sum(missed)))
    return points


def _play(setup: Setup, seed: int) -> tuple[tuple[int, bool], tuple[int, int, int]]:
    turns = Turns()

    def count(match: Match) -> None:
        assert match.player and match.player.seen and match.player.state
        turns.watch(match.player.seen, match.player.state, match.emulator.stick)

    score = play_game(setup, seed, [count]).score
    return (setup.delay, setup.compensate), (score, turns.intended, turns.missed)
