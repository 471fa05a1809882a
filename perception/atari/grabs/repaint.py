"""Repaints a sampled picture in ALE's colours, without the blur, stripes and trails of the screen.

A pixel that matches a colour closely takes it. Any other that is bright enough to be part of a sprite takes the
colour that its neighbours vote for, since blur spoils a colour much more than it spoils a shape.
"""

import numpy as np

from ....support.kernel import inlined, kernel
from ....support.record import Array
from .colours import AFTERGLOW, BACKGROUND, DOUBTS
from .scenery import BOTTOM, LUMA, TOP, WIDTH

CORRIDOR, WALL, DOT_PLACE, DOOR = range(4)  # a plan's pixels; the pen's door is the one wall that sprites cross
NONE = -1
Rgb = tuple[float, float, float]

GLOW = 22  # the luma over the corridors' that may be part of a sprite or a dot
SAME, REACH = 10, 55  # distances between colours
WINDOW = 4  # pixels each way that have a vote
QUORUM = 60  # a vote weighs `REACH` less its distance


@kernel
def repaint(picture: Array, luma: Array, plan: Array, shown: Array, wall_ink: int, inks: Array, out: Array) -> None:
    """Write a colour's index to `out` for each pixel of the maze.

    `shown` is each colour as the screen shows it, and `inks` are those that sprites may have.
    """
    corridor, wall = colour_at(shown, BACKGROUND), colour_at(shown, wall_ink)
    dark, half_lit = int(_luma(corridor)) + GLOW, int(_luma(corridor) + _luma(wall)) // 2
    votes = np.zeros((BOTTOM, WIDTH, 2), np.int8)  # the nearest ink, and its weight
    voted = np.zeros(BOTTOM + 2 * WINDOW, np.bool_)  # by row, within a window
    doubtful, count = np.empty(BOTTOM * WIDTH, np.int32), 0
    for y in range(TOP, BOTTOM):
        for x in range(WIDTH):
            place = plan[y, x]
            lit = (place == WALL) | (place == DOOR) | ((place == DOT_PLACE) & (luma[y, x] > half_lit))
            out[y, x] = wall_ink if lit else BACKGROUND
        for x in range(WIDTH):
            if (luma[y, x] < dark) | (plan[y, x] == WALL):
                continue
            pixel = pixel_at(picture, y, x)
            if gap_between(pixel, wall) < SAME**2:
                out[y, x] = wall_ink  # a dot, or a pear in the green maze
                continue
            ink, gap = _nearest(pixel, shown, inks, AFTERGLOW * corridor[2])
            if gap < min(gap_to_blend(pixel, corridor, wall), REACH**2):
                votes[y, x, 0] = ink
                votes[y, x, 1] = REACH - np.sqrt(gap)
                voted[y : y + 2 * WINDOW + 1] = True
            if votes[y, x, 1] >= REACH - SAME:
                out[y, x] = ink
            else:
                doubtful[count] = y * WIDTH + x
                count += 1

    tally = np.zeros(len(shown), np.int32)
    for at in doubtful[:count]:
        y, x = at // WIDTH, at % WIDTH
        winner = _poll(votes, y, x, tally) if voted[y + WINDOW] else NONE
        if winner != NONE:
            pixel, colour = pixel_at(picture, y, x), colour_at(shown, winner)
            if out[y, x] == wall_ink:
                if gap_between(pixel, colour) < gap_between(pixel, wall):
                    out[y, x] = winner
            elif luma[y, x] > 0.45 * _luma(corridor) + 0.55 * _luma(colour):
                out[y, x] = winner


@inlined
def _nearest(pixel: Rgb, shown: Array, inks: Array, least_blue: float) -> tuple[int, float]:
    nearest, least = NONE, np.inf
    for index in range(len(inks)):
        ink = int(inks[index])
        red, green, blue = colour_at(shown, ink)
        gap = gap_between((pixel[0], pixel[1], max(pixel[2], least_blue)), (red, green, max(blue, least_blue)))
        gap *= float(DOUBTS[ink]) ** 2
        if gap < least:
            nearest, least = ink, gap
    return nearest, least


@inlined
def _poll(votes: Array, y: int, x: int, tally: Array) -> int:
    """The ink of the sprite that a pixel lies in or beside."""
    tally[:] = 0
    winner = 0
    for row in range(max(y - WINDOW, 0), min(y + WINDOW + 1, BOTTOM)):
        for column in range(max(x - WINDOW, 0), min(x + WINDOW + 1, WIDTH)):
            if votes[row, column, 1]:
                ink = votes[row, column, 0]
                tally[ink] += votes[row, column, 1]
                if tally[ink] > tally[winner]:
                    winner = ink
    if votes[y, x, 1] and 2 * tally[votes[y, x, 0]] > tally[winner]:  # two sprites meet here
        winner = votes[y, x, 0]
    return winner if tally[winner] >= QUORUM else NONE


@inlined
def pixel_at(picture: Array, y: int, x: int) -> Rgb:
    return 1.0 * picture[y, x, 0], 1.0 * picture[y, x, 1], 1.0 * picture[y, x, 2]


@inlined
def colour_at(colours: Array, index: int) -> Rgb:
    return 1.0 * colours[index, 0], 1.0 * colours[index, 1], 1.0 * colours[index, 2]


@inlined
def _luma(colour: Rgb) -> float:
    return LUMA[0] * colour[0] + LUMA[1] * colour[1] + LUMA[2] * colour[2]


@inlined
def gap_between(one: Rgb, other: Rgb) -> float:
    """The distance, squared."""
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2 + (one[2] - other[2]) ** 2


@inlined
def gap_to_blend(pixel: Rgb, one: Rgb, other: Rgb) -> float:
    """To the nearest mixture of two colours."""
    to_one, to_other, span = gap_between(pixel, one), gap_between(pixel, other), gap_between(one, other) + 1e-6
    share = min(max((to_one - to_other + span) / (2 * span), 0.0), 1.0)
    return (1 - share) * to_one + share * to_other - share * (1 - share) * span
