"""The thesis's travelling salesman: annealing by swapping two cities, as it cools and as it heats."""

import math

import numpy as np

from ...evaluation.documents import new_plot
from ...support.kernel import kernel
from ...support.record import Array
from .study import Claim, Study, StudyResults, draw_bands, mean_of, table_of

# The thesis gives none of these four. Cities lie in a unit square.
CITIES = 40
ITERATIONS = 40_000
HOT = 10.0
COLD = 0.002

SHORTER = 0.9  # a tour counts as shortened below this share of its first length
SAMPLE_EVERY = 100  # iterations between the lengths that are kept


def tsp(study: Study) -> StudyResults:
    rng = study.rng()
    trials = study.repeats(full=50, quick=10)
    maps = rng.random((trials, CITIES, 2))
    schedules = {"cooling": np.geomspace(HOT, COLD, ITERATIONS), "heating": np.geomspace(COLD, HOT, ITERATIONS)}
    tours = {name: maps.copy() for name in schedules}
    lengths = {
        name: np.array([_anneal_at_random(tour, schedules[name], rng) for tour in tours[name]]) for name in tours
    }

    figure, (curves, *tour_panels) = new_plot(3)
    bands = draw_bands(curves, lengths, "schedule", "tour length", SAMPLE_EVERY)
    curves.set_ylim(0)
    curves.legend()
    for panel, name, curve in zip(tour_panels, schedules, curves.lines, strict=True):
        tour = tours[name][0]
        round_trip = np.vstack([tour, tour[:1]])
        panel.plot(*round_trip.T, "o-", ms=3, lw=1, color=curve.get_color())
        panel.set(title=f"a last tour, {name}", aspect="equal", xticks=[], yticks=[])

    ratios = {name: mean_of(samples[:, -1] / samples[:, 0]) for name, samples in lengths.items()}
    measure = "Last length over first"
    claims = [
        Claim("Cooling shortens the tour", measure, ratios["cooling"], ".2f", high=SHORTER),
        Claim("Heating doesn't", measure, ratios["heating"], ".2f", low=SHORTER),
    ]
    return StudyResults(
        study,
        f"{trials} maps of {CITIES} random cities, {ITERATIONS:,} swaps each, at temperatures {COLD:g} to {HOT:g}.",
        claims,
        figures={"length_ratio": {name: ratio.mean for name, ratio in ratios.items()}},
        plots={"tsp": figure},
        data={"lengths": table_of(*bands)},
    )


def _anneal_at_random(tour: Array, temperatures: Array, rng: np.random.Generator) -> np.ndarray:
    swaps = rng.integers(CITIES, size=(ITERATIONS, 2))
    draws = rng.random(ITERATIONS)
    return _anneal(tour, temperatures, swaps, draws)


@kernel
def _anneal(tour: Array, temperatures: Array, swaps: Array, draws: Array) -> np.ndarray:
    """Reorder `tour`, and return its length at the start and after every SAMPLE_EVERY iterations.

    Each iteration has a temperature, two cities to swap, and a uniform draw for the Metropolis rule.
    """
    lengths = np.empty(len(temperatures) // SAMPLE_EVERY + 1)
    length = _length(tour)
    lengths[0] = length
    for iteration in range(len(temperatures)):
        _swap(tour, swaps[iteration, 0], swaps[iteration, 1])
        proposed = _length(tour)
        if draws[iteration] < math.exp((length - proposed) / temperatures[iteration]):
            length = proposed
        else:
            _swap(tour, swaps[iteration, 0], swaps[iteration, 1])
        lengths[iteration // SAMPLE_EVERY + 1] = length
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
