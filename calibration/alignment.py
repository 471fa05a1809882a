"""From a rough box to one that is right to a fraction of a pixel."""

import cv2
import numpy as np

from ..perception.grabs.scenery import Pixels, Rect, Scenery

BLURS = (2.5, 2.5, 1.5, 1.5, 1.0, 1.0)  # in game pixels, one a step: first reach, then precision


def shrink(scenery: Scenery, sums: Pixels, box: Rect, rows: int) -> Pixels:
    """The game's first `rows` rows, each pixel the exact mean of its area. NaN where that is out of the image.

    `sums` is the image's `cv2.integral`.
    """
    x, y = scenery.place(box, np.arange(scenery.width + 1), np.arange(rows + 1))
    (above, down), (before, along) = _split(y, sums.shape[0]), _split(x, sums.shape[1])
    corners = sum(
        sums.take((above + row)[:, None] * sums.shape[1] + before + column) * np.outer(weight_y, weight_x)
        for row, weight_y in enumerate((1 - down, down))
        for column, weight_x in enumerate((1 - along, along))
    )
    areas = np.outer(np.diff(above + down), np.diff(before + along))
    return np.diff(np.diff(corners, axis=0), axis=1) / np.where(areas > 0, areas, np.nan)


def _split(edges: Pixels, count: int) -> tuple[Pixels, Pixels]:
    edges = edges.clip(0, count - 1)
    whole = np.minimum(edges.astype(int), count - 2)
    return whole, edges - whole


def align(scenery: Scenery, sums: Pixels, box: Rect, maze: int) -> Rect | None:
    """Gauss-Newton steps on the four edges, with the palette free. None if the walls aren't there."""
    rows = slice(scenery.top, scenery.bottom)
    template = scenery.walls[maze, rows]
    # Dots come and go, and Stella's stripes and whatever lies round the window are no part of the template.
    steady = template | ~scenery.dot_places[rows]
    steady[:, : scenery.margin] = steady[:, -2:] = steady[:2] = steady[-3:] = False
    for blur in BLURS:
        seen = shrink(scenery, sums, box, scenery.bottom)[rows]
        moves = _step(seen, template, steady & ~np.isnan(seen), blur)
        if moves is None:
            return None
        left, top, right, bottom = moves.tolist()
        near, far = (left, scenery.top + top), (scenery.width + right, scenery.bottom + bottom)
        box = (*scenery.place(box, *near), *scenery.place(box, *far))
    return box


def _step(seen: Pixels, template: Pixels, usable: Pixels, blur: float) -> Pixels | None:
    """How far each edge should move, in game pixels."""
    if usable.mean() < 0.2:
        return None
    weight = np.maximum(cv2.GaussianBlur(usable.astype(np.float32), (0, 0), blur), 1e-6)
    seen, expected = (
        cv2.GaussianBlur(np.where(usable, picture, 0).astype(np.float32), (0, 0), blur) / weight
        for picture in (seen, template)
    )
    slope_y, slope_x = np.asarray(np.gradient(expected))
    y, x = np.nonzero(usable)
    down, along = (y + 0.5) / len(seen), (x + 0.5) / seen.shape[1]
    slope_x, slope_y, expected, seen = slope_x[usable], slope_y[usable], expected[usable], seen[usable]
    by_edge = (slope_x * (along - 1), slope_y * (down - 1), -slope_x * along, -slope_y * down)
    terms = np.array([*by_edge, expected, np.ones_like(expected)])
    corridor, wall = (np.median(seen[side]) if side.any() else np.nan for side in (expected < 0.2, expected > 0.7))
    if not wall > corridor:
        return None
    solution = np.array([0, 0, 0, 0, wall - corridor, corridor])
    for _ in range(3):  # sprites and covering windows lose their say
        trusted = terms / (1 + ((seen - solution @ terms) / (0.15 * (wall - corridor))) ** 2) ** 2
        solution = np.linalg.lstsq(trusted @ terms.T, trusted @ seen)[0]
    return (solution[:4] / solution[4]).clip(-2 * blur, 2 * blur) if solution[4] > 1 else None
