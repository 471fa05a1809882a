"""Recordings and their files: a game in ALE is kept as its inputs, and any other as its states."""

import base64
import json
import os
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, repeat
from pathlib import Path
from typing import Annotated, Any, Self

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
from ..support.files import FileKind, check_format, parse_json, read_text, starts_with
from ..support.record import Int8, Record, Records
from .outcome import HUMAN, Protocol, validator_for
from .teams import CLASSIC

RECORDING = FileKind("recording", starts_with(rb'\{"format":\d+,("seed":-?\d+,"sticky"|"holds"):'))
FORMAT = 1  # of both kinds
LAST_ACTION = 17  # the highest value of an `ale_py.Action`

# The limits on a file.
MAX_BYTES = 32_000_000
MAX_FRAMES = 10_000_000  # 46 hours of play
MAX_ACTIONS = 2_000_000  # `lookahead` sends a sixth of these in the longest recording
OTHER_CONTAINERS = 100  # JSON lists and objects besides the actions
MOST_COLUMNS = 1000


@dataclass(kw_only=True)
class _AnyRecording:
    """The fields of both kinds of recording. pydantic keeps those in a file to the limits in their metadata."""

    protocol: Protocol = field(default_factory=Protocol)
    player: str | None = None  # an agent's name, "human", or both with a plus between. Old recordings don't say
    # The frames before deaths in which the player misread a ghost.
    misread: list[int] = field(default_factory=list, metadata={"fail_fast": True})

    def own_entries(self) -> dict[str, Any]:
        """Return the file's entries for the fields that only this kind has."""
        raise NotImplementedError

    def as_text(self) -> str:
        own = {"format": FORMAT} | self.own_entries()
        optional = {name: value for name, value in (("player", self.player), ("misread", self.misread)) if value}
        # The format's own entries come first, where its signature is, and have the last word.
        stored = own | _without_folders(self.protocol).as_dict() | own | optional
        return json.dumps(stored, separators=(",", ":")) + "\n"


def _without_folders(protocol: Protocol) -> Protocol:
    """Cut each path in the parameters to its file's name, since recordings are passed around."""
    params = protocol.params and {
        name: os.path.basename(value) if isinstance(value, str) else value for name, value in protocol.params.items()
    }
    return replace(protocol, params=params, retried=protocol.retried and _without_folders(protocol.retried))


@dataclass
class Recording(_AnyRecording):
    """A game in ALE as its seed and inputs, which ale-py alone can play back."""

    seed: int = field(metadata={"ge": -MAX_SEED - 1, "le": MAX_SEED})  # half of Gymnasium's are negative
    sticky: float = field(metadata={"ge": 0, "le": 1})
    mode: int = field(default=0, metadata={"ge": MODES[0], "le": MODES[-1]})
    score: int = field(default=0, metadata={"ge": 0})
    actions: list[list[int]] = field(default_factory=list, metadata={"fail_fast": True})  # [action, frames held]

    def __post_init__(self) -> None:
        implied = {"game": ATARI.name, "simulated": False, "level": 1, "ghosts": CLASSIC, "maze": None}
        self.protocol = replace(self.protocol, sticky=self.sticky, mode=self.mode, **implied)

    @property
    def frame_count(self) -> int:
        return sum(held for _, held in self.actions)

    def add(self, action: int) -> None:
        """Note one more frame's action, as an `ale_py.Action`'s value."""
        if self.actions and self.actions[-1][0] == action:
            self.actions[-1][1] += 1
        else:
            self.actions.append([action, 1])

    def extend(self, frames: int, game: Game, stick: int) -> None:
        """Note the frame that has just been played. In ALE none is ever dropped."""
        self.add(ACTIONS[stick].value)
        self.score = int(game.score)

    def frames(self) -> Iterator[int]:
        """Yield the action of each frame."""
        for action, held in self.actions:
            yield from repeat(action, held)

    def until(self, frame: int) -> Self:
        """Return a copy of the game up to this frame, for another to go on from."""
        copy = replace(self, actions=[], misread=[each for each in self.misread if each <= frame])
        for action in islice(self.frames(), frame):
            copy.add(action)
        return copy

    def start(self) -> ALEInterface:
        """Return an emulator, ready for the first action."""
        return load_rom(self.seed, self.sticky, self.mode)

    def own_entries(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("seed", "sticky", "mode", "score", "actions")}

    def open_loaded(self) -> None:
        """Raise ValueError unless the actions that came from a file can be played."""
        for index, run in enumerate(self.actions):
            if len(run) != 2 or run[1] < 1:
                raise ValueError(f"actions.{index}.1: an action must be held for a frame or more")
            if not 0 <= run[0] <= LAST_ACTION:
                raise ValueError(f"actions.{index}.0: an action must be from 0 to {LAST_ACTION}")
        _check_length(self.frame_count)


# States are packed into blocks, with a named column for each number, so that they outlast any change of layout.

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
    """Yield each number's name, as in `game.ghosts.2.x`, with its type and offset."""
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
    """Return a block as text. It holds the differences from frame to frame, which are mostly zero and compress well."""
    table = np.array([_column(frames, name).astype(NUMBER) for name in COLUMNS])
    return base64.b64encode(zlib.compress(np.diff(table, prepend=0).tobytes())).decode()


def unpack(block: str, columns: Sequence[str], count: int) -> Records[Frame]:
    """Return a block's frames, with zero for any number that has no column. Raise ValueError if it is damaged."""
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
    """Raise ValueError for a state that no game can have."""
    for name in COLUMNS:
        if limits := RANGES.get(name.rstrip(".0123456789").rpartition(".")[2]):
            values = _column(frames, name)
            if values.min() < limits[0] or values.max() > limits[1]:
                raise ValueError(f"{name} is not from {limits[0]} to {limits[1]}")


@dataclass
class StateRecording(_AnyRecording):
    """A game anywhere but in ALE, as its states. Showing it takes no rules, so no change to those can spoil it."""

    seed: int = field(metadata={"ge": 0, "lt": 2**63})
    score: int = field(default=0, metadata={"ge": 0})
    frames: int = field(default=0, metadata={"ge": 1})
    columns: tuple[str, ...] = field(default=COLUMNS, metadata={"min_length": 1, "max_length": MOST_COLUMNS})
    blocks: list[str] = field(default_factory=list, metadata={"fail_fast": True})  # those that are full

    def __post_init__(self) -> None:
        self._rest: Any = Frame.zeros(BLOCK_FRAMES)  # the block that is being filled

    @property
    def frame_count(self) -> int:
        return self.frames

    def extend(self, frames: int, game: Game, stick: int) -> None:
        """Note the frame that brings the game to this length. Any that were dropped repeat the one before them."""
        while 0 < self.frames < frames - 1:
            self.add(*self._rest[(self.frames - 1) % BLOCK_FRAMES].copy())
        while self.frames < frames:
            self.add(game, stick)

    def add(self, game: Game, stick: int) -> None:
        """Note one more frame: the state after it, and the joystick during it."""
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
        """Return a copy of the game up to this frame, for another to go on from."""
        full, rest = divmod(frame, BLOCK_FRAMES)
        blocks = [pack(self.block(index)) for index in range(full)]
        misread = [each for each in self.misread if each <= frame]
        copy = replace(self, frames=frame, columns=COLUMNS, blocks=blocks, misread=misread)
        copy._rest[:rest] = self.block(full)[:rest]
        return copy

    def own_entries(self) -> dict[str, Any]:
        rest = self.block(len(self.blocks))
        blocks = [*self.blocks, pack(rest)] if len(rest) else self.blocks
        about = {name: getattr(self, name) for name in ("seed", "score", "frames", "columns")}
        return {"holds": "states"} | about | {"blocks": blocks}

    def open_loaded(self) -> None:
        """Check all that came from a file, so that no damage shows only in mid-replay. Raise ValueError at any."""
        _check_length(self.frames)
        if not self.protocol.game:
            raise ValueError("it names no game")
        maze = self.protocol.maze
        self.protocol = replace(self.protocol, maze=parse_maze("\n".join(maze)) if maze else None)
        full, rest = divmod(self.frames, BLOCK_FRAMES)
        if len(self.blocks) != full + bool(rest):
            raise ValueError(f"{len(self.blocks):,} blocks can't hold {self.frames:,} frames")
        if rest:
            self._rest[:rest] = unpack(self.blocks.pop(), self.columns, rest)
        for index in range(full + bool(rest)):
            _check_ranges(self.block(index))


def load_recording(path: Path) -> Recording | StateRecording:
    from pydantic import ValidationError  # slow to import, and play doesn't need it

    stored = _read_json(path)
    if not isinstance(stored, dict) or "format" not in stored:
        raise InputError(f'{path} is not a recording: it has no "format". Make one with wakka play --record.')
    check_format(path, stored["format"], FORMAT)
    kind, needed = (StateRecording, ("frames", "columns")) if "blocks" in stored else (Recording, ("actions",))
    try:
        # These fields have defaults only for a new game. A file that lacks one is refused, as if it were null.
        entries = dict.fromkeys(("score", *needed)) | stored | {"protocol": Protocol.read(stored)}
        recording = validator_for(kind).validate_python(entries)
        recording.open_loaded()
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(path, f"{'.'.join(map(str, first['loc'][:3]))}: {first['msg']}") from None
    except (InputError, ValueError) as error:
        raise damaged(path, str(error).rstrip(".")) from None
    return recording


def _check_length(frames: int) -> None:
    if frames > MAX_FRAMES:
        raise ValueError(f"it is {frames:,} frames long, over the limit of {MAX_FRAMES:,}")


def damaged(path: Path, fault: str) -> InputError:
    return InputError(f"{path} is not a valid recording: {fault}. Get an intact copy.")


def had_person(player: object) -> bool:
    """Tell whether a recording's `player` says that a person had the joystick."""
    return HUMAN in str(player).split("+")


def load_actions(path: Path) -> Recording:
    """Load a recording of inputs, for work that needs the ROM itself."""
    recording = load_recording(path)
    if not isinstance(recording, Recording):
        raise InputError(f"{path} holds a game's states, and this needs its inputs. Record a game in ALE.")
    return recording


def is_only_copy(path: Path) -> bool:
    """Tell whether the file may hold a game that can't be played again: a person's, or one in real time."""
    try:
        stored = _read_json(path)
    except InputError:
        return True
    return had_person(stored.get("player", HUMAN)) or stored.get("source") == "screen"


def _read_json(path: Path) -> Any:
    text = read_text(path, "recording", MAX_BYTES)
    # Counted before parsing, which takes 300 bytes of memory for each.
    if text.count("[") + text.count("{") > MAX_ACTIONS + OTHER_CONTAINERS:
        raise InputError(f"{path} has over {MAX_ACTIONS:,} actions, which is the limit. Check the path.")
    return parse_json(text, path)
