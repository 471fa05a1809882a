"""What never moves in the 2600's picture, in ALE's pixels."""

from functools import cache

import cv2
import numpy as np

from ....game.atari import LEFT_EDGE, ROWS, atari_world
from ...rectifier import Pixels, Scenery
from ..pixels.art import HEIGHT, MAZE_BOTTOM, SPRITE_WIDTH, WIDTH

TOP, BOTTOM = 1, MAZE_BOTTOM  # the outer wall's edges
PANEL_BOTTOM = 196  # the lives and the score end above this row
LUMA = np.array([0.299, 0.587, 0.114], np.float32)

BLOCK_WIDTH, BLOCK_HEIGHT = 4, 12  # walls are made of blocks
FIRST_ROW = 2  # of pixels, in which those begin
STRIPES = 8  # real consoles, and Stella, draw black lines over this many columns on the left
PEN_INSIDE = np.s_[:, 67:93, 68:92]
HOLLOWS = (np.s_[0, 74:86, :8], np.s_[0, 74:86, -8:])  # the first maze's, between its tunnels


@cache
def walls() -> Pixels:
    """Return a mask, `[maze, y, x]`, of the walls: the blocks that no sprite touches as it runs along their row."""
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
def dot_places() -> Pixels:
    """Return a mask, `[y, x]`, of where a dot or a pill is drawn in some maze."""
    y, x = np.ogrid[:HEIGHT, : WIDTH // 2]
    half = np.isin(y % BLOCK_HEIGHT, (7, 8)) & (y < BOTTOM) & (x >= 8) & (x // BLOCK_WIDTH % 2 == 0)
    half[14:22, 8:12] = half[146:154, 8:12] = True  # the pills
    return np.hstack([half, half[:, ::-1]])


@cache
def scenery() -> Scenery:
    """Return the 2600's scenery. Each block is probed above the place of its dot."""
    y, x = np.mgrid[FIRST_ROW + 3 : BOTTOM - 2 : BLOCK_HEIGHT, 2:WIDTH:BLOCK_WIDTH].reshape(2, -1)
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
