"""A world: all that stays the same through a game. Agents learn its geometry and speeds from here."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from .maze import Maze
from .record import Array, Float, Record

MAZE_COUNT = 4
GHOST_COUNT = 4


class World(Record):
    """The 2600's, and the start of any other platform's. A world's type chooses its rules."""

    tile_width: Float  # pixels
    tile_height: Float
    # A pace is the time that a stretch takes, over the time that it takes her.
    ghost_pace: Annotated[Array, np.float64, GHOST_COUNT]
    blue_pace: Float
    fruit_pace: Float
    reach: Float  # frames of her travel within which a ghost touches her
    mazes: Annotated[Sequence[Maze], Maze, MAZE_COUNT]
