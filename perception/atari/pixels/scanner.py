"""Turns one of the 2600's frames into an `Observation`: the maze, the panel below it, the sprites and the dots.

The 2600 draws walls and dots in tiles that are four pixels wide and two high. OpenCV shrinks the frame to one value
a tile, which tells both the maze and its dots.
"""

from functools import cache

import cv2
import numpy as np

from ....game.atari import LEFT_EDGE, atari_world
from ....game.maze import Maze
from ....game.world import GHOST_COUNT, MAZE_COUNT, World
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from ....support.vectors import count_bits
from ... import pixels
from ...pixels import BLACK, EMPTY, LIT, TAKEN, UNKNOWN, BaseScanner, Pixels, best_match, count_ink, take_ink
from ..palette import PALETTE
from . import art
from .art import MAZE_BOTTOM, SPRITE_HEIGHT, SPRITE_LEFT, SPRITE_TOP, SPRITE_WIDTH, WIDTH
from .belief import Observation, Sighting

TILE_ROWS = slice(1, 171)
TILES = (40, 85)  # across and down
WALL, OTHER = 255, 96  # the shades of the walls' inks and of other inks; the background's is 0
EMPTY_UP_TO, LIT_FROM = 50, 120  # the shade of a dot's tile
DOT_LEFT, DOT_TOP = -10, 5  # from a cell's place in RAM to its dot's corner
PEN_INSIDE = np.s_[68:91, 70:90]


class Scanner(BaseScanner):
    shape = (art.HEIGHT, WIDTH, 3)
    sure_error, max_error = 15, 35  # two mazes are over 50 apart, and a plain colour is over 100 from any

    def __init__(self) -> None:
        shades = np.full(len(PALETTE), OTHER)
        shades[[*art.WALL_INKS, art.WHITE]] = WALL
        shades[art.BACKGROUND] = 0
        tiles, fixed, self._lanes = zip(*map(_masks_of, range(MAZE_COUNT)), strict=True)
        super().__init__(_nearest_inks(), shades, list(zip(tiles, fixed, strict=True)))
        self._seen = Observation.zeros()

    def scan(self, frame: Pixels) -> Records[Observation]:
        self._see_inks(frame)
        tiles = _shrink(self._shades)
        self.maze = self._nearest_maze(tiles)
        _observe(self._seen, atari_world(), self.maze, self._inks, tiles, self._lanes[self.maze])
        return self._seen


def _shrink(picture: Pixels) -> Pixels:
    """Shrink a picture by linear sampling, which reads only the middle of each tile, where blur reaches last."""
    return cv2.resize(picture[TILE_ROWS], TILES, interpolation=cv2.INTER_LINEAR)


@cache
def _nearest_inks() -> Pixels:
    palette = np.array(PALETTE, float)
    return np.argmin((palette**2).sum(axis=1) - 2 * pixels.coded_colours() @ palette.T, axis=1)


@cache
def _masks_of(index: int) -> tuple[Pixels, Pixels, Pixels]:
    """Return a maze's tiles, those that never change, and its lanes: the pixels that only a sprite can colour."""
    maze = atari_world()[0].mazes[index]
    corridors, dots = np.zeros((2, art.HEIGHT, WIDTH), np.uint8)
    for y, x in np.argwhere(maze.exits).tolist():
        top, left = y + SPRITE_TOP, x + SPRITE_LEFT
        corridors[top : top + SPRITE_HEIGHT, left : left + SPRITE_WIDTH] = WALL
    corridors[PEN_INSIDE] = WALL
    for cell in range(maze.cell_count):
        top, left = maze.cell_y[cell] + DOT_TOP, maze.cell_x[cell] + DOT_LEFT
        above, below = (5, 4) if maze.is_pill[cell] else (1, 3)  # with a margin for blur
        dots[top - above : top + below, left - 1 : left + 5] = WALL
    lanes = corridors & ~dots
    tiles = _shrink(cv2.bitwise_not(cv2.dilate(corridors, np.ones((5, 7), np.uint8))))
    return tiles, ((tiles == WALL) | (_shrink(lanes) == WALL)).astype(np.uint8), lanes


@kernel
def _observe(
    observations: Records[Observation], worlds: Records[World], maze: int, inks: Array, tiles: Array, lanes: Array
) -> None:
    seen = observations[0]
    seen.maze = maze
    if maze == UNKNOWN:
        return
    seen.white_walls = count_ink(inks, art.WHITE, 0, MAZE_BOTTOM - 2, WIDTH, 1) > WIDTH // 2
    seen.score = _read_score(inks)
    seen.spare_lives = _count_icons(inks, LIFE_LEFTS)
    bears = _count_icons(inks, BEAR_LEFTS)  # the easier modes show one for each ghost, in place of the level's fruit
    seen.fruit_kind = UNKNOWN if bears else _read_fruit(inks)
    seen.ghost_count = bears if bears else UNKNOWN if seen.fruit_kind == UNKNOWN else GHOST_COUNT
    _find_sprites(seen, inks[:MAZE_BOTTOM].copy(), lanes)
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
        unsure = covered or EMPTY_UP_TO < shade < LIT_FROM
        seen.cells[cell] = UNKNOWN if unsure else LIT if shade >= LIT_FROM else EMPTY
        seen.lit_count += seen.cells[cell] == LIT


@inlined
def _covers(sprite: Sighting, x: int, y: int) -> bool:
    return sprite.seen and abs(sprite.x - x) <= SPRITE_WIDTH // 2 and abs(sprite.y - y) <= SPRITE_HEIGHT // 2


# The panel below the maze.

SCORE_TOP, UNITS_LEFT = 186, 95
ICON_TOP, FRUIT_LEFT = 173, 126
LIFE_LEFTS = (12, 28, 44)
BEAR_LEFTS = (138, 123, 108)
BOX = SPRITE_WIDTH * SPRITE_HEIGHT  # pixels
ICON_PIXELS = 16  # an icon has more than this many, however blurred
DIGIT_FAULTS, FRUIT_FAULTS = 12, 20  # wrong pixels that still pass
BLENDED_PIXELS = 3  # any two digits differ in more


@inlined
def _count_in_box(inks: Array, ink: int, left: int, top: int) -> int:
    return count_ink(inks, ink, left, top, SPRITE_WIDTH, SPRITE_HEIGHT)


@inlined
def _align(inks: Array, left: int, top: int, shapes: Array) -> tuple[int, int]:
    """Return the corner, within a pixel of the usual one, at which one of `shapes` fits best."""
    best = (left, top)
    least = BOX
    for y in (top, top - 1, top + 1):
        for x in (left, left - 1, left + 1):
            faults = best_match(inks, x, y, shapes)[1] if least else BOX
            if faults < least:
                best = (x, y)
                least = faults
    return best


@kernel
def _read_score(inks: Array) -> int:
    """Return the score, or UNKNOWN. Blur dims every digit's edges, but two frames blended dim only those changed."""
    left, top = _align(inks, UNITS_LEFT, SCORE_TOP, art.DIGITS[:1])  # the units are always 0
    for place in range(pixels.DIGITS):
        x = left - SPRITE_WIDTH * place
        dim = BOX - _count_in_box(inks, BLACK, x, top) - _count_in_box(inks, art.SCORE, x, top)
        if dim and place == 0:
            break
        if dim >= BLENDED_PIXELS:
            return UNKNOWN
    score = pixels.read_digits(inks, left, top, art.DIGITS, DIGIT_FAULTS)
    return UNKNOWN if score == UNKNOWN else score - score % 10


@kernel
def _read_fruit(inks: Array) -> int:
    left, top = _align(inks, FRUIT_LEFT, ICON_TOP, art.FRUITS)
    best = UNKNOWN
    least = FRUIT_FAULTS
    for kind in range(len(art.FRUITS)):
        if _count_in_box(inks, art.FRUIT_INKS[kind], left, top):
            faults = best_match(inks, left, top, art.FRUITS[kind : kind + 1])[1]
            if faults < least:
                best = kind
                least = faults
    return best


@kernel
def _count_icons(inks: Array, lefts: tuple[int, int, int]) -> int:
    count = 0
    while count < len(lefts) and BOX - _count_in_box(inks, BLACK, lefts[count], ICON_TOP) > ICON_PIXELS:
        count += 1
    return count


# The sprites. Each is found by its ink, and placed where a shape fits best, though others may cover part of it.

SLACK = 2  # pixels by which a stray pixel can lie outside a sprite and still lead to it
SPAN_X, SPAN_Y = SPRITE_WIDTH + 2 * SLACK, SPRITE_HEIGHT + 2 * SLACK  # corners tried round a pixel
LEAST_FIT, LEAST_EYES_FIT = 14, 9  # in pixels; eyes have only 16
CLEAR_FAULTS = 6
MAX_SEARCHES = 120  # so that a frame of noise takes no longer than a few clean ones
PACMAN, BLUE, FRUIT, NOTHING = range(GHOST_COUNT, GHOST_COUNT + 4)  # an ink's roles, after each ghost's index


@kernel
def _find_sprites(seen: Observation, inks: Array, lanes: Array) -> None:
    """Find each sprite, and mark its pixels as taken in `inks`."""
    wall = art.WHITE if seen.white_walls else art.WALL_INKS[seen.maze]
    roles = _roles(seen)
    seen.pacman.seen = seen.fruit.seen = False
    for index in range(GHOST_COUNT):
        seen.ghosts[index].seen = seen.blues[index].seen = False
    fits = np.zeros(NOTHING, np.int64)
    rows = np.empty((2, SPAN_Y + SPRITE_HEIGHT), np.int64)
    searches = blues = 0
    for y in range(MAZE_BOTTOM):
        busy = False
        for x in range(WIDTH):  # with no early exit, so that the loop is vectorised
            busy |= (inks[y, x] != art.BACKGROUND) & (inks[y, x] != TAKEN) & (lanes[y, x] != 0)
        for x in range(WIDTH if busy else 0):
            ink = inks[y, x]
            role = roles[ink]
            if role == NOTHING or not lanes[y, x] or searches == MAX_SEARCHES:
                continue
            searches += 1
            left, top = x - SPRITE_WIDTH - SLACK + 1, y - SPRITE_HEIGHT - SLACK + 1
            _cut_out(rows, inks, lanes, left, top, ink, wall)
            fit, faults, shape, dx, dy = _fit(rows, _shapes(role, seen.fruit_kind))
            if fit < (LEAST_EYES_FIT if role < GHOST_COUNT and shape == art.EYES else LEAST_FIT):
                take_ink(inks, ink, x - 1, y, 3, 2)
                continue
            take_ink(inks, ink, left + dx, top + dy, SPRITE_WIDTH, SPRITE_HEIGHT)
            if role == BLUE and blues < GHOST_COUNT:
                sprite = seen.blues[blues]
                seen.flashing = ink == art.WHITE
                blues += 1
            elif role != BLUE and fit > fits[role]:
                sprite = seen.pacman if role == PACMAN else seen.fruit if role == FRUIT else seen.ghosts[role]
                fits[role] = fit
            else:
                continue
            sprite.seen = True
            sprite.clear = faults <= CLEAR_FAULTS
            sprite.shape = shape
            sprite.x, sprite.y = (left + dx - SPRITE_LEFT - LEFT_EDGE) % WIDTH + LEFT_EDGE, top + dy - SPRITE_TOP


@kernel
def _roles(seen: Observation) -> Array:
    """Return what each ink may be part of in this frame."""
    roles = np.full(TAKEN + 1, NOTHING, np.int8)
    for kind in range(len(art.FRUIT_INKS)):
        if seen.fruit_kind == kind or seen.fruit_kind == UNKNOWN:
            roles[art.FRUIT_INKS[kind]] = FRUIT
    for index in range(GHOST_COUNT):
        roles[art.GHOST_INKS[index]] = index
    roles[art.PACMAN] = PACMAN
    roles[art.BLUE] = BLUE
    roles[art.WHITE] = NOTHING if seen.white_walls else BLUE
    return roles


@inlined
def _shapes(role: int, kind: int) -> Array:
    if role == FRUIT:
        return art.FRUIT_SHAPES if kind == UNKNOWN else art.FRUIT_SHAPES[kind : kind + 1]
    return art.PACMAN_SHAPES if role == PACMAN else art.BLUE_SHAPES if role == BLUE else art.GHOST_SHAPES


@kernel
def _cut_out(rows: Array, inks: Array, lanes: Array, left: int, top: int, ink: int, wall: int) -> None:
    """Write two pictures to `rows`, a word a row: the pixels of this ink, and those where the maze shows through."""
    for row in range(rows.shape[1]):
        own = bare = 0
        for column in range(SPAN_X + SPRITE_WIDTH if 0 <= top + row < MAZE_BOTTOM else 0):
            y, x = np.uint64(top + row), np.uint64(left + WIDTH + column) % np.uint64(WIDTH)  # unsigned is quicker
            found = inks[y, x]
            own |= int((found == ink) & ((ink != wall) | (lanes[y, x] != 0))) << column  # pears are green too
            bare |= int((found == art.BACKGROUND) | ((found == wall) & (ink != wall))) << column
        rows[0, row] = own
        rows[1, row] = bare


@kernel
def _fit(rows: Array, shapes: Array) -> tuple[int, int, int, int, int]:
    """Return the best fit, its wrong pixels, its shape and its corner. Pixels of other inks count neither way."""
    best = (0, 0, 0, 0, 0)
    for dx in range(SPAN_X):
        own_upper = own_lower = bare_upper = bare_lower = 0
        for row in range(rows.shape[1]):
            own_upper, own_lower = _slide(own_upper, own_lower, rows[0, row] >> dx)
            bare_upper, bare_lower = _slide(bare_upper, bare_lower, rows[1, row] >> dx)
            own = count_bits(own_upper) + count_bits(own_lower)
            if row < SPRITE_HEIGHT - 1 or own <= best[0]:
                continue
            for shape in range(len(shapes)):
                upper, lower = shapes[shape, 0], shapes[shape, 1]
                hits = count_bits(own_upper & upper) + count_bits(own_lower & lower)
                fit = 2 * hits - own - count_bits(bare_upper & upper) - count_bits(bare_lower & lower)
                if fit > best[0]:
                    faults = count_bits(own_upper ^ upper) + count_bits(own_lower ^ lower)
                    best = (fit, faults, shape, dx, row - SPRITE_HEIGHT + 1)
    return best


@inlined
def _slide(upper: int, lower: int, row: int) -> tuple[int, int]:
    """Return a box that is packed as the shapes are, moved down to take in one more row."""
    return (upper >> 8) | ((lower & 255) << 32), (lower >> 8) | ((row & 255) << 32)
