"""Reads what is below the maze: the score, the spare lives, and the level's fruit or the mode's bears."""

from ....game.world import GHOST_COUNT
from ....support.bits import count_bits
from ....support.kernel import kernel
from ....support.record import Array
from .art import BLACK, BLANK, DIGIT_SHAPES, FRUIT_INKS, FRUIT_SHAPES, SCORE, SPRITE_HEIGHT, SPRITE_WIDTH
from .observation import UNKNOWN, Observation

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
def read_panel(seen: Observation, inks: Array) -> None:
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
