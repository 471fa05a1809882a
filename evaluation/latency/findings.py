"""The latency comparison as tables, CSV files and a page."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ...play.setup import Setup
from ...screen.key_delay import FRAME
from ...screen.stopwatch import STAGES, TOTAL, percentiles
from ..provenance import provenance
from ..report import Page, Table, new_plot, write_csv
from .sweep import FIRST_SEED, Point
from .timing import MOTION, ROWS, Timing, machine

PAGE = "report.html"
RANKS = ("p50", "p95", "p99")

METHOD = (
    "ram and screen take turns on one game in wakka's own window, or for the arcade in MAME's; stella is a game in "
    "Stella. All send real keys. "
    "Wait is from a frame's emulation to the start of its read or grab, and is known only in wakka's window. "
    "Send and read to key count only the frames on which a key changed. "
    "Key to motion is from a key to the first observation of her reversing. A frame is 16.7 ms. "
    "A p95 needs 20 samples and a p99 100: with fewer it is left out."
)
MISSED = (
    "A turn is intended when the agent still asks for it as she reaches the junction in the state that it is given, "
    "and missed when she is then seen going straight past."
)
REFRESH_WAIT = "On Windows a grab first waits for the monitor's refresh, and that wait is part of the stage read."


@dataclass
class Findings:
    setup: Setup
    timings: dict[str, Timing]
    machine: dict[str, Any] = field(default_factory=machine)
    sweep: list[Point] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        sources = {name: timing.as_dict() for name, timing in self.timings.items()}
        sweep = {"sweep": [point._asdict() for point in self.sweep]} if self.sweep else {}
        about = {"format": 1, "conclusion": self.conclusion(), "machine": self.machine}
        seeds = range(FIRST_SEED, FIRST_SEED + max((point.games for point in self.sweep), default=0))
        return about | provenance(self.setup, seeds) | sources | sweep

    def conclusion(self) -> str:
        """Which of RAM and the screen is slower, and by how much, at the median."""
        gaps = {stage: self._gap(stage) for stage in STAGES}
        sentences = [self._verdict(stage) for stage in (TOTAL, MOTION)]
        if known := {stage: abs(gap) for stage, gap in gaps.items() if gap is not None}:
            stage = max(known, key=known.__getitem__)
            sentences.insert(1, f"The stage in which they differ most is {stage}, by {known[stage]:.2f} ms.")
        return " ".join(sentences)

    def _median(self, source: str, stage: str) -> float | None:
        return percentiles(self.timings[source].seconds[stage])["p50_ms"] if source in self.timings else None

    def _gap(self, stage: str) -> float | None:
        ram, screen = self._median("ram", stage), self._median("screen", stage)
        return None if ram is None or screen is None else screen - ram

    def _verdict(self, stage: str) -> str:
        if (gap := self._gap(stage)) is None:
            return f"From {stage} there are too few samples to compare the screen with RAM."
        ram, screen = self.timings["ram"].seconds[stage], self.timings["screen"].seconds[stage]
        doubt = "" if _differ(ram, screen) else " That could be chance."
        return (
            f"From {stage}, the screen is {abs(gap):.2f} ms {'slower' if gap > 0 else 'faster'} than RAM, or "
            f"{abs(gap) / 1000 / FRAME:.2f} of a frame: medians of {self._median('screen', stage):.2f} and "
            f"{self._median('ram', stage):.2f} ms, from {len(screen):,} and {len(ram):,} samples.{doubt}"
        )

    def conditions(self) -> str:
        dropped = ", ".join(f"{name} {one.dropped:,} of {one.frames:,}" for name, one in self.timings.items())
        load = "" if self.machine["load"] is None else f", load average {self.machine['load']}"
        where = f"{self.machine['system']}, {self.machine['cores']} cores{load}"
        wait = f" {REFRESH_WAIT}" if self.machine["system"].startswith("Windows") else ""
        return f"Frames dropped: {dropped}. Agent {self.setup.agent}; {where}.{wait}"

    def stage_table(self) -> Table:
        columns = [f"{rank}_{unit}" for unit in ("ms", "frames") for rank in RANKS]
        rows = [
            (
                name,
                stage,
                *("" if figures[column] is None else f"{figures[column]:.2f}" for column in columns),
                figures["samples"],
            )
            for name, timing in self.timings.items()
            for stage, figures in timing.as_dict()["stages"].items()
        ]
        return Table(("Source", "Stage", *(column.replace("_", " ") for column in columns), "Samples"), rows)

    def narrow_stage_table(self) -> Table:
        """The same figures, to fit a terminal."""
        rows = [
            (
                f"{row[0]}: {row[1]}",
                *(" / ".join(str(cell or "-") for cell in cells) for cells in (row[2:5], row[5:8])),
                row[8],
            )
            for row in self.stage_table().rows
        ]
        return Table(("Stage", "ms: p50 / p95 / p99", "frames", "n"), rows)

    def sweep_table(self) -> Table:
        rows = [
            (p.delay, "on" if p.compensated else "off", p.games, *map(round, (p.mean, p.low, p.high)),
             p.intended_turns, p.missed_turns, f"{p.missed_percent:.1f}")
            for p in self.sweep
        ]  # fmt: skip
        return Table(("Delay", "Compensation", "Games", "Mean", "Low", "High", "Turns", "Missed", "%"), rows)

    def write(self, folder: Path) -> None:
        samples = [
            (name, stage, round(1000 * seconds, 4))
            for name, timing in self.timings.items()
            for stage in ROWS
            for seconds in timing.seconds[stage]
        ]
        write_csv(folder / "latency.csv", self.stage_table())
        write_csv(folder / "samples.csv", Table(("Source", "Stage", "ms"), samples))
        page = Page("Latency: RAM against screen capture")
        page.text(self.conclusion())
        page.text(self.conditions())
        page.plot(self._plot_timings(), "Time by stage, and the spread of the two totals, for each source")
        page.table(self.stage_table())
        page.text(METHOD)
        if self.sweep:
            write_csv(folder / "sweep.csv", self.sweep_table())
            page.heading("What delay costs")
            page.text(
                f"In ALE, from {self.setup.source}, on seeds from {FIRST_SEED:,}, with sticky actions "
                f"{self.setup.sticky:g} and at most {self.setup.max_frames:,} frames. {MISSED}"
            )
            page.plot(self._plot_sweep(), "Score and missed turns against delay, with and without compensation")
            page.table(self.sweep_table())
        page.write(folder / PAGE)

    def _plot_timings(self) -> Any:
        figure, (stages, total, motion) = new_plot(3)
        width = 0.8 / len(self.timings)
        for index, (name, timing) in enumerate(self.timings.items()):
            ranks = [percentiles(timing.seconds[stage]) for stage in STAGES]
            spans = np.array([(each["p50_ms"], each["p95_ms"]) for each in ranks], float).T  # None is not drawn
            places = np.arange(len(STAGES)) - 0.4 + (index + 0.5) * width
            stages.bar(places, spans[0], width, yerr=[0 * spans[0], spans[1] - spans[0]], label=name)
            for axes, stage in ((total, TOTAL), (motion, MOTION)):
                axes.ecdf(1000 * np.array(timing.seconds[stage] or [0]), label=name)
                axes.set(title=stage.capitalize(), xlabel="ms", ylabel="share of samples")
        stages.set(
            title="By stage: p50, with a line to p95", ylabel="ms", xticks=range(len(STAGES)), xticklabels=STAGES
        )
        stages.legend()
        total.set_xlim(0)
        motion.set_xlim(0)
        return figure

    def _plot_sweep(self) -> Any:
        figure, (score, missed) = new_plot(2)
        for compensated, label in ((True, "with compensation"), (False, "without")):
            points = [point for point in self.sweep if point.compensated == compensated]
            delays = [point.delay for point in points]
            score.plot(delays, [point.mean for point in points], "o-", label=label)
            score.fill_between(delays, [point.low for point in points], [point.high for point in points], alpha=0.15)
            missed.plot(delays, [point.missed_percent for point in points], "o-")
        score.set(title="Mean score, with its 95% interval", xlabel="delay, frames", ylim=(0, None))
        missed.set(title="Intended turns missed", xlabel="delay, frames", ylabel="%")
        score.legend()
        return figure


def _differ(one: list[float], other: list[float]) -> bool:
    """By Mann and Whitney's test, at 5%."""
    wins = np.searchsorted(sorted(one), other, "left").sum() + np.searchsorted(sorted(one), other, "right").sum()
    pairs = len(one) * len(other)
    return abs(wins / 2 - pairs / 2) > 1.96 * (pairs * (len(one) + len(other) + 1) / 12) ** 0.5
