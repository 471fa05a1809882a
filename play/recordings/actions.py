"""A game in ALE as its seed and inputs, which ale-py alone can play back."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from ale_py import ALEInterface

from ...bridge.ale import ACTIONS, MAX_SEED, MODES, load_rom
from ...game.platforms import ATARI
from ...support.files import check_format
from ..teams import CLASSIC
from .base import AnyRecording, check_length, checked

if TYPE_CHECKING:
    from ..loop import Match

FORMAT = 1
LAST_ACTION = 17  # the highest value of an `ale_py.Action`


@dataclass
class Recording(AnyRecording):
    seed: int
    sticky: float
    mode: int = 0
    score: int = 0
    actions: list[list[int]] = field(default_factory=list)  # [ale_py.Action value, frames held]

    def __post_init__(self) -> None:
        """Fills in what follows from the format."""
        implied = {"game": ATARI.name, "simulated": False, "level": 1, "ghosts": CLASSIC, "maze": None}
        self.protocol = replace(self.protocol, sticky=self.sticky, mode=self.mode, **implied)

    def add(self, action: int) -> None:
        """Note one more frame's action."""
        if self.actions and self.actions[-1][0] == action:
            self.actions[-1][1] += 1
        else:
            self.actions.append([action, 1])

    def watch(self, match: "Match") -> None:
        self.add(ACTIONS[match.emulator.stick].value)
        self.score = match.state.score

    @property
    def frame_count(self) -> int:
        return sum(held for _, held in self.actions)

    def frames(self) -> Iterator[int]:
        """The action of each frame."""
        for action, held in self.actions:
            yield from repeat(action, held)

    def until(self, frame: int) -> Self:
        copy = replace(self, actions=[], misread=[each for each in self.misread if each <= frame])
        for action in islice(self.frames(), frame):
            copy.add(action)
        return copy

    def start(self) -> ALEInterface:
        """An emulator, ready for the first action."""
        return load_rom(self.seed, self.sticky, self.mode)

    def as_dict(self) -> dict[str, Any]:
        names = ("seed", "sticky", "mode", "score", "actions")
        return {"format": FORMAT} | {name: getattr(self, name) for name in names}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], path: Path) -> Self:
        from pydantic import BaseModel, Field

        class Model(BaseModel):
            seed: int = Field(ge=-MAX_SEED - 1, le=MAX_SEED)  # half of Gymnasium's are negative
            sticky: float = Field(ge=0, le=1)
            mode: int = Field(0, ge=MODES[0], le=MODES[-1])
            score: int = Field(ge=0)
            actions: list[tuple[Annotated[int, Field(ge=0, le=LAST_ACTION)], Annotated[int, Field(ge=1)]]] = Field(
                fail_fast=True
            )

        check_format(path, stored["format"], FORMAT)
        recording = cls(**checked(Model, stored, path))
        check_length(path, recording.frame_count)
        return recording
