"""The vector environment and ale-py's, as contenders for the benchmark. Both need Gymnasium."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from ale_py.vector_env import AtariVectorEnv

from ..bridge.ale import STICKY
from ..envs.vector import make_vector

GAMES = 1024
STEPS = 600  # more than a game of random play lasts, so that new games are timed too
ALE_GAMES = 4
ALE_STEPS = 150


def vector_contenders() -> dict[str, Callable[[int], int]]:
    """Each takes random actions from a seed, at frame skip 4, and returns how many steps it made."""
    theirs = AtariVectorEnv("ms_pacman", num_envs=ALE_GAMES, num_threads=1, repeat_action_probability=STICKY)
    ours = make_vector(GAMES)
    for env in (theirs, ours):
        env.reset(seed=0)
    return {"ale_vector": partial(_step, theirs, ALE_STEPS), "vector": partial(_step, ours, STEPS)}


def _step(env: Any, steps: int, seed: int) -> int:
    for actions in np.random.default_rng(seed).integers(9, size=(steps, env.num_envs)):
        env.step(actions)
    return steps * env.num_envs
