"""A game as a dataset's steps: the observation before each action, and the reward after it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..game.direction import Direction
from ..game.errors import InputError
from ..perception.arrays import ACTION_DIRECTIONS, OBS_TYPES, OBSERVERS, make_observer
from ..play.emulators import Emulator
from ..play.outcome import Ending
from ..play.setup import Setup

STEP = np.dtype([("actions", np.uint8), ("rewards", np.int32), ("terminations", bool), ("truncations", bool)])


def check_steps(obs_type: str, setup: Setup) -> None:
    """Refuses a setup whose games can't give this kind of observation at every step."""
    if setup.emulator_class.real_time:
        raise InputError("A dataset needs every frame, and play in real time drops some. Use --source ram or pixels.")
    if obs_type not in OBS_TYPES:
        raise InputError(f"There is no --obs-type called {obs_type!r}. Choose from {', '.join(OBS_TYPES)}.")
    if obs_type not in OBSERVERS and setup.emulator_class.shows_state:
        raise InputError(f"The simulator has no {obs_type} to keep. Use --obs-type {' or '.join(OBSERVERS)}.")
    if obs_type == "ram" and setup.source != "ram":
        raise InputError("--obs-type ram needs a game that is played from RAM. Use --source ram.")


class StepRecorder:
    """Wraps an emulator, and notes each step. A spectator would not do, as it sees a frame only after its action."""

    def __init__(
        self, emulator: Emulator, frame_skip: int, obs_type: str, keep_observation: Callable[[np.ndarray], None]
    ) -> None:
        self._emulator = emulator
        self._frame_skip = frame_skip
        self._obs_type = obs_type
        self._keep_observation = keep_observation
        self._frames = 0
        self._actions: list[int] = []
        self._scores_before: list[int] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._emulator, name)

    def hold(self, stick: Direction) -> None:
        if self._frames % self._frame_skip == 0:
            self._keep_observation(self._observation())
            self._actions.append(ACTION_DIRECTIONS.index(stick))
            self._scores_before.append(self.state.score)
        self._frames += 1
        self._emulator.hold(stick)

    def steps(self, ending: Ending) -> np.ndarray:
        """A `STEP` for each observation, once the game has ended."""
        steps = np.zeros(len(self._actions), STEP)
        steps["actions"] = self._actions
        steps["rewards"] = np.diff([*self._scores_before, self.state.score])
        steps["terminations" if ending in (Ending.GAME_OVER, Ending.LAST_LEVEL) else "truncations"][-1] = True
        return steps

    def _observation(self) -> np.ndarray:
        if self._obs_type in OBSERVERS:
            return make_observer(self._obs_type, self.state.worlds)(self.state.games)[0]
        if self._obs_type == "ram":
            return self.observe()
        if (picture := self.picture()) is None:
            raise InputError(f"The {self.title()} gives no picture. Choose another --obs-type.")
        return picture
