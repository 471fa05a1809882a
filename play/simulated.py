"""`Conditions`: the simulated games on which a search scores its candidates."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from ..game.arcade import Drawing
from ..game.platforms import MAX_FRAMES
from .emulators import check_setup
from .setup import DEFAULT_GAME, SIMULATOR, USUAL, Setup
from .teams import CLASSIC


@dataclass(frozen=True)
class Conditions:
    """The parts of a `Setup` that a user may choose for a search. The defaults are the standard protocol's."""

    game: str = DEFAULT_GAME
    max_frames: int = MAX_FRAMES
    delay: int = 0
    sticky: float = USUAL
    ghosts: str = CLASSIC
    maze: Drawing | None = None
    _: KW_ONLY
    frame_skip: int = 1
    level: int = 1

    def __post_init__(self) -> None:
        setup = self.setup()
        check_setup(setup)
        object.__setattr__(self, "sticky", setup.sticky)

    def setup(self, **more: Any) -> Setup:
        """Return these conditions in the simulator, with `more` of a setup's fields, such as `agent`."""
        return Setup(emulator=SIMULATOR, **vars(self), **more)
