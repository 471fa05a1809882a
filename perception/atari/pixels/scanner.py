"""Turns one of the 2600's frames into an `Observation`: the maze, its dots, the sprites, and the panel below.

The 2600 draws walls and dots in tiles four pixels wide, and these are two high. OpenCV shrinks the frame to
one value a tile, which tells both the maze and its dots.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ....game.atari import WIDTH, atari_world
from ....game.maze import Maze
from ....game.world import GHOST_COUNT, MAZE_COUNT, World
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from ....support.vectors import count_bits
from ..palette import PALETTE
from . import art
from .art import (
    BLACK,
    BLANK,
    DIGIT_SHAPES,
    FRUIT_INKS,
    FRUIT_SHAPES,
    MAZE_BOTTOM,
    SCORE,
    SPRITE_HEIGHT,
    SPRITE_LEFT,
    SPRITE_TOP,
    SPRITE_WIDTH,
)
from .belief import EMPTY, LIT, UNKNOWN, Observation, Sighting
from .sprites import find_sprites

Picture = NDArray[np.uint8]

TILE_ROWS = slice(1, 171)
TILES = (40, 85)  # across and down
WALL, OTHER = 255, 96  # the shades of inks; the background's is 0
LIT_FROM = 120
EMPTY_UP_TO = 50
# The mean error over a maze's tiles. Two different mazes are over 50 apart, and a plain colour over 100.
SURE_ERROR = 15
MAX_ERROR = 35
DOT_LEFT, DOT_TOP = -10, 5  # from a cell's place in RAM to its dot's corner
RUN = 16  # pixels that are compared with the last frame's at once
RUN_WORDS = RUN * 3 // 8
PEN_INSIDE = np.s_[68:91, 70:90]


class MazeMasks(NamedTuple):
    """One maze, as pictures."""

    tiles: Picture
    fixed: Picture  # the tiles that are always wall or always corridor
    fixed_count: int
    lanes: Picture  # the pixels that only a sprite can colour, even in a blurred frame


class Scanner:
    def __init__(self) -> None:
        self._seen = Observation.zeros()
        self._last_frame = np.zeros(art.FRAME_SHAPE, np.uint8)
        self._inks = np.full(art.FRAME_SHAPE[:2], art.BLACK, np.uint8)
        self._shades = np.full(art.FRAME_SHAPE[:2], OTHER, np.uint8)
        self._masks = [_masks_of(maze) for maze in range(MAZE_COUNT)]
        self._last_maze = 0
        self.maze = UNKNOWN  # in the last frame

    def scan(self, frame: Picture) -> Records[Observation]:
        """What an RGB frame shows, in a record that the next call overwrites."""
        _look_up(self._inks, self._shades, np.ascontiguousarray(frame), self._last_frame, _ink_table())
        tiles = _shrink(self._shades)
        self.maze = self._identify(tiles)
        _observe(self._seen, atari_world(), self.maze, self._inks, tiles, self._masks[self._last_maze].lanes)
        return self._seen

    def _identify(self, tiles: Picture) -> int:
        def error(maze: int) -> float:
            masks = self._masks[maze]
            return cv2.norm(tiles, masks.tiles, cv2.NORM_L1, masks.fixed) / masks.fixed_count

        if error(self._last_maze) > SURE_ERROR:
            least, maze = min((error(maze), maze) for maze in range(MAZE_COUNT))
            if least > MAX_ERROR:
                return UNKNOWN
            self._last_maze = maze
        return self._last_maze


def _shrink(picture: Picture) -> Picture:
    """Shrinks a picture by linear sampling, which reads only the middle of each tile, where blur reaches last."""
    return np.asarray(cv2.resize(picture[TILE_ROWS], TILES, interpolation=cv2.INTER_LINEAR), np.uint8)


@cache
def _ink_table() -> NDArray[np.uint16]:
    """For each 16-bit colour, the nearest ink in the low byte and its shade in the high one."""
    codes = np.arange(1 << 16, dtype="<u2").view(np.uint8).reshape(-1, 1, 2)
    colours = cv2.cvtColor(codes, cv2.COLOR_BGR5652RGB).reshape(-1, 3) + np.array([4.0, 2.0, 4.0])
    palette = np.array(PALETTE, float)
    inks = np.argmin((palette**2).sum(axis=1) - 2 * colours @ palette.T, axis=1)
    shades = np.full(len(PALETTE), OTHER)
    shades[[*art.WALL_INKS, art.WHITE]] = WALL
    shades[art.BACKGROUND] = 0
    return (inks | (shades[inks] << 8)).astype(np.uint16)


@cache
def _masks_of(index: int) -> MazeMasks:
    maze = atari_world()[0].mazes[index]
    corridors, dots = np.zeros((2, *art.FRAME_SHAPE[:2]), np.uint8)
    for y, x in np.argwhere(maze.exits).tolist():
        top, left = y + SPRITE_TOP, x + SPRITE_LEFT
        corridors[top : top + SPRITE_HEIGHT, left : left + SPRITE_WIDTH] = WALL
    corridors[PEN_INSIDE] = WALL
    for cell in range(maze.cell_count):
        top, left = maze.cell_y[cell] + DOT_TOP, maze.cell_x[cell] + DOT_LEFT
        above, below = (5, 4) if maze.is_pill[cell] else (1, 3)
        dots[top - above : top + below, left - 1 : left + 5] = WALL
    lanes = corridors & ~dots
    walls = ~np.asarray(cv2.dilate(corridors, np.ones((5, 7), np.uint8)), np.uint8)
    tiles = _shrink(walls)
    fixed = ((tiles == WALL) | (_shrink(lanes) == WALL)).astype(np.uint8)
    return MazeMasks(tiles, fixed, int(fixed.sum()), lanes)


@kernel
def _look_up(inks: Array, shades: Array, frame: Array, last_frame: Array, table: Array) -> None:
    """Brings the inks, the shades and `last_frame` up to `frame`. Few pixels change, so it skips runs that haven't."""
    words = frame.reshape(-1).view(np.uint64)
    last_words = last_frame.reshape(-1).view(np.uint64)
    for run in range(len(words) // RUN_WORDS):
        changes = np.uint64(0)
        for word in range(RUN_WORDS):
            changes |= words[run * RUN_WORDS + word] ^ last_words[run * RUN_WORDS + word]
        if not changes:
            continue
        for word in range(RUN_WORDS):
            last_words[run * RUN_WORDS + word] = words[run * RUN_WORDS + word]
        y, left = divmod(run * RUN, WIDTH)
        for x in range(left, left + RUN):
            entry = table[(frame[y, x, 0] >> 3 << 11) | (frame[y, x, 1] >> 2 << 5) | (frame[y, x, 2] >> 3)]
            inks[y, x] = entry & 255
            shades[y, x] = entry >> 8


@kernel
def _observe(
    observations: Records[Observation], worlds: Records[World], maze: int, inks: Array, tiles: Array, lanes: Array
) -> None:
    seen = observations[0]
    seen.maze = maze
    if maze == UNKNOWN:
        return
    white = 0
    for x in range(WIDTH):
        white += inks[MAZE_BOTTOM - 2, x] == art.WHITE
    seen.white_walls = white > WIDTH // 2
    _read_panel(seen, inks)
    find_sprites(seen, inks.copy(), lanes)
    _read_cells(seen, worlds[0].mazes[maze], tiles)


@kernel
def _read_cells(seen: Observation, maze: Maze, tiles: Array) -> None:
    seen.lit_count = 0
    for cell in range(maze.cell_count):
        x, y = maze.cell_x[cell], maze.cell_y[cell]
        shade = tiles[(y + DOT_TOP) // 2 - maze.is_pill[cell], (x + DOT_LEFT) // 4]
        covered = _covers(seen.pacman, x, y) or _covers(seen.fruit, x, y)
        for index in range(GHOST_COUNT):
            covered = covered or _covers(seen.blues[index], x, y)
        if covered or EMPTY_UP_TO < shade < LIT_FROM:
            seen.cells[cell] = UNKNOWN
        else:
            seen.cells[cell] = LIT if shade >= LIT_FROM else EMPTY
            seen.lit_count += shade >= LIT_FROM


@inlined
def _covers(sprite: Sighting, x: int, y: int) -> bool:
    return sprite.seen and abs(sprite.x - x) <= 4 and abs(sprite.y - y) <= 5


# Reads what is below the maze: the score, the spare lives, and the level's fruit or the mode's bears.

SCORE_TOP = 186
UNITS_LEFT = 95
DIGITS = 6
ICON_TOP = 173
FRUIT_LEFT = 126
LIFE_LEFTS = (12, 28, 44)
BEAR_LEFTS = (138, 123, 108)
ICON_PIXELS = 16  # an icon has more than this many, however blurred
DIGIT_FAULTS, FRUIT_FAULTS = 12, 20  # wrong pixels that still pass
BLENDED_PIXELS = 3  # two digits differ in more


@kernel
def _read_panel(seen: Observation, inks: Array) -> None:
    seen.score = _read_score(inks)
    seen.spare_lives = _count_icons(inks, LIFE_LEFTS)
    bears = _count_icons(inks, BEAR_LEFTS)
    seen.fruit_kind = UNKNOWN if bears else _read_fruit(inks)
    seen.ghost_count = bears if bears else UNKNOWN if seen.fruit_kind == UNKNOWN else GHOST_COUNT


@kernel
def _picture(inks: Array, left: int, top: int) -> tuple[int, int]:
    """All that isn't black in a sprite's box, packed as the shapes are."""
    upper = lower = 0
    for row in range(SPRITE_HEIGHT // 2):
        for column in range(SPRITE_WIDTH):
            upper |= int(inks[top + row, left + column] != BLACK) << (8 * row + column)
            lower |= int(inks[top + row + SPRITE_HEIGHT // 2, left + column] != BLACK) << (8 * row + column)
    return upper, lower


@kernel
def _best_match(inks: Array, left: int, top: int, shapes: Array) -> tuple[int, int]:
    """The shape most like a box, and its count of wrong pixels."""
    upper, lower = _picture(inks, left, top)
    best = 0
    least = SPRITE_WIDTH * SPRITE_HEIGHT
    for shape in range(len(shapes)):
        faults = count_bits(upper ^ shapes[shape, 0]) + count_bits(lower ^ shapes[shape, 1])
        if faults < least:
            best = shape
            least = faults
    return best, least


@kernel
def _align(inks: Array, left: int, top: int, shapes: Array) -> tuple[int, int]:
    """The corner, within a pixel of the usual one, where one of `shapes` fits best."""
    best_x = best_y = 0
    least = SPRITE_WIDTH * SPRITE_HEIGHT
    for dy in (0, -1, 1):
        for dx in (0, -1, 1):
            _, faults = _best_match(inks, left + dx, top + dy, shapes)
            if faults == 0:
                return left + dx, top + dy
            if faults < least:
                best_x, best_y = dx, dy
                least = faults
    return left + best_x, top + best_y


@kernel
def _read_score(inks: Array) -> int:
    left, top = _align(inks, UNITS_LEFT, SCORE_TOP, DIGIT_SHAPES[:1])  # the units are always 0
    crisp = _count_dim(inks, left, top) == 0
    score = 0
    for place in range(DIGITS - 1, -1, -1):
        # Blur dims the edges of every digit. Two frames blended dim only the digits that changed.
        if crisp and _count_dim(inks, left - SPRITE_WIDTH * place, top) >= BLENDED_PIXELS:
            return UNKNOWN
        digit, faults = _best_match(inks, left - SPRITE_WIDTH * place, top, DIGIT_SHAPES)
        if faults > DIGIT_FAULTS or (digit == BLANK and (score or place == 0)):
            return UNKNOWN
        if place:
            score = 10 * (score + digit % BLANK)
    return score


@kernel
def _count_dim(inks: Array, left: int, top: int) -> int:
    """The pixels of a digit's box that are neither black nor in the score's ink."""
    count = 0
    for y in range(top, top + SPRITE_HEIGHT):
        for x in range(left, left + SPRITE_WIDTH):
            count += inks[y, x] != BLACK and inks[y, x] != SCORE
    return count


@kernel
def _read_fruit(inks: Array) -> int:
    left, top = _align(inks, FRUIT_LEFT, ICON_TOP, FRUIT_SHAPES)
    best = UNKNOWN
    least = FRUIT_FAULTS
    box = inks[top : top + SPRITE_HEIGHT, left : left + SPRITE_WIDTH]
    for kind in range(len(FRUIT_SHAPES)):
        faults = _best_match(inks, left, top, FRUIT_SHAPES[kind : kind + 1])[1]
        if faults < least and _holds(box, FRUIT_INKS[kind]):
            best = kind
            least = faults
    return best


@kernel
def _holds(box: Array, ink: int) -> bool:
    for found in box.flat:
        if found == ink:
            return True
    return False


@kernel
def _count_icons(inks: Array, lefts: tuple[int, int, int]) -> int:
    count = 0
    for left in lefts:
        upper, lower = _picture(inks, left, ICON_TOP)
        if count_bits(upper) + count_bits(lower) <= ICON_PIXELS:
            break
        count += 1
    return count
