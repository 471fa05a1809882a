"""`Outcome`: how a game went, wherever it was played."""

from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from ..game.errors import InputError
from ..game.game_state import GameState
from .protocol import Protocol
from .referee import LevelAccount


class Untrustworthy(InputError):
    """Ends a game whose result must not be reported."""


class Ending(StrEnum):
    GAME_OVER = "game over"
    LAST_LEVEL = "last level cleared"
    FRAME_LIMIT = "frame limit"
    SCORE_LIMIT = "score limit"
    END_OF_RECORDING = "end of recording"
    FORFEIT = "forfeit"
    INTERRUPTED = "interrupted"


def ending_in(state: GameState) -> Ending | None:
    """The end of the game itself, if this state shows one."""
    if not state.lives:
        return Ending.GAME_OVER
    return Ending.LAST_LEVEL if state.is_won else None


@dataclass
class Outcome:
    """A game's result. From the screen, the score is as read there, and the frames are counted by the clock."""

    seed: int
    score: int
    frames: int
    levels: int  # cleared in this game
    ending: Ending
    accounts: list[LevelAccount] = field(default_factory=list)
    handling: dict[str, Any] = field(default_factory=dict)  # in real time: turns missed, frames dropped, latency
    protocol: Protocol | None = field(default=None, compare=False)

    def as_dict(self) -> dict[str, Any]:
        """As JSON values, with those of `handling` at the top level, and without the protocol."""
        fields = asdict(replace(self, protocol=None))
        del fields["protocol"]
        handling = fields.pop("handling")
        return fields | handling
