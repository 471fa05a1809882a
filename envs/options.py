"""What an environment can be asked for. The names and defaults are those of `ALE/MsPacman-v5`, where it has them."""

import os
from dataclasses import dataclass, fields
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np
from ale_py import Action
from numpy.typing import NDArray

from ..bridge.ale import ACTIONS, stick_of
from ..game.arcade import read_maze
from ..game.direction import Direction
from ..game.errors import InputError, check_range
from ..game.platforms import MAX_FRAMES, platform_named
from ..game.world import FRAME_RATE
from ..perception.arrays import ACTION_DIRECTIONS, OBSERVERS
from ..play.emulators import check_setup
from ..play.player import LARGEST_LIMIT, MAX_FRAME_SKIP
from ..play.setup import DEFAULT_GAME, SIMULATOR, USUAL, Setup
from ..play.teams import CLASSIC

FULL_COUNT = 18
KEYS = {"NOOP": "e", "UP": "w", "DOWN": "s", "LEFT": "a", "RIGHT": "d", "FIRE": " "}  # as ale-py has them
RAW_SHAPES = {"rgb": (210, 160, 3), "grayscale": (210, 160), "ram": (128,)}  # by `obs_type`
ROM_BACKEND = "ale"
BACKENDS = (SIMULATOR, ROM_BACKEND)
RENDER_MODES = ["rgb_array"]
MAX_STACK = 64

FileName = str | os.PathLike[str]


class Actions:
    """An environment's actions: ALE's nine for this game, or all 18, in which the button does nothing."""

    def __init__(self, full: bool) -> None:
        values = range(FULL_COUNT) if full else [ACTIONS[stick].value for stick in ACTION_DIRECTIONS]
        self.meanings = [Action(value).name for value in values]
        self._sticks = np.array([stick_of(value) for value in values], np.int64)

    def __len__(self) -> int:
        return len(self._sticks)

    def by_keys(self) -> dict[tuple[str, ...], int]:
        """Return each action's index, by the keys that make it."""
        chords = (tuple(key for word, key in KEYS.items() if word in meaning) for meaning in self.meanings)
        return {chord: index for index, chord in enumerate(chords)}

    def index_of(self, action: Any) -> Any:
        """Convert a `Direction` or an `ale_py.Action` to its index. Both are numbers too, and would be misread."""
        if isinstance(action, Action):
            action = stick_of(action.value)
        return self.meanings.index(ACTIONS[action].name) if isinstance(action, Direction) else action

    def sticks(self, given: Any, count: int) -> NDArray[np.int64]:
        """Return where `count` actions put the joystick."""
        indices = [self.index_of(each) for each in given] if isinstance(given, list | tuple) else self.index_of(given)
        actions = np.asarray(indices).ravel()
        are_integers = np.issubdtype(actions.dtype, np.integer)
        if len(actions) != count or not are_integers or actions.min() < 0 or actions.max() >= len(self):
            raise InputError(f"step takes {count} whole number(s) from 0 to {len(self) - 1}, not {given!r}.")
        return self._sticks[actions]


@dataclass(frozen=True)
class EnvOptions:
    backend: str = SIMULATOR
    obs_type: str = "objects"
    game: str = DEFAULT_GAME
    ghosts: FileName = CLASSIC
    maze: FileName | None = None
    level: int = 1
    mode: int | None = 0
    difficulty: int | None = 0
    frameskip: int = 4
    repeat_action_probability: float = USUAL
    full_action_space: bool = False
    max_num_frames_per_episode: int | None = MAX_FRAMES
    max_episode_steps: int | None = None  # `make` wraps one game for this, but `make_vec` hands it on
    terminal_on_life_loss: bool = False
    stack_size: int | None = None
    render_mode: str | None = None

    @classmethod
    def of(cls, given: dict[str, Any], *others: str) -> Self:
        """Check and take the options given. `others` names those that the caller has taken for itself."""
        known = [field.name for field in fields(cls)]
        for name in given.keys() - known:
            raise InputError(f"There is no option called {name!r}. Choose from {', '.join([*known, *others])}.")
        return cls(**given)

    def __post_init__(self) -> None:
        # A setup would refuse most of these too, but by the names that they have on the command line.
        self._check_game()
        self._check_observations()
        sticky = self.repeat_action_probability
        if not (sticky is USUAL or (isinstance(sticky, Real) and 0 <= sticky <= 1)):
            raise InputError(f"repeat_action_probability is {sticky!r}. It must be a number from 0 to 1.")
        check_range("frameskip", self.frameskip, 1, MAX_FRAME_SKIP)
        if self.max_episode_steps is not None:
            check_range("max_episode_steps", self.max_episode_steps, 1, LARGEST_LIMIT // MAX_FRAME_SKIP)
        setup = self.setup()
        check_setup(setup)
        object.__setattr__(self, "repeat_action_probability", setup.sticky)

    def _check_game(self) -> None:
        if self.backend not in BACKENDS:
            raise InputError(f"There is no backend called {self.backend!r}. Choose from {', '.join(BACKENDS)}.")
        if self.on_rom and not platform_named(self.game).in_ale:
            raise InputError(f"ALE runs only the 2600's game. Play {self.game!r} with backend='simulator'.")
        if self.on_rom and self.level != 1:
            raise InputError("The ROM starts only on level 1. For another, choose backend='simulator'.")
        if not (isinstance(self.ghosts, str | os.PathLike) and isinstance(self.maze, str | os.PathLike | None)):
            raise InputError("ghosts takes a team's name, a file or 'module:Class', and maze takes a file.")
        for name, is_given in (("ghosts", self.ghosts != CLASSIC), ("mazes", self.maze)):
            if is_given and not platform_named(self.game).customisable:
                raise InputError(f"The game {self.game} has its own {name} only. Choose game='arcade' or 'thesis'.")
        if self.difficulty not in (0, None):
            raise InputError(f"difficulty is {self.difficulty!r}, but Ms. Pac-Man has only 0. Leave it out.")

    def _check_observations(self) -> None:
        if self.obs_type not in (known := (*OBSERVERS, *RAW_SHAPES)):
            raise InputError(f"There is no obs_type called {self.obs_type!r}. Choose from {', '.join(known)}.")
        if self.obs_type in RAW_SHAPES and not self.on_rom:
            raise InputError(f"The simulator has no screen or RAM. For {self.obs_type!r}, choose backend='ale'.")
        if self.stack_size is not None:
            check_range("stack_size", self.stack_size, 1, MAX_STACK)
        if self.render_mode not in (None, *RENDER_MODES):
            raise InputError(f"There is no render_mode called {self.render_mode!r}. Choose 'rgb_array'.")

    @property
    def on_rom(self) -> bool:
        return self.backend == ROM_BACKEND

    @property
    def steps_a_second(self) -> int:
        """The steps in a second at the game's real speed. Gymnasium's keyboard player takes only a whole number."""
        return round(FRAME_RATE / self.frameskip)

    def setup(self) -> Setup:
        """Return these options in the emulators' terms."""
        limits = self.max_num_frames_per_episode, (self.max_episode_steps or 0) * self.frameskip
        return Setup(
            self.game,
            emulator=self.backend,
            ghosts=os.fspath(self.ghosts),
            maze=read_maze(Path(self.maze)) if self.maze else None,
            level=self.level,
            mode=self.mode or 0,
            frame_skip=self.frameskip,
            sticky=self.repeat_action_probability,
            max_frames=min(filter(None, limits), default=0),
        )


def level_in(reset_options: dict[str, Any] | None, *others: str) -> int | None:
    """Return the level that a call of `reset` asks for. `others` are the other names that its options may hold."""
    for name in (reset_options or {}).keys() - {"level", *others}:
        raise InputError(f"reset has no option called {name!r}. Choose from {', '.join(['level', *others])}.")
    return (reset_options or {}).get("level")
