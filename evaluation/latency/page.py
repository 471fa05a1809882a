"""The latency comparison as a page, with its plots and CSV files."""

from typing import TYPE_CHECKING

import numpy as np

from ..report import Page, new_plot
from ..seeds import FIRST_TUNING_SEED
from .cost import SweepPoint
from .findings import LatencyFindings
from .timing import LOOP, in_frames

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PERCENTILES_FILE = "latency.csv"
SAMPLES_FILE = "samples.csv"
SWEEP_FILE = "sweep.csv"
ATTACHMENTS = (PERCENTILES_FILE, SAMPLES_FILE, SWEEP_FILE)

# For each stage of the loop. The colour-blind can tell them apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#000000", "#b9c3cc")

METHOD = (
    "The whole loop runs from a read or a grab, through her key, to the first read or grab that shows her reversing. "
    "Each time is a mean without the fastest tenth and the slowest, and ± gives a 95% interval. A frame is 16.7 ms. "
    "RAM and the screen take turns on one game in wakka's window, or for the arcade in MAME's. All send real keys. "
    "The costs are from games in lock step, with pixels so many whole frames late. "
    "Wait is from a frame's emulation to its read or grab. "
    "It is part of key to motion, and only wakka's window tells it. "
    "Send and read to key count only the frames on which a key changed. A p95 needs 20 samples, and a p99 100."
)
MISSED = (
    "A turn is intended when the agent still asks for it as she reaches the junction in the state that it is given, "
    "and missed when she is then seen going straight past."
)


def page_of(findings: LatencyFindings) -> Page:
    page = Page("Latency: RAM against screen capture")
    page.plot(_plot_loops(findings), "A bar for each source, with its whole loop split by stage")
    for line in filter(None, (*findings.answer(), findings.conclusion())):
        page.text(line)
    page.heading("Each stage")
    page.table(findings.stage_table())
    page.text(METHOD)
    page.text(findings.conditions())
    page.attach(PERCENTILES_FILE, findings.percentile_table())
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


def _plot_loops(findings: LatencyFindings) -> "Figure":
    timings = [findings.timings[source] for source in findings.sources()]
    figure, (axes,) = new_plot()
    figure.set_size_inches(9, 1.3 + 0.6 * len(timings))
    rows = range(len(timings))
    ends = np.zeros(len(timings))
    for stage, colour in zip(LOOP, COLOURS, strict=True):
        means = [timing.mean_ms(stage) or 0 for timing in timings]
        axes.barh(rows, means, 0.62, ends, color=colour, label=stage)
        ends = ends + means
    totals = [f"{ms:.1f} ms, {in_frames(ms):.1f} frames" if (ms := timing.loop_ms) else "" for timing in timings]
    axes.bar_label(axes.containers[-1], totals, padding=5)
    axes.set_yticks(rows, [timing.label for timing in timings])
    axes.set(xlabel="ms, from reading a frame to seeing her answer it", xlim=(0, 1.35 * max(ends.max(), 1)))
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    figure.legend(loc="outside upper center", ncols=len(LOOP), frameon=False)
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
