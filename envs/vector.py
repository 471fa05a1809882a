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
from ..perception.arrays.grid import picture_of
from .batch import Simulated
from .options import Options
from .single import FRAME_RATE, MsPacmanEnv, checked_actions, spaces_of

MAX_GAMES = 1 << 20
Column = NDArray[Any]  # one row a game


def make_vector(num_envs: int = 1, **options: Any) -> VectorEnv:
    count = check_range("num_envs", num_envs, 1, MAX_GAMES)
    if options.get("backend") == "ale":
        return SyncVectorEnv([partial(MsPacmanEnv, **options)] * count)
    return MsPacmanVectorEnv(count, Options(**options))


class MsPacmanVectorEnv(VectorEnv):
    """It gives what a `SyncVectorEnv` of single environments would: the step after a game's last starts a new one."""

    def __init__(self, num_envs: int, options: Options) -> None:
        self.num_envs, self.options, self.render_mode = num_envs, options, options.render_mode
        self.metadata = MsPacmanEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.metadata["render_fps"] = FRAME_RATE / options.frameskip
        self.batch = Simulated(options, num_envs)
        self._observe = make_observer(options.obs_type, self.batch.worlds)
        self._grid = make_observer("grid", self.batch.worlds) if options.render_mode else None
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
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), bool)
        if chosen.shape != (self.num_envs,) or not (seed is None or len(seed) == self.num_envs):
            raise InputError(f"A list of seeds or a reset_mask needs one entry for each of {self.num_envs} games.")
        self.batch.reset(chosen, () if seed is None else seed)
        self._started |= bool(chosen.all())
        return self._observe(self.batch.games), self._infos(chosen)

    def step(self, actions: Column) -> tuple[Column, Column, Column, Column, dict[str, Any]]:
        if not self._started:
            raise ResetNeeded("Call reset() before step().")
        batch, episodes = self.batch, self.batch.episodes
        ended = episodes["terminated"] | episodes["truncated"]
        batch.step(checked_actions(actions, self.num_envs))
        batch.reset(ended)
        flags = episodes["terminated"].copy(), episodes["truncated"].copy()
        return self._observe(batch.games), episodes["reward"].astype(float), *flags, self._infos(np.ones_like(ended))

    def render(self) -> Any:
        return self._grid and tuple(picture_of(planes) for planes in self._grid(self.batch.games))

    def _infos(self, present: Column) -> dict[str, Any]:
        infos = self.batch.infos()
        return infos | {f"_{name}": present.copy() for name in infos}
