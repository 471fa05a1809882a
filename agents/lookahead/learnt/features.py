"""Features and heads: what the network sees of a position, and what it estimates.

It sees a few dozen features. Each selects two rows of the first layer: one for the units, and one for their gates.
Each of its heads counts one thing from the position to the level's end, so that they add up.
"""

from typing import Annotated

import numpy as np

from ....game.maze import NO_CELL, Maze
from ....game.state import Game, Ghost, has_dot
from ....game.world import FRUIT_POINTS, PRIZE_UNIT
from ....support.kernel import inlined
from ....support.record import Array, Int32, Record
from ....support.vectors import LANES
from .chart import LONGEST, Chart, her_time, spot_of, time_to
from .escapes import Escapes

HEADS = 5
DOTS, GHOSTS, FRUIT, FRAMES, DEATHS = range(HEADS)  # the first three are in points

# The weights start with the second layer, in a branch for each stage of play. A branch has these rows.
BRANCHES = 3
BIAS = LANES  # after a row for each unit of the first layer
OUTPUTS = BIAS + 1
BRANCH_ROWS = OUTPUTS + HEADS
FIRST_INPUT = BRANCHES * BRANCH_ROWS

GATE_OFFSET = 1  # from the row of a feature's units to that of its gates
ROWS_A_FEATURE = 2
MOST_FEATURES = 80
TIMES = 32  # bands of travel time, the short ones narrow
BANDS = np.minimum(2.3 * np.sqrt(np.arange(LONGEST + 1)), TIMES - 1).astype(np.int8)
BLUE = 3  # a roaming ghost is in one of the first three modes, or this
MANNERS = 3  # of a pair of ghosts: one follows the other, or the reverse, or they meet head on
HEAD_ON = 8  # their times to each other differ by less

Block = tuple[int, int, int]  # a feature's first row, and the sizes of its second and third axes


class Layout:
    """The table of weights' layout, which gives each feature its rows."""

    def __init__(self) -> None:
        self.rows = FIRST_INPUT

    def block(self, first: int, second: int = 1, third: int = 1) -> Block:
        block = self.rows, second, third
        self.rows += ROWS_A_FEATURE * first * second * third
        return block


class Features(Record):
    rows: Annotated[Array, np.uint16, MOST_FEATURES]
    count: Int32
    shift: Int32  # added to each row, by a platform that has more than one set of them
    branch: Int32
    # Her nearest pill and dot, or NO_CELL, and her times to them.
    pill: Int32
    pill_time: Int32
    dot: Int32
    food_time: Int32  # to that dot, or if there is none, to that pill
    dot_is_ahead: Int32
    pills_left: Int32  # one bit each
    escapes: Escapes


@inlined
def row_in(block: Block, first: int, second: int, third: int) -> int:
    return block[0] + ROWS_A_FEATURE * ((first * block[1] + second) * block[2] + third)


@inlined
def note(features: Features, block: Block, first: int, second: int, third: int) -> None:
    features.rows[np.uint32(features.count)] = features.shift + row_in(block, first, second, third)
    features.count += 1


@inlined
def band(time: int) -> int:
    return BANDS[np.uint8(time)]


@inlined
def clip(value: int, most: int) -> int:
    return min(max(value, 0), most)


@inlined
def find_food(features: Features, game: Game, maze: Maze, chart: Chart) -> None:
    """Set her nearest pill and dot."""
    features.pills_left = 0
    features.pill = NO_CELL
    features.pill_time = LONGEST + 1
    for index in range(maze.pill_count):
        if has_dot(game, maze.pills[index]):
            features.pills_left |= 1 << index
            time = her_time(chart, game.pacman, maze.pills[index])[0]
            if time < features.pill_time:
                features.pill = maze.pills[index]
                features.pill_time = time

    features.dot = NO_CELL
    features.food_time = features.pill_time & LONGEST
    here = spot_of(chart, game.pacman).cell
    for rank in range(maze.cell_count - maze.pill_count):
        if has_dot(game, chart.by_distance[here, rank]):
            features.dot = chart.by_distance[here, rank]
            features.food_time, features.dot_is_ahead = her_time(chart, game.pacman, features.dot)
            break


@inlined
def relation(chart: Chart, ghost: Ghost, other: Ghost) -> tuple[int, int]:
    """Return which of the `MANNERS` two ghosts are in, and half the band of the time between them."""
    spot = spot_of(chart, ghost)
    there = spot_of(chart, other)
    one = time_to(chart, spot, ghost.heading, there.cell)
    two = time_to(chart, there, other.heading, spot.cell)
    return 2 if abs(one - two) < HEAD_ON else int(one < two), band(min(one, two)) >> 1


@inlined
def count_gains(gains: Array, before: Game, after: Game) -> None:
    """Set what one move has added to each head's count, if she has lived through it."""
    points = after.score - before.score
    fruit = 0
    if before.fruit.present and not after.fruit.present and points >= FRUIT_POINTS[before.fruit.kind]:
        fruit = FRUIT_POINTS[before.fruit.kind]
    gains[DOTS] = points % PRIZE_UNIT
    gains[GHOSTS] = points - points % PRIZE_UNIT - fruit
    gains[FRUIT] = fruit
    gains[FRAMES] = after.clock - before.clock
    gains[DEATHS] = 0.0
