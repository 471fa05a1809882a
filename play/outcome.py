"""`Outcome`: how a game went, wherever it was played."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from ..game.errors import InputError
from .referee import LevelAccount


class Untrustworthy(InputError):
    """Ends a game whose result must not be reported."""


class Ending(StrEnum):
    GAME_OVER = "game over"
    FRAME_LIMIT = "frame limit"
    SCORE_LIMIT = "score limit"
    END_OF_RECORDING = "end of recording"
    INTERRUPTED = "interrupted"


@dataclass
class Outcome:
    """From the screen, the score is the one read there, the clock counts the frames, and the seed is only a number."""

    seed: int
    score: int
    frames: int
    levels: int  # cleared
    ending: Ending
    accounts: list[LevelAccount] = field(default_factory=list)
    handling: dict[str, Any] = field(default_factory=dict)  # in real time: turns missed, frames dropped, latency

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "handling"} | self.handling
