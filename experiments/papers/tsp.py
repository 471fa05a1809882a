"""The thesis's travelling salesman: annealing by swapping two cities, as it cools and as it heats."""

import math

import numpy as np

from ...evaluation.report import Table, new_plot
from ...support.kernel import kernel
from ...support.record import Array
from .study import Claim, Findings, Study, mean_of

# The thesis gives none of these. Cities lie in a unit square.
CITIES, ITERATIONS, HOT, COLD = 40, 40_000, 10.0, 0.002
SHORTER = 0.9  # of the first tour's length
EVERY = 100  # iterations between the lengths that are kept


def tsp(study: Study) -> Findings:
    dice, trials = study.dice(), study.repeats(50, 10)
    maps = dice.random((trials, CITIES, 2))
    schedules = {"cooling": np.geomspace(HOT, COLD, ITERATIONS), "heating": np.geomspace(COLD, HOT, ITERATIONS)}
    figure, (curves, *panels) = new_plot(3)
    ratios, rows = {}, []
    for panel, (name, temperatures) in zip(panels, schedules.items(), strict=True):
        tours = maps.copy()
        lengths = np.array(
            [
                anneal(tour, temperatures, dice.integers(CITIES, size=(ITERATIONS, 2)), dice.random(ITERATIONS))
                for tour in tours
            ]
        )
        ratios[name] = mean_of(lengths[:, -1] / lengths[:, 0])
        when, mean, deviation = range(0, ITERATIONS + 1, EVERY), lengths.mean(0), lengths.std(0)
        curves.plot(when, mean, label=name)
        curves.fill_between(when, mean - deviation, mean + deviation, alpha=0.2)
        panel.plot(*np.vstack([tours[0], tours[0][:1]]).T, "o-", ms=3, lw=1, color=curves.lines[-1].get_color())
        panel.set(title=f"a last tour, {name}", aspect="equal", xticks=[], yticks=[])
        rows += [(name, *row) for row in zip(when, mean.round(3), deviation.round(3), strict=True)]
    curves.set(xlabel="iteration", ylabel="tour length", ylim=0)
    curves.legend()
    measure = "Last length over first"
    claims = [
        Claim("Cooling shortens the tour", measure, ratios["cooling"], ".2f", high=SHORTER),
        Claim("Heating doesn't", measure, ratios["heating"], ".2f", low=SHORTER),
    ]
    method = f"{trials} maps of {CITIES} random cities, {ITERATIONS:,} swaps each, at temperatures {COLD:g} to {HOT:g}."
    figures = {"length_ratio": {name: ratio.mean for name, ratio in ratios.items()}}
    return Findings(
        method,
        claims,
        figures,
        {"tsp": figure},
        {"lengths": Table(("schedule", "iteration", "mean", "deviation"), rows)},
    )


@kernel
def anneal(tour: Array, temperatures: Array, swaps: Array, luck: Array) -> np.ndarray:
    """Reorders `tour`, and returns its length at the start and after every so many iterations."""
    lengths = np.empty(len(temperatures) // EVERY + 1)
    length = lengths[0] = _length(tour)
    for iteration in range(len(temperatures)):
        _swap(tour, swaps[iteration, 0], swaps[iteration, 1])
        proposed = _length(tour)
        if luck[iteration] < math.exp((length - proposed) / temperatures[iteration]):
            length = proposed
        else:
            _swap(tour, swaps[iteration, 0], swaps[iteration, 1])
        lengths[iteration // EVERY + 1] = length
    return lengths


@kernel
def _swap(tour: Array, one: int, other: int) -> None:
    for axis in range(2):
        tour[one, axis], tour[other, axis] = tour[other, axis], tour[one, axis]


@kernel
def _length(tour: Array) -> float:
    length = 0.0
    for city in range(len(tour)):
        length += math.sqrt((tour[city, 0] - tour[city - 1, 0]) ** 2 + (tour[city, 1] - tour[city - 1, 1]) ** 2)
    return length
