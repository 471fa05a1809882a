"""The influence map that decides: an agent writes its plans there, and the controller reads nothing else.

The map has a row for each first move. An entry is the value of the best plan found that begins with that move and
goes through that cell. A move is worth its row's best entry.
"""

from typing import Annotated

import numpy as np

from ..game.direction import NONE
from ..game.maze import MAX_CELLS
from ..support.kernel import inlined
from ..support.record import Array, Int8, Int16, Record

MAX_CAUSES = 9
NO_PLAN = -np.inf


class InfluenceMap(Record):
    values: Annotated[Array, np.float64, 4, MAX_CELLS]  # by first move and cell, or NO_PLAN
    causes: Annotated[Array, np.float64, 4, MAX_CELLS, MAX_CAUSES]  # the parts that add up to each value
    layer: Annotated[Array, np.float64, MAX_CELLS]  # a user's own influence, less its value where she is
    cell_count: Int16
    rows: Int8  # one bit for each row that has been written
    # By first move: where to hold the joystick to begin its best plan, as a turn is held early. NONE if it is shut.
    sticks: Annotated[Array, np.int8, 4]
    tie_break: Int8  # the way that wins among equals


@inlined
def clear(influence: InfluenceMap, cell_count: int) -> None:
    influence.cell_count = cell_count
    influence.rows = 0
    for row in range(4):
        influence.sticks[row] = NONE
        for cell in range(cell_count):
            influence.values[row, cell] = NO_PLAN


@inlined
def best_way(influence: InfluenceMap) -> int:
    """Return the open way that leads to the best entry of the map. At a wall, the way into it is a wait."""
    best = NONE
    highest = NO_PLAN
    for way in range(4):
        if influence.sticks[way] == NONE:
            continue
        value = best_value(influence, way)
        if value > highest or (value == highest and way == influence.tie_break):
            best = way
            highest = value
    return best


@inlined
def steer(influence: InfluenceMap) -> int:
    """Return where to hold the joystick for the best way. This is the whole controller."""
    way = best_way(influence)
    return NONE if way == NONE else influence.sticks[way]


@inlined
def best_value(influence: InfluenceMap, row: int) -> float:
    highest = NO_PLAN
    for cell in range(influence.cell_count):
        highest = max(highest, influence.values[row, cell])
    return highest


@inlined
def copy_entry(influence: InfluenceMap, row: int, source: int, cell: int) -> None:
    influence.values[row, cell] = influence.values[row, source]
    for cause in range(MAX_CAUSES):
        influence.causes[row, cell, cause] = influence.causes[row, source, cause]
