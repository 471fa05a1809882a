"""Packs states into blocks, with a named column for each number, so that they outlast any change of layout."""

import base64
import zlib
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ...game.direction import DOWN_LEFT, LEFT, NONE
from ...game.maze import MAX_CELLS, MAX_PIXELS, NO_CELL
from ...game.points import FRUIT_POINTS
from ...game.state import Game, Mode, Phase
from ...game.world import GHOST_COUNT, MAZE_COUNT
from ...support.record import Int8, Record, Records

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
        for field, (kind, start, *_) in layout.fields.items():
            yield from _numbers_in(kind, f"{name}{field}.", offset + start)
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


def check_ranges(frames: Records[Frame]) -> None:
    """Raises ValueError for a state that no game can have."""
    for name in COLUMNS:
        if limits := RANGES.get(name.rstrip(".0123456789").rpartition(".")[2]):
            values = _column(frames, name)
            if values.min() < limits[0] or values.max() > limits[1]:
                raise ValueError(f"{name} is not from {limits[0]} to {limits[1]}")
