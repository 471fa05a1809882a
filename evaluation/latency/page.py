"""The latency comparison as a page, with its plots and CSV files."""

from typing import TYPE_CHECKING

import numpy as np

from ...screen.stopwatch import STAGES, TOTAL, percentiles
from ..report import Page, new_plot
from ..seeds import FIRST_TUNING_SEED
from .findings import LatencyFindings
from .sweep import SweepPoint
from .timing import MOTION

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PERCENTILES_FILE = "latency.csv"
SAMPLES_FILE = "samples.csv"
SWEEP_FILE = "sweep.csv"
ATTACHMENTS = (PERCENTILES_FILE, SAMPLES_FILE, SWEEP_FILE)

GROUP_WIDTH = 0.8  # of one stage's bars together, where stages are 1 apart

METHOD = (
    "ram and screen take turns on one game in wakka's own window, or for the arcade in MAME's; any other source is "
    "a game in that emulator. All send real keys. "
    "A screen's lateness is its trimmed means of read to key and key to motion, added, less those of RAM. "
    "Its cost is from games in lock step, with pixels so many whole frames late, against the same seeds from RAM. "
    "Wait is from a frame's emulation to the start of its read or grab, and is known only in wakka's window. "
    "Send and read to key count only the frames on which a key changed. "
    "Key to motion is from a key to the first observation of her reversing. A frame is 16.7 ms. "
    "A p95 needs 20 samples and a p99 100: with fewer it is left out."
)
MISSED = (
    "A turn is intended when the agent still asks for it as she reaches the junction in the state that it is given, "
    "and missed when she is then seen going straight past."
)


def page_of(findings: LatencyFindings) -> Page:
    page = Page("Latency: RAM against screen capture")
    for line in (*findings.answer(), findings.conclusion()):
        page.text(line)
    page.text(findings.conditions())
    page.plot(_plot_timings(findings), "Time by stage, and the spread of the two totals, for each source")
    page.table(findings.stage_table())
    page.text(METHOD)
    page.attach(PERCENTILES_FILE, findings.stage_table())
    page.attach(SAMPLES_FILE, findings.sample_table())
    if findings.sweep:
        setup = findings.setup
        page.heading("What delay costs")
        page.text(
            f"In {setup.emulator.upper()}, from {setup.source}, on seeds from {FIRST_TUNING_SEED:,}, with sticky "
            f"actions {setup.sticky:g} and at most {setup.max_frames:,} frames. {MISSED}"
        )
        page.plot(_plot_sweep(findings.sweep), "Score and missed turns against delay, with and without compensation")
        page.table(findings.sweep_table())
        page.attach(SWEEP_FILE, findings.sweep_table())
    return page


def _plot_timings(findings: LatencyFindings) -> "Figure":
    figure, (by_stage, total, motion) = new_plot(3)
    spreads = {TOTAL: total, MOTION: motion}
    width = GROUP_WIDTH / len(findings.timings)
    for index, (source, timing) in enumerate(findings.timings.items()):
        label = findings.label(source)
        figures = [percentiles(timing.seconds[stage]) for stage in STAGES]
        p50 = np.array([each["p50_ms"] for each in figures], float)  # None becomes NaN, which is not drawn
        p95 = np.array([each["p95_ms"] for each in figures], float)
        places = np.arange(len(STAGES)) - GROUP_WIDTH / 2 + (index + 0.5) * width
        by_stage.bar(places, p50, width, yerr=[np.zeros_like(p50), p95 - p50], label=label)
        for stage, axes in spreads.items():
            axes.ecdf(1000 * np.array(timing.seconds[stage] or [0]), label=label)
    by_stage.set(title="By stage: p50, with a line to p95", ylabel="ms", xticks=range(len(STAGES)), xticklabels=STAGES)
    by_stage.legend()
    for stage, axes in spreads.items():
        axes.set(title=stage.capitalize(), xlabel="ms", ylabel="share of samples", xlim=(0, None))
    return figure


def _plot_sweep(sweep: list[SweepPoint]) -> "Figure":
    figure, (score, missed) = new_plot(2)
    for compensated, label in ((True, "with compensation"), (False, "without")):
        points = [point for point in sweep if point.compensated == compensated]
        delays = [point.delay for point in points]
        score.plot(delays, [point.mean for point in points], "o-", label=label)
        score.fill_between(delays, [point.low for point in points], [point.high for point in points], alpha=0.15)
        missed.plot(delays, [point.missed_percent for point in points], "o-")
    score.set(title="Mean score, with its 95% interval", xlabel="delay, frames", ylim=(0, None))
    missed.set(title="Intended turns missed", xlabel="delay, frames", ylabel="%")
    score.legend()
    return figure
