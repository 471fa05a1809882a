"""The search methods. Each yields batches of candidates, and is sent each batch's mean scores.

They depend on nothing but their plan and those scores, so replaying the scores resumes a search exactly.
"""

import itertools
import math
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..agents.parameters import Params
from ..game.errors import InputError
from .journal import Trial
from .space import Space

BATCH = 256  # candidates in hand at once, where they don't depend on scores
SHRINKAGE = 0.1  # a climb's last step, over its first

Batches = Generator[list[Params], list[float], None]


class SearchPlan(NamedTuple):
    space: Space
    starts: Sequence[Params]
    trials: int
    step: float  # a share of each range
    seed: int


def random_search(plan: SearchPlan) -> Batches:
    dice, space = np.random.default_rng(plan.seed), plan.space
    return _in_batches(space.params_at(dice.random(len(space.free)), plan.starts[0]) for _ in range(plan.trials))


def grid_search(plan: SearchPlan) -> Batches:
    axes = [
        np.arange(count) * span.step / (span.high - span.low) if span.step else np.linspace(0, 1, count)
        for span, count in zip(plan.space.free.values(), grid_shape(plan.space, plan.trials), strict=True)
    ]
    return _in_batches(plan.space.params_at(point, plan.starts[0]) for point in itertools.product(*axes))


def grid_shape(space: Space, most: int) -> list[int]:
    """Points on each axis: what its step gives, or else as many as fit in `most` trials, and at least both ends."""
    shape = [span.steps + 1 if span.step else 2 for span in space.free.values()]
    if (size := math.prod(shape)) > most:
        raise InputError(
            f"That grid has at least {size:,} points, and the limit is {most:,} trials. "
            "Vary fewer parameters (--only), take longer steps (--range), raise --trials, or use --method cma."
        )
    before = None
    while shape != before:
        before = shape.copy()
        for axis, (name, span) in enumerate(space.free.items()):
            full = span.step or (name in space.whole and shape[axis] > span.high - span.low)
            if not full and math.prod(shape) // shape[axis] * (shape[axis] + 1) <= most:
                shape[axis] += 1
    return shape


def hill_climb(plan: SearchPlan) -> Batches:
    """The paper's: step in a random direction, stay there if it is better, and shorten the step. Climbs take turns."""
    dice, space = np.random.default_rng(plan.seed), plan.space
    summits = list(plan.starts)
    heights = yield list(summits)
    for step in np.geomspace(plan.step, plan.step * SHRINKAGE, math.ceil(plan.trials / len(summits)) - 1):
        directions = dice.normal(size=(len(summits), len(space.free)))
        candidates = [
            space.params_at(space.point_of(summit) + step * direction / np.linalg.norm(direction), summit)
            for summit, direction in zip(summits, directions, strict=True)
        ]
        for climb, score in enumerate((yield candidates)):
            if score > heights[climb]:
                summits[climb], heights[climb] = candidates[climb], score


def climbs(trials: Sequence[Trial], starts: int) -> list[list[Trial]]:
    """The path of each climb in a hill-climbing search: its start, and each step that it kept."""
    paths = [[trial] for trial in trials[:starts]]
    for trial in trials[starts:]:
        if trial.mean > (path := paths[trial.number % starts])[-1].mean:
            path.append(trial)
    return paths


def cma_es(plan: SearchPlan) -> Batches:
    from cmaes import CMA

    space, start = plan.space, plan.starts[0]
    yield [start]
    strategy = CMA(space.point_of(start), plan.step, np.tile([0.0, 1.0], (len(space.free), 1)), seed=plan.seed)
    while True:
        points = [strategy.ask() for _ in range(strategy.population_size)]
        scores = yield [space.params_at(point, start) for point in points]
        strategy.tell([(point, -score) for point, score in zip(points, scores, strict=True)])


def _in_batches(candidates: Iterator[Params]) -> Batches:
    while batch := list(itertools.islice(candidates, BATCH)):
        yield batch


METHODS: dict[str, Callable[[SearchPlan], Batches]] = {
    "random": random_search,
    "grid": grid_search,
    "hill-climb": hill_climb,
    "cma": cma_es,
}
