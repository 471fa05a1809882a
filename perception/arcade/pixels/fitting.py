"""Template matching for one sprite. Other inks count neither way, so a sprite may be mostly covered."""

from typing import NamedTuple

import numpy as np

from ....game.arcade import MIDDLE, TILE
from ....support.bits import count_bits
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from ..screen import BLACK, BOTTOM, COLUMNS, FIRST_ROW, MAZE_ROWS, TOP, WIDTH
from .belief import LAP
from .looks import SIDE, SpriteLook
from .observation import ArcadeSighting
from .tiles import DOT_PIXELS, TAKEN

FAULT = 3  # the price of a black pixel where the sprite should be; a pixel of its own is worth 1
AROUND = 6  # pixels that are searched each way from the centre of a tile
WORST = -999
MOST_TILES = 40  # searched for one look, so that a frame of noise takes little longer than a clean one


class Canvas(NamedTuple):
    inks: Array  # of the pixels that no wall, dot or sprite has accounted for yet
    counts: Array  # each tile's lit pixels, less its wall's
    looks: Records[SpriteLook]
    rows: Array  # [3, SIDE + 2 * AROUND], to work in


@inlined
def wrapped(x: int) -> int:
    """An x, wrapped to the board's range of -15 to 240."""
    return ((x + 15) & (LAP - 1)) - 15


@kernel
def fit_near(
    best: ArcadeSighting, canvas: Canvas, first: int, count: int, x: int, y: int, reach: int, reach_y: int
) -> None:
    """Replaces `best` if one of `count` looks with the same inks fits better within reach of a place.

    Of equal fits, the nearest wins.
    """
    inks, _, looks, rows = canvas
    body_inks = looks[first].body_inks
    mark_inks = looks[first].mark_inks
    height = SIDE + 2 * reach_y
    left = (x - TILE - reach) & (LAP - 1)
    start, end = (LAP - left, SIDE + 2 * reach) if left >= WIDTH else (0, min(SIDE + 2 * reach, WIDTH - left))
    for row in range(height):
        body = marks = bare = 0
        down = y + TOP - TILE - reach_y + row
        for column in range(start, end if TOP <= down < BOTTOM else 0):
            ink = 1 << inks[np.uint64(down), np.uint64((left + column) & (LAP - 1))]
            body |= int((body_inks & ink) != 0) << column
            marks |= int((mark_inks & ink) != 0) << column
            bare |= ((ink >> BLACK) & 1) << column
        rows[0, row] = body
        rows[1, row] = marks
        rows[2, row] = bare
    nearest = 0
    for dx in range(2 * reach + 1):
        for dy in range(2 * reach_y + 1):
            for index in range(first, first + count):
                look = looks[index]
                fit = 0
                for row in range(SIDE):
                    at = np.uint64(dy + row)
                    fit += count_bits(((rows[0, at] >> dx) & look.body[row]) | ((rows[1, at] >> dx) & look.marks[row]))
                    fit -= FAULT * count_bits((rows[2, at] >> dx) & look.solid[row])
                distance = abs(dx - reach) + abs(dy - reach_y)
                if fit > best.fit or (fit == best.fit and distance < nearest):
                    best.fit = fit
                    best.look = index
                    nearest = distance
                    best.x, best.y = wrapped(x + dx - reach), y + dy - reach_y


@kernel
def fit_anywhere(best: ArcadeSighting, canvas: Canvas, first: int, count: int) -> None:
    """Tries round each tile that still has some of the looks' ink."""
    inks, counts, looks, _ = canvas
    body_inks = looks[first].body_inks
    tried = 0
    for row in range(FIRST_ROW, FIRST_ROW + MAZE_ROWS):
        for column in range(COLUMNS):
            if counts[row, column] <= 2 * DOT_PIXELS or tried == MOST_TILES:
                continue
            own = 0
            for y in range(TILE * row, TILE * row + TILE):
                for x in range(TILE * column, TILE * column + TILE):
                    own += (body_inks >> inks[y, x]) & 1
            if own > DOT_PIXELS:
                tried += 1
                fit_near(best, canvas, first, count, TILE * column + MIDDLE, TILE * row + MIDDLE - TOP, AROUND, AROUND)


@kernel
def take(canvas: Canvas, index: int, x: int, y: int) -> None:
    """Marks a sprite's own pixels, so that no other can be fitted to them."""
    inks = canvas.inks
    look = canvas.looks[index]
    for row in range(SIDE):
        down = y + TOP - TILE + row
        body = look.body[row]
        marks = look.marks[row]
        for column in range(SIDE if TOP <= down < BOTTOM and body | marks else 0):
            across = (x - TILE + column) & (LAP - 1)
            if across < WIDTH:
                ink = inks[down, across]
                if (((body >> column) & (look.body_inks >> ink)) | ((marks >> column) & (look.mark_inks >> ink))) & 1:
                    inks[down, across] = TAKEN


def new_rows() -> Array:
    return np.zeros((3, SIDE + 2 * AROUND), np.int64)
