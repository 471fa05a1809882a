"""Repaints a sampled picture in ALE's colours, without the blur, stripes and trails of the screen.

A pixel that matches a colour closely takes it. Any other that is bright enough to be part of a sprite takes the
colour that its neighbours vote for, since blur spoils a colour much more than it spoils a shape.
"""

import numpy as np

from ....support.kernel import inlined, kernel
from ....support.record import Array
from .colours import AFTERGLOW, BACKGROUND, DISTANCE_WEIGHTS
from .rgb import Rgb, colour_at, luma_of, pixel_at, squared_distance, squared_distance_to_blend
from .scenery import BOTTOM, TOP, WIDTH

CORRIDOR, WALL, DOT_PLACE, DOOR = range(4)  # a layout's pixels; the pen's door is the one wall that sprites cross
NO_INK = -1
INK, WEIGHT = range(2)  # the parts of a vote

GLOW = 22  # the luma over the corridors' that may be part of a sprite or a dot
SHAPE_THRESHOLD = 0.55  # the share of its full brightness at which a blurred shape's edge lies
SAME_COLOUR = 10  # the distance within which a pixel needs no vote
VOTING_DISTANCE = 55  # that within which it has one; a vote weighs this, less the distance
WINDOW = 4  # pixels each way that have a vote
QUORUM = 60  # the least weight that wins


@kernel
def repaint(picture: Array, luma: Array, layout: Array, shown: Array, wall_ink: int, inks: Array, out: Array) -> None:
    """Write an ink to `out` for each pixel of the maze.

    `shown` is each ink's colour as the screen shows it, and `inks` are those that sprites may have.
    """
    corridor = colour_at(shown, BACKGROUND)
    wall = colour_at(shown, wall_ink)
    dark = int(luma_of(corridor)) + GLOW
    half_lit = int(luma_of(corridor) + luma_of(wall)) // 2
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
            pixel = pixel_at(picture, y, x)
            if squared_distance(pixel, wall) < SAME_COLOUR**2:
                out[y, x] = wall_ink  # a dot, or a pear in the green maze
                continue
            ink, error = _nearest_ink(pixel, shown, inks, AFTERGLOW * corridor[2])
            if error < min(squared_distance_to_blend(pixel, corridor, wall), VOTING_DISTANCE**2):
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
        pixel = pixel_at(picture, y, x)
        colour = colour_at(shown, winner)
        if out[y, x] == wall_ink:
            if squared_distance(pixel, colour) < squared_distance(pixel, wall):
                out[y, x] = winner
        elif luma[y, x] > (1 - SHAPE_THRESHOLD) * luma_of(corridor) + SHAPE_THRESHOLD * luma_of(colour):
            out[y, x] = winner


@inlined
def _nearest_ink(pixel: Rgb, shown: Array, inks: Array, least_blue: float) -> tuple[int, float]:
    """The nearest of `inks`, and its squared distance. Blue below `least_blue` may be the corridor's afterglow."""
    nearest = NO_INK
    least = np.inf
    for index in range(len(inks)):
        ink = int(inks[index])
        red, green, blue = colour_at(shown, ink)
        error = squared_distance((pixel[0], pixel[1], max(pixel[2], least_blue)), (red, green, max(blue, least_blue)))
        error *= float(DISTANCE_WEIGHTS[ink]) ** 2
        if error < least:
            nearest = ink
            least = error
    return nearest, least


@inlined
def _count_votes(votes: Array, y: int, x: int, tally: Array) -> int:
    """The ink of the sprite that a pixel lies in or beside."""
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
