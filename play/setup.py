"""`Setup`: everything but the seed that decides a game."""

from dataclasses import KW_ONLY, dataclass, field

from ..agents.parameters import Params
from ..agents.registry import DEFAULT_AGENT
from ..bridge.ale import STICKY
from ..game.arcade import Drawing
from ..game.errors import InputError
from .player import Player
from .teams import CLASSIC

MAX_FRAMES = 108_000
SIMULATOR = "simulator"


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
    source: str = "ram"
    mode: int = 0
    max_score: int = 0  # 0 for no limit
    compensate: bool = True
    frame_skip: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.sticky <= 1:
            raise InputError(f"sticky is {self.sticky}. It must be a probability from 0 to 1.")

    def player(self) -> Player:
        source = None if self.emulator == SIMULATOR else self.source
        options = {"game": self.game, "params": self.params, "compensate": self.compensate}
        return Player(self.agent, source, self.delay, self.frame_skip, **options)
