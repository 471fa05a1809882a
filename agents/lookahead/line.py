"""A line: a sequence of moves, held as the game that it leads to and what it has earned."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...game.points import FRUIT_POINTS, PRIZE_UNIT
from ...game.state import Game
from ...support.kernel import inlined
from ...support.record import Array, Bool, Float, Int8, Int16, Int32, Record
from ..map_agent import LAYER
from .learnt.network import Accumulator

# What a line's value is made of. The estimate is the evaluation's, of all that follows the line.
CAUSES = ("dots", "ghosts", "fruit", "time", "danger", LAYER, "estimate")
DOTS, GHOSTS, FRUIT, TIME, DANGER, USER_LAYER, ESTIMATE = range(len(CAUSES))

MAX_WIDTH = 1024  # lines kept at each depth for their value
MAX_EXTRA = 128  # and those kept so that the map is whole
MAX_LINES = 4 * (MAX_WIDTH + MAX_EXTRA)
NO_LINE = -1


class Line(Record):
    accumulator: Accumulator
    game: Game
    earned: Float  # on the way, discounted
    value: Float  # that, and what the position promises
    by_cause: Annotated[Array, np.float64, ESTIMATE]  # the rest of its value is the estimate
    discount: Float  # on what it earns next: how likely the ghosts are to be where it has them
    lag: Float  # how far behind the best line it was when it left the beam, if it may not catch up; otherwise 0
    place: Int32  # lines that share one are transpositions of each other
    cell: Int16
    first_move: Int8
    pills: Int8  # eaten on the way
    position_bucket: Int8  # from 0 to 3, for an evaluation that tells positions apart within a cell
    planned: Bool  # it follows the last plan
    floods: Bool  # it is the first line to have reached its cell
    only_floods: Bool  # and is kept for no other reason


class Generation(Record):
    """The lines of one depth. A slot is an index in `lines`."""

    lines: Annotated[Sequence[Line], Line, MAX_LINES]
    kept: Annotated[Array, np.int16, MAX_LINES]  # the slots of those to extend
    kept_count: Int32


@inlined
def split_points(line: Line, before: Game, discount: float) -> None:
    """Put the points of the line's last move in `by_cause`, by their source."""
    points = line.game.score - before.score
    dots = points % PRIZE_UNIT
    fruit = 0
    if before.fruit.present and not line.game.fruit.present and points >= FRUIT_POINTS[before.fruit.kind]:
        fruit = FRUIT_POINTS[before.fruit.kind]
    line.by_cause[DOTS] = discount * dots
    line.by_cause[GHOSTS] = discount * (points - dots - fruit)
    line.by_cause[FRUIT] = discount * fruit
