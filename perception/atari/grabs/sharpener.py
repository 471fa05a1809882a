"""Undoes the sideways smear of television filters and smooth scaling. The walls' edges show what it is."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...grabs.rectifier import NO_TAPS
from ...grabs.scenery import Pixels, median
from .scenery import BLOCK_HEIGHT, BOTTOM, LUMA, STRIPES, walls

RADIUS = len(NO_TAPS) // 2  # pixels each way
ROWS = slice(11, BOTTOM - 2, BLOCK_HEIGHT)  # no dots here, and no pills
# Ridge penalties, which keep thin lines from overshooting. Edges are much stronger in brightness than in colour.
LUMA_RIDGE = 400.0
COLOUR_RIDGE = 16.0
NEGLIGIBLE = 0.03  # a tap's weight
MOST_BLUR = 0.45  # of the walls' contrast; a greater error is a sprite


class Sharpener:
    """Two filters, fitted by ridge regression: a television smears colour much further than brightness.

    The blue maze has too little colour at its edges to show that, so the fit leans on earlier `colour_taps`.
    """

    def __init__(self, picture: Pixels, maze: int, colour_taps: tuple[float, ...]) -> None:
        seen, ideal = _examples(picture, maze)
        steps = seen - seen[:, RADIUS, None]  # from each pixel to its neighbours
        errors = ideal - seen[:, RADIUS]
        luma_steps = steps @ LUMA
        luma_errors = errors @ LUMA
        self._luma = _fit(luma_steps, luma_errors, NO_TAPS, LUMA_RIDGE)
        self._chroma = _fit(
            np.vstack(list(np.moveaxis(steps, 2, 0) - luma_steps)),
            (errors.T - luma_errors).ravel(),
            colour_taps,
            COLOUR_RIDGE,
        )
        self.colour_taps: tuple[float, ...] = tuple(round(tap, 3) for tap in self._chroma[0].tolist())
        self._needed = abs(np.hstack([self._luma, self._chroma])).max() > NEGLIGIBLE

    def sharpen(self, picture: Pixels) -> Pixels:
        if not self._needed:
            return picture
        luma = cv2.filter2D(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.CV_16S, self._luma - self._chroma)
        change = cv2.add(cv2.filter2D(picture, cv2.CV_16S, self._chroma), cv2.merge([luma] * 3))
        return cv2.add(picture, change, dtype=cv2.CV_8U)


def _examples(picture: Pixels, maze: int) -> tuple[Pixels, Pixels]:
    """Runs of pixels with no sprite in them, as `[run, x, channel]`, and the true colour of each one's middle."""
    length = 2 * RADIUS + 1
    is_wall = sliding_window_view(walls()[maze, ROWS, STRIPES:], length, 1).reshape(-1, length)
    seen = sliding_window_view(picture[ROWS, STRIPES:], (length, 3), (1, 2)).reshape(-1, length, 3)
    wall, background = (median(seen[side.all(1), RADIUS]) for side in (is_wall, ~is_wall))
    ideal = np.where(is_wall[..., None], wall, background)
    spriteless = abs((seen - ideal) @ LUMA).max(1) < MOST_BLUR * (wall - background) @ LUMA
    return seen[spriteless].astype(np.float32), ideal[spriteless, RADIUS]


def _fit(steps: Pixels, errors: Pixels, prior: tuple[float, ...], ridge: float) -> Pixels:
    """The filter that gives a pixel's error from its neighbours. Its taps sum to 0, so plain areas stay as they are."""
    ridge *= len(steps) + 1
    taps = np.linalg.solve(steps.T @ steps + ridge * np.eye(len(prior)), steps.T @ errors + ridge * np.array(prior))
    taps[RADIUS] -= taps.sum()
    return taps[None].astype(np.float32)
