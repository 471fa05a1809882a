"""A world: all that stays the same through a game. Agents learn its geometry and speeds from here."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from .maze import Maze
from .record import Array, Bool, Float, Int8, Int16, Record

MAZE_COUNT = 4
GHOST_COUNT = 4
MAX_TILES = 32  # a side, in an arcade maze
MOUTHS = 4


class Rules(IntEnum):
    ATARI = 0
    ARCADE = 1


class World(Record):
    rules: Int8
    tile_width: Float  # pixels
    tile_height: Float
    # A pace is the time that a stretch takes, over the time that it takes her.
    ghost_pace: Annotated[Array, np.float64, GHOST_COUNT]
    blue_pace: Float
    fruit_pace: Float
    reach: Float  # frames of her travel within which a ghost touches her
    mazes: Annotated[Sequence[Maze], Maze, MAZE_COUNT]

    # The rest is the arcade's alone.
    thesis: Bool  # equal speeds, no pills or fruit, and teams of ghosts may turn back anywhere
    width: Int16  # pixels
    height: Int16
    pen_x: Int16  # its middle, straight below the way out
    pen_y: Int16
    tiles: Annotated[Array, np.uint8, MAZE_COUNT, MAX_TILES, MAX_TILES]  # each maze's characters
    mouths: Annotated[Array, np.int16, MAZE_COUNT, MOUTHS]  # the cells by which fruit comes and goes
