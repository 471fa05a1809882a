"""Measures how a window scales the game's picture. Scalers treat rows and columns apart, so each axis has its own fit.

A line is a row or a column of the screen. The functions work along the last axis of their arrays.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ....game.arcade import MIDDLE
from ...grabs.scenery import Pixels, Rect
from ..screen import HEIGHT, WIDTH, walls
from .scanlines import scanline_gains
from .scenery import brightest_channel, scenery

SOFTNESSES = np.array([0.02, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0, 1.2, 1.45])
SHIFTS = np.linspace(-0.5, 0.5, 9)  # lines by which each end of the picture may miss its place in the box
OUTSIDE, INSIDE = 1.5, 0.5  # game pixels of a wall's edge that are fitted; further in, the wall has another colour
MAX_ERROR = 0.3  # of one sample, as a share of the walls' brightness, so that a sprite can't outweigh the rest
TIE_BREAK = 0.002  # of the mean error, in favour of sharp pictures that end on whole lines


class Scaling(NamedTuple):
    """How one axis of the game's picture falls on the screen's lines."""

    start: float  # the picture's edges, in lines
    end: float
    pixels: int  # the game's, between those
    softness: float  # game pixels over which one fades into the next: 0 for nearest-neighbour, and 1 for bilinear
    gains: Pixels  # each line's brightness, which scanlines bring below 1

    @property
    def zoom(self) -> float:
        return (self.end - self.start) / self.pixels

    @property
    def centres(self) -> Pixels:
        """The middle of each line, in game pixels."""
        return (np.arange(len(self.gains)) + 0.5 - self.start) / self.zoom

    def lines_at_pixels(self) -> Pixels:
        """For each game pixel, the brightest of the lines that show it."""
        distances = abs(self.centres - (np.arange(self.pixels)[:, None] + 0.5))
        return np.argmin(distances + (distances < 0.5) * -self.gains, 1)


def fade(distance: Pixels, softness: float | Pixels) -> Pixels:
    """How much of what lies beyond an edge shows at a distance past that edge."""
    return (distance / softness + 0.5).clip(0, 1)


def measure_scaling(grab: Pixels, box: Rect, maze: int) -> tuple[Scaling, Scaling]:
    """The scaling across and down, from the walls of a maze that fills `box`."""
    gray = brightest_channel(grab)
    wall = walls()[maze]
    left, top = scenery().place(box, 0, 0)
    right, bottom = scenery().place(box, WIDTH, HEIGHT)
    across = Scaling(left, right, WIDTH, 0, np.ones(gray.shape[1]))
    down = Scaling(top, bottom, HEIGHT, 0, np.ones(gray.shape[0]))
    across = _with_scanlines(across, gray[down.lines_at_pixels()], wall)
    down = _with_scanlines(down, gray.T[across.lines_at_pixels()], wall.T)
    return _fit_edges(across, _evened(gray, across, down), wall), _fit_edges(
        down, _evened(gray.T, down, across), wall.T
    )


def _with_scanlines(scaling: Scaling, strips: Pixels, wall: Pixels) -> Scaling:
    """`strips` is `[game pixel on the other axis, line]`. Inside a straight wall, only scanlines vary the light."""
    inside = _eroded(wall, 1, MIDDLE)
    pixel_of_line = scaling.centres.astype(int).clip(0, scaling.pixels - 1)
    return scaling._replace(gains=scanline_gains(strips, inside[:, pixel_of_line], scaling.zoom))


def _evened(gray: Pixels, scaling: Scaling, other: Scaling) -> Pixels:
    """`[game pixel on the other axis, line]`: the brightness without scanlines."""
    chosen = other.lines_at_pixels()
    return gray[chosen] / np.outer(other.gains[chosen], scaling.gains).clip(0.05)


def _fit_edges(scaling: Scaling, strips: Pixels, wall: Pixels) -> Scaling:
    """A grid search for the two ends and the softness that best explain how walls fade into corridors."""
    lines, edges, signs, seen = _edge_samples(scaling, strips, wall)
    starts = _candidates(scaling.start)[:, None, None, None]
    ends = _candidates(scaling.end)[:, None, None]
    softnesses = SOFTNESSES[:, None]
    distances = signs * ((lines + 0.5 - starts) * scaling.pixels / (ends - starts) - edges)
    expected = fade(distances, softnesses)  # [start, end, softness, sample]
    # A wall's rim may be brighter or darker than its fill.
    levels = (expected * seen).sum(-1, keepdims=True) / (np.square(expected).sum(-1, keepdims=True) + 1e-9)
    errors = np.minimum(abs(levels.clip(0.7, 1.4) * expected - seen), MAX_ERROR).mean(-1, keepdims=True)
    errors += TIE_BREAK * (softnesses + (starts % 1 != 0) + (ends % 1 != 0))
    start, end, softness, _ = np.unravel_index(errors.argmin(), errors.shape)
    return scaling._replace(start=starts.flat[start], end=ends.flat[end], softness=SOFTNESSES[softness])


def _candidates(edge: float) -> Pixels:
    """Places near an edge, on a grid that includes the whole lines."""
    step = SHIFTS[1] - SHIFTS[0]
    return round(edge / step) * step + SHIFTS


def _edge_samples(scaling: Scaling, strips: Pixels, wall: Pixels) -> Pixels:
    """For each line near a straight edge: its index, the edge's place, its side, and its brightness from 0 to 1."""
    black = np.median(strips[~wall[:, scaling.centres.astype(int).clip(0, scaling.pixels - 1)]][::7])
    steps = np.diff(wall.astype(np.int8), axis=1, prepend=wall[:, :1])
    samples = []
    peaks = []
    for sign in (1, -1):  # the wall lies after the edge, or before it
        straight = _eroded(steps == sign, MIDDLE, 0)
        for edge in np.flatnonzero(straight.any(0)):
            distances = sign * (scaling.centres - edge)
            near = np.flatnonzero((distances > -OUTSIDE) & (distances < MIDDLE - 1) & (scaling.gains > 0.3))
            brightness = np.median(strips[np.ix_(straight[:, edge], near)], 0) - black
            peaks.append(brightness.max(initial=0))
            samples += [
                (line, edge, sign, value)
                for line, value in zip(near, brightness, strict=True)
                if distances[line] < INSIDE + 0.1
            ]
    return np.reshape(samples, (-1, 4)).T / np.array([1, 1, 1, max(np.median(peaks), 1)])[:, None]


def _eroded(mask: Pixels, rows: int, columns: int) -> Pixels:
    """Where the mask also holds for so many rows and columns each way."""
    kernel = np.ones((2 * rows + 1, 2 * columns + 1), np.uint8)
    return cv2.erode(mask.astype(np.uint8, order="C"), kernel, borderValue=(0,)) > 0
