"""A quantity's course over the iterations of many trials, as a band of one standard deviation round its mean."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...evaluation.table import Table

DECIMALS = 3


def draw_bands(panel: Any, courses: Mapping[str, np.ndarray], quantity: str, every: int = 1) -> None:
    """A band for each named array, which has a row for each trial and a column for `every` so many iterations."""
    for name, values in courses.items():
        iterations, mean, deviation = _band(values, every)
        panel.plot(iterations, mean, label=name)
        panel.fill_between(iterations, (mean - deviation).clip(0), mean + deviation, alpha=0.2)
    panel.set(xlabel="iteration", ylabel=quantity)


def bands_table(courses: Mapping[str, np.ndarray], kind: str, every: int = 1) -> Table:
    """The numbers behind `draw_bands`. `kind` heads the column of names."""
    rows = []
    for name, values in courses.items():
        columns = (column.round(DECIMALS).tolist() for column in _band(values, every))
        rows += [(name, *row) for row in zip(*columns, strict=True)]
    return Table((kind, "iteration", "mean", "deviation"), rows)


def _band(values: np.ndarray, every: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return every * np.arange(values.shape[1]), values.mean(axis=0), values.std(axis=0)
