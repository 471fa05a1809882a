"""Many simulated games as one Gymnasium vector environment, all stepped in one compiled call."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..game.errors import InputError, check_range
from .batch import SimulatedBatch
from .options import EnvOptions, level_in
from .single import MsPacmanEnv, first_seed

MAX_GAMES = 2**20
Column = NDArray[Any]  # one row a game


def make_vector(
    num_envs: int = 1, autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, **options: Any
) -> VectorEnv:
    """Make a vector for `gymnasium.make_vec`. Games on the ROM can't be compiled together, so theirs is a plain one."""
    count = check_range("num_envs", num_envs, 1, MAX_GAMES)
    checked = EnvOptions.of(options, "autoreset_mode")
    try:
        mode = AutoresetMode(autoreset_mode)
    except ValueError:
        modes = ", ".join(repr(each.value) for each in AutoresetMode)
        raise InputError(f"There is no autoreset_mode called {autoreset_mode!r}. Choose from {modes}.") from None
    if checked.on_rom:
        return SyncVectorEnv([partial(MsPacmanEnv, **options)] * count, autoreset_mode=mode)
    return MsPacmanVectorEnv(count, checked, mode)


class MsPacmanVectorEnv(VectorEnv):
    """A vector of simulated games, which gives what a `SyncVectorEnv` of single environments would."""

    def __init__(self, num_envs: int, options: EnvOptions, mode: AutoresetMode = AutoresetMode.NEXT_STEP) -> None:
        self.num_envs = num_envs
        self.options = options
        self.autoreset_mode = mode
        self.render_mode = options.render_mode
        self.metadata = MsPacmanEnv.metadata | {"autoreset_mode": mode, "render_fps": options.steps_a_second}
        self.batch = SimulatedBatch(options, num_envs)
        self._started = False
        self.single_observation_space = self.batch.space
        self.single_action_space = spaces.Discrete(len(self.batch.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Column, dict[str, Any]]:
        """Start game `i` with `seed + i`. With `options={"reset_mask": mask}`, start only the games in the mask."""
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        elif seed is None and not self._started:
            seed = first_seed(self)
        if isinstance(seed, int | np.integer):
            seed = range(seed, seed + self.num_envs)
        chosen = np.asarray((options or {}).get("reset_mask", self._all_games()), bool)
        if chosen.shape != (self.num_envs,) or (seed is not None and len(seed) != self.num_envs):
            raise InputError(f"A list of seeds or a reset_mask needs one entry for each of {self.num_envs} games.")
        self.batch.reset(chosen, () if seed is None else seed, level_in(options, "reset_mask"))
        self._started |= bool(chosen.all())
        return self.batch.observe(chosen), self._infos(chosen)

    def step(self, actions: Column) -> tuple[Column, Column, Column, Column, dict[str, Any]]:
        ended_before = self._ended()
        if not self._started or (self.autoreset_mode == AutoresetMode.DISABLED and ended_before.any()):
            raise ResetNeeded("Call reset() before step(), and without autoreset also for each game that has ended.")
        self.batch.step(actions)
        if ended_before.any():
            self.batch.reset(ended_before)
        observations = self.batch.observe(ended_before, stepped=True)

        episodes = self.batch.episodes
        outcome = episodes["reward"].astype(float), episodes["terminated"].copy(), episodes["truncated"].copy()
        finals = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and (ended := self._ended()).any():
            finals = self._finals(observations, ended)
            self.batch.reset(ended)
            observations = self.batch.observe(ended)
        return observations, *outcome, self._infos(self._all_games()) | finals

    def render(self) -> Any:
        return tuple(self.batch.pictures()) if self.render_mode else None

    def _all_games(self) -> Column:
        return np.ones(self.num_envs, bool)

    def _ended(self) -> Column:
        return self.batch.episodes["terminated"] | self.batch.episodes["truncated"]

    def _infos(self, present: Column) -> dict[str, Any]:
        """Return the infos, with the mask that Gymnasium wants under `_key` of the games that have each key."""
        infos = self.batch.infos()
        return infos | {f"_{name}": present.copy() for name in infos}

    def _finals(self, observations: Column, ended: Column) -> dict[str, Any]:
        last = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            last[index] = observations[index].copy()
        infos = {name: column * ended for name, column in self._infos(ended).items()}
        return {"final_obs": last, "_final_obs": ended.copy(), "final_info": infos, "_final_info": ended.copy()}
