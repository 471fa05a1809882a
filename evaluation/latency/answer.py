"""The comparison's first lines: how much later each screen is than RAM, and what that costs in points."""

from statistics import fmean
from typing import Any, NamedTuple

from ...bridge.emulators import LAUNCHED
from ...perception.tracker import MAX_DELAY
from ...play.setup import Setup
from ...screen.stopwatch import LEAST_SAMPLES, TOTAL
from ..statistics import Estimate
from .cost import Costs
from .timing import MOTION, Timing, in_frames

TRIMMED = 0.1  # the share of times left out at each end


class Lateness(NamedTuple):
    """Over the whole loop: from a read or a grab to its key, and from that key to the sight of her answering."""

    ms: float

    @property
    def frames(self) -> float:
        return in_frames(self.ms)

    @property
    def delay(self) -> int:
        return min(max(round(self.frames), 0), MAX_DELAY)


def lateness_of(timings: dict[str, Timing]) -> dict[str, Lateness]:
    """Of each screen against RAM, where both were soundly timed."""
    loops = {source: loop for source, timing in timings.items() if (loop := _loop_ms(timing)) is not None}
    from_ram = loops.pop("ram", None)
    return {} if from_ram is None else {source: Lateness(loop - from_ram) for source, loop in loops.items()}


def answer_lines(late: dict[str, Lateness], costs: Costs | None, setup: Setup) -> list[str]:
    lines = [_how_late(source, each) + (_what_it_costs(costs, each) if costs else "") for source, each in late.items()]
    if costs:
        games = "1 game" if costs.games == 1 else f"{costs.games} games"
        lines.append(
            f"From RAM, {setup.agent} makes {costs.from_ram:,.0f} points in {setup.max_frames:,} frames, over {games}. "
            f"A delay of {max(costs.by_delay)} that she didn't make up for would cost {_points(costs.uncompensated)}."
        )
    return lines


def answer_as_dict(late: dict[str, Lateness], costs: Costs | None) -> dict[str, Any]:
    def of(each: Lateness) -> dict[str, Any]:
        lost = costs and costs.by_delay[each.delay]._asdict()
        return {"ms": round(each.ms, 3), "frames": round(each.frames, 3), "delay": each.delay, "points_lost": lost}

    cost = costs and {"games": costs.games, "from_ram": costs.from_ram, "uncompensated": costs.uncompensated._asdict()}
    return {"later_than_ram": {source: of(each) for source, each in late.items()}, "cost": cost}


def _loop_ms(timing: Timing) -> float | None:
    if timing.void or min(len(timing.seconds[stage]) for stage in (TOTAL, MOTION)) < LEAST_SAMPLES[50]:
        return None
    return 1000 * (_trimmed_mean(timing.seconds[TOTAL]) + _trimmed_mean(timing.seconds[MOTION]))


def _trimmed_mean(seconds: list[float]) -> float:
    """She answers after a whole number of frames, so a median would jump by one from run to run."""
    cut = int(TRIMMED * len(seconds))
    return fmean(sorted(seconds)[cut : len(seconds) - cut])


def _how_late(source: str, late: Lateness) -> str:
    owner = LAUNCHED[source].name if source in LAUNCHED else "Your emulator"
    screen = "The screen" if source == "screen" else f"{owner}'s screen"
    way = "later" if late.ms >= 0 else "sooner"
    return f"{screen} is {abs(late.ms):.0f} ms {way} than RAM, or {abs(late.frames):.1f} frames."


def _what_it_costs(costs: Costs, late: Lateness) -> str:
    lost = costs.by_delay[late.delay]
    if lost.mean >= 0:
        return f" That costs {_points(lost)}."
    gained = Estimate(-lost.mean, -lost.high, -lost.low)
    return f" That costs nothing in these games: she gained {_points(gained)}."


def _points(lost: Estimate) -> str:
    if lost.low == lost.high:
        return f"{lost.mean:,.0f} points"
    chance = ", which could be chance" if lost.low <= 0 <= lost.high else ""
    return f"{lost.mean:,.0f} points ({lost.low:,.0f} to {lost.high:,.0f}){chance}"
