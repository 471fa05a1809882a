"""`Arrivals`: when each of several ghosts reaches its target, over every pair of start and target in the maze."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...evaluation.table import Table
from ...support.progress import tracked
from ...support.record import Array
from .chase import NEVER_ARRIVED, Chase
from .claims import mean_of, mean_share, shown

EVERY_PAIR = "every pair"
SHARE_LIMITS = (0, 1.02)  # of a plot's axis, with room for a line at 1


class Arrivals:
    """`times` holds each ghost's iteration of arrival, and `arrived` whether it did, by trial and pair."""

    def __init__(self, chase: Chase, trials: int, ghosts: Mapping[str, Mapping[str, str]]) -> None:
        """`ghosts` holds each one's settings, by name."""
        self._chase = chase
        self.times = {
            name: chase.arrivals(chase.pairs, trials, **settings)
            for name, settings in tracked(ghosts.items(), len(ghosts), "Ghosts")
        }
        self.arrived = {name: times < NEVER_ARRIVED for name, times in self.times.items()}

    def figures(self) -> dict[str, Any]:
        shares = {name: arrived.mean() for name, arrived in self.arrived.items()}
        return {"pairs": len(self._chase.pairs), "arrived": shares}

    def summary(self, groups: Mapping[str, Array]) -> Table:
        """A row for each ghost in each named group of pairs. A group has a flag for every pair."""
        rows = []
        for group, chosen in groups.items():
            for name in self.times:
                times = self.times[name][:, chosen]
                arrived = self.arrived[name][:, chosen]
                share = shown(mean_share(arrived.mean(axis=1)), ".1%")
                iterations = shown(mean_of(trial_means(times, arrived)), ".1f") if arrived.any() else "none"
                rows.append((group, int(chosen.sum()), name, share, iterations))
        return Table(("Pairs", "Count", "Ghost", "Arrive", "Iterations, if it does"), rows)

    def by_pair(self) -> Table:
        starts, targets = self._chase.pairs.T
        mean_times = (times.mean(axis=0).round(1) for times in self.times.values())
        columns = [*self._chase.tile_of(starts), *self._chase.tile_of(targets), *mean_times]
        header = ("start_x", "start_y", "target_x", "target_y", *(f"{name}_iterations" for name in self.times))
        return Table(header, list(zip(*(column.tolist() for column in columns), strict=True)))

    def draw(self, panel: Any) -> None:
        """Plots the share that have arrived, by iteration."""
        for name, times in self.times.items():
            counts = np.bincount(times.ravel(), minlength=NEVER_ARRIVED)[:NEVER_ARRIVED]
            panel.plot(counts.cumsum() / times.size, label=name)
        panel.set(xlabel="iteration", ylabel="share that have arrived", ylim=SHARE_LIMITS)
        panel.legend(loc="upper center", ncols=2)


def trial_means(values: Array, chosen: Array) -> Array:
    """Each trial's mean over its chosen pairs, or 0 if it has none."""
    return (values * chosen).sum(axis=1) / np.maximum(chosen.sum(axis=1), 1)
