"""The whole latency comparison: it times each window, plays with its delay, and writes the report."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ...bridge.emulators import LAUNCHED
from ...bridge.mame import rom_folder
from ...play.setup import Setup
from ...screen.opening import WindowOptions
from ...support.progress import notes
from ..parallel import open_workers
from ..report import ReportFolder
from .cost import measure_costs, run_sweep
from .findings import LatencyFindings, describe_machine
from .page import ATTACHMENTS, page_of
from .timing import OPEN_EMULATOR, measure, name_of

SWEEP_GAMES = 5  # at each point, unless the user says


@contextmanager
def compare_latency(
    setup: Setup, out: Path, trials: int, other: WindowOptions | None, games: int | None, sweep: bool, jobs: int
) -> Iterator[tuple[LatencyFindings, Path]]:
    """Enters the block with the findings and their report's path. `other` is an emulator to time beside our own.

    `games` are played for the cost in points. With None, only the tracker's short games are played, and with 0 none.
    If the run is stopped after a window has been timed, the block still runs, and the cause is raised when it ends.
    """
    windows = _windows(setup, other)
    report = ReportFolder(out, ATTACHMENTS)
    findings = LatencyFindings(setup, finished=False)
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
            whole = findings.finished and not findings.void
            yield findings, report.write(page_of(findings), stopped=not whole)


def _play_games(findings: LatencyFindings, games: int | None, sweep: bool, jobs: int) -> None:
    setup = findings.setup
    delays = {late.delay for late in findings.lateness.values()}
    with open_workers(jobs, None) as workers:
        if delays - {0}:
            notes.print("Playing, to find what that costs.")
            # A window has no sticky actions, and they too would put her off her place.
            with run_sweep(replace(setup, source="pixels", sticky=0), 1, workers, delays - {0}) as points:
                findings.tracking = points
        if delays and games:
            findings.costs = measure_costs(setup, delays, games, workers)
        if sweep:
            with run_sweep(setup, games or SWEEP_GAMES, workers) as points:
                findings.sweep = points


def _windows(setup: Setup, other: WindowOptions | None) -> list[WindowOptions]:
    """An emulator that is open already comes first, so that our own window can open beside it."""
    own = WindowOptions("ale")
    if setup.rom:
        own = WindowOptions("mame", game=setup.game, rom=rom_folder(setup.rom), share_ram=True)
    if not other or other.launch == own.launch:
        return [own]
    return [own, other] if other.launch else [other, own]
