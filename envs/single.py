"""One game as a Gymnasium environment, in the simulator or on the ROM."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ..game.errors import InputError
from .batch import Batch, RomBatch, SimulatedBatch
from .options import RENDER_MODES, EnvOptions, level_in
from .stack import Stack

THE_GAME = np.array([True])


class MsPacmanEnv(gymnasium.Env[NDArray[Any], np.int64]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 15}  # noqa: RUF012

    def __init__(self, **options: Any) -> None:
        self.options = EnvOptions.of(options)
        self.batch = RomBatch(self.options) if self.options.on_rom else SimulatedBatch(self.options, 1)
        self._stack = Stack(self.options.stack_size, 1, self.batch.space)
        self._started = False
        self._frameskip = self.options.frameskip  # AtariPreprocessing looks for it
        self.observation_space = self._stack.space
        self.action_space = spaces.Discrete(len(self.batch.actions))
        self.render_mode = self.options.render_mode
        self.metadata = self.metadata | {"render_fps": self.options.steps_a_second}

    @property
    def ale(self) -> Any:
        """The present game's `ALEInterface`, for the usual Atari wrappers."""
        return self.batch.emulator.ale if isinstance(self.batch, RomBatch) else _LivesOnly(self.batch)

    def get_action_meanings(self) -> list[str]:
        return list(self.batch.actions.meanings)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        super().reset(seed=seed)
        if seed is None and not self._started:
            seed = first_seed(self)
        self.batch.reset(THE_GAME, [seed], level_in(options))
        self._started = True
        return self._stack.restart(self.batch.observe(), THE_GAME)[0], self._info()

    def step(self, action: np.int64) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        self.batch.step(action)
        reward, terminated, truncated = self.batch.episodes.item()[-3:]
        return self._stack.push(self.batch.observe())[0], float(reward), terminated, truncated, self._info()

    def render(self) -> Any:
        """The ROM's own screen, or in the simulator the viewer's picture."""
        return self.batch.pictures()[0] if self.render_mode else None

    def _info(self) -> dict[str, int]:
        return {name: column.item() for name, column in self.batch.infos().items()}


def first_seed(env: Any) -> int:
    """That of an environment which was given none. Gymnasium reports -1 for one that was given a generator instead."""
    return env.np_random_seed if env.np_random_seed >= 0 else int(env.np_random.integers(2**63))


class _LivesOnly:
    """Stands in for ALE in the simulator."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def lives(self) -> int:
        return int(self._batch.games[0].lives)

    def getScreenRGB(self, *_: Any) -> Any:
        raise InputError("The simulator has no screen. For this wrapper, choose backend='ale' and obs_type='rgb'.")

    getScreenGrayscale = getScreenRGB
