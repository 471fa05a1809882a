"""`Setup`: everything but the seed that decides a game."""

import hashlib
import os
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from pathlib import Path
from zlib import crc32

from ..agents.parameters import Params
from ..agents.registry import BUILT_IN, DEFAULT_AGENT, agent_class, load_params
from ..bridge.ale import MODES, STICKY
from ..game.arcade import Drawing
from ..game.errors import InputError, check_range
from ..game.game_state import GameState
from ..game.platforms import MAX_FRAMES, platform_named
from ..perception.tracker import MAX_DELAY
from ..support.plug_ins import source_files
from ..support.source_digest import source_digest
from .emulators import DEFAULT_EMULATOR, Emulator, emulator_named
from .outcome import Ending
from .player import LARGEST_LIMIT, MAX_FRAME_SKIP, Player
from .referee import MAX_LEVEL
from .teams import CLASSIC, TEAMS, load_team, python_team

DEFAULT_GAME = "atari"
SIMULATOR = "simulator"
DIGEST_LENGTH = 16  # hexadecimal digits kept of a checksum

Versions = dict[str, int | str]


@dataclass(frozen=True)
class Setup:
    """The defaults are the standard protocol."""

    game: str = DEFAULT_GAME  # a platform's name
    max_frames: int = MAX_FRAMES  # 0 for no limit
    delay: int = 0  # how many frames old the player's observations are
    sticky: float = STICKY
    _: KW_ONLY
    agent: str = DEFAULT_AGENT
    params: Params = field(default_factory=dict)
    emulator: str = DEFAULT_EMULATOR  # a name in `EMULATORS`, or module:Class
    rom: Path | None = None  # the user's own
    source: str = "ram"
    mode: int = 0  # 0 has four ghosts; 1, 2 and 3 have so many
    level: int = 1  # on which the game starts
    ghosts: str = CLASSIC  # a team's name, its file's, or module:Class
    ghost_params: Params = field(default_factory=dict)  # for a class, over those of its file
    maze: Drawing | None = None  # one to play on in place of the game's own
    frame_skip: int = 1
    compensate: bool = True  # for the delay
    max_score: int = 0  # 0 for no limit
    sound: bool = False  # for spectators: it costs time, and changes nothing in the game
    human: bool = False  # a person has the joystick from the start, and the agent gives hints

    def __post_init__(self) -> None:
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

    @property
    def emulator_class(self) -> type[Emulator]:
        return emulator_named(self.emulator)

    def check(self) -> None:
        """Refuses whatever the emulator or the agent can't take, without starting a game."""
        self.emulator_class.check(self)
        self.player()

    def player(self, emulator: Emulator | None = None) -> Player:
        """A new player for the setup's emulator, unless another is given."""
        shows_state = (emulator or self.emulator_class).shows_state
        return Player(
            self.agent,
            None if shows_state else self.source,
            self.delay,
            self.frame_skip,
            game=self.game,
            params=self.params,
            compensate=self.compensate,
            max_frames=self.max_frames,
        )

    def limit_reached(self, frames: int, score: int) -> Ending | None:
        if 0 < self.max_frames <= frames:
            return Ending.FRAME_LIMIT
        if 0 < self.max_score <= score:
            return Ending.SCORE_LIMIT
        return None

    def within_frame_limit(self, frames: int) -> int:
        return min(frames, self.max_frames) if self.max_frames else frames

    def levels_cleared(self, state: GameState) -> int:
        """Those that she has cleared herself, without the ones before her first."""
        return state.levels_cleared - (self.level - 1)


def files_of(setup: Setup) -> list[Path]:
    """Every file that the setup's agent and ghosts are known to read: their code, weights and models."""
    team = python_team(setup.ghosts)
    team_files = [Path(setup.ghosts), *source_files(team.ghosts_class)] if team else []
    return source_files(agent_class(setup.agent)) + _data_files(setup) + team_files


def versions_of(setup: Setup) -> Versions:
    """The versions of all that decides a score. A checksum stands in wherever no version is declared."""
    agent = agent_class(setup.agent)
    versions: Versions = {
        "rules": platform_named(setup.game).rules_version,
        "agent": _version_of(agent),
    }
    if team := python_team(setup.ghosts):
        values = {each.name: each.default for each in team.parameters}
        versions["team"] = f"{_version_of(team.ghosts_class)}+{crc32(repr((team.name, values)).encode())}"
    elif setup.ghosts not in TEAMS:
        versions["team"] = crc32(load_team(setup.ghosts).tobytes())
    # A built-in agent's version covers its weights.
    if setup.agent not in BUILT_IN and (files := _data_files(setup)):
        versions["files"] = "+".join(_checksum(path) for path in files)
    return versions


def _version_of(plug_in: type) -> int | str:
    return vars(plug_in).get("version") or source_digest(plug_in.__module__)[:DIGEST_LENGTH]


def _data_files(setup: Setup) -> list[Path]:
    """The files that the agent names in its attribute `weights`, or in a text parameter."""
    weights = getattr(agent_class(setup.agent), "weights", None)
    values = [weights, *load_params(setup.agent, setup.params).values()]
    paths = [os.path.expanduser(value) for value in values if isinstance(value, str | os.PathLike)]
    return [Path(path) for path in paths if os.path.isfile(path)]


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]
    except OSError as error:
        raise InputError(f"Can't read the agent's file {path}: {error.strerror}. Check its permissions.") from None
