"""Finds and reads the score. The board has it on the grid of tiles, but copies of the game put it a little aside."""

from ....game.arcade import TILE
from ....support.kernel import inlined, kernel
from ....support.record import Array
from ..screen import BLACK, TOP
from .observation import UNKNOWN, ArcadeObservation

DIGITS = 6
LAST_LEFT = DIGITS * TILE  # the last digit's corner, on the board
LAST_TOP = TILE
MOST_SHIFT = 3 * TILE  # to the right of that
BLANK = 10
DIGIT_FAULTS = 9  # wrong pixels that still pass
BLOCK = 2  # pixels a side: a digit's features are the lit pixels in each


@kernel
def read_score(seen: ArcadeObservation, inks: Array, digits: Array) -> int:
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
