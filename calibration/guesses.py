"""Rough boxes for mazes: any bright patch may be one of a maze's islands of wall, which places the rest."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ..perception.grabs.scenery import LEAST_CONTRAST, Pixels, Rect, Scenery, median

THRESHOLDS = (35, 60, 90, 125, 165)  # of brightness; in any palette, one lies between corridors and walls
SMALLEST, LARGEST = 9, 250  # a patch's sides; larger ones are met again in a halved image
PIXEL_SHAPES = (0.3, 6.5)  # a game pixel's width over its height
NEIGHBOURS = 40  # probes round an island, which weed out most guesses cheaply
MOST_PATCHES = 4000  # at one size of the image


class Guess(NamedTuple):
    agreement: float
    maze: int
    box: Rect


class Island(NamedTuple):
    scenery: Scenery
    maze: int
    x: int
    y: int
    width: int
    height: int
    fill: float
    nearby: Pixels  # probes


def guess_mazes(scenery: Scenery, gray: Pixels) -> list[Guess]:
    """Best first. A maze is usually guessed many times."""
    guesses, zoom = [], 1
    while min(gray.shape) >= scenery.width // 2:
        # The full size costs most, and only the smallest mazes need it.
        patches = _patches(gray, THRESHOLDS[1:3] if zoom == 1 else THRESHOLDS)
        for island in _islands(scenery):
            guesses += _guesses(gray, patches, island, zoom)
        # Halving also smooths away scanlines and noise.
        even = gray[: gray.shape[0] // 2 * 2, : gray.shape[1] // 2 * 2]
        gray, zoom = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * zoom
    return sorted(guesses, reverse=True)


def _patches(gray: Pixels, thresholds: tuple[int, ...]) -> Pixels:
    """Rows of x, y, width, height and the share of that rectangle that is bright."""
    found = np.vstack([_components(gray > threshold) for threshold in thresholds])
    found = found[(found[:, 2:4].min(1) >= SMALLEST) & (found[:, 2:4].max(1) <= LARGEST)]
    found = np.unique(found, axis=0).astype(np.float32)
    found[:, 4] /= found[:, 2] * found[:, 3]
    return found[np.argsort(-found[:, 4])[:MOST_PATCHES]]  # letters are less solid than walls


def _components(mask: Pixels) -> Pixels:
    return cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][1:]


@cache
def _islands(scenery: Scenery) -> list[Island]:
    islands = []
    for maze, picture in enumerate(scenery.walls):
        for x, y, width, height, area in _components(picture).tolist():
            if x > 0 and x + width < scenery.width and min(width, height) >= SMALLEST:
                distance = np.hypot(scenery.probe_x - x - width / 2, scenery.probe_y - y - height / 2)
                nearby = np.argsort(distance)[: NEIGHBOURS + width * height // 48]
                islands.append(Island(scenery, maze, x, y, width, height, area / (width * height), nearby))
    return islands


def _guesses(gray: Pixels, patches: Pixels, island: Island, zoom: int) -> Iterator[Guess]:
    scenery, (x, y, width, height, fill) = island.scenery, patches.T
    across, upright = width / island.width, height / island.height
    shape = across / upright
    alike = (abs(fill - island.fill) < 0.12) & (shape > PIXEL_SHAPES[0]) & (shape < PIXEL_SHAPES[1])
    alike &= np.minimum(across, upright) > 0.7
    left, top = x - island.x * across, y - (island.y - scenery.top) * upright
    right, bottom = left + scenery.width * across, top + (scenery.bottom - scenery.top) * upright
    boxes = np.column_stack([left, top, right, bottom])[alike]
    if len(boxes):
        boxes = boxes[_agreement(gray, boxes, island, island.nearby) > 0.75]
    if len(boxes):
        shares = _agreement(gray, boxes, island, slice(None))
        for share, box in zip(shares.tolist(), (boxes * zoom).tolist(), strict=True):
            yield Guess(share, island.maze, tuple(box))


def _agreement(gray: Pixels, boxes: Pixels, island: Island, chosen: Pixels | slice) -> Pixels:
    """For each box, the share of walls or of corridors, whichever is less, as bright as by the island."""
    is_wall = island.scenery.is_wall[island.maze]
    near = _probe(island.scenery, gray, boxes, island.nearby)
    wall = median(near.T[is_wall[island.nearby]])[:, None]
    corridor = median(near.T[~is_wall[island.nearby]])[:, None]
    seen, is_wall = _probe(island.scenery, gray, boxes, chosen), is_wall[chosen]
    right = abs(seen - np.where(is_wall, wall, corridor)) < 0.3 * (wall - corridor)
    right &= wall - corridor > LEAST_CONTRAST
    return np.minimum(right[:, is_wall].mean(1), right[:, ~is_wall].mean(1))


def _probe(scenery: Scenery, gray: Pixels, boxes: Pixels, chosen: Pixels | slice) -> Pixels:
    x, y = scenery.place(tuple(boxes.T[..., None]), scenery.probe_x[chosen], scenery.probe_y[chosen])
    rows, columns = gray.shape
    return gray[y.astype(int).clip(0, rows - 1), x.astype(int).clip(0, columns - 1)].astype(np.float32)
