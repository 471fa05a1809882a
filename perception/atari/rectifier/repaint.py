"""Repaints a sampled picture in ALE's colours, without the blur, stripes and trails of the screen."""

from functools import cache

import numpy as np

from ....support.kernel import inlined, kernel
from ....support.record import Array
from ...pixels import Pixels
from ..palette import PALETTE
from ..pixels.art import BACKGROUND, BLUE, GHOST_INKS, PACMAN, WHITE, WIDTH
from .scenery import BOTTOM, LUMA, TOP, dot_places, walls

Rgb = tuple[float, float, float]

CORRIDOR, WALL, DOT_PLACE, DOOR = range(4)  # a layout's pixels; the pen's door is the one wall that sprites cross
NO_INK = -1
INK, WEIGHT = range(2)  # the parts of a vote
ACTORS = np.array([WHITE, PACMAN, *GHOST_INKS, BLUE])
# Distances to fruit count for more: it is coloured much like Ms. Pac-Man or a ghost, and matters less.
DISTANCE_WEIGHTS = np.where(np.isin(range(len(PALETTE)), ACTORS), 1.0, 1.5)

AFTERGLOW = 0.65  # with phosphor, up to this share of the corridors' blue lingers in a sprite
GLOW = 22  # the luma over the corridors' that may be part of a sprite or a dot
SHAPE_THRESHOLD = 0.55  # the share of its full brightness at which a blurred shape's edge lies
SAME_COLOUR = 10  # a pixel so near an ink's colour has that ink. Any other takes the ink that its neighbours vote for
VOTING_DISTANCE = 55  # a pixel so near an ink's colour has a vote, which weighs this less the distance
WINDOW = 4  # pixels each way that have a vote
QUORUM = 60  # the least weight that wins
UNLIKELY = 12.0**2  # added to a blend's error if it lacks the pixel's last colour, and if it is of two sprites


@cache
def layouts() -> Pixels:
    """Return what each pixel is part of, as `[maze, y, x]`."""
    parts = np.where(walls(), WALL, np.where(dot_places(), DOT_PLACE, CORRIDOR)).astype(np.uint8)
    parts[:, 62:67, 72:88] = DOOR
    return parts


@inlined
def _rgb(colour: Array) -> Rgb:
    return 1.0 * colour[0], 1.0 * colour[1], 1.0 * colour[2]


@inlined
def _luma_of(colour: Rgb) -> float:
    return LUMA[0] * colour[0] + LUMA[1] * colour[1] + LUMA[2] * colour[2]


@inlined
def _squared_distance(one: Rgb, other: Rgb) -> float:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2 + (one[2] - other[2]) ** 2


@inlined
def _squared_distance_to_blend(pixel: Rgb, one: Rgb, other: Rgb, halves: bool) -> float:
    """Return the squared distance to the nearest mixture of two colours, or with `halves` to their even mixture."""
    to_one = _squared_distance(pixel, one)
    to_other = _squared_distance(pixel, other)
    span = _squared_distance(one, other)
    share = 0.5 if halves else min(max((to_one - to_other + span) / (2 * span + 1e-6), 0.0), 1.0)
    return (1 - share) * to_one + share * to_other - share * (1 - share) * span


@kernel
def repaint(picture: Array, luma: Array, layout: Array, shown: Array, wall_ink: int, inks: Array, out: Array) -> None:
    """Write an ink to `out` for each pixel of the maze.

    `shown` is each ink's colour as the screen shows it, and `inks` are those that sprites may have.
    """
    corridor = _rgb(shown[BACKGROUND])
    wall = _rgb(shown[wall_ink])
    dark = int(_luma_of(corridor)) + GLOW
    half_lit = int(_luma_of(corridor) + _luma_of(wall)) // 2
    votes = np.zeros((BOTTOM, WIDTH, 2), np.int8)
    has_votes = np.zeros(BOTTOM + 2 * WINDOW, np.bool_)  # whether any lies within a window of row `index - WINDOW`
    unsure = np.empty(BOTTOM * WIDTH, np.int32)  # flat indices
    unsure_count = 0
    for y in range(TOP, BOTTOM):
        for x in range(WIDTH):
            part = layout[y, x]
            lit = (part == WALL) | (part == DOOR) | ((part == DOT_PLACE) & (luma[y, x] > half_lit))
            out[y, x] = wall_ink if lit else BACKGROUND
        for x in range(WIDTH):
            if (luma[y, x] < dark) | (layout[y, x] == WALL):
                continue
            pixel = _rgb(picture[y, x])
            if _squared_distance(pixel, wall) < SAME_COLOUR**2:
                out[y, x] = wall_ink  # a dot, or a pear in the green maze
                continue
            ink, error = _nearest_ink(pixel, shown, inks, AFTERGLOW * corridor[2])
            if error < min(_squared_distance_to_blend(pixel, corridor, wall, False), VOTING_DISTANCE**2):
                votes[y, x, INK] = ink
                votes[y, x, WEIGHT] = VOTING_DISTANCE - np.sqrt(error)
                has_votes[y : y + 2 * WINDOW + 1] = True
            if votes[y, x, WEIGHT] >= VOTING_DISTANCE - SAME_COLOUR:
                out[y, x] = ink
            else:
                unsure[unsure_count] = y * WIDTH + x
                unsure_count += 1

    tally = np.zeros(len(shown), np.int32)
    for index in unsure[:unsure_count]:
        y, x = divmod(index, WIDTH)
        winner = _count_votes(votes, y, x, tally) if has_votes[y + WINDOW] else NO_INK
        if winner == NO_INK:
            continue
        pixel = _rgb(picture[y, x])
        colour = _rgb(shown[winner])
        if out[y, x] == wall_ink:
            if _squared_distance(pixel, colour) < _squared_distance(pixel, wall):
                out[y, x] = winner
        elif luma[y, x] > (1 - SHAPE_THRESHOLD) * _luma_of(corridor) + SHAPE_THRESHOLD * _luma_of(colour):
            out[y, x] = winner


@inlined
def _nearest_ink(pixel: Rgb, shown: Array, inks: Array, least_blue: float) -> tuple[int, float]:
    """Return the nearest of `inks`, and its squared distance. Blue below `least_blue` may be mere afterglow."""
    nearest = NO_INK
    least = np.inf
    for ink in inks:
        red, green, blue = _rgb(shown[ink])
        error = _squared_distance((pixel[0], pixel[1], max(pixel[2], least_blue)), (red, green, max(blue, least_blue)))
        error *= float(DISTANCE_WEIGHTS[ink]) ** 2
        if error < least:
            nearest = ink
            least = error
    return nearest, least


@inlined
def _count_votes(votes: Array, y: int, x: int, tally: Array) -> int:
    """Return the ink of the sprite that a pixel lies in or beside, or NO_INK."""
    tally[:] = 0
    winner = 0
    for row in range(max(y - WINDOW, 0), min(y + WINDOW + 1, BOTTOM)):
        for column in range(max(x - WINDOW, 0), min(x + WINDOW + 1, WIDTH)):
            if votes[row, column, WEIGHT]:
                ink = votes[row, column, INK]
                tally[ink] += votes[row, column, WEIGHT]
                if tally[ink] > tally[winner]:
                    winner = ink
    if votes[y, x, WEIGHT] and 2 * tally[votes[y, x, INK]] > tally[winner]:  # two sprites meet here
        winner = votes[y, x, INK]
    return winner if tally[winner] >= QUORUM else NO_INK


@kernel
def unblend(picture: Array, layout: Array, shown: Array, wall_ink: int, inks: Array, last: Array) -> None:
    """Undo the mixing of each frame with the one before, by which MAME and others hide the ghosts' flicker.

    A pixel that is half one colour and half another gets the one that it didn't have in the `last` frame.
    """
    choices = np.concatenate((np.array([BACKGROUND, wall_ink]), inks))
    first_sprite = len(choices) - len(inks)
    corridor = _rgb(shown[BACKGROUND])
    wall = _rgb(shown[wall_ink])
    for y in range(TOP, BOTTOM):
        for x in range(WIDTH):
            pixel = _rgb(picture[y, x])
            if layout[y, x] == WALL or _squared_distance(pixel, corridor) < (3 * SAME_COLOUR) ** 2:
                continue
            is_dot = _squared_distance_to_blend(pixel, corridor, wall, False) < SAME_COLOUR**2  # however blurred
            least = np.inf
            newer_ink = 0
            mixed = False
            for second in range(first_sprite if is_dot else len(choices)):
                for first in range(second + 1):
                    one, other = choices[first], choices[second]
                    error = _squared_distance_to_blend(pixel, _rgb(shown[one]), _rgb(shown[other]), True)
                    if one != other:
                        lacks_last = last[y, x] != one and last[y, x] != other
                        error += UNLIKELY * (lacks_last + (first >= first_sprite))
                    if error < least:
                        least = error
                        newer_ink = one if last[y, x] == other else other
                        mixed = one != other
            if mixed and (not is_dot or least < SAME_COLOUR**2):
                for channel in range(3):
                    picture[y, x, channel] = shown[newer_ink, channel]


def unblend_score(luma: Pixels, last: Pixels) -> Pixels:
    """Return the score's luma without blending. A pixel that has just become half lit is on its way past that."""
    full = float(luma.max())
    rise = luma.astype(np.int16) - last
    halfway = (abs(luma - full / 2) < 0.2 * full) & (abs(rise) > 0.25 * full)
    return np.where(halfway, (luma + rise).clip(0, full), luma).astype(np.uint8)
