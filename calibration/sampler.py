"""Picks ALE's pixels out of a grab of the screen."""

from math import ceil, floor
from typing import NamedTuple

import cv2
import numpy as np

from .scenery import BOTTOM, PANEL_BOTTOM, TOP, WIDTH, Box, Pixels, place

MOST_ROWS = 3  # of the screen, averaged for one of the game's, to even out scanlines


class Region(NamedTuple):
    """A rectangle of the screen. mss takes its `_asdict()`."""

    left: int
    top: int
    width: int
    height: int


def region_of(box: Box) -> Region:
    """The maze and the panel below it. It ends inside their outermost pixels, so as not to leave the screen."""
    left, top = place(box, 0.4, TOP + 0.4)
    right, bottom = place(box, WIDTH - 0.4, PANEL_BOTTOM - 0.4)
    return Region(floor(left), floor(top), ceil(right) - floor(left), ceil(bottom) - floor(top))


class Sampler:
    """For images of one shape, in which the maze fills `box`."""

    def __init__(self, box: Box, shape: tuple[int, ...]) -> None:
        self.shape = shape
        count = min(max(floor((box[3] - box[1]) / (BOTTOM - TOP) + 0.02), 1), MOST_ROWS)
        x, y = place(box, np.arange(WIDTH) + 0.5, (np.arange(PANEL_BOTTOM * count) + 0.5) / count)
        rows, columns = y.astype(np.intp).clip(0, shape[0] - 1), x.astype(np.intp).clip(0, shape[1] - 1)
        self._places = [rows[first::count, None] * shape[1] + columns for first in range(count)]

    def sample(self, bgra: Pixels) -> Pixels:
        """The game's rows down to the end of the panel, in RGB, with the screen's own colours."""
        pixels = np.ascontiguousarray(bgra).view(np.uint32)
        mean, *others = (pixels.take(places)[..., None].view(np.uint8) for places in self._places)
        for count, other in enumerate(others, 2):
            mean = cv2.addWeighted(mean, 1 - 1 / count, other, 1 / count, 0)
        return cv2.cvtColor(mean, cv2.COLOR_BGRA2RGB)
