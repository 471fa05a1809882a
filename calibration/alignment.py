"""Refines a rough box until it is right to a fraction of a pixel, by Gauss-Newton alignment with the walls' picture."""

import cv2
import numpy as np

from ..perception.grabs.scenery import Pixels, Rect, Scenery

BLURS = (2.5, 2.5, 1.5, 1.5, 1.0, 1.0)  # in game pixels, one a step: first for reach, then for precision
LEAST_USABLE = 0.2  # the share of the maze that must be in the image
SURELY_CORRIDOR, SURELY_WALL = 0.2, 0.7  # in the blurred picture of the walls
OUTLIER = 0.15  # an error that counts for little, as a share of the walls' contrast
REWEIGHTINGS = 3
EDGES, CONTRAST = slice(4), 4  # the parts of a solution; its last is the corridors' brightness


def shrink(scenery: Scenery, sums: Pixels, box: Rect, rows: int) -> Pixels:
    """The game's first `rows` rows, each pixel the exact mean of its area. NaN where that is out of the image.

    `sums` is the image's `cv2.integral`, which is interpolated at the corners of the game's pixels.
    """
    x, y = scenery.place(box, np.arange(scenery.width + 1), np.arange(rows + 1))
    whole_y, fraction_y = _whole_and_fraction(y, sums.shape[0])
    whole_x, fraction_x = _whole_and_fraction(x, sums.shape[1])
    corners = sum(
        sums.take((whole_y + row)[:, None] * sums.shape[1] + whole_x + column) * np.outer(weight_y, weight_x)
        for row, weight_y in enumerate((1 - fraction_y, fraction_y))
        for column, weight_x in enumerate((1 - fraction_x, fraction_x))
    )
    areas = np.outer(np.diff(whole_y + fraction_y), np.diff(whole_x + fraction_x))
    return np.diff(np.diff(corners, axis=0), axis=1) / np.where(areas > 0, areas, np.nan)


def _whole_and_fraction(edges: Pixels, count: int) -> tuple[Pixels, Pixels]:
    edges = edges.clip(0, count - 1)
    whole = np.minimum(edges.astype(int), count - 2)
    return whole, edges - whole


def align(scenery: Scenery, sums: Pixels, box: Rect, maze: int) -> Rect | None:
    """The box with its four edges moved to fit the maze, in any colours. None if the walls aren't there."""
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
    """How far each edge should move, in game pixels."""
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
    seen = seen[usable]
    expected = expected[usable]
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
