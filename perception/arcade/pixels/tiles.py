"""Reads the tiles that change: dots and pills, the lives, the row of fruit, and READY! or GAME OVER."""

import numpy as np

from ....game.arcade import MIDDLE, TILE, ArcadeWorld
from ....game.maze import Maze
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from ..screen import BLACK, BOTTOM, RED, TOP, WHITE, YELLOW
from .observation import EMPTY, GAME_OVER, LIT, NO_BANNER, READY, UNKNOWN, ArcadeObservation
from .score import read_score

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
def read_tiles(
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
    seen.score = read_score(seen, inks, digits)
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
