"""The whole latency comparison: it times each window, sweeps the delays, and writes the report."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...bridge.emulators import STELLA
from ...bridge.mame import rom_folder
from ...play.setup import Setup
from ...screen.opening import WindowOptions
from ...support.progress import notes
from ..parallel import open_workers
from ..report import ReportFolder
from .findings import LatencyFindings, describe_machine
from .page import ATTACHMENTS, page_of
from .sweep import run_sweep
from .timing import measure


@contextmanager
def compare_latency(
    setup: Setup, out: Path, trials: int, with_stella: bool, sweep_games: int, jobs: int
) -> Iterator[tuple[LatencyFindings, Path]]:
    """Enters the block with the findings and their report's path. With no `sweep_games` there is no sweep.

    If the run is stopped after a window has been timed, the block still runs, and the cause is raised when it ends.
    """
    windows = _windows(setup, with_stella)
    report = ReportFolder(out, ATTACHMENTS)
    findings = LatencyFindings(setup, finished=False)
    try:
        for window in windows:
            notes.print(f"Timing {window.launch}.")
            findings.timings |= measure(setup, window, trials)
            findings.machine = describe_machine()
        if sweep_games:
            with open_workers(jobs, None) as workers, run_sweep(setup, sweep_games, workers) as points:
                findings.sweep = points
        findings.finished = True
    finally:
        if findings.timings:
            whole = findings.finished and not findings.void
            yield findings, report.write(page_of(findings), stopped=not whole)


def _windows(setup: Setup, with_stella: bool) -> list[WindowOptions]:
    if setup.rom:
        return [WindowOptions("mame", game=setup.game, rom=rom_folder(setup.rom), share_ram=True)]
    if with_stella and STELLA.launcher and STELLA.launcher.program.find():
        return [WindowOptions("ale"), WindowOptions("stella")]
    return [WindowOptions("ale")]
