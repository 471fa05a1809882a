"""The parts that the two pixel readers share: a frame's inks and maze, the score, the dots and debouncing.

A scanner turns one frame into an observation. A kernel then plays the reader's own copy of the game, its belief, on by
the rules, and corrects it by that observation. An ink is a colour's index in the platform's palette.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..game.game_state import GameState
from ..game.maze import MAX_CELLS, Maze
from ..game.state import Game, has_dot, put_dot, take_dot
from ..game.world import ROLL_OVER
from ..support.kernel import inlined, kernel
from ..support.record import Array, Bool, Int8, Int16, Int32, Record, Records

Pixels = NDArray[Any]

UNKNOWN = -1
EMPTY, LIT = range(2)  # how a cell looks
BLACK = 0  # the first ink of both palettes
TAKEN = 31  # the ink that is given to a pixel once it is accounted for
RUN = 16  # pixels that are compared with the last frame's at once
RUN_WORDS = RUN * 3 // 8
DIGITS, DIGIT_WIDTH = 6, 8
BLANK = 10  # the shape after the 9, which stands in place of a leading zero


class BaseObservation(Record):
    """What one frame shows, with nothing inferred. Each platform adds its sprites."""

    maze: Int8  # UNKNOWN if the frame shows none, and then the other fields are stale
    white_walls: Bool  # as they flash between levels
    cells: Annotated[Array, np.int8, MAX_CELLS]  # EMPTY, LIT, or UNKNOWN under a sprite
    lit_count: Int16
    score: Int32  # or UNKNOWN
    spare_lives: Int8


class BaseBelief(Record):
    """What a reader remembers from one frame to the next. Each platform adds its own filters."""

    game: Game  # at the moment that the sprites show, which may be a frame before the score and the dots
    trial: Game  # scratch space
    joined: Bool  # `game` has been started from a picture
    stick: Int8  # the joystick at the last observation
    score: Int32  # as shown, with its roll-overs
    still: Int32  # frames since anyone moved
    disagreement: Annotated[Array, np.int16, MAX_CELLS]  # for how long each cell has not looked as believed


class BaseScanner(ABC):
    """The first steps of a scan: each pixel's ink, and which maze is in view.

    `inks` gives the ink of each of `coded_colours`, and `shades` gives each ink a grey. Shrunk to one value a tile,
    the picture of those greys is compared with `mazes`: each is its tiles, and a mask of those that never change.
    """

    shape: tuple[int, int, int]
    sure_error: float  # the mean error of a tile, below which no other maze can fit better
    max_error: float

    def __init__(self, inks: Pixels, shades: Pixels, mazes: Sequence[tuple[Pixels, Pixels]]) -> None:
        self.maze = UNKNOWN  # in the last frame
        self._table = np.column_stack([inks, shades[inks]]).astype(np.uint8)
        self._mazes = [(tiles, fixed, cv2.countNonZero(fixed)) for tiles, fixed in mazes]
        self._last_frame = np.zeros(self.shape, np.uint8)
        self._inks, self._shades = (np.full(self.shape[:2], value) for value in self._table[0])

    @abstractmethod
    def scan(self, frame: Pixels) -> Records[Any]:
        """Return what an RGB frame shows, in a record that the next call overwrites."""

    def _see_inks(self, frame: Pixels) -> None:
        _look_up(self._inks, self._shades, np.ascontiguousarray(frame), self._last_frame, self._table)

    def _nearest_maze(self, tiles: Pixels) -> int:
        """Return the maze that a frame's tiles show, or UNKNOWN."""

        def error(maze: int) -> float:
            expected, fixed, count = self._mazes[maze]
            return cv2.norm(tiles, expected, cv2.NORM_L1, fixed) / count

        if self.maze != UNKNOWN and error(self.maze) <= self.sure_error:
            return self.maze
        maze = min(range(len(self._mazes)), key=error)
        return maze if error(maze) <= self.max_error else UNKNOWN


class BaseReader:
    """A pixel reader: its scanner tells what a frame shows, and its kernel `follow` brings the state up to that."""

    def __init__(self, scanner: BaseScanner, follow: Callable[..., None], beliefs: Any, state: GameState) -> None:
        self.shape = scanner.shape
        self.sees_maze = False
        self._scanner = scanner
        self._follow = follow
        self._beliefs = beliefs
        self._state = state

    def read(self, frame: Pixels, frames: int = 1, stick: int | None = None) -> GameState:
        """Return the state, in a record that the next call overwrites."""
        seen = self._scanner.scan(frame)
        self.sees_maze = self._scanner.maze != UNKNOWN
        stick = UNKNOWN if stick is None else int(stick)
        self._follow(self._state.games, self._beliefs, self._state.worlds, seen, int(frames), stick)
        return self._state


def coded_colours() -> Pixels:
    """Return the RGB colour of each 15-bit code: the middle of the 8 levels of each channel that it stands for."""
    codes = np.arange(1 << 15, dtype="<u2").view(np.uint8).reshape(1, -1, 2)
    return cv2.cvtColor(codes, cv2.COLOR_BGR5552RGB)[0] + np.float32(4)


@kernel
def _look_up(inks: Array, shades: Array, frame: Array, last_frame: Array, table: Array) -> None:
    """Bring the inks, the shades and `last_frame` up to `frame`. Few pixels change, so unchanged runs are skipped."""
    pixels = frame.reshape(-1, 3)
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
        for at in range(np.uint64(run * RUN), np.uint64(run * RUN + RUN)):  # unsigned indices are quicker
            code = np.uint64((pixels[at, 0] >> 3 << 10) | (pixels[at, 1] >> 3 << 5) | (pixels[at, 2] >> 3))
            inks.flat[at], shades.flat[at] = table[code, 0], table[code, 1]


@inlined
def count_ink(inks: Array, ink: int, left: int, top: int, width: int, height: int) -> int:
    count = 0
    for y in range(top, top + height):
        for x in range(left, left + width):
            count += inks[np.uint64(y), np.uint64(x)] == ink
    return count


@inlined
def take_ink(inks: Array, ink: int, left: int, top: int, width: int, height: int) -> None:
    """Mark a box's pixels of one ink as accounted for. The box may wrap round the sides, as in a tunnel."""
    for y in range(max(top, 0), min(top + height, len(inks))):
        for x in range(left, left + width):
            wrapped = x - inks.shape[1] * (x >= inks.shape[1])  # a negative index wraps by itself
            if inks[y, wrapped] == ink:
                inks[y, wrapped] = TAKEN


@inlined
def best_match(inks: Array, left: int, top: int, shapes: Array) -> tuple[int, int]:
    """Return which of `shapes` is most like the box with this corner, and by how many pixels they differ.

    Each shape is as wide as a digit, and holds the count of pixels that aren't black in each of its square blocks.
    """
    _, rows, columns = shapes.shape
    block = DIGIT_WIDTH // columns
    lit = np.zeros(rows * columns, np.int8)
    for y in range(rows * block):
        for x in range(DIGIT_WIDTH):
            lit[y // block * columns + x // block] += inks[np.uint64(top + y), np.uint64(left + x)] != BLACK
    best = 0
    least = rows * block * DIGIT_WIDTH
    for shape, counts in enumerate(shapes[:].reshape(len(shapes), -1)):
        faults = 0
        for index in range(len(lit)):
            faults += abs(lit[index] - counts[index])
        if faults < least:
            best = shape
            least = faults
    return best, least


@inlined
def read_digits(inks: Array, left: int, top: int, digits: Array, most_faults: int) -> int:
    """Return the number whose last digit has this corner, or UNKNOWN."""
    number = 0
    for place in range(DIGITS - 1, -1, -1):
        digit, faults = best_match(inks, left - DIGIT_WIDTH * place, top, digits)
        if faults > most_faults or (digit == BLANK and (number or place == 0)):
            return UNKNOWN
        number = 10 * number + digit % BLANK
    return number


@inlined
def score_gain(belief: BaseBelief, seen: BaseObservation) -> int:
    """Return the points that would take the believed score to the one shown, through a roll-over if need be."""
    return 0 if seen.score == UNKNOWN else (seen.score - belief.score) % ROLL_OVER


@inlined
def join_score(belief: BaseBelief, seen: BaseObservation) -> bool:
    """Believe the score shown. Tell whether this may still be the same game, which then keeps its roll-overs."""
    last = belief.score % ROLL_OVER
    shown = last if seen.score == UNKNOWN else seen.score
    same_game = 0 < last <= shown
    belief.score = shown + (belief.score - last) * same_game
    return same_game


@inlined
def starts_with_dot(maze: Maze, cell: int) -> bool:
    return has_dot(maze, cell)  # pyright: ignore[reportArgumentType]


@inlined
def debounce_dot(belief: BaseBelief, cell: int, lit: bool, weight: int, patience: int) -> bool:
    """Believe how a cell looks once the weights of the frames that disagree reach `patience`. Tell if its dot went."""
    game = belief.game
    there = has_dot(game, cell)
    belief.disagreement[cell] = 0 if there == lit else belief.disagreement[cell] + weight
    if belief.disagreement[cell] < patience:
        return False
    belief.disagreement[cell] = 0
    if there:
        take_dot(game, cell)
    else:
        put_dot(game, cell)
        game.dots_left += 1
    return there
