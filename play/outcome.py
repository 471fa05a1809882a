"""A game's result: the `Protocol` under which it was played, and its `Outcome`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from functools import cache
from statistics import fmean
from typing import Any, ClassVar, Self

from ..game.errors import InputError
from ..game.game_state import GameState
from .referee import LevelAccount

HUMAN = "human"  # as an --agent, and as the player of a game
LOW_SEARCH_SHARE = 0.9
OF_AGENT = ("agent", "params", "agent_version", "search_share")  # a result has these beside its "protocol"

Values = dict[str, int | float | str]


@dataclass(frozen=True)
class Protocol:
    """The one record of what played a game, and under which conditions. None stands for whatever isn't known.

    Results, recordings, tables and folders all hold one. `protocol_of` gives what a setup promises, and
    `Match.protocol` what really played.
    """

    __pydantic_config__: ClassVar[Any] = {"allow_inf_nan": False}

    agent: str | None = None  # "human" if no agent ever had the joystick
    params: Values | None = None
    agent_version: str | None = None  # for a user's own, checksums of its code and weights
    search_share: float | None = None  # of the agent's decisions, if it searches

    game: str | None = None
    rules_version: int | None = None
    emulator: str | None = None
    source: str | None = None
    simulated: bool | None = None
    mode: int | None = None
    level: int | None = None  # the first
    ghosts: str | None = None  # a team's name, or its file's without the folders
    ghost_params: Values | None = None
    ghosts_version: str | None = None  # checksums of a user's own team
    maze: tuple[str, ...] | None = None  # a user's own

    sticky: float | None = None
    frame_skip: int | None = None
    delay: int | None = None
    compensate: bool | None = None
    max_frames: int | None = None
    max_score: int | None = None

    speed: float | None = None  # of an emulator in real time, where 1 is the console's
    jumps: tuple[tuple[int, int], ...] = ()  # the first and last frames that each loading of a saved state undid
    retry_from: int | None = None  # the other fields hold from this frame on
    retried: "Protocol | None" = None  # and these before it

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> Self:
        """Take the fields from a file's entries, and pass over any others. A bad one raises `ValidationError`."""
        return validator_for(cls).validate_python(stored)

    @classmethod
    def shared_by(cls, games: Sequence[Self]) -> Self:
        """Return what these games agree on, with the means of what was measured in them."""
        agreed = {
            name: value for name, value in vars(games[0]).items() if all(getattr(each, name) == value for each in games)
        }
        for name in ("search_share", "speed"):
            if measured := [value for each in games if (value := getattr(each, name)) is not None]:
                agreed[name] = fmean(measured)
        return cls(**agreed)

    def until(self, frame: int) -> "Protocol":
        """Return the protocol of the game up to this frame."""
        if self.retried and frame <= (self.retry_from or 0):
            return self.retried.until(frame)
        return replace(self, jumps=tuple(jump for jump in self.jumps if jump[1] <= frame))

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"retried": self.retried and self.retried.as_dict()}

    def as_result(self) -> dict[str, Any]:
        """Return the entries as a result has them."""
        conditions = self.as_dict()
        return {name: conditions.pop(name) for name in OF_AGENT} | {"protocol": conditions}


def few_searches(search_share: float | None) -> str:
    """Return a remark if so few decisions had a search that the score is not the search's, or else nothing."""
    if search_share is None or search_share >= LOW_SEARCH_SHARE:
        return ""
    return f"searched in {search_share:.0%} of decisions"


@cache
def validator_for(record: type) -> Any:
    """Return pydantic's validator for a dataclass, which keeps each field to the limits in its metadata."""
    from pydantic import TypeAdapter  # slow to import, and play doesn't need it

    return TypeAdapter(record)


class Untrustworthy(InputError):
    """The error that ends a game whose result must not be reported."""


class Ending(StrEnum):
    GAME_OVER = "game over"
    LAST_LEVEL = "last level cleared"
    FRAME_LIMIT = "frame limit"
    SCORE_LIMIT = "score limit"
    END_OF_RECORDING = "end of recording"
    FORFEIT = "forfeit"
    INTERRUPTED = "interrupted"


def ending_in(state: GameState) -> Ending | None:
    """Return the end of the game itself, if this state shows one."""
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
        """Return the fields as JSON values, with those of `handling` at the top level, and without the protocol."""
        fields = asdict(replace(self, protocol=None))
        del fields["protocol"]
        handling = fields.pop("handling")
        return fields | handling
