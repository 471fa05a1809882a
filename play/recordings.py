"""Recordings and their files: a game in ALE is kept as its inputs, and any other as its states."""

import base64
import json
import os
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from ale_py import ALEInterface
from numpy.typing import NDArray

from ..bridge.ale import ACTIONS, MAX_SEED, MODES, load_rom
from ..game.arcade import parse_maze
from ..game.direction import DOWN_LEFT, LEFT, NONE
from ..game.errors import InputError
from ..game.maze import MAX_CELLS, MAX_PIXELS, NO_CELL
from ..game.platforms import ATARI
from ..game.state import Game, Mode, Phase
from ..game.world import FRUIT_POINTS, GHOST_COUNT, MAZE_COUNT
from ..support.files import FileKind, check_format, parse_json, read_text, starts_with, write_text
from ..support.record import Int8, Record, Records
from .outcome import HUMAN, Protocol
from .teams import CLASSIC

if TYPE_CHECKING:
    from .loop import Match

# What every recording has, whether it holds a game's inputs or its states.

RECORDING = FileKind("recording", starts_with(rb'\{"format":\d+,("seed":-?\d+,"sticky"|"holds"):'))
MAX_FRAMES = 10_000_000  # 46 hours of play


@dataclass(kw_only=True)
class AnyRecording(ABC):
    protocol: Protocol = field(default_factory=Protocol)
    player: str | None = None  # an agent's name, "human", or both with a plus between. Old recordings don't say
    misread: list[int] = field(default_factory=list)  # the frames before deaths in which the player misread a ghost

    @property
    @abstractmethod
    def frame_count(self) -> int: ...

    @abstractmethod
    def watch(self, match: "Match") -> None:
        """Note the frame that has just been played, and any that were dropped before it."""

    @abstractmethod
    def until(self, frame: int) -> Self:
        """A copy of the first so many frames, for another game to go on from."""

    @abstractmethod
    def as_dict(self) -> dict[str, Any]:
        """The file's content, but for the fields of this class."""

    def as_text(self) -> str:
        own = self.as_dict()
        optional = {name: value for name, value in (("player", self.player), ("misread", self.misread)) if value}
        # The format's own entries come first, where its signature is, and have the last word.
        stored = own | _without_folders(self.protocol).as_dict() | own | optional
        return json.dumps(stored, separators=(",", ":")) + "\n"

    def save(self, path: Path) -> None:
        write_text(path, self.as_text(), RECORDING)


def _without_folders(protocol: Protocol) -> Protocol:
    """Recordings are passed around, so they don't tell where a user keeps a model."""
    params = protocol.params and {
        name: os.path.basename(value) if isinstance(value, str) else value for name, value in protocol.params.items()
    }
    return replace(protocol, params=params, retried=protocol.retried and _without_folders(protocol.retried))


def _checked(model: Any, stored: dict[str, Any], path: Path) -> dict[str, Any]:
    """The fields that this pydantic model finds in a file, with those that every recording has."""
    from pydantic import Field, ValidationError  # slow to import, and play doesn't need it

    class Stored(model):
        player: str | None = None
        misread: list[int] = Field([], fail_fast=True)

    try:
        return Stored.model_validate(stored).model_dump(mode="json") | {"protocol": Protocol.read(stored)}
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(path, f"{'.'.join(map(str, first['loc'][:3]))}: {first['msg']}") from None


def _check_length(path: Path, frames: int) -> None:
    if frames > MAX_FRAMES:
        raise InputError(f"{path} is {frames:,} frames long, over the limit of {MAX_FRAMES:,}.")


def damaged(path: Path, fault: str) -> InputError:
    return InputError(f"{path} is not a valid recording: {fault}. Get an intact copy.")


# A game in ALE as its seed and inputs, which ale-py alone can play back.

ACTIONS_FORMAT = 1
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
        return {"format": ACTIONS_FORMAT} | {name: getattr(self, name) for name in names}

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

        check_format(path, stored["format"], ACTIONS_FORMAT)
        recording = cls(**_checked(Model, stored, path))
        _check_length(path, recording.frame_count)
        return recording


# Packs states into blocks, with a named column for each number, so that they outlast any change of layout.

BLOCK_FRAMES = 600  # so few that packing them costs a game in real time no frame
NUMBER = np.dtype("<i8")
NOT_KEPT = ("game.dice", "game.rates")  # the dice would tell a retry's future, and the rates are the tracker's

# Kernels look tables up by these numbers, and don't check their indices.
RANGES = {
    "stick": (0, DOWN_LEFT),
    "x": (-MAX_PIXELS // 2, MAX_PIXELS - 1),
    "y": (0, MAX_PIXELS - 1),
    "heading": (0, LEFT),
    "turn": (0, NONE),
    "mode": (0, max(Mode)),
    "phase": (0, max(Phase)),
    "maze": (0, MAZE_COUNT - 1),
    "level": (1, np.iinfo(np.int16).max),
    "kind": (0, len(FRUIT_POINTS) - 1),
    "toward": (NO_CELL, MAX_CELLS - 1),
    "ghost_count": (1, GHOST_COUNT),
    "ghosts_eaten": (0, GHOST_COUNT),
    "caught": (0, GHOST_COUNT - 1),
    "corner": (0, 3),
    "elroy": (0, 2),
    "rotations": (0, 31),
    "other_plans": (0, 63),
}


class Frame(Record):
    game: Annotated[Any, Game]  # after the frame
    stick: Int8  # as asked for during it


def _numbers_in(layout: np.dtype[Any], name: str = "", offset: int = 0) -> Iterator[tuple[str, tuple[Any, int]]]:
    """Each number's name, as in `game.ghosts.2.x`, with its type and offset."""
    if layout.subdtype:
        element, (count,) = layout.subdtype
        for index in range(count):
            yield from _numbers_in(element, f"{name}{index}.", offset + index * element.itemsize)
    elif layout.fields:
        for member, (kind, start, *_) in layout.fields.items():
            yield from _numbers_in(kind, f"{name}{member}.", offset + start)
    else:
        yield name.removesuffix("."), (layout, offset)


_PLACES = {name: place for name, place in _numbers_in(Frame.dtype) if not name.startswith(NOT_KEPT)}
COLUMNS = tuple(_PLACES)


def _column(frames: Any, name: str) -> NDArray[Any]:
    kind, offset = _PLACES[name]
    return np.ndarray(len(frames), kind, frames, offset, (frames.itemsize,))


def pack(frames: Records[Frame]) -> str:
    """Differences from frame to frame are nearly all zero, and compress well."""
    table = np.array([_column(frames, name).astype(NUMBER) for name in COLUMNS])
    return base64.b64encode(zlib.compress(np.diff(table, prepend=0).tobytes())).decode()


def unpack(block: str, columns: Sequence[str], count: int) -> Records[Frame]:
    """A number that has no column is zero. Raises ValueError if the block is damaged."""
    size = len(columns) * count * NUMBER.itemsize
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.b64decode(block), size + 1)
    except zlib.error as error:
        raise ValueError(str(error)) from None
    if len(content) != size or not inflater.eof:
        raise ValueError("it has the wrong length")
    frames = Frame.zeros(count)
    for name, values in zip(columns, np.frombuffer(content, NUMBER).reshape(-1, count).cumsum(1), strict=True):
        if name in _PLACES:
            _column(frames, name)[:] = values
    return frames


def _check_ranges(frames: Records[Frame]) -> None:
    """Raises ValueError for a state that no game can have."""
    for name in COLUMNS:
        if limits := RANGES.get(name.rstrip(".0123456789").rpartition(".")[2]):
            values = _column(frames, name)
            if values.min() < limits[0] or values.max() > limits[1]:
                raise ValueError(f"{name} is not from {limits[0]} to {limits[1]}")


# A game anywhere but in ALE, as its states. Showing it again takes no rules, so no change to those can spoil it.

STATES_FORMAT = 1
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
        return {"format": STATES_FORMAT, "holds": HOLDS} | about | {"blocks": blocks}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], path: Path) -> Self:
        from pydantic import BaseModel, Field

        class Model(BaseModel):
            seed: int = Field(ge=0, lt=2**63)
            score: int = Field(ge=0)
            frames: int = Field(ge=1)
            columns: list[str] = Field(min_length=1, max_length=MOST_COLUMNS, fail_fast=True)
            blocks: list[str] = Field(fail_fast=True)

        check_format(path, stored["format"], STATES_FORMAT)
        fields = _checked(Model, stored, path)
        _check_length(path, fields["frames"])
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
            _check_ranges(self.block(index))


# Loading a recording of either kind.

MAX_BYTES = 32_000_000
MAX_ACTIONS = 2_000_000  # `lookahead` sends a sixth of these in the longest recording
OTHER_CONTAINERS = 100  # JSON lists and objects that a file may hold besides its actions


def load_recording(path: Path) -> Recording | StateRecording:
    stored = _read_json(path)
    if not isinstance(stored, dict) or "format" not in stored:
        raise InputError(f'{path} is not a recording: it has no "format". Make one with wakka play --record.')
    return (StateRecording if "blocks" in stored else Recording).from_dict(stored, path)


def load_actions(path: Path) -> Recording:
    """For work that needs the ROM itself."""
    recording = load_recording(path)
    if not isinstance(recording, Recording):
        raise InputError(f"{path} holds a game's states, and this needs its inputs. Record a game in ALE.")
    return recording


def is_only_copy(path: Path) -> bool:
    """Whether the recording there may be of a game that can't be played again: a person's, or one in real time."""
    try:
        stored = _read_json(path)
    except InputError:
        return True
    return HUMAN in str(stored.get("player", HUMAN)).split("+") or stored.get("source") == "screen"


def _read_json(path: Path) -> Any:
    text = read_text(path, "recording", MAX_BYTES)
    # Counted before parsing, which takes 300 bytes of memory for each.
    if text.count("[") + text.count("{") > MAX_ACTIONS + OTHER_CONTAINERS:
        raise InputError(f"{path} has over {MAX_ACTIONS:,} actions, which is the limit. Check the path.")
    return parse_json(text, path)
