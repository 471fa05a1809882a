"""`LatencyFindings`: the comparison's conclusion, tables and JSON."""

import math
import os
import platform
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...play.setup import Setup
from ...screen.stopwatch import LEAST_SAMPLES, STAGES, TOTAL, percentiles
from ..provenance import provenance
from ..table import Table
from .answer import answer_as_dict, answer_lines, lateness_of
from .cost import Costs
from .sweep import SweepPoint, sweep_seeds
from .timing import ALL_STAGES, MOTION, Timing, in_frames

FORMAT = 1
Z_95 = 1.96  # standard deviations of a normal variable that hold 95% of it

REFRESH_WAIT = "On Windows a grab first waits for the monitor's refresh, and that wait is part of the stage read."
UNFINISHED = "This run was stopped early, so these are only the parts that it finished."


def describe_machine() -> dict[str, Any]:
    """As JSON values."""
    load = round(os.getloadavg()[0], 2) if hasattr(os, "getloadavg") else None
    return {"system": f"{platform.system()} {platform.machine()}", "cores": os.cpu_count(), "load": load}


@dataclass
class LatencyFindings:
    setup: Setup
    timings: dict[str, Timing] = field(default_factory=dict)  # by source: "ram", "screen" and any other emulator
    machine: dict[str, Any] = field(default_factory=describe_machine)
    costs: Costs | None = None
    sweep: list[SweepPoint] = field(default_factory=list)
    finished: bool = True

    @property
    def void(self) -> str | None:
        """Why some of the times say nothing of their source, if that is so."""
        starved = {name: timing.void for name, timing in self.timings.items() if timing.void}
        if not starved:
            return None
        first, reason = next(iter(starved.items()))
        return f"The times for {' and '.join(starved)} are void. For {first}, {reason}"

    def as_dict(self) -> dict[str, Any]:
        about = {
            "format": FORMAT,
            "answer": self.answer(),
            **answer_as_dict(lateness_of(self.timings), self.costs),
            "conclusion": self.conclusion(),
            "void": self.void,
            "finished": self.finished,
            "machine": self.machine,
        }
        seeds = sweep_seeds(max((each.games for each in (*self.sweep, self.costs) if each), default=0))
        sources = {name: timing.as_dict() for name, timing in self.timings.items()}
        sweep = {"sweep": [point._asdict() for point in self.sweep]} if self.sweep else {}
        return about | provenance(self.setup, seeds) | sources | sweep

    def answer(self) -> list[str]:
        return answer_lines(lateness_of(self.timings), self.costs, self.setup)

    def conclusion(self) -> str:
        """Which of RAM and the screen is slower at the median, and by how much; or why that can't be said."""
        sentences = [self.void, None if self.finished else UNFINISHED]
        if not any(timing.void for name, timing in self.timings.items() if name in ("ram", "screen")):
            sentences += [self._verdict(TOTAL), self._widest_gap(), self._verdict(MOTION)]
        return " ".join(filter(None, sentences))

    def conditions(self) -> str:
        dropped = ", ".join(f"{name} {one.dropped:,} of {one.frames:,}" for name, one in self.timings.items())
        load = "" if self.machine["load"] is None else f", load average {self.machine['load']}"
        where = f"{self.machine['system']}, {self.machine['cores']} cores{load}"
        wait = f" {REFRESH_WAIT}" if self.machine["system"].startswith("Windows") else ""
        return f"Frames dropped: {dropped}. Agent {self.setup.agent}; {where}.{wait}"

    def stage_table(self) -> Table:
        ranks = [f"p{rank} {unit}" for unit in ("ms", "frames") for rank in LEAST_SAMPLES]
        rows = [
            (source, stage, *_cells(figures, "ms"), *_cells(figures, "frames"), figures["samples"])
            for source, stage, figures in self._stages()
        ]
        return Table(("Source", "Stage", *ranks, "Samples"), rows)

    def narrow_stage_table(self) -> Table:
        """The same figures, to fit a terminal."""

        def joined(figures: dict[str, Any], unit: str) -> str:
            return " / ".join(cell or "-" for cell in _cells(figures, unit))

        rows = [
            (f"{source}: {stage}", joined(figures, "ms"), joined(figures, "frames"), figures["samples"])
            for source, stage, figures in self._stages()
        ]
        return Table(("Stage", "ms: p50 / p95 / p99", "frames", "n"), rows)

    def sample_table(self) -> Table:
        """Every time measured."""
        rows = [
            (self.label(source), stage, round(1000 * seconds, 4))
            for source, timing in self.timings.items()
            for stage in ALL_STAGES
            for seconds in timing.seconds[stage]
        ]
        return Table(("Source", "Stage", "ms"), rows)

    def sweep_table(self) -> Table:
        header = ("Delay", "Compensation", "Games", "Mean", "Low", "High", "Turns", "Missed", "%")
        return Table(header, [_sweep_row(point) for point in self.sweep])

    def label(self, source: str) -> str:
        """A source's name in tables and plots, which are read apart from the conclusion."""
        return f"{source} (void)" if self.timings[source].void else source

    def _stages(self) -> list[tuple[str, str, dict[str, Any]]]:
        return [
            (self.label(source), stage, figures)
            for source, timing in self.timings.items()
            for stage, figures in timing.as_dict()["stages"].items()
        ]

    def _median(self, source: str, stage: str) -> float | None:
        return percentiles(self.timings[source].seconds[stage])["p50_ms"] if source in self.timings else None

    def _gap(self, stage: str) -> float | None:
        """By how many milliseconds the screen is slower."""
        ram = self._median("ram", stage)
        screen = self._median("screen", stage)
        return None if ram is None or screen is None else screen - ram

    def _widest_gap(self) -> str | None:
        gaps = {stage: abs(gap) for stage in STAGES if (gap := self._gap(stage)) is not None}
        if not gaps:
            return None
        stage = max(gaps, key=gaps.__getitem__)
        return f"The stage in which they differ most is {stage}, by {gaps[stage]:.2f} ms."

    def _verdict(self, stage: str) -> str:
        if (gap := self._gap(stage)) is None:
            return f"From {stage} there are too few samples to compare the screen with RAM."
        ram = self.timings["ram"].seconds[stage]
        screen = self.timings["screen"].seconds[stage]
        caveat = "" if _differ_significantly(ram, screen) else " That could be chance."
        return (
            f"From {stage}, the screen is {abs(gap):.2f} ms {'slower' if gap > 0 else 'faster'} than RAM, or "
            f"{in_frames(abs(gap)):.2f} of a frame: medians of {self._median('screen', stage):.2f} and "
            f"{self._median('ram', stage):.2f} ms, from {len(screen):,} and {len(ram):,} samples.{caveat}"
        )


def _cells(figures: dict[str, Any], unit: str) -> list[str]:
    values = (figures[f"p{rank}_{unit}"] for rank in LEAST_SAMPLES)
    return ["" if value is None else f"{value:.2f}" for value in values]


def _sweep_row(point: SweepPoint) -> tuple[object, ...]:
    conditions = (point.delay, "on" if point.compensated else "off", point.games)
    scores = (round(point.mean), round(point.low), round(point.high))
    turns = (point.intended_turns, point.missed_turns, f"{point.missed_percent:.1f}")
    return (*conditions, *scores, *turns)


def _differ_significantly(one: list[float], other: list[float]) -> bool:
    """By the Mann-Whitney U test at 5%, in its normal approximation."""
    ordered = sorted(one)
    below = np.searchsorted(ordered, other, "left").sum()
    below_or_tied = np.searchsorted(ordered, other, "right").sum()
    u_statistic = (below + below_or_tied) / 2
    pairs = len(one) * len(other)
    deviation = math.sqrt(pairs * (len(one) + len(other) + 1) / 12)
    return abs(u_statistic - pairs / 2) > Z_95 * deviation
