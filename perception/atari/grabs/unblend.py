"""Undoes the mixing of each frame with the one before, by which MAME and others hide the ghosts' flicker."""

import numpy as np

from ....support.kernel import kernel
from ....support.record import Array
from ...grabs.scenery import MazeFit, Pixels
from .colours import BACKGROUND
from .repaint import SAME_COLOUR, WALL
from .rgb import colour_at, midway, pixel_at, squared_distance, squared_distance_to_blend
from .scenery import BOTTOM, LUMA, TOP, WIDTH

PILL_Y, PILL_X = np.array([18, 18, 150, 150]), np.array([10, 149, 10, 149])
# A pill's brightness, as a share of the walls'.
DARK = 0.15
HALF_LIT_FROM = 0.35
HALF_LIT_TO = 0.65
MAX_TINT = 25  # more shows that a sprite is over the pill
# Blinks in a row that change the verdict. A dropped frame hides the half brightness, so its absence proves less.
BLINKS_TO_START = 3
BLINKS_TO_STOP = 30

SCENERY_CHOICES = 2  # the corridor and the wall, which come before the sprites' inks
UNLIKELY = 12.0**2  # added to a mixture's error if it lacks the pixel's last colour, and if it is of two sprites


class BlendDetector:
    """Detects frame blending from the blinking pills: only with it does one light up by way of half brightness."""

    def __init__(self) -> None:
        self._last_brightness = np.ones(len(PILL_Y))
        self._contrary_blinks = 0

    def watch(self, picture: Pixels, seen: MazeFit, blends: bool) -> bool:
        """Whether the screen blends, given one more frame and the verdict so far."""
        span = seen.wall - seen.background
        pills = picture[PILL_Y, PILL_X] - seen.background
        brightness = pills @ LUMA / max(span @ LUMA, 1)
        uncovered = abs(pills - brightness[:, None] * span).max(1) < MAX_TINT
        rising = (self._last_brightness < DARK) & (brightness > HALF_LIT_FROM) & uncovered
        self._last_brightness = brightness
        if rising.any():
            half_lit = brightness[rising].max() < HALF_LIT_TO
            self._contrary_blinks = self._contrary_blinks + 1 if half_lit != blends else 0
        if self._contrary_blinks < (BLINKS_TO_STOP if blends else BLINKS_TO_START):
            return blends
        self._contrary_blinks = 0
        return not blends


@kernel
def unblend(picture: Array, layout: Array, shown: Array, wall_ink: int, inks: Array, last: Array) -> None:
    """Give each pixel that is half one colour and half another the one that it didn't have in the `last` frame."""
    choices = np.empty(SCENERY_CHOICES + len(inks), np.int64)
    choices[0] = BACKGROUND
    choices[1] = wall_ink
    for index in range(len(inks)):
        choices[SCENERY_CHOICES + index] = inks[index]
    corridor = colour_at(shown, BACKGROUND)
    wall = colour_at(shown, wall_ink)
    for y in range(TOP, BOTTOM):
        for x in range(WIDTH):
            pixel = pixel_at(picture, y, x)
            if layout[y, x] == WALL or squared_distance(pixel, corridor) < (3 * SAME_COLOUR) ** 2:
                continue
            is_dot = squared_distance_to_blend(pixel, corridor, wall) < SAME_COLOUR**2  # however blurred
            least = np.inf
            newer_ink = 0
            mixed = False
            for second in range(SCENERY_CHOICES if is_dot else len(choices)):
                for first in range(second + 1):
                    one = choices[first]
                    other = choices[second]
                    error = squared_distance(pixel, midway(colour_at(shown, one), colour_at(shown, other)))
                    if one != other:
                        lacks_last = last[y, x] != one and last[y, x] != other
                        error += UNLIKELY * (lacks_last + (first >= SCENERY_CHOICES))
                    if error < least:
                        least = error
                        newer_ink = one if last[y, x] == other else other
                        mixed = one != other
            if mixed and (not is_dot or least < SAME_COLOUR**2):
                for channel in range(3):
                    picture[y, x, channel] = shown[newer_ink, channel]


def unblend_score(luma: Pixels, last: Pixels) -> Pixels:
    """The score's luma without blending. A pixel that has just become half lit is on its way to the other extreme."""
    full = float(luma.max())
    rise = luma.astype(np.int16) - last
    halfway = (abs(luma - full / 2) < 0.2 * full) & (abs(rise) > 0.25 * full)
    return np.where(halfway, (luma + rise).clip(0, full), luma).astype(np.uint8)
