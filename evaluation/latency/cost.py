"""What the screen's lateness costs in points. The same seeds are played from RAM and from late pixels."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from ...play.loop import play_game
from ...play.setup import Setup
from ..games import run_games
from ..parallel import Workers
from ..statistics import Estimate, estimate
from .sweep import sweep_seeds


class Costs(NamedTuple):
    games: int
    from_ram: float  # the mean score
    # The points lost against that, seed by seed:
    by_delay: dict[int, Estimate]
    uncompensated: Estimate  # at the longest delay, if she doesn't make up for it


def measure_costs(setup: Setup, delays: Collection[int], games: int, workers: Workers) -> Costs:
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
