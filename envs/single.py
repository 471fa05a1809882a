"""One game as a Gymnasium environment, in the simulator or on the ROM."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..game.errors import InputError
from ..perception.arrays import Observer, make_observer
from ..perception.arrays.grid import picture_of
from .batch import STICKS, OnRom, Simulated
from .options import RENDER_MODES, Options

FRAME_RATE = 60


def spaces_of(observer: Observer) -> tuple[spaces.Box, spaces.Discrete]:
    return spaces.Box(observer.low, observer.high, observer.shape, observer.dtype), spaces.Discrete(len(STICKS))


def checked_actions(given: Any, count: int) -> NDArray[np.int64]:
    """Kernels don't check their indices."""
    actions = np.asarray(given).ravel()
    if len(actions) != count or actions.dtype.kind not in "iu" or actions.min() < 0 or actions.max() >= len(STICKS):
        raise InputError(f"step takes {count} whole number(s) from 0 to {len(STICKS) - 1}, not {given!r}.")
    return actions.astype(np.int64)


class MsPacmanEnv(gymnasium.Env[NDArray[Any], np.int64]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 15}  # noqa: RUF012

    def __init__(self, **options: Any) -> None:
        self.options = chosen = Options(**options)
        self.batch = OnRom(chosen) if chosen.backend == "ale" else Simulated(chosen, 1)
        self._observe = make_observer(chosen.obs_type, self.batch.worlds)
        self._grid = make_observer("grid", self.batch.worlds) if chosen.render_mode else None
        self.observation_space, self.action_space = spaces_of(self._observe)
        self.render_mode = chosen.render_mode
        self.metadata = self.metadata | {"render_fps": FRAME_RATE / chosen.frameskip}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        super().reset(seed=seed)
        self.batch.reset(np.ones(1, bool), [seed])
        return self._observe(self.batch.games)[0], self._info()

    def step(self, action: np.int64) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        self.batch.step(checked_actions(action, 1))
        _, reward, _, terminated, truncated = self.batch.episodes.item()
        return self._observe(self.batch.games)[0], float(reward), terminated, truncated, self._info()

    def render(self) -> Any:
        """The ROM's own screen, or in the simulator a picture of the grid."""
        if self._grid is None:
            return None
        if isinstance(self.batch, OnRom):
            return self.batch.ale.getScreenRGB()
        return picture_of(self._grid(self.batch.games)[0])

    def _info(self) -> dict[str, int]:
        return {name: column.item() for name, column in self.batch.infos().items()}
