"""Reads all of an arcade frame but its sprites: the walls, the dots and pills, the lives, the banner and the score.

OpenCV halves a picture of the lit pixels three times. That gives each tile's count, which tells the maze and its dots.
"""

from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ....game.arcade import MIDDLE, TILE, WALL, ArcadeWorld, arcade_world
from ....game.maze import DOT, PILL, Maze
from ....game.world import MAZE_COUNT
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from ..screen import (
    BLACK,
    BOTTOM,
    COLOURS,
    HEIGHT,
    PINK,
    RED,
    SCHEMES,
    TOP,
    WHITE,
    WIDTH,
    YELLOW,
    Scheme,
    ink_table,
    walls,
)
from ..screen import tile_characters as marks
from .belief import EMPTY, GAME_OVER, LIT, NO_BANNER, READY, UNKNOWN, ArcadeObservation
from .looks import digit_features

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
            _read_tiles(self.seen, self.worlds, maze, level, dots, self.inks, self.counts, self._digits)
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


# Reads the tiles that change: dots and pills, the lives, the row of fruit, and READY! or GAME OVER.

TAKEN = 15  # the ink of a pixel that is accounted for
DOT_PIXELS = 4
PILL_PIXELS = 52
MOST_LIVES = 5
MOST_FRUIT = 7
ICON_PIXELS = 24
BANNER_TOP, BANNER_LEFT = TOP + 17 * TILE, 9 * TILE
BANNER_TILES = 10
LETTERS = 4  # that make a banner; once it is up, sprites may cover all but two


@kernel
def _read_tiles(
    observations: Records[ArcadeObservation],
    worlds: Records[ArcadeWorld],
    maze: int,
    first_level: int,
    dot_ink: int,
    inks: Array,
    counts: Array,
    digits: Array,
) -> None:
    """Marks as taken, in `inks`, the dots and letters that it reads."""
    seen = observations[0]
    seen.maze = maze
    seen.first_level = first_level
    seen.score = _read_score(seen, inks, digits)
    seen.spare_lives = _count_lives(inks)
    seen.fruit_icons = _count_fruit(counts)
    seen.banner = _read_banner(inks, seen.banner)
    _read_cells(seen, worlds[0].mazes[maze], dot_ink, inks, counts)
    # Two mazes have white edges of their own, but then their walls are filled with a colour.
    fill = inks[BOTTOM - 2, 4 * TILE]
    seen.white_walls = inks[BOTTOM - 1, 4 * TILE] == WHITE and (fill == WHITE or fill == BLACK)


@inlined
def _count_lives(inks: Array) -> int:
    """Counts the spare lives by their colour, since CREDIT stands in the same place outside a game."""
    lives = 0
    while lives < MOST_LIVES and _count(inks, YELLOW, 2 * TILE * (lives + 1), BOTTOM, 2 * TILE, 2 * TILE) > ICON_PIXELS:
        lives += 1
    return lives


@inlined
def _count_fruit(counts: Array) -> int:
    row = BOTTOM // TILE
    icons = 0
    while icons < MOST_FRUIT and np.int64(counts[row, 25 - 2 * icons]) + counts[row, 24 - 2 * icons] > DOT_PIXELS:
        icons += 1
    return icons


@kernel
def _read_banner(inks: Array, last: int) -> int:
    """Reads READY! or GAME OVER, by counting the tiles that hold a letter.

    A letter keeps to its row of tiles, which a sprite does not. A flashing ghost's red face does, but is on white.
    """
    for banner in range(READY, GAME_OVER + 1):
        ink = YELLOW if banner == READY else RED
        letters = 0
        for left in range(BANNER_LEFT, BANNER_LEFT + TILE * BANNER_TILES, TILE):
            inside = _count(inks, ink, left, BANNER_TOP, TILE, TILE)
            keeps_to_row = _count(inks, ink, left, BANNER_TOP - 2, TILE, TILE + 4) == inside
            on_white = _count(inks, WHITE, left, BANNER_TOP, TILE, TILE) > DOT_PIXELS
            letters += inside > TILE and keeps_to_row and not on_white
        if letters >= (LETTERS // 2 if banner == last else LETTERS):
            _take(inks, ink, BANNER_LEFT, BANNER_TOP, TILE * BANNER_TILES, TILE)
            return banner
    return NO_BANNER


@kernel
def _read_cells(seen: ArcadeObservation, maze: Maze, ink: int, inks: Array, counts: Array) -> None:
    seen.lit_count = 0
    for cell in range(maze.cell_count):
        x, y = maze.cell_x[cell], maze.cell_y[cell] + TOP
        if not (maze.dots[cell >> 6] >> np.uint64(cell & 63)) & np.uint64(1):
            seen.cells[cell] = EMPTY
            continue
        dark = _count(inks, BLACK, x - 1, y - 1, 2, 2)
        if maze.is_pill[cell]:
            left, top = x - MIDDLE, y - MIDDLE
            corners = inks[top, left] | inks[top + 7, left] | inks[top, left + 7] | inks[top + 7, left + 7]
            lit = corners == BLACK and _count(inks, ink, left, top, TILE, TILE) > PILL_PIXELS - 2 * TILE
            _take(inks, ink, left, top, TILE, TILE)
        else:
            lit = dark <= 2 and counts[y // TILE, x // TILE] <= 2 * DOT_PIXELS - dark
            _take(inks, ink, x - 1, y - 1, 2, 2)
        seen.cells[cell] = LIT if lit else EMPTY if dark == DOT_PIXELS else UNKNOWN
        seen.lit_count += lit


@inlined
def _count(inks: Array, ink: int, left: int, top: int, width: int, height: int) -> int:
    count = 0
    for y in range(top, top + height):
        for x in range(left, left + width):
            count += inks[y, x] == ink
    return count


@inlined
def _take(inks: Array, ink: int, left: int, top: int, width: int, height: int) -> None:
    for y in range(top, top + height):
        for x in range(left, left + width):
            if inks[y, x] == ink:
                inks[y, x] = TAKEN


# Finds and reads the score. The board has it on the grid of tiles, but copies of the game put it a little aside.

DIGITS = 6
LAST_LEFT = DIGITS * TILE  # the last digit's corner, on the board
LAST_TOP = TILE
MOST_SHIFT = 3 * TILE  # to the right of that
BLANK = 10
DIGIT_FAULTS = 9  # wrong pixels that still pass
BLOCK = 2  # pixels a side: a digit's features are the lit pixels in each


@kernel
def _read_score(seen: ArcadeObservation, inks: Array, digits: Array) -> int:
    """Reads it where it last was, or else looks for it."""
    score = _score_at(inks, digits, LAST_LEFT + seen.score_right, LAST_TOP + seen.score_down)
    if score == UNKNOWN:
        _find_score(seen, inks, digits)
        score = _score_at(inks, digits, LAST_LEFT + seen.score_right, LAST_TOP + seen.score_down)
    return score


@inlined
def _find_score(seen: ArcadeObservation, inks: Array, digits: Array) -> None:
    """Every score ends in a 0."""
    least = DIGIT_FAULTS + 1
    for top in range(TILE // 2, TOP - TILE + 1):
        for left in range(LAST_LEFT - TILE, LAST_LEFT + MOST_SHIFT + 1):
            faults = _faults(inks, digits, 0, left, top, least)
            if faults < least and _score_at(inks, digits, left, top) != UNKNOWN:
                seen.score_right = left - LAST_LEFT
                seen.score_down = top - LAST_TOP
                least = faults


@kernel
def _score_at(inks: Array, digits: Array, last_left: int, top: int) -> int:
    if _digit_at(inks, digits, last_left + TILE, top) != BLANK:
        return UNKNOWN
    score = 0
    for place in range(DIGITS - 1, -1, -1):
        digit = _digit_at(inks, digits, last_left - TILE * place, top)
        if digit == UNKNOWN or (digit == BLANK and (score > 0 or place == 0)):
            return UNKNOWN
        score = 10 * score + digit % BLANK
    return score if score % 10 == 0 else UNKNOWN


@inlined
def _digit_at(inks: Array, digits: Array, left: int, top: int) -> int:
    digit = UNKNOWN
    least = DIGIT_FAULTS + 1
    for candidate in range(len(digits)):
        faults = _faults(inks, digits, candidate, left, top, least)
        if faults < least:
            digit = candidate
            least = faults
    return digit


@kernel
def _faults(inks: Array, digits: Array, digit: int, left: int, top: int, enough: int) -> int:
    """The pixels by which a tile differs from a digit. It stops counting at `enough`."""
    faults = 0
    for row in range(TILE // BLOCK):
        for column in range(TILE // BLOCK):
            lit = 0
            for y in range(top + BLOCK * row, top + BLOCK * (row + 1)):
                for x in range(left + BLOCK * column, left + BLOCK * (column + 1)):
                    lit += inks[y, x] != BLACK
            faults += abs(lit - digits[digit, row, column])
        if faults >= enough:
            break
    return faults
