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

BATCH_SIZE = 256  # where candidates don't depend on scores
LAST_STEP_SHARE = 0.1  # a climb's last step, as a share of its first

Batches = Generator[list[Params], list[float], None]


class SearchPlan(NamedTuple):
    """A search's options as a method takes them: checked, and with the defaults filled in."""

    space: Space
    starts: Sequence[Params]
    trials: int
    step: float  # a share of each range
    seed: int


def random_search(plan: SearchPlan) -> Batches:
    rng = np.random.default_rng(plan.seed)
    points = (rng.random(len(plan.space.free)) for _ in range(plan.trials))
    return _in_batches(plan.space.params_at(point, plan.starts[0]) for point in points)


def grid_search(plan: SearchPlan) -> Batches:
    axes = [
        np.arange(count) * span.step / span.width if span.step else np.linspace(0, 1, count)
        for span, count in zip(plan.space.free.values(), grid_shape(plan.space, plan.trials), strict=True)
    ]
    return _in_batches(plan.space.params_at(point, plan.starts[0]) for point in itertools.product(*axes))


def grid_shape(space: Space, most: int) -> list[int]:
    """Return the number of points on each axis: what its step gives, or else as many as fit in `most` trials.

    An axis without a step starts with its two ends. Such axes then take turns to grow by one point.
    """
    shape = [span.steps + 1 if span.step else 2 for span in space.free.values()]
    if (size := math.prod(shape)) > most:
        raise InputError(
            f"That grid has at least {size:,} points, and the limit is {most:,} trials. "
            "Vary fewer parameters (--only), take longer steps (--range), raise --trials, or use --method cma."
        )
    growing = True
    while growing:
        growing = False
        for axis, (name, span) in enumerate(space.free.items()):
            has_every_integer = name in space.integers and shape[axis] > span.width
            grown_size = (math.prod(shape) // shape[axis]) * (shape[axis] + 1)
            if not span.step and not has_every_integer and grown_size <= most:
                shape[axis] += 1
                growing = True
    return shape


def hill_climb(plan: SearchPlan) -> Batches:
    """Climb as the influence-map paper does: step at random, stay there if it is better, and shorten the step.

    There is one climb from each start, and a batch holds the next step of each.
    """
    rng = np.random.default_rng(plan.seed)
    space = plan.space
    best = list(plan.starts)
    best_scores = yield list(best)
    step_count = math.ceil(plan.trials / len(best)) - 1
    for step in np.geomspace(plan.step, plan.step * LAST_STEP_SHARE, step_count):
        directions = rng.normal(size=(len(best), len(space.free)))
        candidates = [
            space.params_at(space.point_of(params) + step * direction / np.linalg.norm(direction), params)
            for params, direction in zip(best, directions, strict=True)
        ]
        scores = yield candidates
        for climb, score in enumerate(scores):
            if score > best_scores[climb]:
                best[climb] = candidates[climb]
                best_scores[climb] = score


def climbs(trials: Sequence[Trial], starts: int) -> list[list[Trial]]:
    """Return the path of each climb in a hill-climbing search: its start, and each step that it kept."""
    paths = [[trial] for trial in trials[:starts]]
    for trial in trials[starts:]:
        path = paths[trial.number % starts]
        if trial.mean > path[-1].mean:
            path.append(trial)
    return paths


def cma_es(plan: SearchPlan) -> Batches:
    """Try the start, and then generations of the covariance matrix adaptation evolution strategy around it."""
    from cmaes import CMA

    space = plan.space
    start = plan.starts[0]
    yield [start]
    bounds = np.tile([0.0, 1.0], (len(space.free), 1))
    strategy = CMA(space.point_of(start), plan.step, bounds, seed=plan.seed)
    while True:
        points = [strategy.ask() for _ in range(strategy.population_size)]
        scores = yield [space.params_at(point, start) for point in points]
        strategy.tell([(point, -score) for point, score in zip(points, scores, strict=True)])  # it minimises


def _in_batches(candidates: Iterator[Params]) -> Batches:
    while batch := list(itertools.islice(candidates, BATCH_SIZE)):
        yield batch


METHODS: dict[str, Callable[[SearchPlan], Batches]] = {
    "random": random_search,
    "grid": grid_search,
    "hill-climb": hill_climb,
    "cma": cma_es,
}
