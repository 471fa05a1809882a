"""What never moves in the arcade's picture."""

from functools import cache, reduce

import cv2
import numpy as np

from ....game.arcade import TILE
from ...grabs.scenery import Pixels, Scenery
from ..screen import BOTTOM, HEIGHT, TOP, WIDTH, dot_places, walls

CORNER = 15  # columns at each end of the bottom panel, where neither lives nor fruit are drawn


def brightest_channel(image: Pixels) -> Pixels:
    """The arcade's measure of brightness. Luma would lose its blue walls and their red edges."""
    return reduce(cv2.max, cv2.split(image)[:3])


@cache
def scenery() -> Scenery:
    """Probes are at the corners of tiles, where no dot is, except those at the rim of some maze's wall."""
    y, x = (grid.ravel() for grid in np.mgrid[TOP + TILE : BOTTOM : TILE, TILE:WIDTH:TILE])
    around = np.array([walls()[:, y + down, x + across] for down in (-2, 1) for across in (-2, 1)])
    steady = (around == around[0]).all((0, 1))
    return Scenery(
        "arcade",
        walls(),
        np.logical_or.reduce(dot_places()),
        top=TOP,
        bottom=BOTTOM,
        view_top=0,
        view_bottom=HEIGHT,
        margin=2,
        panels=(np.s_[: TOP - 1], np.s_[BOTTOM + 1 :, :CORNER], np.s_[BOTTOM + 1 :, -CORNER:]),
        probe_y=y[steady],
        probe_x=x[steady],
        probe_radius=(1.5, 1.5),  # the monitor stands on its side, so its scanlines may be imitated either way
        gray=brightest_channel,
    )
