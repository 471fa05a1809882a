"""The influence map as colours on the floor."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ..agents.agent import Thoughts
from .scene import Image, Scene

# Blue and orange stay apart in every common kind of colour blindness.
BEST = (10, 125, 225)
NEUTRAL = (8, 9, 16)
WORST = (190, 85, 0)
PALETTE = np.stack(
    [np.interp(range(256), (1, 128, 255), channel) for channel in zip(WORST, NEUTRAL, BEST, strict=True)], 1
).astype(np.uint8)[:, None]
LOW_PERCENTILE = 10  # a few deadly cells would otherwise leave all others one shade
BLUR = (1.5, 2.0)  # across and down, in half pixels
FAR_FROM_CELLS = 4e-3  # where the cells' blurred weight is less, the floor fades to neutral


class Scale(NamedTuple):
    """The values that are drawn as `WORST`, as `NEUTRAL`, and as `BEST`."""

    low: float
    middle: float
    high: float


def values_shown(thoughts: Thoughts, cause: str | None) -> np.ndarray | None:
    """The whole map, or one cause's part of it."""
    values = thoughts.causes.get(cause) if cause else thoughts.influence
    return None if values is None else np.nan_to_num(np.asarray(values, np.float64))


def scale_of(values: np.ndarray) -> Scale:
    """It follows the map itself, as only differences between cells steer her."""
    high = values.max(initial=-np.inf)
    if not (others := values[values < high]).size:
        return Scale(high, high, high)
    low, middle = np.percentile(values if high > np.median(values) else others, (LOW_PERCENTILE, 50))
    return Scale(low, middle, high) if low < middle or middle == values.min() else Scale(values.min(), middle, high)


def heat_map(scene: Scene, values: np.ndarray, shape: Sequence[int]) -> Image:
    """A picture of that shape, whose colour at each cell follows its value."""
    # At half size, which the blur hides. One layer sums the cells' heat, and the other counts the cells.
    layers = np.zeros((shape[0] // 2, shape[1] // 2, 2), np.float32)
    places = scene.state.graph.places
    if values.shape == (len(places),):
        x, y = ((places + scene.viewport.offset) // 2).astype(int).T
        at = y.clip(0, layers.shape[0] - 1), x.clip(0, layers.shape[1] - 1)
        layers[(*at, 0)] = _heat(values)
        layers[(*at, 1)] = 1
    heat, cells = cv2.split(cv2.GaussianBlur(layers, (0, 0), BLUR[0], None, BLUR[1]))
    shades = cv2.convertScaleAbs(heat / (cells + FAR_FROM_CELLS), alpha=127, beta=128)
    return np.asarray(cv2.resize(cv2.applyColorMap(shades, PALETTE), shape[::-1]), np.uint8)


def _heat(values: np.ndarray) -> np.ndarray:
    """From -1 to 1."""
    low, middle, high = scale_of(values)
    span = np.where(values > middle, high - middle, middle - low)
    return np.divide(values - middle, span, out=np.zeros_like(values), where=span > 0).clip(-1, 1)
