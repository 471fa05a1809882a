"""Measures imitated scanlines: a pattern of dark lines, whose period need not be that of the game's pixels."""

import numpy as np

from ...grabs.scenery import Pixels

SPECTRUM_SIZE = 1 << 15  # fine enough to carry the pattern on from the maze into the panels
LONGEST_PERIOD = 8  # lines, or two game pixels if that is more
HARMONICS = 4
LEAST_DEPTH = 0.02  # a weaker pattern does no harm
LEAST_EXPLAINED = 0.5  # the share of the variance that shows a pattern to be real
RIDGE = 1e-3  # aliasing makes some harmonics coincide


def scanline_gains(strips: Pixels, plain: Pixels, zoom: float) -> Pixels:
    """Each line's brightness, with 1 for the brightest.

    `strips` is `[strip, line]`, and `plain` marks where a strip would be of one brightness but for scanlines.
    """
    shown = strips * plain
    levels = shown.sum(1, keepdims=True) / plain.sum(1, keepdims=True).clip(1)
    expected = (levels * plain).sum(0)
    known = expected > 0
    ripple = np.where(known, shown.sum(0) / expected.clip(1e-9) - 1, 0)
    if not known.any() or ripple[known].std() < LEAST_DEPTH:
        return np.ones(len(ripple))
    pattern = _periodic_part(ripple, known, max(LONGEST_PERIOD, 2 * zoom))
    if (ripple - pattern)[known].var() > (1 - LEAST_EXPLAINED) * ripple[known].var():
        return np.ones(len(ripple))
    return ((1 + pattern) / np.percentile(1 + pattern, 95)).clip(0)


def _periodic_part(values: Pixels, known: Pixels, longest_period: float) -> Pixels:
    """A Fourier series at the strongest frequency, fitted to the known values and evaluated everywhere."""
    frequencies = np.fft.rfftfreq(SPECTRUM_SIZE)
    power = abs(np.fft.rfft(values, SPECTRUM_SIZE)) * (frequencies >= 1 / longest_period)
    angles = 2 * np.pi * frequencies[power.argmax()] * np.outer(np.arange(len(values)), np.arange(1, HARMONICS + 1))
    basis = np.hstack([np.cos(angles), np.sin(angles)])
    terms = basis[known]
    normal = terms.T @ terms + RIDGE * len(terms) * np.eye(2 * HARMONICS)
    return basis @ np.linalg.solve(normal, terms.T @ values[known])
