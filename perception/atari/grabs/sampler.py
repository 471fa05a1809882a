"""`Sampler`: picks the 2600's pixels out of a grab of the screen."""

from math import floor

import cv2
import numpy as np

from ...grabs.scenery import Pixels, Rect
from .scenery import PANEL_BOTTOM, WIDTH, scenery

MOST_ROWS = 3  # of the screen, averaged for one of the game's, to even out scanlines
LEAST_SPACING = 0.2  # between those, in game pixels
LEAST_SCANLINE_DEPTH = 2  # in levels of a channel


class Sampler:
    """Works on BGRA images like the one given, in which the maze fills `box`."""

    def __init__(self, box: Rect, bgra: Pixels) -> None:
        self.shape = bgra.shape
        zoom = (box[3] - box[1]) / (scenery().bottom - scenery().top)
        count = min(max(floor(zoom + 0.02), 1), MOST_ROWS)
        offsets = (np.arange(count) - (count - 1) / 2) * max(1 / zoom, LEAST_SPACING)
        self._places = self._places_at(box, 0.5 + offsets)
        # Without scanlines the middle row is enough, and is the least likely to stray into the next pixel.
        probed = bgra.reshape(-1, 4)[self._places[:, scenery().probe_y, scenery().probe_x]]
        if np.median(np.ptp(probed, axis=0).max(1)) < LEAST_SCANLINE_DEPTH:
            self._places = self._places_at(box, np.array([0.5]))

    def _places_at(self, box: Rect, heights: Pixels) -> Pixels:
        """`[height, y, x]`: flat indices of the screen's pixels at these heights within the game's."""
        x, y = scenery().place(box, np.arange(WIDTH) + 0.5, heights[:, None] + np.arange(PANEL_BOTTOM))
        rows = y.astype(np.intp).clip(0, self.shape[0] - 1)
        columns = x.astype(np.intp).clip(0, self.shape[1] - 1)
        return rows[..., None] * self.shape[1] + columns

    def sample(self, bgra: Pixels) -> Pixels:
        """The game's rows down to the end of its view, in RGB, with the screen's own colours."""
        pixels = np.ascontiguousarray(bgra).view(np.uint32)
        mean, *others = (pixels.take(places)[..., None].view(np.uint8) for places in self._places)
        for count, other in enumerate(others, 2):
            mean = cv2.addWeighted(mean, 1 - 1 / count, other, 1 / count, 0)
        return cv2.cvtColor(mean, cv2.COLOR_BGRA2RGB)
