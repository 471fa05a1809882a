"""An `Observation`: what one frame shows, and nothing that has to be inferred."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ....game.maze import MAX_CELLS
from ....game.world import GHOST_COUNT
from ....support.record import Array, Bool, Int8, Int16, Int32, Record

UNKNOWN = -1
EMPTY = 0
LIT = 1


class Sighting(Record):
    """A sprite, at the place that RAM held one frame earlier."""

    seen: Bool
    clear: Bool  # so nearly whole that its shape, and not only its place, can be trusted
    shape: Int8  # in its sheet in art.py
    x: Int16
    y: Int16


class Observation(Record):
    maze: Int8  # UNKNOWN if the frame shows none, and then the other fields are stale
    white_walls: Bool
    cells: Annotated[Array, np.int8, MAX_CELLS]  # EMPTY, LIT, or UNKNOWN under a sprite
    lit_count: Int16
    pacman: Sighting
    ghosts: Annotated[Sequence[Sighting], Sighting, GHOST_COUNT]  # those in their own colours
    blues: Annotated[Sequence[Sighting], Sighting, GHOST_COUNT]  # in no order: they all look alike
    flashing: Bool  # the blue ghosts are white
    fruit: Sighting
    # Below the maze. Each may be UNKNOWN.
    score: Int32
    spare_lives: Int8
    fruit_kind: Int8
    ghost_count: Int8
