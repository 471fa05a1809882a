"""A game anywhere but in ALE, as its states. Showing it again takes no rules, so no change to those can spoil it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ...game.arcade import parse_maze
from ...game.errors import InputError
from ...game.state import Game
from ...support.files import check_format
from ...support.record import Records
from .base import AnyRecording, check_length, checked, damaged
from .blocks import BLOCK_FRAMES, COLUMNS, Frame, check_ranges, pack, unpack

if TYPE_CHECKING:
    from ..loop import Match

FORMAT = 1
HOLDS = "states"
MOST_COLUMNS = 1000


@dataclass
class StateRecording(AnyRecording):
    seed: int
    score: int = 0
    frames: int = 0
    columns: tuple[str, ...] = COLUMNS
    blocks: list[str] = field(default_factory=list)  # those that are full
    _rest: Any = field(default_factory=lambda: Frame.zeros(BLOCK_FRAMES), repr=False, compare=False)

    @property
    def frame_count(self) -> int:
        return self.frames

    def watch(self, match: "Match") -> None:
        while 0 < self.frames < match.frames - 1:  # a dropped frame repeats the one before
            self.add(*self._rest[(self.frames - 1) % BLOCK_FRAMES].copy())
        while self.frames < match.frames:
            self.add(match.state.game, match.emulator.stick)

    def add(self, game: Game, stick: int) -> None:
        """Notes one more frame: the state after it, and the joystick during it."""
        self._rest[self.frames % BLOCK_FRAMES] = game, stick
        self.score = int(game.score)
        self.frames += 1
        if self.frames % BLOCK_FRAMES == 0:
            self.blocks.append(pack(self._rest))

    def block(self, index: int) -> Records[Frame]:
        if index < len(self.blocks):
            return unpack(self.blocks[index], self.columns, BLOCK_FRAMES)
        return self._rest[: self.frames % BLOCK_FRAMES]

    def until(self, frame: int) -> Self:
        full, rest = divmod(frame, BLOCK_FRAMES)
        copy = replace(
            self,
            frames=frame,
            columns=COLUMNS,
            blocks=[pack(self.block(index)) for index in range(full)],
            misread=[each for each in self.misread if each <= frame],
            _rest=Frame.zeros(BLOCK_FRAMES),
        )
        last: Any = self.block(full)
        copy._rest[:rest] = last[:rest]
        return copy

    def as_dict(self) -> dict[str, Any]:
        rest = self.block(len(self.blocks))
        blocks = [*self.blocks, pack(rest)] if len(rest) else self.blocks
        about = {name: getattr(self, name) for name in ("seed", "score", "frames", "columns")}
        return {"format": FORMAT, "holds": HOLDS} | about | {"blocks": blocks}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], path: Path) -> Self:
        from pydantic import BaseModel, Field

        class Model(BaseModel):
            seed: int = Field(ge=0, lt=2**63)
            score: int = Field(ge=0)
            frames: int = Field(ge=1)
            columns: list[str] = Field(min_length=1, max_length=MOST_COLUMNS, fail_fast=True)
            blocks: list[str] = Field(fail_fast=True)

        check_format(path, stored["format"], FORMAT)
        fields = checked(Model, stored, path)
        check_length(path, fields["frames"])
        try:
            protocol = fields["protocol"]
            if not protocol.game:
                raise ValueError("it names no game")
            maze = parse_maze("\n".join(protocol.maze)) if protocol.maze else None
            recording = cls(**fields | {"protocol": replace(protocol, maze=maze), "columns": tuple(fields["columns"])})
            recording._open_blocks()
        except (InputError, ValueError) as error:
            raise damaged(path, str(error).rstrip(".")) from None
        return recording

    def _open_blocks(self) -> None:
        """Checks them all now, so that no damage shows only in mid-replay."""
        full, rest = divmod(self.frames, BLOCK_FRAMES)
        if len(self.blocks) != full + bool(rest):
            raise ValueError(f"{len(self.blocks):,} blocks can't hold {self.frames:,} frames")
        if rest:
            self._rest[:rest] = unpack(self.blocks.pop(), self.columns, rest)
        for index in range(full + bool(rest)):
            check_ranges(self.block(index))
