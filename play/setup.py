"""`Setup`: everything but the seed that decides a game."""

from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any

from ..agents.parameters import Params
from ..agents.registry import DEFAULT_AGENT
from ..bridge.ale import MODES, STICKY
from ..game.arcade import Drawing
from ..game.errors import InputError, check_range
from ..game.game_state import GameState
from ..game.platforms import MAX_FRAMES, platform_named
from ..perception.tracker import MAX_DELAY
from .player import LARGEST_LIMIT, MAX_FRAME_SKIP
from .referee import MAX_LEVEL
from .teams import CLASSIC

DEFAULT_GAME = "atari"
DEFAULT_EMULATOR = "ale"
SIMULATOR = "simulator"
USUAL: Any = None  # as a value of `sticky`: whatever is usual for the game


@dataclass(frozen=True)
class Setup:
    """The agent, the emulator and the conditions of a game. The defaults are the standard protocol."""

    game: str = DEFAULT_GAME  # a platform's name
    max_frames: int = MAX_FRAMES  # 0 for no limit
    delay: int = 0  # how many frames old the player's observations are
    sticky: float = USUAL
    _: KW_ONLY
    agent: str = DEFAULT_AGENT
    params: Params = field(default_factory=dict)
    emulator: str = DEFAULT_EMULATOR  # a name in `EMULATORS`, or module:Class
    rom: Path | None = None  # the user's own
    source: str = "ram"
    mode: int = 0  # 0 has four ghosts; 1, 2 and 3 have that number of them
    level: int = 1  # on which the game starts
    ghosts: str = CLASSIC  # a team's name, its file's, or module:Class
    ghost_params: Params = field(default_factory=dict)  # for a team in Python; they override its file's
    maze: Drawing | None = None  # one to play on in place of the game's own
    frame_skip: int = 1
    compensate: bool = True  # for the delay
    max_score: int = 0  # 0 for no limit
    sound: bool = False  # for spectators: it costs time, and changes nothing in the game
    human: bool = False  # a person has the joystick from the start, and the agent gives hints

    def __post_init__(self) -> None:
        if self.sticky is USUAL:  # sticky actions are ALE's invention, so no other game has them
            object.__setattr__(self, "sticky", STICKY if platform_named(self.game).in_ale else 0.0)
        if not isinstance(self.sticky, Real) or not 0 <= self.sticky <= 1:
            raise InputError(f"sticky is {self.sticky!r}. It must be a probability from 0 to 1.")
        if not (self.maze is None or isinstance(self.maze, tuple)):
            raise InputError(f"maze is {self.maze!r}. It must be a tuple of the maze's rows, each a string.")
        check_range("mode", self.mode, MODES[0], MODES[-1])
        check_range("level", self.level, 1, MAX_LEVEL)
        check_range("frame_skip", self.frame_skip, 1, MAX_FRAME_SKIP)
        check_range("delay", self.delay, 0, MAX_DELAY)
        check_range("max_frames", self.max_frames, 0, LARGEST_LIMIT)
        check_range("max_score", self.max_score, 0, LARGEST_LIMIT)

    def within_frame_limit(self, frames: int) -> int:
        return min(frames, self.max_frames) if self.max_frames else frames

    def levels_cleared(self, state: GameState) -> int:
        """Return how many levels she has cleared in this game, without those before the one that it started on."""
        return state.levels_cleared - (self.level - 1)
