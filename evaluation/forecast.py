"""How long games will take, judged from a moment's play, so that a long command can say so from its start."""

import math
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from ..agents.registry import BUILT_IN
from ..play.loop import play_game
from ..play.setup import SIMULATOR, Setup
from ..play.simulated import simulate
from ..support.progress import notes

LONG = 500_000  # frames in all; fewer are not worth a second's trial
TRIAL_FRAMES, TRIAL_SEED = 1500, 1000


def most_seconds(setup: Setup, games: int, jobs: int) -> float | None:
    """If every game lasts to the frame limit. A user's agent gets no trial, which might have effects of its own."""
    timed = setup.agent in BUILT_IN and setup.emulator in ("ale", SIMULATOR)
    if notes.quiet or not timed or games * setup.max_frames < LONG:
        return None
    _seconds(setup, 1)  # compiles
    starting = _seconds(setup, 1)
    a_game = starting + max(_seconds(setup, TRIAL_FRAMES) - starting, 0) * setup.max_frames / TRIAL_FRAMES
    cores = os.cpu_count() or 1
    return a_game * math.ceil(games / min(jobs or cores, cores))


def longest_run(setups: Sequence[Setup], jobs: int) -> float | None:
    """`most_seconds` for a game of each setup. One trial serves for all that have the same agent and conditions."""
    alike = defaultdict(list)
    for setup in setups:
        alike[setup.agent, setup.emulator, setup.source, setup.max_frames].append(setup)
    forecasts = [most_seconds(each[0], len(each), jobs) for each in alike.values()]
    return sum(filter(None, forecasts)) if all(forecasts) else None


def _seconds(setup: Setup, frames: int) -> float:
    began, short = perf_counter(), replace(setup, max_frames=frames)
    if setup.emulator == SIMULATOR:
        simulate(setup.agent, setup.params, TRIAL_SEED, short)
    else:
        play_game(short, TRIAL_SEED)
    return perf_counter() - began
