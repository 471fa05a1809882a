"""One game as a Gymnasium environment, in the simulator or on the ROM."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ..game.errors import InputError
from .batch import RomBatch, SimulatedBatch
from .options import RENDER_MODES, EnvOptions, level_in

THE_GAME = np.array([True])


@dataclass(frozen=True)
class SavedState:
    """One moment of an environment. ALE's own state would lack the score, the frame number and the stack."""

    options: EnvOptions
    batch: Any


class MsPacmanEnv(gymnasium.Env[NDArray[Any], np.int64]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 15}  # noqa: RUF012

    def __init__(self, **options: Any) -> None:
        self.options = EnvOptions.of(options)
        self.batch = RomBatch(self.options) if self.options.on_rom else SimulatedBatch(self.options, 1)
        self._started = False
        self._frameskip = self.options.frameskip  # AtariPreprocessing looks for it
        self.observation_space = self.batch.space
        self.action_space = spaces.Discrete(len(self.batch.actions))
        self.render_mode = self.options.render_mode
        self.metadata = self.metadata | {"render_fps": self.options.steps_a_second}

    @property
    def ale(self) -> Any:
        """A stand-in for ale-py's `ALEInterface`, for the usual Atari wrappers."""
        return _RomAle(self) if self.options.on_rom else _SimulatedAle(self)

    def get_action_meanings(self) -> list[str]:
        return list(self.batch.actions.meanings)

    def get_keys_to_action(self) -> dict[tuple[str, ...], int]:
        return self.batch.actions.by_keys()

    def clone_state(self, include_rng: bool = False) -> SavedState:
        if not self._started:
            raise ResetNeeded("Call reset() before clone_state().")
        return SavedState(self.options, self.batch.save(include_rng))

    def restore_state(self, state: SavedState) -> None:
        if not self._started:
            raise ResetNeeded("Call reset() before restore_state().")
        if not isinstance(state, SavedState) or replace(state.options, render_mode=self.render_mode) != self.options:
            raise InputError("That state is not from an environment like this. Restore one from its clone_state().")
        self.batch.restore(state.batch)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        super().reset(seed=seed)
        if seed is None and not self._started:
            seed = first_seed(self)
        self.batch.reset(THE_GAME, [seed], level_in(options))
        self._started = True
        return self.batch.observe(THE_GAME)[0], self._info()

    def step(self, action: np.int64) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        self.batch.step(action)
        reward, terminated, truncated = self.batch.episodes.item()[-3:]
        return self.batch.observe(~THE_GAME, stepped=True)[0], float(reward), terminated, truncated, self._info()

    def render(self) -> Any:
        """Return the ROM's own screen, or in the simulator the viewer's picture."""
        return self.batch.pictures()[0] if self.render_mode else None

    def _info(self) -> dict[str, int]:
        return {name: column.item() for name, column in self.batch.infos().items()}


def first_seed(env: Any) -> int:
    """Return a seed for an environment that was given none. Gymnasium reports -1 if it was given a generator."""
    return env.np_random_seed if env.np_random_seed >= 0 else int(env.np_random.integers(2**63))


class _Ale:
    """The part of ALE's interface that saves and restores. It takes the whole environment, not only the console."""

    def __init__(self, env: MsPacmanEnv) -> None:
        self._batch: Any = env.batch
        self.cloneState = env.clone_state
        self.cloneSystemState = partial(env.clone_state, include_rng=True)
        self.restoreState = self.restoreSystemState = env.restore_state


class _RomAle(_Ale):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # as copy and pickle ask of an object that has no attributes yet
            raise AttributeError(name)
        return getattr(self._batch.emulator.ale, name)


class _SimulatedAle(_Ale):
    def lives(self) -> int:
        return int(self._batch.games[0].lives)

    def getScreenRGB(self, *_: Any) -> Any:
        raise InputError("The simulator has no screen. For this wrapper, choose backend='ale' and obs_type='rgb'.")

    getScreenGrayscale = getScreenRGB
