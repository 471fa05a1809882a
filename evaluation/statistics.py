"""Means with their 95% intervals."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

_SMALL_T = (12.706, 4.303, 3.182, 2.776)


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:,.0f}" + f" ({self.low:,.0f} to {self.high:,.0f})" * (self.low < self.high)


def estimate(values: Sequence[float]) -> Estimate:
    """The mean and Student's 95% interval for it. One value gives an interval of no width."""
    mean = statistics.fmean(values)
    if len(values) == 1:
        return Estimate(mean, mean, mean)
    half = student_t(len(values) - 1) * statistics.stdev(map(float, values)) / math.sqrt(len(values))
    return Estimate(mean, mean - half, mean + half)


def ci95(values: Sequence[float]) -> list[float] | None:
    """As a JSON value. Fewer than two values have none."""
    return list(estimate(values)[1:]) if len(values) > 1 else None


def student_t(freedom: int) -> float:
    """The 97.5th percentile, to three decimals: a table, then Fisher's series."""
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    return 1.959964 + 2.372272 / freedom + 2.822499 / freedom**2 + 2.555850 / freedom**3 + 1.589534 / freedom**4
