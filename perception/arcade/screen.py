"""The board's screen: its grid of tiles, its colours, and where each maze has walls and dots."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ...game.arcade import GATE, OPEN, TILE, WALL, drawing
from ...game.maze import DOT, PILL
from ...game.world import MAZE_COUNT
from ..pixels import Pixels, coded_colours

COLUMNS, ROWS = 28, 36
WIDTH, HEIGHT = TILE * COLUMNS, TILE * ROWS
FIRST_ROW, MAZE_ROWS = 3, 31
TOP, BOTTOM = TILE * FIRST_ROW, TILE * (FIRST_ROW + MAZE_ROWS)  # the outer wall's edges

# As MAME shows them. An ink is a colour's index in this palette.
COLOURS = {
    "black": (0, 0, 0),
    "red": (255, 0, 0),
    "pink": (255, 184, 255),
    "cyan": (0, 255, 255),
    "orange": (255, 184, 81),
    "yellow": (255, 255, 0),
    "blue": (33, 33, 255),
    "white": (222, 222, 255),
    "salmon": (255, 184, 174),
    "sky": (71, 184, 255),
    "brown": (222, 151, 81),
    "green": (0, 255, 0),
    "teal": (71, 184, 174),
}
BLACK, RED, PINK, CYAN, ORANGE, YELLOW, BLUE, WHITE, SALMON, SKY, BROWN, GREEN, TEAL = range(len(COLOURS))
RGB = np.array([*COLOURS.values()], np.uint8)  # by ink
GHOST_INKS = (ORANGE, CYAN, PINK, RED)
DIMMING_COST = 30  # the distance in colour that it counts as to dim an ink all the way to black


class Scheme(NamedTuple):
    """A colour scheme: a maze in one set of inks."""

    maze: int
    wall: int
    edge: int
    dots: int
    first_level: int


SCHEMES = (
    Scheme(0, SALMON, RED, WHITE, 1),
    Scheme(1, SKY, WHITE, YELLOW, 3),
    Scheme(2, BROWN, WHITE, RED, 6),
    Scheme(3, BLUE, ORANGE, WHITE, 10),
    Scheme(2, PINK, YELLOW, CYAN, 14),
    Scheme(3, SALMON, RED, WHITE, 18),
)


@cache
def tile_characters() -> Pixels:
    """Return each tile's character in its maze's drawing, as `[maze, row, column]` on the screen's grid."""
    tiles = np.full((MAZE_COUNT, ROWS, COLUMNS), "")
    tiles[:, FIRST_ROW : FIRST_ROW + MAZE_ROWS] = [list(map(list, drawing(maze))) for maze in range(MAZE_COUNT)]
    return tiles


def pixels_of(*characters: str) -> Pixels:
    """Return a mask, `[maze, y, x]`, of the tiles that have these characters."""
    return np.isin(tile_characters(), characters).repeat(TILE, 1).repeat(TILE, 2)


@cache
def walls() -> Pixels:
    """Return a mask, `[maze, y, x]`, of the walls and the gate. A corridor reaches half a tile into its walls."""
    reach = np.ones((TILE + 1, TILE + 1), np.uint8)
    corridors = np.array([cv2.dilate(maze.view(np.uint8), reach) for maze in pixels_of(*OPEN)])
    return pixels_of(WALL, GATE) & (corridors == 0)


@cache
def dot_places() -> Pixels:
    """Return a mask, `[maze, y, x]`, of the two by two pixels of each dot, and the whole tile of each pill."""
    middles = np.tile(np.pad(np.ones((2, 2), bool), TILE // 2 - 1), (ROWS, COLUMNS))
    return (pixels_of(DOT) & middles) | pixels_of(PILL)


def ink_table(shown: Pixels, inks: tuple[int, ...]) -> Pixels:
    """Return for each of `coded_colours` the one of `inks` that it is, perhaps dimmed by blur, or else black.

    `shown` is the colour of each ink in the palette. A colour that is dimmed by over half counts as black.
    """
    colours = coded_colours() - shown[BLACK]
    rays = shown.take(inks, 0) - shown[BLACK]  # from black to each ink
    along = colours @ rays.T
    squared_lengths = np.square(rays).sum(1) + 1
    shares = (along / squared_lengths).clip(0, 1)
    # The squared distance to each ray, less a term that is the same for all.
    costs = shares * (shares * squared_lengths - 2 * along) + np.square(DIMMING_COST * (1 - shares))
    nearest = costs.argmin(1)
    lit = shares[np.arange(len(nearest)), nearest] > 0.5
    return np.where(lit, np.take(inks, nearest), BLACK).astype(np.uint8)
