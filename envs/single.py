"""One game as a Gymnasium environment, in the simulator or on the ROM."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..game.errors import InputError
from ..perception.arrays import ACTION_DIRECTIONS, Observer, make_observer
from .batch import RomBatch, SimulatedBatch
from .options import RENDER_MODES, EnvOptions

ACTION_COUNT = len(ACTION_DIRECTIONS)


def spaces_of(observer: Observer) -> tuple[spaces.Box, spaces.Discrete]:
    """One game's observation space and action space."""
    return spaces.Box(observer.low, observer.high, observer.shape, observer.dtype), spaces.Discrete(ACTION_COUNT)


def checked_actions(given: Any, count: int) -> NDArray[np.int64]:
    """An array of `count` valid actions. The kernels use them as indices, which they don't check."""
    actions = np.asarray(given).ravel()
    are_integers = np.issubdtype(actions.dtype, np.integer)
    if len(actions) != count or not are_integers or actions.min() < 0 or actions.max() >= ACTION_COUNT:
        raise InputError(f"step takes {count} whole number(s) from 0 to {ACTION_COUNT - 1}, not {given!r}.")
    return actions.astype(np.int64)


class MsPacmanEnv(gymnasium.Env[NDArray[Any], np.int64]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 15}  # noqa: RUF012

    def __init__(self, **options: Any) -> None:
        self.options = EnvOptions(**options)
        setup = self.options.setup()
        self.batch = RomBatch(setup) if self.options.on_rom else SimulatedBatch(setup, 1)
        self._observe = make_observer(self.options.obs_type, self.batch.worlds)
        self.observation_space, self.action_space = spaces_of(self._observe)
        self.render_mode = self.options.render_mode
        self.metadata = self.metadata | {"render_fps": self.options.steps_a_second}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        super().reset(seed=seed)
        self.batch.reset(np.array([True]), [seed])
        return self._observation(), self._info()

    def step(self, action: np.int64) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        self.batch.step(checked_actions(action, 1))
        _frames, reward, terminated, truncated = self.batch.episodes.item()
        return self._observation(), float(reward), terminated, truncated, self._info()

    def render(self) -> Any:
        """The ROM's own screen, or in the simulator a picture of the grid."""
        return self.batch.pictures()[0] if self.render_mode else None

    def _observation(self) -> NDArray[Any]:
        return self._observe(self.batch.games)[0]

    def _info(self) -> dict[str, int]:
        return {name: column.item() for name, column in self.batch.infos().items()}
