"""Published claims, the estimates that test them, and their verdicts."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...evaluation.statistics import Estimate, estimate

HOLDS = "holds"
FAILS = "does not hold"
UNCLEAR = "unclear"
VERDICTS = "A claim holds if its whole 95% interval meets the test, fails if none of it does, and is otherwise unclear."

NORMAL_95 = 1.96  # standard deviations either side of the mean that hold 95%


class Claim(NamedTuple):
    """It holds if the measure lies between `low` and `high`."""

    published: str
    measure: str
    value: Estimate
    style: str = ",.0f"  # the format of its numbers
    low: float = -math.inf
    high: float = math.inf

    @property
    def verdict(self) -> str:
        if self.value.low > self.low and self.value.high < self.high:
            return HOLDS
        if self.value.high <= self.low or self.value.low >= self.high:
            return FAILS
        return UNCLEAR

    def row(self) -> list[str]:
        bounds = {"over": self.low, "under": self.high}
        test = ", ".join(f"{word} {bound:{self.style}}" for word, bound in bounds.items() if math.isfinite(bound))
        return [self.published, self.measure, test, shown(self.value, self.style), self.verdict]


def mean_of(values: ArrayLike) -> Estimate:
    return estimate(np.asarray(values, float).tolist())


def mean_share(shares: ArrayLike) -> Estimate:
    """The mean of some shares, with its interval cut off at 0 and 1."""
    return Estimate(*np.clip(mean_of(shares), 0, 1).tolist())


def exactly(value: float) -> Estimate:
    """An estimate without uncertainty."""
    return Estimate(float(value), float(value), float(value))


def share_of(flags: ArrayLike) -> Estimate:
    """The share that are true. The interval is Wilson's, which still has a width when all agree."""
    count = np.size(flags)
    share = float(np.mean(np.asarray(flags)))
    pull = NORMAL_95**2 / count  # toward a half
    middle = (share + pull / 2) / (1 + pull)
    half_width = math.sqrt(pull * share * (1 - share) + (pull / 2) ** 2) / (1 + pull)
    return Estimate(share, max(middle - half_width, 0.0), min(middle + half_width, 1.0))


def shown(value: Estimate, style: str = ",.0f") -> str:
    """As text, with its interval unless that is too narrow to show."""
    mean, low, high = (f"{each:{style}}" for each in value)
    return mean if low == high else f"{mean} ({low} to {high})"
