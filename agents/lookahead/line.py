"""A line: a sequence of moves, held as the game that it leads to and what it has earned."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...game.state import Game
from ...support.record import Array, Bool, Float, Int8, Int16, Int32, Record
from ..map_agent import LAYER
from .learnt.heads import DEATHS, HEADS
from .learnt.network import Accumulator

# What a line's value is made of. The first are the network's heads, and the estimate is whatever they can't split.
CAUSES = ("dots", "ghosts", "fruit", "time", "danger", LAYER, "estimate")
DANGER = DEATHS
USER_LAYER = HEADS
ESTIMATE = HEADS + 1

MAX_WIDTH = 1024  # lines kept at each depth for their value
MAX_EXTRA = 128  # and those kept so that the map is whole
MAX_LINES = 4 * (MAX_WIDTH + MAX_EXTRA)
NO_LINE = -1


class Line(Record):
    accumulator: Accumulator
    game: Game
    value: Float
    by_cause: Annotated[Array, np.float64, ESTIMATE]  # the rest of its value is the estimate
    discount: Float  # on what it earns next: how likely the ghosts are to be where it has them
    place: Int32  # lines that share one are transpositions of each other
    cell: Int16
    first_move: Int8
    pills: Int8  # eaten on the way
    position_bucket: Int8  # from 0 to 3, which tells positions apart within a cell
    planned: Bool  # it follows the last plan
    floods: Bool  # it is the first line to have reached its cell
    only_floods: Bool  # and is kept for no other reason


class Generation(Record):
    """The lines of one depth. A slot is an index in `lines`."""

    lines: Annotated[Sequence[Line], Line, MAX_LINES]
    kept: Annotated[Array, np.int16, MAX_LINES]  # the slots of those to extend
    kept_count: Int32
