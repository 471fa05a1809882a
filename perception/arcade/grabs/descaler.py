"""Recovers the game's pixels from a scaled, smoothed and scanlined picture, by a Wiener filter on each axis.

Plain sampling can't: unless the zoom is a whole odd number, smoothing leaves many pixels with no line of their own.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ....support.kernel import kernel
from ....support.record import Array
from ...grabs.scenery import Pixels
from .scaling import Scaling, fade

LINES_A_PIXEL = 2  # that are used; more would cost time at a high zoom, and add little
TAPS = 10
FRACTION_BITS = 6  # of a weight; a sum can then reach twice full brightness
NOISE = 0.003  # its variance, as a share of the picture's
MISPLACEMENT = 0.1  # lines by which the measured scaling may be off
CHANNELS = 4  # of a grab: blue, green, red and a spare


class Taps(NamedTuple):
    """`[game pixel, tap]`: a pixel is a weighted sum of the screen's lines, with weights in fixed point."""

    lines: Pixels
    weights: Pixels


class Descaler:
    def __init__(self, across: Scaling, down: Scaling) -> None:
        self.shape = (len(down.gains), len(across.gains), CHANNELS)  # of the grabs that it takes
        self._across = _inverse(across)
        self._down = _inverse(down)

    def descale(self, grab: Pixels) -> Pixels:
        """The game's picture in RGB, from a BGRA grab."""
        picture = _filtered(_filtered(grab, self._down), self._across)
        return cv2.cvtColor(cv2.convertScaleAbs(cv2.max(picture, (0,) * CHANNELS)), cv2.COLOR_BGRA2RGB)


def _inverse(scaling: Scaling) -> Taps:
    """For each game pixel, the sum of nearby lines that estimates it with the least squared error."""
    lines = _best_lines(scaling)
    centres = scaling.centres[lines]
    mixing = _mixing(scaling, centres) * scaling.gains[lines, None]
    # A line that lies on a sharp edge could belong to either side, so it is trusted less.
    slack = MISPLACEMENT / scaling.zoom
    uncertainty = np.square(_mixing(scaling, centres + slack) - _mixing(scaling, centres - slack)).sum(1) / 8
    covariance = mixing @ mixing.T + np.diag(NOISE + uncertainty)

    pixels = np.arange(scaling.pixels)[:, None]
    near = np.argsort(abs(centres - (pixels + 0.5)), 1)[:, :TAPS]
    weights = np.linalg.solve(covariance[near[:, :, None], near[:, None]], mixing[near, pixels, None])[..., 0]
    weights /= (weights * scaling.gains[lines[near]]).sum(1, keepdims=True).clip(0.2)  # plain areas keep their colour
    # Rounding the running total keeps the sum of the weights.
    totals = (weights.cumsum(1) * (1 << FRACTION_BITS)).round()
    return Taps(lines[near], np.diff(totals, prepend=0).astype(np.int16))


def _best_lines(scaling: Scaling) -> Pixels:
    """The brightest and most central lines of each game pixel."""
    distances = abs(scaling.centres - (np.arange(scaling.pixels)[:, None] + 0.5))
    merit = np.where(distances <= 0.5, scaling.gains * (1 - distances), -distances)
    lines = np.unique(np.argsort(-merit, 1)[:, :LINES_A_PIXEL])
    return lines[(scaling.centres[lines] > 0) & (scaling.centres[lines] < scaling.pixels)]  # not the window's border


def _mixing(scaling: Scaling, centres: Pixels) -> Pixels:
    """`[line, game pixel]`: how much of each pixel a line shows. Scalers repeat the outermost pixels."""
    edges = np.r_[-np.inf, 1 : scaling.pixels, np.inf]
    return -np.diff(fade(centres[:, None] - edges, scaling.softness), axis=1)


def _filtered(picture: Pixels, taps: Taps) -> Pixels:
    """A new picture, each of whose rows is a weighted sum of this one's, and which lies on its side."""
    rows = np.require(picture, requirements=["C", "W"]).reshape(len(picture), -1)
    sums = np.empty((len(taps.lines), rows.shape[1]), np.int16)
    _sum_rows(sums, rows, taps.lines, taps.weights)
    return cv2.transpose(sums.reshape(len(sums), -1, CHANNELS))


@kernel
def _sum_rows(sums: Array, rows: Array, lines: Array, weights: Array) -> None:
    """In 16-bit fixed point, so that the processor does many pixels at once."""
    for y in range(len(sums)):
        total = sums[y]
        total[:] = 1 << (FRACTION_BITS - 1)  # rounds to the nearest
        for tap in range(lines.shape[1]):
            weight = weights[y, tap]
            row = rows[lines[y, tap]]
            for x in range(len(total) if weight else 0):
                total[x] += weight * row[x]
        for x in range(len(total)):
            total[x] >>= FRACTION_BITS
