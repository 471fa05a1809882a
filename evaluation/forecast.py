"""How long games will take, judged from a moment's play, so that a long command can say so from its start."""

import math
import os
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
    timed = setup.agent in BUILT_IN and setup.emulator in ("ale", SIMULATOR) and not setup.sharp
    if notes.quiet or not timed or games * setup.max_frames < LONG:
        return None
    _seconds(setup, 1)  # compiles
    starting = _seconds(setup, 1)
    a_game = starting + max(_seconds(setup, TRIAL_FRAMES) - starting, 0) * setup.max_frames / TRIAL_FRAMES
    cores = os.cpu_count() or 1
    return a_game * math.ceil(games / min(jobs or cores, cores))


def _seconds(setup: Setup, frames: int) -> float:
    began, short = perf_counter(), replace(setup, max_frames=frames)
    if setup.emulator == SIMULATOR:
        simulate(setup.agent, setup.params, TRIAL_SEED, short)
    else:
        play_game(short, TRIAL_SEED)
    return perf_counter() - began
