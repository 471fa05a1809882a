"""Measures how a parameter search's speed changes with a second core, and with ten times the trials."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from wakka.play.simulated import Conditions
from wakka.tuning import Search, run_search
from wakka.tuning.search import DEFAULT_TRIALS


def scaling(quick: bool = False) -> dict[str, float]:
    conditions = Conditions(max_frames=1000 if quick else 10_000)
    usual = Search("influence", "random", 8 if quick else DEFAULT_TRIALS, games=4, conditions=conditions)
    one = _seconds_a_trial(usual, jobs=1)
    two = _seconds_a_trial(usual, jobs=2)
    longer = _seconds_a_trial(replace(usual, trials=10 * usual.plan().trials), jobs=2)
    return {"two_cores_vs_one": one / two, "trial_time_at_ten_times": longer / two}


def _seconds_a_trial(search: Search, jobs: int) -> float:
    with TemporaryDirectory() as folder:
        # Starting workers and loading kernels is paid once, however long the search.
        run_search(replace(search, trials=8), Path(folder, "warm-up"), jobs)
        start = time.perf_counter()
        trials = run_search(search, Path(folder, "timed"), jobs)
        return (time.perf_counter() - start) / len(trials)
