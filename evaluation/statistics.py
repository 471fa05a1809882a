"""Means with their 95% intervals."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

# Student's t at its 97.5th percentile: a table for the first degrees of freedom, then Fisher's series in their inverse.
T_TABLE = (12.706, 4.303, 3.182, 2.776)
T_SERIES = (1.959964, 2.372272, 2.822499, 2.555850, 1.589534)


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def shown(self, style: str = ",.0f") -> str:
        """Format the mean, with its interval unless that is too narrow to show."""
        mean, low, high = (format(each, style) for each in self)
        return mean if low == high else f"{mean} ({low} to {high})"

    __str__ = shown


def estimate(values: Sequence[float]) -> Estimate:
    """Return the mean and Student's 95% interval for it. Where `ci95` gives none, the interval has no width."""
    mean = statistics.fmean(values)
    return Estimate(mean, *(ci95(values) or (mean, mean)))


def ci95(values: Sequence[float]) -> list[float] | None:
    """Return Student's 95% interval for the mean. Values that never differ say nothing of the spread, and give None."""
    if len(set(values)) < 2:
        return None
    mean = statistics.fmean(values)
    standard_error = statistics.stdev(map(float, values)) / math.sqrt(len(values))
    margin = student_t(len(values) - 1) * standard_error
    return [mean - margin, mean + margin]


def unpaired_ci95(values: Sequence[float], others: Sequence[float]) -> list[float] | None:
    """Return Welch's 95% interval for the first mean less the second."""
    if not (ci95(values) and ci95(others)):
        return None
    samples = [(statistics.variance(map(float, each)) / len(each), len(each)) for each in (values, others)]
    variance = sum(part for part, _ in samples)
    degrees_of_freedom = variance**2 / sum(part**2 / (count - 1) for part, count in samples)
    margin = student_t(max(int(degrees_of_freedom), 1)) * math.sqrt(variance)
    difference = statistics.fmean(values) - statistics.fmean(others)
    return [difference - margin, difference + margin]


def student_t(degrees_of_freedom: int) -> float:
    """Return the 97.5th percentile of Student's t, to three decimals."""
    if degrees_of_freedom <= len(T_TABLE):
        return T_TABLE[degrees_of_freedom - 1]
    return sum(term / degrees_of_freedom**power for power, term in enumerate(T_SERIES))
