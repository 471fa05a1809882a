"""The whole latency comparison: it times each window, plays with its delay, and writes the report."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...bridge.emulators import LAUNCHED
from ...bridge.mame import rom_folder
from ...play.setup import Setup
from ...screen.opening import WindowOptions
from ...support.progress import notes
from ..documents import Document, Heading, Part, Plot, new_plot
from ..games import FIRST_TUNING_SEED
from ..run_folder import ReportFolder
from ..workers import open_workers
from .cost import SweepPoint, measure_costs, run_sweep
from .findings import LatencyFindings, describe_machine
from .timing import LOOP, OPEN_EMULATOR, in_frames, measure, name_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SWEEP_GAMES = 5  # at each point, unless the user says

PERCENTILES_FILE = "latency.csv"
SAMPLES_FILE = "samples.csv"
SWEEP_FILE = "sweep.csv"

# A colour for each stage of the loop, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#000000", "#b9c3cc")

METHOD = (
    "The whole loop runs from a read or a grab, through her key, to the first read or grab that shows her reversing. "
    "Each time is a mean without the fastest tenth and the slowest, and ± gives a 95% interval. A frame is 16.7 ms. "
    "RAM and the screen take turns on one game in wakka's window, or for the arcade in MAME's. All send real keys. "
    "The costs are from games in lock step, with pixels late by whole frames. "
    "Wait is from a frame's emulation to its read or grab. "
    "It is part of key to motion, and only wakka's window tells it. "
    "Send and read to key count only the frames on which a key changed. A p95 needs 20 samples, and a p99 100."
)
MISSED = (
    "A turn is intended when the agent still asks for it as she reaches the junction in the state that it is given, "
    "and missed when she is then seen going straight past."
)


@contextmanager
def compare_latency(
    setup: Setup, out: Path, trials: int, other: WindowOptions | None, games: int | None, sweep: bool, jobs: int
) -> Iterator[tuple[LatencyFindings, Document, Path]]:
    """Enter the block with the findings, their report and its path. `other` is an emulator to time beside our own.

    `games` are played for the cost in points. With None, only the tracker's short games are played, and with 0 none.
    If the run is stopped after a window has been timed, the block still runs, and the cause is raised when it ends.
    """
    windows = _windows(setup, other)
    findings = LatencyFindings(setup, finished=False)
    with ReportFolder(out, (PERCENTILES_FILE, SAMPLES_FILE, SWEEP_FILE)) as folder:
        try:
            for window in windows:
                notes.print(f"Timing {name_of(LAUNCHED.get(window.launch or ''))}.")
                users = findings.timings.get(OPEN_EMULATOR)
                findings.timings |= measure(setup, replace(window, beside=users and users.area), trials)
                findings.machine = describe_machine()
            if games != 0:
                _play_games(findings, games, sweep, jobs)
            findings.finished = True
        finally:
            if findings.timings:
                report = document_of(findings)
                yield findings, report, folder.write(report, stopped=bool(findings.void) or not findings.finished)


def _play_games(findings: LatencyFindings, games: int | None, sweep: bool, jobs: int) -> None:
    setup = findings.setup
    delays = {late.delay for late in findings.lateness.values()}
    with open_workers(jobs, None) as workers:
        if delays - {0}:
            notes.print("Playing, to find what that costs.")
            # A window has no sticky actions, which would be a second cause of deciding from the wrong place.
            with run_sweep(replace(setup, source="pixels", sticky=0), 1, workers, delays - {0}) as points:
                findings.tracking = points
        if delays and games:
            findings.costs = measure_costs(setup, delays, games, workers)
        if sweep:
            with run_sweep(setup, games or SWEEP_GAMES, workers) as points:
                findings.sweep = points


def _windows(setup: Setup, other: WindowOptions | None) -> list[WindowOptions]:
    """Return the windows to time. One that is open already comes first, so that ours can open beside it."""
    own = WindowOptions("ale")
    if setup.rom:
        own = WindowOptions("mame", game=setup.game, rom=rom_folder(setup.rom), share_ram=True)
    if not other or other.launch == own.launch:
        return [own]
    return [own, other] if other.launch else [other, own]


def document_of(findings: LatencyFindings) -> Document:
    parts: list[Part] = [
        Plot(_plot_loops(findings), "A bar for each source, with its whole loop split by stage"),
        "\n".join(findings.answer()),
        findings.conclusion(),
        findings.loop_table(),
    ]
    files = {PERCENTILES_FILE: findings.percentile_table(), SAMPLES_FILE: findings.sample_table()}
    if findings.sweep:
        setup = findings.setup
        files[SWEEP_FILE] = findings.sweep_table()
        parts += [
            Heading("What delay costs"),
            f"In {setup.emulator.upper()}, from {setup.source}, on seeds from {FIRST_TUNING_SEED:,}, with sticky "
            f"actions {setup.sticky:g} and at most {setup.max_frames:,} frames. {MISSED}",
            Plot(_plot_sweep(findings.sweep), "Score and missed turns against delay, with and without compensation"),
            files[SWEEP_FILE],
        ]
    appendix = Heading("Each stage"), findings.stage_table(), METHOD
    return Document("Latency: RAM against screen capture", [*parts, findings.conditions()], appendix, files)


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
