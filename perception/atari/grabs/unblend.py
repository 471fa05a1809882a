"""Undoes the mixing of each frame with the one before, by which MAME and others hide the ghosts' flicker."""

import numpy as np

from ....support.kernel import kernel
from ....support.record import Array
from ...grabs.scenery import MazeFit, Pixels
from .colours import BACKGROUND
from .repaint import SAME, WALL, colour_at, gap_between, gap_to_blend, pixel_at
from .scenery import BOTTOM, LUMA, TOP, WIDTH

PILL_Y, PILL_X = np.array([18, 18, 150, 150]), np.array([10, 149, 10, 149])
PROOF = 3  # blinks in a row that change the verdict
STRANGER = 12.0**2  # added to the gap of a mixture that doesn't hold the pixel's last colour


class BlendDetector:
    """A blinking pill comes on through half its brightness only on a screen that blends. Phosphor delays no rise."""

    def __init__(self) -> None:
        self._before = np.ones(len(PILL_Y))
        self._dissent = 0

    def watch(self, picture: Pixels, seen: MazeFit, blends: bool) -> bool:
        """Whether the screen blends, given one more frame and the verdict so far."""
        span = seen.wall - seen.background
        pills = picture[PILL_Y, PILL_X] - seen.background
        lit = pills @ LUMA / max(span @ LUMA, 1)
        rising = (self._before < 0.15) & (lit > 0.35) & (abs(pills - lit[:, None] * span).max(1) < 25)
        self._before = lit
        if rising.any():
            self._dissent = self._dissent + 1 if (lit[rising].max() < 0.65) != blends else 0
        # A dropped frame hides the half, so it takes longer to believe that the blending has stopped.
        if self._dissent < (10 * PROOF if blends else PROOF):
            return blends
        self._dissent = 0
        return not blends


@kernel
def unblend(picture: Array, plan: Array, shown: Array, wall_ink: int, inks: Array, last: Array) -> None:
    """Give each pixel that is half one colour and half another the one that it didn't have in the `last` frame."""
    choices = np.empty(len(inks) + 2, np.int64)
    choices[0], choices[1] = BACKGROUND, wall_ink
    for index in range(len(inks)):
        choices[index + 2] = inks[index]
    corridor, wall = colour_at(shown, BACKGROUND), colour_at(shown, wall_ink)
    for y in range(TOP, BOTTOM):
        for x in range(WIDTH):
            pixel = pixel_at(picture, y, x)
            if plan[y, x] == WALL or gap_between(pixel, corridor) < 9 * SAME**2:
                continue
            least, new, mixed = np.inf, 0, False
            is_dot = gap_to_blend(pixel, corridor, wall) < SAME**2  # however blurred
            for later in range(2 if is_dot else len(choices)):
                for earlier in range(later + 1):
                    one, other = choices[earlier], choices[later]
                    a, b = colour_at(shown, one), colour_at(shown, other)
                    gap = gap_between(pixel, ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2))
                    if one != other:
                        gap += STRANGER * ((last[y, x] != one and last[y, x] != other) + (earlier > 1))
                    if gap < least:
                        least, new, mixed = gap, one if last[y, x] == other else other, one != other
            if mixed and (not is_dot or least < SAME**2):
                for channel in range(3):
                    picture[y, x, channel] = shown[new, channel]


def unblend_score(luma: Pixels, last: Pixels) -> Pixels:
    """A pixel that has just become half lit is on its way to the other extreme."""
    full, rise = float(luma.max()), luma.astype(np.int16) - last
    halfway = (abs(luma - full / 2) < 0.2 * full) & (abs(rise) > 0.25 * full)
    return np.where(halfway, (luma + rise).clip(0, full), luma).astype(np.uint8)
