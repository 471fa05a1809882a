"""Reads all of an arcade frame but its sprites: the walls, the dots and pills, the lives, the banner and the score.

OpenCV halves a picture of the lit pixels three times. That gives each tile's count, which tells the maze and its dots.
"""

from functools import cache

import cv2
import numpy as np

from ....game.arcade import MIDDLE, TILE, WALL, ArcadeWorld, arcade_world
from ....game.maze import DOT, PILL, Maze
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from ... import pixels
from ...pixels import BLACK, BLANK, EMPTY, LIT, TAKEN, UNKNOWN, BaseScanner, Pixels, best_match, count_ink, take_ink
from .. import screen
from ..screen import BOTTOM, PINK, RED, RGB, SCHEMES, TOP, WHITE, YELLOW, Scheme
from .belief import GAME_OVER, NO_BANNER, READY, Observation
from .looks import load_looks

# Parts of the picture that are the same in every maze.
GATE, ABOVE_GATE = np.s_[TOP + 101, 105:119], np.s_[TOP + 99, 105:119]
PEN_FLOOR = np.s_[TOP + 131, 88:136]
WALL_FILL = np.s_[TOP + 246, 8:216:4]
DOT_PIXELS, PILL_PIXELS, ICON_PIXELS = 4, 52, 24
FEW_DOTS = 20  # tiles that may pass for dots in a cleared maze
MOST_LIVES, MOST_FRUIT = 5, 7  # icons
BANNER_TOP, BANNER_LEFT, BANNER_WIDTH = TOP + 17 * TILE, 9 * TILE, 10 * TILE
LETTERS = 4  # that make a banner; once it is up, sprites may cover all but two
UNITS_LEFT, UNITS_TOP = 6 * TILE, TILE  # the corner of the score's last digit, on the board
MOST_SHIFT = 3 * TILE  # to the right of that, in copies of the game
DIGIT_FAULTS = 9  # wrong pixels that still pass


class Scanner(BaseScanner):
    shape = (screen.HEIGHT, screen.WIDTH, 3)
    sure_error, max_error = 4, 9  # lit pixels, in the tiles that are wall in some maze. Two mazes are over 12 apart

    def __init__(self) -> None:
        inks, self._walls, self._wall_counts, fixed = _tables()
        shades = np.where(np.arange(len(RGB)) == BLACK, 0, TILE * TILE)
        super().__init__(inks, shades, [(counts, fixed) for counts in self._wall_counts])
        self._scheme = SCHEMES[0]
        self._seen = Observation.zeros()
        canvas = self._seen[0].canvas
        canvas.looks, canvas.digits[:BLANK] = load_looks()
        self._canvas_inks, self._canvas_counts = canvas.inks, canvas.counts

    def scan(self, frame: Pixels) -> Records[Observation]:
        self._see_inks(frame)
        counts = _shrink(self._shades)
        if scheme := self._identify(counts):
            self._scheme = scheme
            cv2.max(self._inks, self._walls[scheme.maze], dst=self._canvas_inks)
            cv2.subtract(counts, self._wall_counts[scheme.maze], dst=self._canvas_counts)
        self.maze = scheme.maze if scheme else UNKNOWN
        _observe(self._seen, arcade_world(), self.maze, self._scheme.first_level, self._scheme.dots, self._inks)
        return self._seen

    def _identify(self, counts: Pixels) -> Scheme | None:
        """Return the maze in view and its colours. While its walls flash, they are those of the last frame."""
        last = self._scheme
        inks = self._inks
        maze = self._nearest_maze(counts)
        if maze == last.maze and inks[WALL_FILL][0] == last.wall:
            return last
        if maze != UNKNOWN:
            fill = int(np.bincount(inks[WALL_FILL]).argmax())
            flashing = fill == WHITE and maze == last.maze and np.sum(counts == DOT_PIXELS) < FEW_DOTS
            return last if flashing else _nearest_scheme(maze, fill)
        if np.median(inks[WALL_FILL]) != BLACK:
            return None
        if (inks[PEN_FLOOR] == WHITE).all():  # they flash as outlines
            return last
        if not (inks[GATE] == PINK).mean() > 0.5 > (inks[ABOVE_GATE] == PINK).mean():
            return None
        # Only the walls are missing, as some programs that play from the screen paint them out. So go by the dots.
        middles = inks[MIDDLE::TILE, MIDDLE::TILE]
        dots = (counts == DOT_PIXELS) & (middles != BLACK)
        bare = ~np.isin(screen.tile_characters(), (DOT, PILL))
        return min(SCHEMES, key=lambda each: (np.sum(dots & (bare[each.maze] | (middles != each.dots))), each != last))


def _shrink(picture: Pixels) -> Pixels:
    """Return the mean of each tile. OpenCV halves a picture much faster than it shrinks one by eight."""
    for _ in range(3):
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return picture


def _nearest_scheme(maze: int, wall: int) -> Scheme | None:
    """Return a maze's scheme by its wall's ink, or None if red and blue are swapped, so that `Reader` can say so."""
    colours = RGB.astype(int)
    schemes = [scheme for scheme in SCHEMES if scheme.maze == maze]
    swapped = {np.square(colours - colours[scheme.wall, ::-1]).sum(1).argmin() for scheme in schemes}
    if wall in swapped - {scheme.wall for scheme in schemes}:
        return None
    return min(schemes, key=lambda scheme: np.square(colours[scheme.wall] - colours[wall]).sum())


@cache
def _tables() -> tuple[Pixels, list[Pixels], list[Pixels], Pixels]:
    """Return each colour's ink; each maze's walls, as taken pixels and as tiles; and the tiles that are ever wall."""
    walls = screen.walls().astype(np.uint8)
    inks = screen.ink_table(RGB.astype(np.float32), tuple(range(BLACK + 1, len(RGB))))
    fixed = (screen.tile_characters() == WALL).any(0).astype(np.uint8)
    return inks, list(walls * TAKEN), list(map(_shrink, walls * TILE**2)), fixed


@kernel
def _observe(
    observations: Records[Observation], worlds: Records[ArcadeWorld], maze: int, level: int, dot_ink: int, inks: Array
) -> None:
    """Read the tiles that change. On the canvas, mark the dots and letters as taken."""
    seen = observations[0]
    seen.maze = maze
    if maze == UNKNOWN:
        return
    seen.first_level = level
    fill = inks[BOTTOM - 2, 4 * TILE]  # two mazes have white edges of their own, but round a coloured fill
    seen.white_walls = inks[BOTTOM - 1, 4 * TILE] == WHITE and (fill == WHITE or fill == BLACK)
    seen.score = _read_score(seen, inks)
    seen.spare_lives = seen.fruit_icons = 0
    for left in range(2 * TILE, 2 * TILE * (MOST_LIVES + 1), 2 * TILE):
        if count_ink(inks, YELLOW, left, BOTTOM, 2 * TILE, 2 * TILE) <= ICON_PIXELS:  # CREDIT may stand there, in white
            break
        seen.spare_lives += 1
    for left in range(24 * TILE, (24 - 2 * MOST_FRUIT) * TILE, -2 * TILE):
        if 2 * TILE * TILE - count_ink(inks, BLACK, left, BOTTOM, 2 * TILE, TILE) <= DOT_PIXELS:
            break
        seen.fruit_icons += 1
    seen.banner = _read_banner(seen.canvas.inks, seen.banner)
    _read_cells(seen, worlds[0].mazes[maze], dot_ink)


@kernel
def _read_score(seen: Observation, inks: Array) -> int:
    """Return the score, or UNKNOWN. If it isn't where it last was, look for the 0 in which every score ends."""
    digits = seen.canvas.digits
    score = _score_at(inks, digits, UNITS_LEFT + seen.score_right, UNITS_TOP + seen.score_down)
    if score != UNKNOWN:
        return score
    least = DIGIT_FAULTS + 1
    for top in range(TILE // 2, TOP - TILE + 1):
        for left in range(UNITS_LEFT - TILE, UNITS_LEFT + MOST_SHIFT + 1):
            faults = best_match(inks, left, top, digits[:1])[1]
            if faults < least and _score_at(inks, digits, left, top) != UNKNOWN:
                seen.score_right, seen.score_down = left - UNITS_LEFT, top - UNITS_TOP
                least = faults
    return _score_at(inks, digits, UNITS_LEFT + seen.score_right, UNITS_TOP + seen.score_down)


@kernel
def _score_at(inks: Array, digits: Array, left: int, top: int) -> int:
    after, faults = best_match(inks, left + TILE, top, digits)
    score = pixels.read_digits(inks, left, top, digits, DIGIT_FAULTS)
    return score if after == BLANK and faults <= DIGIT_FAULTS and score % 10 == 0 else UNKNOWN


@kernel
def _read_banner(inks: Array, last: int) -> int:
    """Return READY, GAME_OVER or NO_BANNER, by counting the tiles that hold a letter.

    A letter keeps to its row of tiles, which a sprite does not. A flashing ghost's red face does, but is on white.
    """
    for banner, ink in ((READY, YELLOW), (GAME_OVER, RED)):
        letters = 0
        for left in range(BANNER_LEFT, BANNER_LEFT + BANNER_WIDTH, TILE):
            inside = count_ink(inks, ink, left, BANNER_TOP, TILE, TILE)
            if inside > TILE and count_ink(inks, ink, left, BANNER_TOP - 2, TILE, TILE + 4) == inside:
                letters += count_ink(inks, WHITE, left, BANNER_TOP, TILE, TILE) <= DOT_PIXELS
        if letters >= (LETTERS // 2 if banner == last else LETTERS):
            take_ink(inks, ink, BANNER_LEFT, BANNER_TOP, BANNER_WIDTH, TILE)
            return banner
    return NO_BANNER


@inlined
def _read_cells(seen: Observation, maze: Maze, ink: int) -> None:
    inks = seen.canvas.inks
    seen.lit_count = 0
    for cell in range(maze.cell_count):
        x, y = maze.cell_x[cell], maze.cell_y[cell] + TOP
        if not pixels.starts_with_dot(maze, cell):
            seen.cells[cell] = EMPTY
            continue
        dark = count_ink(inks, BLACK, x - 1, y - 1, 2, 2)
        if maze.is_pill[cell]:
            left, top = x - MIDDLE, y - MIDDLE
            corners = inks[top, left] | inks[top + 7, left] | inks[top, left + 7] | inks[top + 7, left + 7]
            lit = corners == BLACK and count_ink(inks, ink, left, top, TILE, TILE) > PILL_PIXELS - 2 * TILE
            take_ink(inks, ink, left, top, TILE, TILE)
        else:
            lit = dark <= 2 and seen.canvas.counts[y // TILE, x // TILE] <= 2 * DOT_PIXELS - dark
            take_ink(inks, ink, x - 1, y - 1, 2, 2)
        seen.cells[cell] = LIT if lit else EMPTY if dark == DOT_PIXELS else UNKNOWN
        seen.lit_count += lit
