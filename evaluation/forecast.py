"""How long games will take, judged from a moment's play, so that a long command can say so from its start."""

import math
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from ..agents.registry import BUILT_IN
from ..play.loop import play_game
from ..play.setup import Setup
from ..play.teams import class_named_by
from ..support.progress import notes
from .seeds import FIRST_TUNING_SEED

LEAST_FRAMES = 500_000  # of all the games together; fewer are not worth a second's trial
TRIAL_FRAMES = 1500


def most_seconds(setup: Setup, games: int, jobs: int) -> float | None:
    """How long the games would take if all lasted to the frame limit, or None if that isn't worth finding out.

    A user's own code gets no trial game, which might have side effects.
    """
    can_try = setup.agent in BUILT_IN and not class_named_by(setup.ghosts) and setup.emulator_class.starts_quickly
    if notes.quiet or not can_try or games * setup.max_frames < LEAST_FRAMES:
        return None
    _seconds(setup, 1)  # compiles
    to_start = _seconds(setup, 1)
    a_frame = max(_seconds(setup, TRIAL_FRAMES) - to_start, 0) / TRIAL_FRAMES
    cores = os.cpu_count() or 1
    games_a_core = math.ceil(games / min(jobs or cores, cores))
    return games_a_core * (to_start + a_frame * setup.max_frames)


def longest_run(setups: Sequence[Setup], jobs: int) -> float | None:
    """`most_seconds` for one game of each setup. One trial serves all that share an agent, an emulator and a limit."""
    alike = defaultdict(list)
    for setup in setups:
        alike[setup.agent, setup.emulator, setup.source, setup.max_frames].append(setup)
    forecasts = [most_seconds(group[0], len(group), jobs) for group in alike.values()]
    return sum(filter(None, forecasts)) if all(forecasts) else None


def _seconds(setup: Setup, frames: int) -> float:
    began = perf_counter()
    play_game(replace(setup, max_frames=frames), FIRST_TUNING_SEED)
    return perf_counter() - began
