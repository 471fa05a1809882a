"""`Setup`: everything but the seed that decides a game."""

import hashlib
import os
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from numbers import Real
from pathlib import Path
from types import CodeType
from typing import Any, Self
from zlib import crc32

from ..agents.parameters import Params, complete
from ..agents.registry import BUILT_IN, DEFAULT_AGENT, agent_class, load_params
from ..bridge.ale import MODES, STICKY
from ..game.arcade import Drawing
from ..game.errors import InputError, check_range
from ..game.game_state import GameState
from ..game.platforms import MAX_FRAMES, platform_named
from ..perception.tracker import MAX_DELAY
from ..support.plug_ins import source_files
from ..support.progress import printable
from ..support.source_digest import source_digest
from .emulators import DEFAULT_EMULATOR, Emulator, emulator_named
from .outcome import Ending
from .player import LARGEST_LIMIT, MAX_FRAME_SKIP, Player
from .protocol import Protocol
from .referee import MAX_LEVEL
from .teams import CLASSIC, TEAMS, load_team, python_team

DEFAULT_GAME = "atari"
SIMULATOR = "simulator"
DIGEST_LENGTH = 16  # hexadecimal digits kept of a checksum

# The fields that a protocol takes from a setup as they are.
AS_ASKED = (
    *("params", "game", "emulator", "mode", "level", "maze"),
    *("sticky", "frame_skip", "delay", "compensate", "max_frames", "max_score"),
)
USUAL: Any = None  # as `sticky`: the game's usual

Versions = dict[str, int | str]


@dataclass(frozen=True)
class Setup:
    """The defaults are the standard protocol."""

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

    @property
    def emulator_class(self) -> type[Emulator]:
        return emulator_named(self.emulator)

    def check(self) -> Self:
        """Refuses whatever the emulator or the agent can't take, without starting a game."""
        self.emulator_class.check(self)
        self.player()
        return self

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


def protocol_of(setup: Setup) -> Protocol:
    """Returns what is known of a setup's games before they are played."""
    emulator = setup.emulator_class
    team = python_team(setup.ghosts)
    protocol = Protocol(
        **{name: getattr(setup, name) for name in AS_ASKED},
        **version_fields(versions_of(setup, trusting=False)),
        agent=str(setup.agent),
        source="state" if emulator.shows_state else setup.source,
        simulated=emulator.simulated,
        ghosts=printable(os.path.basename(setup.ghosts)),
        ghost_params=complete(team.parameters, setup.ghost_params) if team else {},
    )
    return emulator.promised(protocol)


def version_fields(versions: Versions) -> dict[str, Any]:
    """Returns these versions as fields of a `Protocol`."""
    return {
        "rules_version": versions["rules"],
        "agent_version": "+".join(str(versions[name]) for name in ("agent", "files") if name in versions),
        "ghosts_version": str(versions["team"]) if "team" in versions else None,
    }


def versions_of(setup: Setup, trusting: bool = True) -> Versions:
    """The versions of all that decides a score.

    A user's code has a checksum, unless it declares a version and the caller is `trusting`.
    """
    agent = agent_class(setup.agent)
    versions: Versions = {
        "rules": platform_named(setup.game).rules_version,
        "agent": _version_of(agent, trusting or setup.agent in BUILT_IN),
    }
    if team := python_team(setup.ghosts):
        values = {each.name: each.default for each in team.parameters}
        versions["team"] = f"{_version_of(team.ghosts_class, trusting)}+{crc32(repr((team.name, values)).encode())}"
    elif setup.ghosts not in TEAMS:
        versions["team"] = crc32(load_team(setup.ghosts).tobytes())
    # A built-in agent's version covers its weights.
    if setup.agent not in BUILT_IN and (files := _data_files(setup)):
        versions["files"] = "+".join(_checksum(path, path.stat().st_ino, path.stat().st_mtime_ns) for path in files)
    return versions


def _version_of(plug_in: type, trusting: bool) -> int | str:
    if trusting and (declared := vars(plug_in).get("version")):
        return declared
    if source_files(plug_in):
        return source_digest(plug_in.__module__, loaded=plug_in)[:DIGEST_LENGTH]
    members = {name: getattr(member, "__code__", member) for name, member in vars(plug_in).items()}  # a notebook's
    return hashlib.sha256(_spelt_out(tuple(members.items())).encode()).hexdigest()[:DIGEST_LENGTH]


def _spelt_out(value: object) -> str:
    """Code and plain values as text that is the same in any process. Other objects count for nothing."""
    if isinstance(value, CodeType):
        value = value.co_code, value.co_consts, value.co_names
    if isinstance(value, tuple | list):
        return f"({','.join(map(_spelt_out, value))})"
    return repr(value) if isinstance(value, Real | str | bytes) else ""


def _data_files(setup: Setup) -> list[Path]:
    """The files that the agent names in its attribute `weights`, or in a text parameter."""
    weights = getattr(agent_class(setup.agent), "weights", None)
    values = [weights, *load_params(setup.agent, setup.params).values()]
    paths = [os.path.expanduser(value) for value in values if isinstance(value, str | os.PathLike)]
    return [Path(path) for path in paths if os.path.isfile(path)]


@cache
def _checksum(path: Path, *_stamp: int) -> str:
    """Reads the file again only if the stamp has changed, since every game asks."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]
    except OSError as error:
        raise InputError(f"Can't read the agent's file {path}: {error.strerror}. Check its permissions.") from None
