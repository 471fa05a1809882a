"""Many simulated games as one Gymnasium vector environment, all stepped in one compiled call."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..game.errors import InputError, check_range
from ..perception.arrays import make_observer
from .batch import SimulatedBatch
from .options import EnvOptions
from .single import MsPacmanEnv, checked_actions, spaces_of

MAX_GAMES = 2**20
Column = NDArray[Any]  # one row a game


def make_vector(num_envs: int = 1, **options: Any) -> VectorEnv:
    """What `gymnasium.make_vec` calls. Games on the ROM can't be compiled together, so they get a plain vector."""
    count = check_range("num_envs", num_envs, 1, MAX_GAMES)
    checked = EnvOptions(**options)
    if checked.on_rom:
        return SyncVectorEnv([partial(MsPacmanEnv, **options)] * count)
    return MsPacmanVectorEnv(count, checked)


class MsPacmanVectorEnv(VectorEnv):
    """It gives what a `SyncVectorEnv` of single environments would: the step after a game's last starts a new one."""

    def __init__(self, num_envs: int, options: EnvOptions) -> None:
        self.num_envs = num_envs
        self.options = options
        self.render_mode = options.render_mode
        self.metadata = MsPacmanEnv.metadata | {
            "autoreset_mode": AutoresetMode.NEXT_STEP,
            "render_fps": options.steps_a_second,
        }
        self.batch = SimulatedBatch(options.setup(), num_envs)
        self._observe = make_observer(options.obs_type, self.batch.worlds)
        self._started = False
        self.single_observation_space, self.single_action_space = spaces_of(self._observe)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Column, dict[str, Any]]:
        """Game `i` gets `seed + i`. With `options={"reset_mask": mask}`, only the games in the mask start again."""
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        chosen = np.asarray((options or {}).get("reset_mask", self._all_games()), bool)
        if chosen.shape != (self.num_envs,) or (seed is not None and len(seed) != self.num_envs):
            raise InputError(f"A list of seeds or a reset_mask needs one entry for each of {self.num_envs} games.")
        self.batch.reset(chosen, () if seed is None else seed)
        self._started |= bool(chosen.all())
        return self._observe(self.batch.games), self._infos(chosen)

    def step(self, actions: Column) -> tuple[Column, Column, Column, Column, dict[str, Any]]:
        if not self._started:
            raise ResetNeeded("Call reset() before step().")
        episodes = self.batch.episodes
        ended_before = episodes["terminated"] | episodes["truncated"]
        self.batch.step(checked_actions(actions, self.num_envs))
        self.batch.reset(ended_before)
        return (
            self._observe(self.batch.games),
            episodes["reward"].astype(float),
            episodes["terminated"].copy(),
            episodes["truncated"].copy(),
            self._infos(self._all_games()),
        )

    def render(self) -> Any:
        return tuple(self.batch.pictures()) if self.render_mode else None

    def _all_games(self) -> Column:
        return np.ones(self.num_envs, bool)

    def _infos(self, present: Column) -> dict[str, Any]:
        """Beside each key, Gymnasium wants a mask of the games that have it, under `_key`."""
        infos = self.batch.infos()
        return infos | {f"_{name}": present.copy() for name in infos}
