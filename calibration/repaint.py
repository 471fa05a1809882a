"""Repaints a sampled picture in ALE's colours, without the blur, stripes and trails of the screen."""

import numpy as np

from ..game.kernel import inlined, kernel
from ..game.record import Array
from .scenery import PANEL_BOTTOM, WIDTH

CORRIDOR, WALL, DOT_PLACE = range(3)  # what a maze's plan holds
NONE = -1
Rgb = tuple[float, float, float]

SAME = 8**2  # squared distances between colours
PLAIN = 20**2
REACH = 55
WINDOW = 4  # pixels each way that have a say in a blurred pixel's colour
QUORUM = 60


@kernel
def repaint(
    picture: Array, plan: Array, shown: Array, ground: Array, inks: Array, rows: tuple[int, int], out: Array
) -> None:
    """Write a colour's index to `out` for each pixel of `rows`.

    `shown` is each colour as the screen shows it, `ground` the colours of the corridors and the walls, and
    `inks` those that sprites may have.
    """
    floor, wall = _colour(shown, ground[0]), _colour(shown, ground[1])
    votes = np.zeros((PANEL_BOTTOM, WIDTH, 2), np.int8)  # the nearest ink, and how near
    doubtful, count = np.empty(PANEL_BOTTOM * WIDTH, np.int32), 0
    for y in range(rows[0], rows[1]):
        for x in range(WIDTH):
            pixel = _colour(picture[y], x)
            walled = plan[y, x] == WALL or (plan[y, x] == DOT_PLACE and _share(pixel, floor, wall) > 0.5)
            out[y, x] = ground[1] if walled else ground[0]
            if _gap(pixel, wall if walled else floor) < PLAIN:
                continue
            off_scenery = _gap_to_blend(pixel, floor, wall)
            ink, gap = _nearest(pixel, shown, inks)
            if gap < min(off_scenery, REACH**2):
                votes[y, x, 0] = ink
                votes[y, x, 1] = REACH - np.sqrt(gap)
            if gap < min(off_scenery, SAME):
                out[y, x] = ink
            elif off_scenery > SAME:
                doubtful[count] = y * WIDTH + x
                count += 1

    tally = np.zeros(len(shown), np.int32)
    for at in doubtful[:count]:
        y, x = at // WIDTH, at % WIDTH
        winner = _poll(votes, y, x, tally)
        if winner != NONE:
            pixel, under, over = _colour(picture[y], x), _colour(shown, out[y, x]), _colour(shown, winner)
            nearer = _gap_to_blend(pixel, under, over) < _gap_to_blend(pixel, floor, wall)
            if nearer and _share(pixel, under, over) > 0.55:
                out[y, x] = winner


@inlined
def _nearest(pixel: Rgb, shown: Array, inks: Array) -> tuple[int, float]:
    nearest, least = NONE, np.inf
    for ink in inks:
        gap = _gap(pixel, _colour(shown, ink))
        if gap < least:
            nearest, least = ink, gap
    return nearest, least


@inlined
def _poll(votes: Array, y: int, x: int, tally: Array) -> int:
    """The ink of the sprite that a pixel lies in or beside."""
    tally[:] = 0
    winner = 0
    for row in range(max(y - WINDOW, 0), min(y + WINDOW + 1, PANEL_BOTTOM)):
        for column in range(max(x - WINDOW, 0), min(x + WINDOW + 1, WIDTH)):
            if votes[row, column, 1]:
                ink = votes[row, column, 0]
                tally[ink] += votes[row, column, 1]
                if tally[ink] > tally[winner]:
                    winner = ink
    return winner if tally[winner] >= QUORUM else NONE


@inlined
def _colour(colours: Array, index: int) -> Rgb:
    return 1.0 * colours[index, 0], 1.0 * colours[index, 1], 1.0 * colours[index, 2]


@inlined
def _gap(one: Rgb, other: Rgb) -> float:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2 + (one[2] - other[2]) ** 2


@inlined
def _share(pixel: Rgb, under: Rgb, over: Rgb) -> float:
    """How much of `over` is in the blend with `under` that is nearest to the pixel."""
    span = _gap(under, over) + 1e-6
    return min(max((_gap(pixel, under) - _gap(pixel, over) + span) / (2 * span), 0.0), 1.0)


@inlined
def _gap_to_blend(pixel: Rgb, under: Rgb, over: Rgb) -> float:
    share = _share(pixel, under, over)
    return (1 - share) * _gap(pixel, under) + share * _gap(pixel, over) - share * (1 - share) * _gap(under, over)
