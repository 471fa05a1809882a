"""Games that are stepped together: any number in the simulator, or one on the ROM."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..bridge.ale import MAX_SEED
from ..game.platforms import world_named
from ..game.state import Game
from ..perception.arrays import ACTION_DIRECTIONS, make_observer
from ..perception.arrays.grid import picture_of
from ..play.emulators.simulator import Simulator
from ..play.setup import Setup
from ..play.sticky import centred_joysticks
from .stepping import Episode, start_games, step_games

DICE_STATES = 2**64


class Batch:
    """`games` and `episodes` have a row for each game. A subclass keeps them up to date."""

    def __init__(self, setup: Setup, size: int) -> None:
        self.setup = setup
        self.worlds = world_named(setup.game)
        self.games: Any = Game.zeros(size)
        self.episodes: Any = Episode.zeros(size)

    def infos(self) -> dict[str, NDArray[np.int64]]:
        """Gymnasium's `info`, with a value for each game."""
        columns = {
            "lives": self.games["lives"],
            "score": self.games["score"],
            "episode_frame_number": self.episodes["frames"],
        }
        return {name: column.astype(np.int64) for name, column in columns.items()}


class SimulatedBatch(Batch):
    """It plays the frames that the emulator `Simulator` would, for all of its games in one compiled call."""

    def __init__(self, setup: Setup, size: int) -> None:
        super().__init__(setup, size)
        simulator = Simulator(setup)
        self._ghost_count = simulator.ghost_count
        self._fresh_team: Any = simulator.new_teams()
        self._teams = None if self._fresh_team is None else self._fresh_team.repeat(size)
        self._joysticks = centred_joysticks(setup.sticky, size)
        self.games["dice"] = np.random.default_rng().integers(DICE_STATES, size=size, dtype=np.uint64)

    def reset(self, chosen: NDArray[np.bool_], seeds: Sequence[int | None] = ()) -> None:
        """Start the chosen games again. One without a seed goes on with the dice that it has."""
        for index, seed in enumerate(seeds):
            if seed is not None and chosen[index]:
                self.games["dice"][index] = int(seed) % DICE_STATES
        if self._teams is not None:
            self._teams[chosen] = self._fresh_team
        start_games(self.games, self.episodes, self.worlds, self._joysticks, chosen, self._ghost_count, Game.zeros())

    def step(self, actions: NDArray[np.int64]) -> None:
        step_games(
            self.games,
            self.episodes,
            self.worlds,
            self._teams,
            self._joysticks,
            actions,
            int(self.setup.frame_skip),
            int(self.setup.max_frames),
        )

    def pictures(self) -> list[Any]:
        """The simulator has no screen, so these show the grid observation."""
        return [picture_of(planes) for planes in make_observer("grid", self.worlds)(self.games)]


class RomBatch(Batch):
    """One game, on the setup's emulator."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup, 1)
        self.emulator: Any = setup.emulator_class(setup)
        self._later_seeds = np.random.default_rng()

    def reset(self, _chosen: NDArray[np.bool_], seeds: Sequence[int | None]) -> None:
        """A seed is ALE's own, as in `wakka play --seed`."""
        (seed,) = seeds
        if seed is None:
            seed = self._later_seeds.integers(MAX_SEED)
        else:
            self._later_seeds = np.random.default_rng(seed)
        self.emulator.start(int(seed) & MAX_SEED)
        self.games[:] = self.emulator.state.games
        self.episodes[:] = Episode.zeros()

    def step(self, actions: NDArray[np.int64]) -> None:
        emulator = self.emulator
        episode = self.episodes[0]
        for _ in range(self.setup.frame_skip):
            if episode.terminated or episode.truncated:
                break
            emulator.hold(ACTION_DIRECTIONS[actions[0]])
            episode.frames += 1
            episode.terminated = bool(emulator.ending(emulator.state))
            episode.truncated = not episode.terminated and episode.frames == self.setup.max_frames
        episode.reward = emulator.state.score - self.games[0].score  # ALE's own is wrong at 10,000 and at 1,000,000
        self.games[:] = emulator.state.games

    def pictures(self) -> list[Any]:
        return [self.emulator.picture()]
