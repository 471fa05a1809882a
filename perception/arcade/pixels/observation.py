"""What one frame shows."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ....game.maze import MAX_CELLS
from ....game.world import GHOST_COUNT
from ....support.record import Array, Bool, Int8, Int16, Int32, Record

UNKNOWN = -1
EMPTY, LIT = range(2)  # a cell that nothing covers
NO_BANNER, READY, GAME_OVER = range(3)
# A sprite. One that is hidden may be where it was expected, under others or in a tunnel; one that is absent is not.
ABSENT, HIDDEN, SEEN = range(3)


class ArcadeSighting(Record):
    status: Int8
    look: Int8
    x: Int16  # in maze pixels
    y: Int16
    fit: Int16  # pixels that agree with the look, less a price for those that don't
    gaze: Int8  # where a ghost's eyes point, or UNKNOWN


class ArcadeObservation(Record):
    maze: Int8  # UNKNOWN if none is in view, and then the rest is stale
    first_level: Int8  # the first with this maze in these colours
    white_walls: Bool
    banner: Int8
    score: Int32  # or UNKNOWN
    score_right: Int8  # pixels from the board's place for it
    score_down: Int8
    spare_lives: Int8
    fruit_icons: Int8
    cells: Annotated[Array, np.int8, MAX_CELLS]  # LIT, EMPTY or UNKNOWN
    lit_count: Int16
    pacman: ArcadeSighting
    ghosts: Annotated[Sequence[ArcadeSighting], ArcadeSighting, GHOST_COUNT]
    fruit: ArcadeSighting
    spare: ArcadeSighting  # to work in
    stray: ArcadeSighting
