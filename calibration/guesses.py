"""Rough boxes for mazes: any bright patch may be one of a maze's islands of wall, which places the rest."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ..perception.grabs.scenery import LEAST_CONTRAST, Pixels, Rect, Scenery, median

THRESHOLDS = (35, 60, 90, 125, 165)  # of brightness; in any palette, one lies between corridors and walls
SMALLEST, LARGEST = 9, 250  # a patch's sides; larger ones are met again in a halved image
MOST_PATCHES = 4000  # at one size of the image
SIZE, FILL = slice(2, 4), 4  # a patch's columns, after its x and y

# What a patch must have in common with an island.
FILL_TOLERANCE = 0.12
NARROWEST, WIDEST = 0.3, 6.5  # a game pixel's width over its height
LEAST_ZOOM = 0.7

NEIGHBOURS = 40  # probes round an island, which weed out most guesses cheaply
PIXELS_A_PROBE = 48  # roughly; an island's own probes come on top of those
LEAST_LOCAL_AGREEMENT = 0.75
BRIGHTNESS_TOLERANCE = 0.3  # of the contrast between walls and corridors


class Guess(NamedTuple):
    agreement: float  # the share of the probes that bear it out
    maze: int
    box: Rect


class Island(NamedTuple):
    """A wall that touches no other, in the game's pixels."""

    scenery: Scenery
    maze: int
    x: int
    y: int
    width: int
    height: int
    fill: float  # the share of that rectangle that is wall
    nearby: Pixels  # indices of probes


def guess_mazes(scenery: Scenery, gray: Pixels) -> list[Guess]:
    """Guesses from each level of an image pyramid, best first. A maze is usually guessed many times."""
    guesses: list[Guess] = []
    scale = 1
    while min(gray.shape) >= scenery.width // 2:
        # The full size costs most, and only the smallest mazes need it.
        patches = _patches(gray, THRESHOLDS[1:3] if scale == 1 else THRESHOLDS)
        for island in _islands(scenery):
            guesses += _guesses(gray, patches, island, scale)
        # Halving also smooths away scanlines and noise.
        even = gray[: gray.shape[0] // 2 * 2, : gray.shape[1] // 2 * 2]
        gray = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale *= 2
    return sorted(guesses, reverse=True)


def _patches(gray: Pixels, thresholds: tuple[int, ...]) -> Pixels:
    """Rows of x, y, width, height and the share of that rectangle that is bright."""
    found = np.vstack([_components(gray > threshold) for threshold in thresholds])
    found = found[(found[:, SIZE].min(1) >= SMALLEST) & (found[:, SIZE].max(1) <= LARGEST)]
    found = np.unique(found, axis=0).astype(np.float32)
    found[:, FILL] /= found[:, SIZE].prod(1)
    return found[np.argsort(-found[:, FILL])[:MOST_PATCHES]]  # letters are less solid than walls


def _components(mask: Pixels) -> Pixels:
    """Rows of x, y, width, height and area."""
    return cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][1:]


@cache
def _islands(scenery: Scenery) -> list[Island]:
    islands = []
    for maze, picture in enumerate(scenery.walls):
        for x, y, width, height, area in _components(picture).tolist():
            if x > 0 and x + width < scenery.width and min(width, height) >= SMALLEST:
                distance = np.hypot(scenery.probe_x - x - width / 2, scenery.probe_y - y - height / 2)
                nearby = np.argsort(distance)[: NEIGHBOURS + width * height // PIXELS_A_PROBE]
                islands.append(Island(scenery, maze, x, y, width, height, area / (width * height), nearby))
    return islands


def _guesses(gray: Pixels, patches: Pixels, island: Island, scale: int) -> Iterator[Guess]:
    """One for each patch that could be this island, in an image that has been shrunk by `scale`."""
    scenery = island.scenery
    x, y, width, height, fill = patches.T
    zoom_x, zoom_y = width / island.width, height / island.height
    aspect = zoom_x / zoom_y
    alike = abs(fill - island.fill) < FILL_TOLERANCE
    alike &= (aspect > NARROWEST) & (aspect < WIDEST)
    alike &= np.minimum(zoom_x, zoom_y) > LEAST_ZOOM
    left, top = x - island.x * zoom_x, y - (island.y - scenery.top) * zoom_y
    right, bottom = left + scenery.width * zoom_x, top + (scenery.bottom - scenery.top) * zoom_y
    boxes = np.column_stack([left, top, right, bottom])[alike]
    if len(boxes):
        boxes = boxes[_agreement(gray, boxes, island, island.nearby) > LEAST_LOCAL_AGREEMENT]
    if len(boxes):
        agreements = _agreement(gray, boxes, island, slice(None))
        for agreement, box in zip(agreements.tolist(), (boxes * scale).tolist(), strict=True):
            yield Guess(agreement, island.maze, tuple(box))


def _agreement(gray: Pixels, boxes: Pixels, island: Island, probes: Pixels | slice) -> Pixels:
    """For each box, the share of probes that are as bright as their like by the island.

    Walls and corridors are counted apart, and the worse share is given.
    """
    is_wall = island.scenery.is_wall[island.maze]
    near = _brightness_at(island.scenery, gray, boxes, island.nearby)
    wall = median(near.T[is_wall[island.nearby]])[:, None]
    corridor = median(near.T[~is_wall[island.nearby]])[:, None]
    is_wall = is_wall[probes]
    seen = _brightness_at(island.scenery, gray, boxes, probes)
    agrees = abs(seen - np.where(is_wall, wall, corridor)) < BRIGHTNESS_TOLERANCE * (wall - corridor)
    agrees &= wall - corridor > LEAST_CONTRAST
    return np.minimum(agrees[:, is_wall].mean(1), agrees[:, ~is_wall].mean(1))


def _brightness_at(scenery: Scenery, gray: Pixels, boxes: Pixels, probes: Pixels | slice) -> Pixels:
    """`[box, probe]`."""
    x, y = scenery.place(tuple(boxes.T[..., None]), scenery.probe_x[probes], scenery.probe_y[probes])
    rows, columns = gray.shape
    return gray[y.astype(int).clip(0, rows - 1), x.astype(int).clip(0, columns - 1)].astype(np.float32)
