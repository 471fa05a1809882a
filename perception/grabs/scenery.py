"""What never moves in the game's picture, in ALE's pixels, and how well a picture agrees with it."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...game.atari import LEFT_EDGE, ROWS, atari_world

Pixels = NDArray[Any]
Rect = tuple[float, float, float, float]  # left, top, right, bottom: edges, not pixel centres

WIDTH, HEIGHT = 160, 210
BLANK_FRAME = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
TOP, BOTTOM = 1, 172  # the outer wall's edges
PANEL_BOTTOM = 196  # the lives and the score end above this row
LUMA = np.array([0.299, 0.587, 0.114], np.float32)

# Walls are made of blocks. A block is probed above the place of its dot.
BLOCK_WIDTH, BLOCK_HEIGHT, FIRST_ROW = 4, 12, 2
PROBE_X = np.arange(2, WIDTH, BLOCK_WIDTH)
PROBE_Y = np.arange(FIRST_ROW + 3, BOTTOM - 2, BLOCK_HEIGHT)
SPRITE_WIDTH = 8
STRIPES = 8  # real consoles, and Stella, draw black lines over this many columns on the left

LEAST_CONTRAST = 25.0  # in luma, between walls and corridors
WHOLE = 0.96  # the least fit of a maze in plain view; leaves room for a mouse pointer
SPRITE_SHARE = 0.06  # of the corridors, at most


@cache
def walls() -> NDArray[np.bool_]:
    """`[maze, y, x]`. A block is wall unless a sprite that runs along its row would touch it."""
    corridors = np.array([maze.exits[ROWS, LEFT_EDGE : LEFT_EDGE + WIDTH] for maze in atari_world()[0].mazes])
    touched = np.any([np.roll(corridors, step, 2) for step in range(SPRITE_WIDTH)], 0)
    blocks = ~touched.reshape(len(touched), len(ROWS), -1, BLOCK_WIDTH).any(3)
    picture = np.zeros((len(blocks), HEIGHT, WIDTH), bool)
    picture[:, TOP:BOTTOM] = True
    picture[:, FIRST_ROW : BOTTOM - 2] = blocks.repeat(BLOCK_HEIGHT, 1).repeat(BLOCK_WIDTH, 2)
    picture[:, 67:93, 68:92] = False  # inside the pen
    picture[0, 74:86, :8] = picture[0, 74:86, -8:] = False  # the first maze's hollows, between its tunnels
    return picture


@cache
def dot_places() -> NDArray[np.bool_]:
    """`[y, x]`: where a dot or a pill is drawn in some maze, unless it is eaten."""
    half = np.zeros((HEIGHT, WIDTH // 2), bool)
    for x in range(8, 80, 8):
        half[7:BOTTOM:BLOCK_HEIGHT, x : x + 4] = half[8:BOTTOM:BLOCK_HEIGHT, x : x + 4] = True
    half[14:22, 8:12] = half[146:154, 8:12] = True
    return np.hstack([half, half[:, ::-1]])


@cache
def probes() -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.bool_]]:
    """The y and x of one pixel in each block, and `[maze, probe]`: whether that is a wall."""
    y, x = (grid.ravel() for grid in np.meshgrid(PROBE_Y, PROBE_X, indexing="ij"))
    steady = ~dot_places()[y, x] & (x >= STRIPES)
    return y[steady], x[steady], walls()[:, y[steady], x[steady]]


class MazeFit(NamedTuple):
    maze: int
    fit: float  # the share of the maze that looks as it should
    wall: Pixels  # colours as they were seen
    background: Pixels


def match(colours: Pixels, in_view: Pixels | slice = slice(None)) -> MazeFit:
    """The maze that best explains the RGB `colours` seen at the probes, whatever the palette."""
    colours, is_wall = colours[in_view], probes()[2][:, in_view]
    luma = colours @ LUMA
    maze = int(np.argmax(is_wall @ (luma - luma.mean()) / np.sqrt(is_wall.sum(1))))
    on_walls, off_walls = colours[is_wall[maze]], colours[~is_wall[maze]]
    wall, background = median(on_walls), median(off_walls)
    if (wall - background) @ LUMA < LEAST_CONTRAST:
        return MazeFit(maze, 0.0, wall, background)
    reach = 0.4**2 * np.square(wall - background).sum()
    walls_seen = np.mean(np.square(on_walls - wall).sum(1) < reach)
    corridors_seen = np.mean(np.square(off_walls - background).sum(1) < reach)
    return MazeFit(maze, float(min(walls_seen, corridors_seen + SPRITE_SHARE)), wall, background)


def match_picture(picture: Pixels) -> MazeFit:
    """For a picture in ALE's geometry."""
    y, x, _ = probes()
    return match(picture.reshape(-1, 3).take(y * WIDTH + x, 0).astype(np.float32))


def median(colours: Pixels) -> Pixels:
    """Along the first axis; several times quicker than `np.median` on so few."""
    return np.sort(colours, 0)[len(colours) // 2].astype(np.float32)


def place(box: Rect, x: Any, y: Any) -> tuple[Any, Any]:
    """Where ALE's coordinates lie in an image whose maze fills `box`."""
    left, top, right, bottom = box
    return left + x * (right - left) / WIDTH, top + (y - TOP) * (bottom - top) / (BOTTOM - TOP)
