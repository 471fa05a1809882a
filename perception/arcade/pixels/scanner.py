"""Classifies the tiles of a frame: walls, dots, pills, digits and letters. What is left over belongs to sprites.

OpenCV halves a picture of the lit pixels three times. That gives each tile's count, which tells the maze and its dots.
"""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ....game.arcade import MIDDLE, TILE, WALL, arcade_world
from ....game.maze import DOT, PILL
from ....game.world import MAZE_COUNT
from ....support.kernel import kernel
from ....support.record import Array
from ..screen import BLACK, COLOURS, HEIGHT, PINK, SCHEMES, TOP, WHITE, WIDTH, Scheme, ink_table, walls
from ..screen import tile_characters as marks
from .looks import digit_features
from .observation import UNKNOWN, ArcadeObservation
from .tiles import DOT_PIXELS, TAKEN, read_tiles

Picture = NDArray[Any]

# The mean error in lit pixels over the tiles that may be wall. Two different mazes are over 12 apart.
SURE_ERROR = 4
MAX_ERROR = 9
# The pen is the same in every maze.
GATE = np.s_[TOP + 101, 105:119]
ABOVE_GATE = np.s_[TOP + 99, 105:119]
PEN_FLOOR = np.s_[TOP + 131, 88:136]
WALL_FILL = np.s_[TOP + 246, 8:216:4]


class ArcadeScanner:
    """After `scan`, `inks` holds only what sprites may have drawn, and `counts` leaves out the walls."""

    def __init__(self) -> None:
        self.seen = ArcadeObservation.zeros()
        self.inks = np.zeros((HEIGHT, WIDTH), np.uint8)
        self.counts = np.zeros((HEIGHT // TILE, WIDTH // TILE), np.uint8)
        self.sees_maze = False
        self._scheme = SCHEMES[0]
        self._table = _ink_table()
        self._digits = digit_features()
        self.worlds = arcade_world()
        self._masks = [_masks_of(maze) for maze in range(MAZE_COUNT)]

    def scan(self, frame: Picture) -> None:
        _look_up(self.inks, cv2.cvtColor(frame, cv2.COLOR_RGB2BGR555).view("<u2"), self._table)
        lit = cv2.threshold(self.inks, BLACK, TILE * TILE, cv2.THRESH_BINARY)[1]
        self.counts = _halve(_halve(_halve(lit)))
        scheme = self._identify()
        self.sees_maze = scheme is not None
        if scheme:
            self._scheme = scheme
            maze, _, _, dots, level = scheme
            read_tiles(self.seen, self.worlds, maze, level, dots, self.inks, self.counts, self._digits)
            wall_counts, _, wall = self._masks[maze]
            cv2.max(self.inks, wall, dst=self.inks)
            cv2.subtract(self.counts, wall_counts, dst=self.counts)
        else:
            self.seen[0].maze = UNKNOWN

    def _identify(self) -> Scheme | None:
        last = self._scheme
        if self.inks[WALL_FILL][0] == last.wall and self._error(last.maze) < SURE_ERROR:
            return last
        error, maze = min((self._error(maze), maze) for maze in range(MAZE_COUNT))
        if error < MAX_ERROR:
            fill = int(np.bincount(self.inks[WALL_FILL]).argmax())
            flashing = fill == WHITE and maze == last.maze and np.sum(self.counts == DOT_PIXELS) < 20
            return last if flashing else _nearest_scheme(maze, fill)
        if np.median(self.inks[WALL_FILL]) != BLACK:
            return None
        if (self.inks[PEN_FLOOR] == WHITE).all():
            return last  # its walls are flashing, as outlines
        has_gate = (self.inks[GATE] == PINK).mean() > 0.5 > (self.inks[ABOVE_GATE] == PINK).mean()
        return self._identify_by_dots() if has_gate else None

    def _error(self, maze: int) -> float:
        counts, fixed, _ = self._masks[maze]
        return cv2.norm(self.counts, counts, cv2.NORM_L1, fixed) / cv2.countNonZero(fixed)

    def _identify_by_dots(self) -> Scheme:
        """For a picture whose walls were painted out, as some programs that play from the screen save them."""
        inks = self.inks[MIDDLE::TILE, MIDDLE::TILE]
        dots = (self.counts == DOT_PIXELS) & (inks != BLACK)

        def misfits(scheme: Scheme) -> tuple[int, bool]:
            placed = np.isin(marks()[scheme.maze], (DOT, PILL))
            return int(np.sum(dots & (~placed | (inks != scheme.dots)))), scheme != self._scheme

        return min(SCHEMES, key=misfits)


def _halve(picture: Picture) -> Picture:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _nearest_scheme(maze: int, wall: int) -> Scheme | None:
    """None if the wall is in a scheme's colour with red and blue swapped, so that `Reader` can say so."""
    colours = np.array([*COLOURS.values()])
    schemes = [scheme for scheme in SCHEMES if scheme.maze == maze]
    swapped = {np.square(colours - colours[scheme.wall, ::-1]).sum(1).argmin() for scheme in schemes}
    if wall in swapped - {scheme.wall for scheme in schemes}:
        return None
    return min(schemes, key=lambda scheme: np.square(colours[scheme.wall] - colours[wall]).sum())


@cache
def _ink_table() -> Picture:
    return ink_table(np.array([*COLOURS.values()], np.float32), tuple(range(1, 13)))


@cache
def _masks_of(maze: int) -> tuple[Picture, Picture, Picture]:
    """Each tile's count of wall pixels; the tiles that are wall in some maze; and the walls, as taken pixels."""
    wall = walls()[maze].astype(np.uint8)
    fixed = (marks() == WALL).any(0)
    return _halve(_halve(_halve(wall * np.uint8(TILE * TILE)))), fixed.astype(np.uint8), wall * np.uint8(TAKEN)


@kernel
def _look_up(inks: Array, colours: Array, table: Array) -> None:
    for y in range(HEIGHT):
        for x in range(WIDTH):
            inks[y, x] = table[colours[y, x, 0]]
