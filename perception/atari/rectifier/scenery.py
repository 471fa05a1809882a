"""What never moves in the 2600's picture, in ALE's pixels."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from ....game.atari import LEFT_EDGE, ROWS, atari_world
from ...rectifier import Scenery

WIDTH, HEIGHT = 160, 210
TOP, BOTTOM = 1, 172  # the outer wall's edges
PANEL_BOTTOM = 196  # the lives and the score end above this row
LUMA = np.array([0.299, 0.587, 0.114], np.float32)

# Walls are made of blocks. A block is probed above the place of its dot.
BLOCK_WIDTH, BLOCK_HEIGHT = 4, 12
FIRST_ROW = 2
PROBE_X = np.arange(2, WIDTH, BLOCK_WIDTH)
PROBE_Y = np.arange(FIRST_ROW + 3, BOTTOM - 2, BLOCK_HEIGHT)
SPRITE_WIDTH = 8
STRIPES = 8  # real consoles, and Stella, draw black lines over this many columns on the left
PEN_INSIDE = np.s_[:, 67:93, 68:92]
HOLLOWS = (np.s_[0, 74:86, :8], np.s_[0, 74:86, -8:])  # the first maze's, between its tunnels
# In the left half of the maze.
DOT_COLUMNS = range(8, WIDTH // 2, 2 * BLOCK_WIDTH)
DOT_ROWS = (slice(7, BOTTOM, BLOCK_HEIGHT), slice(8, BOTTOM, BLOCK_HEIGHT))
PILLS = (np.s_[14:22, 8:12], np.s_[146:154, 8:12])


@cache
def walls() -> NDArray[np.bool_]:
    """`[maze, y, x]`. A block is wall unless a sprite that runs along its row would touch it."""
    corridors = np.array([maze.exits[ROWS, LEFT_EDGE : LEFT_EDGE + WIDTH] for maze in atari_world()[0].mazes])
    touched = np.any([np.roll(corridors, step, 2) for step in range(SPRITE_WIDTH)], 0)
    blocks = ~touched.reshape(len(touched), len(ROWS), -1, BLOCK_WIDTH).any(3)
    picture = np.zeros((len(blocks), HEIGHT, WIDTH), bool)
    picture[:, TOP:BOTTOM] = True
    picture[:, FIRST_ROW : BOTTOM - 2] = blocks.repeat(BLOCK_HEIGHT, 1).repeat(BLOCK_WIDTH, 2)
    for part in (PEN_INSIDE, *HOLLOWS):
        picture[part] = False
    return picture


@cache
def dot_places() -> NDArray[np.bool_]:
    """`[y, x]`: where a dot or a pill is drawn in some maze, unless it is eaten."""
    half = np.zeros((HEIGHT, WIDTH // 2), bool)
    for x in DOT_COLUMNS:
        for rows in DOT_ROWS:
            half[rows, x : x + BLOCK_WIDTH] = True
    for pill in PILLS:
        half[pill] = True
    return np.hstack([half, half[:, ::-1]])


@cache
def scenery() -> Scenery:
    y, x = (grid.ravel() for grid in np.meshgrid(PROBE_Y, PROBE_X, indexing="ij"))
    steady = ~dot_places()[y, x] & (x >= STRIPES)
    return Scenery(
        "atari",
        walls(),
        dot_places(),
        top=TOP,
        bottom=BOTTOM,
        view_top=TOP,
        view_bottom=PANEL_BOTTOM,
        margin=STRIPES,
        panels=(np.s_[BOTTOM + 1 :],),
        probe_y=y[steady],
        probe_x=x[steady],
        probe_radius=(0, 1.5),
        gray=lambda image: cv2.cvtColor(image, cv2.COLOR_RGB2GRAY),
    )
