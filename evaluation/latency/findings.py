"""`LatencyFindings`: the comparison's sentences, tables and JSON. Every time in a sentence is a trimmed mean."""

import os
import platform
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...perception.tracker import MAX_DELAY
from ...play.provenance import provenance
from ...play.setup import Setup
from ...screen.monitor import LEAST_SAMPLES
from ..documents import Table
from ..statistics import Estimate
from .cost import Costs, SweepPoint, sweep_seeds
from .timing import ALL_STAGES, LOOP, Timing, in_frames, margin_between

FORMAT = 1

REFRESH_WAIT = "On Windows a grab first waits for the monitor's refresh, and that wait is part of the stage read."
UNFINISHED = "This run was stopped early, so these are only the parts that it finished."


class Lateness(NamedTuple):
    """The extra time that a screen's whole loop takes, over that of RAM."""

    ms: float
    margin_ms: float | None  # half of its 95% interval

    @property
    def delay(self) -> int:
        return min(max(round(in_frames(self.ms)), 0), MAX_DELAY)


def describe_machine() -> dict[str, Any]:
    load = round(os.getloadavg()[0], 2) if hasattr(os, "getloadavg") else None
    return {"system": f"{platform.system()} {platform.machine()}", "cores": os.cpu_count(), "load": load}


@dataclass
class LatencyFindings:
    setup: Setup
    timings: dict[str, Timing] = field(default_factory=dict)  # by source: "ram", "screen" and any other emulator
    machine: dict[str, Any] = field(default_factory=describe_machine)
    tracking: list[SweepPoint] = field(default_factory=list)  # at each screen's delay, with the tracker and without
    costs: Costs | None = None
    sweep: list[SweepPoint] = field(default_factory=list)
    finished: bool = True

    @property
    def void(self) -> str | None:
        """Say why some of the times tell nothing of their source, if that is so."""
        if not (starved := [timing for timing in self.timings.values() if timing.void]):
            return None
        names = " and ".join(timing.name for timing in starved)
        return f"The times for {names} are void. For {starved[0].name}, {starved[0].void}"

    @property
    def lateness(self) -> dict[str, Lateness]:
        """Return the lateness of each screen that was soundly timed, by source, if RAM was soundly timed too."""
        ram = self.timings.get("ram")
        if not ram or (from_ram := ram.loop_ms) is None:
            return {}
        return {
            source: Lateness(loop - from_ram, margin_between(timing, ram))
            for source, timing in self.timings.items()
            if timing is not ram and (loop := timing.loop_ms) is not None
        }

    def sources(self) -> list[str]:
        """Return the sources: RAM and our own window first, and then the others in the order of their timing."""
        return sorted(self.timings, key=lambda source: source not in ("ram", "screen"))

    def answer(self) -> list[str]:
        """Return a sentence for each source that isn't void."""
        return [self._sentence(source) for source in self.sources() if not self.timings[source].void]

    def conclusion(self) -> str:
        """Say what is missing from the run, and what the lateness costs."""
        return " ".join(filter(None, [self.void, None if self.finished else UNFINISHED, *self._cost_sentences()]))

    def conditions(self) -> str:
        dropped = ", ".join(f"{one.name} {one.dropped:,} of {one.frames:,}" for one in self.timings.values())
        load = "" if self.machine["load"] is None else f", load average {self.machine['load']}"
        where = f"{self.machine['system']}, {self.machine['cores']} cores{load}"
        wait = f" {REFRESH_WAIT}" if self.machine["system"].startswith("Windows") else ""
        return f"Frames dropped: {dropped}. Agent {self.setup.agent}; {where}.{wait}"

    def as_dict(self) -> dict[str, Any]:
        costs = self.costs

        def late(each: Lateness) -> dict[str, Any]:
            figures = {"ms": each.ms, "margin_ms": each.margin_ms, "frames": in_frames(each.ms), "delay": each.delay}
            lost = costs and costs.by_delay[each.delay]._asdict()
            return {name: value and round(value, 3) for name, value in figures.items()} | {"points_lost": lost}

        cost = costs and {
            "games": costs.games,
            "from_ram": costs.from_ram,
            "uncompensated": costs.uncompensated._asdict(),
        }
        about = {
            "format": FORMAT,
            "answer": self.answer(),
            "later_than_ram": {source: late(each) for source, each in self.lateness.items()},
            "tracking": [point._asdict() for point in self.tracking],
            "cost": cost,
            "conclusion": self.conclusion(),
            "void": self.void,
            "finished": self.finished,
            "machine": self.machine,
        }
        seeds = sweep_seeds(max((each.games for each in (*self.tracking, *self.sweep, costs) if each), default=0))
        sources = {name: timing.as_dict() for name, timing in self.timings.items()}
        sweep = {"sweep": [point._asdict() for point in self.sweep]} if self.sweep else {}
        return about | provenance(self.setup, seeds) | sources | sweep

    def loop_table(self) -> Table:
        """Return the figures of the opening plot, with a column for each source."""
        timings = [self.timings[source] for source in self.sources()]
        rows = [(stage, *(_cell(timing.mean_ms(stage)) for timing in timings)) for stage in LOOP]
        whole = ("whole loop", *(_cell(timing.loop_ms) for timing in timings))
        return Table(("Mean ms", *(timing.label for timing in timings)), [*rows, whole])

    def stage_table(self) -> Table:
        """Return each stage's mean, and how long it takes at worst."""
        rows = [
            (self.timings[source].label, stage, *_cells(each, "mean_ms", "p95_ms", "p99_ms"), each["samples"])
            for source, stage, each in self._stages()
        ]
        return Table(("Source", "Stage", "Mean ms", "p95 ms", "p99 ms", "Samples"), rows)

    def percentile_table(self) -> Table:
        """Return each stage's percentiles for programs, with the sources named as in the JSON."""
        columns = [f"p{rank}_{unit}" for unit in ("ms", "frames") for rank in LEAST_SAMPLES]
        rows = [
            (self._key(source), stage, *_cells(each, *columns), each["samples"], _cell(each["mean_ms"]))
            for source, stage, each in self._stages()
        ]
        return Table(("Source", "Stage", *(name.replace("_", " ") for name in columns), "Samples", "Mean ms"), rows)

    def sample_table(self) -> Table:
        """Return every time that was measured."""
        rows = [
            (self._key(source), stage, round(1000 * seconds, 4))
            for source, timing in self.timings.items()
            for stage in ALL_STAGES
            for seconds in timing.seconds[stage]
        ]
        return Table(("Source", "Stage", "ms"), rows)

    def sweep_table(self) -> Table:
        header = ("Delay", "Compensation", "Games", "Mean", "Low", "High", "Turns", "Missed", "%")
        return Table(header, [_sweep_row(point) for point in self.sweep])

    def _key(self, source: str) -> str:
        return f"{source} (void)" if self.timings[source].void else source

    def _stages(self) -> Iterator[tuple[str, str, dict[str, Any]]]:
        for source in self.sources():
            for stage, figures in self.timings[source].as_dict()["stages"].items():
                yield source, stage, figures

    def _sentence(self, source: str) -> str:
        timing = self.timings[source]
        if (loop := timing.loop_ms) is None:
            return f"From {timing.name} there are too few samples to tell. Raise --trials."
        opening = f"From {timing.name} the whole loop takes {loop:.1f} ms"
        if not (late := self.lateness.get(source)):
            return f"{opening}, or {in_frames(loop):.1f} frames."
        margin = f" ± {late.margin_ms:.1f}" if late.margin_ms else ""
        gap = f"{abs(late.ms):.1f}{margin} ms {'more' if late.ms >= 0 else 'less'}"
        return f"{opening}: {gap} than from RAM, or {abs(in_frames(late.ms)):.1f} frames."

    def _cost_sentences(self) -> Iterator[str]:
        points = {(point.delay, point.compensated): point for point in self.tracking}
        for delay in sorted({late.delay for late in self.lateness.values()}):
            if (without := points.get((delay, False))) and (tracked := points.get((delay, True))):
                yield (
                    f"{self._at(delay)} and without the tracker, she decides from the wrong place in "
                    f"{without.misplaced_percent:.0f}% of frames, and misses {without.missed_turns} of "
                    f"{without.intended_turns} turns. With it, that is {tracked.misplaced_percent:.0f}%, and "
                    f"{tracked.missed_turns} of {tracked.intended_turns}."
                )
        if costs := self.costs:
            games = "1 game" if costs.games == 1 else f"{costs.games} games"
            yield f"From RAM she makes {costs.from_ram:,.0f} points in {self.setup.max_frames:,} frames, over {games}."
            yield from (f"{self._at(delay)} she {_change(lost)}." for delay, lost in costs.by_delay.items())
            yield f"Without the tracker, at the longest delay, she {_change(costs.uncompensated)}."
            if any(lost.low <= 0 <= lost.high for lost in (*costs.by_delay.values(), costs.uncompensated)):
                yield "An interval that holds 0 could be chance: more --games would narrow it."

    def _at(self, delay: int) -> str:
        names = " and ".join(self.timings[source].name for source, late in self.lateness.items() if late.delay == delay)
        return f"At the delay of {names} ({delay} {'frame' if delay == 1 else 'frames'})"


def _change(lost: Estimate) -> str:
    if lost.mean >= 0:
        return f"loses {lost}"
    return f"gains {Estimate(-lost.mean, -lost.high, -lost.low)}"


def _cell(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def _cells(figures: dict[str, Any], *names: str) -> list[str]:
    return [_cell(figures[name]) for name in names]


def _sweep_row(point: SweepPoint) -> tuple[object, ...]:
    conditions = (point.delay, "on" if point.compensated else "off", point.games)
    scores = (round(point.mean), round(point.low), round(point.high))
    turns = (point.intended_turns, point.missed_turns, f"{point.missed_percent:.1f}")
    return (*conditions, *scores, *turns)
