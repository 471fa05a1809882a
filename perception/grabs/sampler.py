"""Picks the game's pixels out of a grab of the screen."""

from math import ceil, floor
from typing import NamedTuple

import cv2
import numpy as np

from .scenery import Pixels, Rect, Scenery

MOST_ROWS = 3  # of the screen, averaged for one of the game's, to even out scanlines


class Region(NamedTuple):
    """A rectangle of the screen. mss takes its `_asdict()`."""

    left: int
    top: int
    width: int
    height: int


def region_of(scenery: Scenery, box: Rect) -> Region:
    """The maze and its panels. It ends inside their outermost pixels, so as not to leave the screen."""
    left, top = scenery.place(box, 0.4, scenery.view_top + 0.4)
    right, bottom = scenery.place(box, scenery.width - 0.4, scenery.view_bottom - 0.4)
    return Region(floor(left), floor(top), ceil(right) - floor(left), ceil(bottom) - floor(top))


class Sampler:
    """For BGRA images like this one, in which the maze fills `box`."""

    def __init__(self, scenery: Scenery, box: Rect, bgra: Pixels) -> None:
        self._scenery, self.shape = scenery, bgra.shape
        zoom = (box[3] - box[1]) / (scenery.bottom - scenery.top)
        count = min(max(floor(zoom + 0.02), 1), MOST_ROWS)
        self._places = self._aim(box, 0.5 + (np.arange(count) - (count - 1) / 2) * max(1 / zoom, 0.2))
        # Without scanlines the middle row is enough, and is the least likely to stray into the next pixel.
        y, x = scenery.probe_y, scenery.probe_x
        if np.median(np.ptp(bgra.reshape(-1, 4)[self._places[:, y, x]], axis=0).max(1)) < 2:
            self._places = self._aim(box, np.array([0.5]))

    def _aim(self, box: Rect, heights: Pixels) -> Pixels:
        """`[height, y, x]`: flat indices of the screen's pixels at these heights within the game's."""
        scenery = self._scenery
        x, y = scenery.place(box, np.arange(scenery.width) + 0.5, heights[:, None] + np.arange(scenery.view_bottom))
        rows, columns = y.astype(np.intp).clip(0, self.shape[0] - 1), x.astype(np.intp).clip(0, self.shape[1] - 1)
        return rows[..., None] * self.shape[1] + columns

    def sample(self, bgra: Pixels) -> Pixels:
        """The game's rows down to the end of its view, in RGB, with the screen's own colours."""
        pixels = np.ascontiguousarray(bgra).view(np.uint32)
        mean, *others = (pixels.take(places)[..., None].view(np.uint8) for places in self._places)
        for count, other in enumerate(others, 2):
            mean = cv2.addWeighted(mean, 1 - 1 / count, other, 1 / count, 0)
        return cv2.cvtColor(mean, cv2.COLOR_BGRA2RGB)
