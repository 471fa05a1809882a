import os
import signal
import sys
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings

from lab.program import LAB
from wakka.cli.app import WAKKA, main

NO_SHARED = "Set WAKKA_SHARED to the folder that holds arcade/ and cases/."

settings.register_profile("wakka", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("wakka")

# A shell ignores Ctrl-C for what it runs in the background, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests open windows on displays of their own, never on the user's.
os.environ.pop("DISPLAY", None)
os.environ.pop("WAYLAND_DISPLAY", None)


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parent / "fixtures"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there hides a fault. Only the reference material may be missing."""
    report = yield
    if report.skipped and os.environ.get("CI") and NO_SHARED not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.fixture
def lab(cli):
    """As `cli`, for `python -m lab`."""
    return partial(cli, program=LAB)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs a command in this process, which is quicker. Returns its exit code, output and errors."""

    def run(*arguments, program=WAKKA):
        monkeypatch.setattr(sys, "argv", ["wakka", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main(program)
        return exit.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def shared():
    """Reference material that is not ours to ship: the arcade's pictures and traces, and other people's frames."""
    if not os.environ.get("WAKKA_SHARED"):
        pytest.skip(NO_SHARED)
    return Path(os.environ["WAKKA_SHARED"])
