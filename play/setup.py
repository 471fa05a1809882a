"""`Setup`: everything but the seed that decides a game."""

from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from zlib import crc32

from ..agents.parameters import Params
from ..agents.registry import DEFAULT_AGENT, agent_class
from ..bridge.ale import STICKY
from ..game.arcade import Drawing
from ..game.errors import InputError
from ..game.platforms import platform_named
from ..support.kernel_cache import source_digest
from .player import Player
from .teams import CLASSIC, TEAMS, load_team

MAX_FRAMES = 108_000
SIMULATOR = "simulator"

Versions = dict[str, int | str]


@dataclass(frozen=True)
class Setup:
    """The defaults are the standard protocol."""

    game: str = "atari"  # a platform's name
    max_frames: int = MAX_FRAMES  # 0 for no limit
    delay: int = 0
    sticky: float = STICKY
    ghosts: str = CLASSIC  # in the simulated arcade: a team's name, or its file's
    maze: Drawing | None = None  # likewise: one to play in place of its four
    _: KW_ONLY
    agent: str = DEFAULT_AGENT
    params: Params = field(default_factory=dict)
    emulator: str = "ale"
    rom: Path | None = None  # the user's own, of the arcade
    source: str = "ram"
    mode: int = 0
    max_score: int = 0  # 0 for no limit
    compensate: bool = True
    frame_skip: int = 1
    sharp: bool = False  # in place of each game, a cheap estimate of its score: see sharp.py
    sound: bool = False  # for an audience: it costs time, and changes nothing in the game

    def __post_init__(self) -> None:
        if not 0 <= self.sticky <= 1:
            raise InputError(f"sticky is {self.sticky}. It must be a probability from 0 to 1.")

    def player(self) -> Player:
        source = None if self.emulator == SIMULATOR else self.source
        options = {"game": self.game, "params": self.params, "compensate": self.compensate}
        return Player(self.agent, source, self.delay, self.frame_skip, max_frames=self.max_frames, **options)


def versions_of(setup: Setup) -> Versions:
    """Of all that decides a score. A checksum stands in for a team's, and for an agent's that declares none."""
    agent = agent_class(setup.agent)
    versions = {"rules": platform_named(setup.game).rules_version}
    team = {} if setup.ghosts in TEAMS else {"team": crc32(load_team(setup.ghosts).tobytes())}
    return versions | {"agent": vars(agent).get("version") or source_digest(agent.__module__)[:16]} | team
