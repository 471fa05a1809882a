"""Finds boxes that may hold a maze: guesses rough ones from bright patches, and aligns one to a fraction of a pixel.

Any bright patch may be one of a maze's islands of wall, which places the rest.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ..perception.rectifier import LEAST_CONTRAST, Pixels, Rect, Scenery, median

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
    """Return guesses from each level of an image pyramid, best first. A maze is usually guessed many times."""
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
    """Return the bright patches, as rows of x, y, width, height and the share of that box that is bright."""
    found = np.vstack([_components(gray > threshold) for threshold in thresholds])
    found = found[(found[:, SIZE].min(1) >= SMALLEST) & (found[:, SIZE].max(1) <= LARGEST)]
    found = np.unique(found, axis=0).astype(np.float32)
    found[:, FILL] /= found[:, SIZE].prod(1)
    return found[np.argsort(-found[:, FILL])[:MOST_PATCHES]]  # letters are less solid than walls


def _components(mask: Pixels) -> Pixels:
    """Return a mask's connected parts, as rows of x, y, width, height and area."""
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
    """Yield a guess for each patch that could be this island, in an image that has been shrunk by `scale`."""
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
        for agreement, box in zip(_agreement(gray, boxes, island, slice(None)), boxes * scale, strict=True):
            yield Guess(float(agreement), island.maze, tuple(box.tolist()))


def _agreement(gray: Pixels, boxes: Pixels, island: Island, probes: Pixels | slice) -> Pixels:
    """Return, for each box, the share of wall or of corridor probes (the worse) that look like those by the island."""
    scenery = island.scenery

    def brightness_at(probes: Pixels | slice) -> Pixels:
        x, y = scenery.place(tuple(boxes.T[..., None]), scenery.probe_x[probes], scenery.probe_y[probes])
        return pixels_at(gray, x, y).astype(np.float32)

    is_wall = scenery.is_wall[island.maze]
    near = brightness_at(island.nearby)
    wall = median(near.T[is_wall[island.nearby]])[:, None]
    corridor = median(near.T[~is_wall[island.nearby]])[:, None]
    is_wall = is_wall[probes]
    agrees = abs(brightness_at(probes) - np.where(is_wall, wall, corridor)) < BRIGHTNESS_TOLERANCE * (wall - corridor)
    agrees &= wall - corridor > LEAST_CONTRAST
    return np.minimum(agrees[:, is_wall].mean(1), agrees[:, ~is_wall].mean(1))


def pixels_at(image: Pixels, x: Pixels, y: Pixels) -> Pixels:
    """Return an image's pixels at some places. Past its edges, its last pixels repeat."""
    return image[y.astype(int).clip(0, image.shape[0] - 1), x.astype(int).clip(0, image.shape[1] - 1)]


# Refines a rough box until it is right to a fraction of a pixel, by Gauss-Newton alignment with the walls' picture.

BLURS = (2.5, 2.5, 1.5, 1.5, 1.0, 1.0)  # in game pixels, one a step: first for reach, then for precision
LEAST_USABLE = 0.2  # the share of the maze that must be in the image
SURELY_CORRIDOR, SURELY_WALL = 0.2, 0.7  # in the blurred picture of the walls
OUTLIER = 0.15  # an error that counts for little, as a share of the walls' contrast
REWEIGHTINGS = 3
EDGES, CONTRAST = slice(4), 4  # the parts of a solution; its last is the corridors' brightness


def shrink(scenery: Scenery, sums: Pixels, box: Rect, rows: int) -> Pixels:
    """Return the game's first `rows` rows, each pixel the exact mean of its area, or NaN if out of the image.

    `sums` is the image's `cv2.integral`, which is interpolated at the corners of the game's pixels.
    """
    x, y = scenery.place(box, np.arange(scenery.width + 1), np.arange(rows + 1))
    x, y = x.clip(0, sums.shape[1] - 1), y.clip(0, sums.shape[0] - 1)
    for edges in (y, x):
        whole = np.minimum(edges.astype(int), len(sums) - 2)
        sums = np.diff(sums[whole] + (edges - whole)[:, None] * (sums[whole + 1] - sums[whole]), axis=0).T
    areas = np.outer(np.diff(y), np.diff(x))
    return sums / np.where(areas > 0, areas, np.nan)


def align(scenery: Scenery, sums: Pixels, box: Rect, maze: int) -> Rect | None:
    """Return the box with its four edges moved to fit the maze, in any colours, or None if the walls aren't there."""
    rows = slice(scenery.top, scenery.bottom)
    template = scenery.walls[maze, rows]
    # Dots come and go, and Stella's stripes and whatever lies round the window are no part of the template.
    inner = np.zeros_like(template)
    inner[2:-3, scenery.margin : -2] = True
    steady = inner & (template | ~scenery.dot_places[rows])
    for blur in BLURS:
        seen = shrink(scenery, sums, box, scenery.bottom)[rows]
        moves = _step(seen, template, steady & ~np.isnan(seen), blur)
        if moves is None:
            return None
        left, top, right, bottom = moves.tolist()
        top_left = scenery.place(box, left, scenery.top + top)
        bottom_right = scenery.place(box, scenery.width + right, scenery.bottom + bottom)
        box = (*top_left, *bottom_right)
    return box


def _step(seen: Pixels, template: Pixels, usable: Pixels, blur: float) -> Pixels | None:
    """Return how far each edge should move, in game pixels, or None if too little of a maze shows."""
    if usable.mean() < LEAST_USABLE:
        return None
    weight = np.maximum(cv2.GaussianBlur(usable.astype(np.float32), (0, 0), blur), 1e-6)
    seen, expected = (
        cv2.GaussianBlur(np.where(usable, picture, 0).astype(np.float32), (0, 0), blur) / weight
        for picture in (seen, template)
    )
    slope_y, slope_x = (slope[usable] for slope in np.asarray(np.gradient(expected)))
    y, x = np.nonzero(usable)
    across, down = (x + 0.5) / usable.shape[1], (y + 0.5) / usable.shape[0]
    seen, expected = seen[usable], expected[usable]
    by_edge = (slope_x * (across - 1), slope_y * (down - 1), -slope_x * across, -slope_y * down)
    jacobian = np.array([*by_edge, expected, np.ones_like(expected)])

    sides = (expected < SURELY_CORRIDOR, expected > SURELY_WALL)
    corridor, wall = (np.median(seen[side]) if side.any() else np.nan for side in sides)
    if not wall > corridor:
        return None
    solution = np.array([0, 0, 0, 0, wall - corridor, corridor])
    for _ in range(REWEIGHTINGS):  # by Geman and McClure's weights, so that sprites and covering windows don't count
        errors = (seen - solution @ jacobian) / (OUTLIER * (wall - corridor))
        weighted = jacobian / (1 + errors**2) ** 2
        solution = np.linalg.lstsq(weighted @ jacobian.T, weighted @ seen)[0]
    if not solution[CONTRAST] > 1:
        return None
    return (solution[EDGES] / solution[CONTRAST]).clip(-2 * blur, 2 * blur)
