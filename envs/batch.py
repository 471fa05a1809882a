"""Games that are stepped together: any number in the simulator, or one on the ROM."""

from collections import deque
from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np
from ale_py import ALEState
from gymnasium import spaces
from numpy.typing import NDArray

from ..agents.agent import Thoughts
from ..bridge.ale import ACTIONS, MAX_SEED, load_rom
from ..game.arcade import Drawing
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.platforms import world_named
from ..game.state import Game
from ..perception.arrays import OBSERVERS, make_observer
from ..perception.atari.ram import RamReader
from ..play.emulators.ale import Ale
from ..play.emulators.simulator import Simulator
from ..play.teams import PythonGhosts
from ..simulator.frame import centred_joysticks
from ..simulator.rules import check_level
from .options import RAW_SHAPES, Actions, EnvOptions
from .stepping import Episode, judge, start_games, step_games

# The cartridge in ALE, as an environment needs it: open to copying.

STRETCH = 256  # frames


class CopyableAle(Ale):
    """An ALE that can be copied and pickled.

    ALE's saved state lacks the screen, and the last action, which a sticky one repeats. So a copy first plays the last
    stretch or two again, from a state that was saved before them.
    """

    def start(self, seed: int) -> None:
        super().start(seed)
        self._stretches = deque([(self.ale.cloneState(include_rng=True), list[Direction]())], maxlen=2)

    def hold(self, stick: Direction) -> None:
        if len(self._stretches[-1][1]) == STRETCH:
            self._stretches.append((self.ale.cloneState(include_rng=True), []))
        self._stretches[-1][1].append(stick)
        super().hold(stick)

    def restore(self, console: ALEState, reader: RamReader) -> None:
        """Go to a saved state. The reader knows what the RAM doesn't hold, such as the score's millions."""
        self.ale.restoreState(console)
        self.reader = reader
        self.read()
        self._stretches.append((self.ale.cloneState(include_rng=True), []))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"ale": self.ale.cloneState(include_rng=True)} if self.state else {})

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        if not self.state:
            return
        self.ale = load_rom(0, self.setup.sticky, self.setup.mode)
        for console, sticks in self._stretches:
            self.ale.restoreState(console)
            for stick in sticks:
                self.ale.act(ACTIONS[stick])
        self.ale.restoreState(saved["ale"])


DICE_STATES = 2**64


class Batch:
    """A batch of games. `games` and `episodes` have a row for each, which a subclass keeps up to date."""

    CHANGING: tuple[str, ...] = ("games", "episodes", "_stacks")  # the attributes that play changes

    def __init__(self, options: EnvOptions, size: int) -> None:
        self.options = options
        self.setup = options.setup()
        self.actions = Actions(options.full_action_space)
        self.games: Any = Game.zeros(size)
        self.episodes: Any = Episode.zeros(size)
        self.episodes["max_frames"] = self.setup.max_frames
        self.episodes["ends_with_life"] = options.terminal_on_life_loss
        self.worlds = world_named(self.setup.game, self.setup.maze)
        if options.obs_type in OBSERVERS:
            observer = make_observer(options.obs_type, self.worlds)
            self.space = spaces.Box(observer.low, observer.high, observer.shape, observer.dtype)  # for one game
        else:
            self.space = spaces.Box(0, 255, RAW_SHAPES[options.obs_type], np.uint8)
        self._stacks: Any = None  # each game's last observations, the newest last
        if options.stack_size:
            low, high = (np.stack([bound] * options.stack_size) for bound in (self.space.low, self.space.high))
            self.space = spaces.Box(low, high, dtype=low.dtype.type)
            self._stacks = np.zeros((size, *low.shape), low.dtype)

    def observe(self, begun: NDArray[np.bool_], stepped: bool = False) -> NDArray[Any]:
        """Return the games' observations, stacked as by `FrameStackObservation`. `begun` flags those just reset."""
        latest = self._latest()
        if self._stacks is None:
            return latest
        if stepped:
            self._stacks = np.concatenate([self._stacks[:, 1:], latest[:, None]], axis=1)
        self._stacks[begun] = latest[begun, None]
        return self._stacks.copy()

    def _latest(self) -> NDArray[Any]:
        return make_observer(self.options.obs_type, self.worlds)(self.games)

    def infos(self) -> dict[str, NDArray[np.int64]]:
        """Return gymnasium's `info`, with a value for each game."""
        columns = {
            "lives": self.games["lives"],
            "score": self.games["score"],
            "episode_frame_number": self.episodes["frames"],
        }
        return {name: column.astype(np.int64) for name, column in columns.items()}

    def save(self, include_rng: bool) -> Any:
        """Return what `restore` takes. The simulator's dice always go with it, as they are the ghosts' too."""
        return deepcopy({name: getattr(self, name) for name in self.CHANGING})

    def restore(self, saved: Any) -> None:
        vars(self).update(deepcopy(saved))

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the world, which is large and never changes, so that copies share it."""
        return vars(self) | {"worlds": None}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, worlds=world_named(saved["setup"].game, saved["setup"].maze))


class SimulatedBatch(Batch):
    """A batch in the simulator. It plays the frames that the emulator `Simulator` would, all in one call."""

    CHANGING = (*Batch.CHANGING, "_teams", "_python_ghosts", "_joysticks")

    def __init__(self, options: EnvOptions, size: int) -> None:
        super().__init__(options, size)
        simulator = Simulator(self.setup)
        self._ghost_count = simulator.ghost_count
        self._fresh_team: Any = simulator.new_teams()
        self._teams: Any = None if self._fresh_team is None else self._fresh_team.repeat(size)
        self._python_team = simulator.python_team
        self._python_ghosts: dict[int, Any] = {}  # by game
        self._joysticks = centred_joysticks(self.setup.sticky, size)
        self.games["dice"] = np.random.default_rng().integers(DICE_STATES, size=size, dtype=np.uint64)

    def reset(self, chosen: NDArray[np.bool_], seeds: Sequence[int | None] = (), level: int | None = None) -> None:
        """Start the chosen games again. One without a seed goes on with the dice that it has."""
        level = self.setup.level if level is None else check_level(self.worlds, level)
        for index, seed in enumerate(seeds):
            if seed is not None and chosen[index]:
                self.games["dice"][index] = int(seed) % DICE_STATES
        if self._teams is not None:
            self._teams[chosen] = self._fresh_team
        if team := self._python_team:
            self._python_ghosts |= {index: PythonGhosts(team, {}) for index in np.flatnonzero(chosen).tolist()}
        opening = self._ghost_count, int(level)
        start_games(self.games, self.episodes, self.worlds, self._joysticks, chosen, opening, Game.zeros())

    def step(self, actions: Any) -> None:
        sticks = self.actions.sticks(actions, len(self.games))
        frames = int(self.setup.frame_skip)
        while step_games(self.games, self.episodes, self.worlds, self._teams, self._joysticks, sticks, frames):
            for index in np.flatnonzero(self._teams["question"]["ways"]).tolist():
                self._python_ghosts[index].answer(self._teams, index, self.worlds)
            frames = 0

    def pictures(self) -> list[Any]:
        from ..viewer.panel import compose  # it needs OpenCV

        painter = _painter(self.setup.game, self.setup.maze)
        states = (GameState(self.games[[index]], self.worlds) for index in range(len(self.games)))
        scenes = (painter.paint(state, Direction.NONE, Thoughts()) for state in states)
        frames = self.episodes["frames"].tolist()
        return [compose(scene._replace(frame=frame)) for scene, frame in zip(scenes, frames, strict=True)]


@lru_cache(4)
def _painter(game: str, _maze: Drawing | None) -> Any:
    """Return a painter for each world, since it keeps the walls that it has painted."""
    from ..viewer.painters import Painter

    return Painter(game)


class RomBatch(Batch):
    """One game, in ALE."""

    def __init__(self, options: EnvOptions) -> None:
        super().__init__(options, 1)
        self.emulator: Any = CopyableAle(self.setup)
        self._later_seeds = np.random.default_rng()

    def reset(self, chosen: NDArray[np.bool_], seeds: Sequence[int | None], level: int | None = None) -> None:
        """Start the game again. A seed is ALE's own, as in `wakka play --seed`."""
        if level not in (None, 1):
            raise InputError("The ROM starts only on level 1. For another, choose backend='simulator'.")
        (seed,) = seeds
        if seed is None:
            seed = self._later_seeds.integers(MAX_SEED)
        else:
            self._later_seeds = np.random.default_rng(seed)
        self.emulator.start(int(seed) & MAX_SEED)
        self.games[:] = self.emulator.state.games
        for name in ("frames", "reward", "terminated", "truncated"):
            self.episodes[name] = 0

    def step(self, actions: Any) -> None:
        stick = Direction(self.actions.sticks(actions, 1)[0])
        emulator = self.emulator
        episode = self.episodes[0]
        for _ in range(self.setup.frame_skip):
            if episode.terminated or episode.truncated:
                break
            lives = emulator.state.lives
            emulator.hold(stick)
            judge(self.episodes, 0, bool(emulator.ending(emulator.state)), emulator.state.lives < lives)
        episode.reward = emulator.state.score - self.games[0].score  # ALE's own is wrong at 10,000 and at 1,000,000
        self.games[:] = emulator.state.games

    def _latest(self) -> NDArray[Any]:
        ale = self.emulator.ale
        raw = {"rgb": ale.getScreenRGB, "grayscale": ale.getScreenGrayscale, "ram": ale.getRAM}
        return raw[self.options.obs_type]()[None] if self.options.obs_type in raw else super()._latest()

    def save(self, include_rng: bool) -> Any:
        console = self.emulator.ale.cloneState(include_rng=include_rng)
        return super().save(include_rng), console, deepcopy(self.emulator.reader)

    def restore(self, saved: Any) -> None:
        own, console, reader = saved
        super().restore(own)
        self.emulator.restore(console, deepcopy(reader))

    def pictures(self) -> list[Any]:
        return [self.emulator.picture()]
