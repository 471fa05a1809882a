"""The network. It estimates the points still to come in a level, less a price on the frames that they will take.

A hand-set baseline gives most of the estimate, and two layers of 64 rectified units learn the residual.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ....game.maze import NO_CELL, Maze
from ....game.points import points_a_pill
from ....game.state import Game, Phase, has_dot
from ....game.world import GHOST_COUNT, MAZE_COUNT, World
from ....simulator.atari.fruit import FRUIT_AFTER_DOTS
from ....simulator.rules import fruit_points, pill_ticks
from ....support.bits import lowest_bit
from ....support.kernel import inlined, kernel
from ....support.lanes import LANES, Row, filled, put_row, row_of, total, where_positive
from ....support.record import Array, Float, Int32, Record
from .chart import CELLS, Chart
from .features import DOT, INPUTS, Features, gather, row_in

# After the inputs' rows come two heads, for when no ghost is blue and for when one is. Each has these rows.
BIAS, OUTPUT, HEAD_ROWS = LANES, LANES + 1, LANES + 2  # first, one for each unit of the first layer
ROWS = INPUTS + 2 * HEAD_ROWS
UNIT = 1000  # points, for an output of 1
WORDS = (CELLS + 63) >> 6

# The baseline, in points.
DOT_COST = 30
PILL_WORTH = 200
TICK_WORTH = 30
BEST_PILL = 1500
RUN_COST = 120
FOOD_COST = 3


class Network(Record):
    weights: Annotated[Array, np.float32, ROWS, LANES]
    charts: Annotated[Sequence[Chart], Chart, MAZE_COUNT]


class Accumulator(Record):
    """What a position hands on to the next, so that only the dots eaten between them need looking at."""

    dots: Annotated[Array, np.float32, 1, LANES]  # the sum of their rows
    runs: Int32  # dots, less the pairs of neighbours among them
    baseline: Float
    residual: Float  # the network's output. The estimate is the sum of the two


class Activations(Record):
    layers: Annotated[Array, np.float32, 2, LANES]
    features: Features
    head: Int32  # its first row


@kernel
def refresh(network: Network, accumulator: Accumulator, game: Game, maze: Maze) -> None:
    """Sum the dots anew."""
    dots = filled(0)
    ends = 0
    for cell in range(maze.cell_count):
        if has_dot(game, cell):
            dots += row_of(network.weights, dot_row(game, cell))
            ends += 2 - _dots_beside(game, maze, cell)
    put_row(accumulator.dots, 0, dots)
    accumulator.runs = ends // 2


@inlined
def update(network: Network, old: Accumulator, new: Accumulator, before: Game, after: Game, maze: Maze) -> None:
    """The incremental update: take out the dots eaten between two positions."""
    dots = row_of(old.dots, 0)
    ends = 2 * old.runs
    for word in range(WORDS):
        eaten = before.dots[word] & ~after.dots[word]
        while eaten:
            cell = lowest_cell(word, eaten)
            eaten = eaten & (eaten - np.uint64(1))
            dots = dots - row_of(network.weights, dot_row(before, cell))
            ends += _dots_beside(before, maze, cell) + _dots_beside(after, maze, cell) - 2
    put_row(new.dots, 0, dots)
    new.runs = ends // 2


@inlined
def lowest_cell(word: int, dots: int) -> int:
    return 64 * word + lowest_bit(dots)


@inlined
def dot_row(game: Game, cell: int) -> int:
    return row_in(DOT, game.maze * CELLS + cell, 0, 0)


@inlined
def _dots_beside(game: Game, maze: Maze, cell: int) -> int:
    count = 0
    for way in range(4):
        other = maze.neighbour[cell, way]
        count += (other != NO_CELL) & has_dot(game, max(other, 0))
    return count


@kernel
def estimate(network: Network, accumulator: Accumulator, activations: Activations, game: Game, world: World) -> None:
    """Set the baseline and the residual, in an accumulator whose dots are up to date."""
    if game.phase == Phase.LEVEL_CHANGE:
        accumulator.baseline = accumulator.residual = 0.0
        return
    weights = network.weights
    features = activations.features
    gather(features, game, world, network.charts[game.maze], accumulator.runs)
    first = row_of(accumulator.dots, 0)
    for index in range(features.count):
        first += row_of(weights, features.rows[index])
    put_row(activations.layers, 0, _rectified(first))
    head = activations.head = INPUTS + HEAD_ROWS * (game.blue_ticks > 0)
    second = row_of(weights, head + BIAS)
    for unit in range(LANES):
        second += filled(activations.layers[0, unit]) * row_of(weights, head + unit)
    put_row(activations.layers, 1, _rectified(second))
    accumulator.residual = UNIT * total(_rectified(second) * row_of(weights, head + OUTPUT))
    accumulator.baseline = _baseline(game, world) - RUN_COST * accumulator.runs - FOOD_COST * features.food_time


@inlined
def _rectified(row: Row) -> Row:
    return where_positive(row, row)


@inlined
def _baseline(game: Game, world: World) -> float:
    """The points left in the level, if she catches every fruit, and each pill and dot is as good or slow as most."""
    maze = world.mazes[game.maze]
    pills = 0
    for index in range(maze.pill_count):
        pills += has_dot(game, maze.pills[index])
    eaten = maze.dot_count - game.dots_left
    fruits = game.fruit.present + (eaten < FRUIT_AFTER_DOTS[0]) + (eaten < FRUIT_AFTER_DOTS[1])
    share = points_a_pill(game.ghost_count) / points_a_pill(GHOST_COUNT)
    pill = min(PILL_WORTH + TICK_WORTH * pill_ticks(game, world), BEST_PILL) * share
    return fruits * fruit_points(game, world) + pills * pill - DOT_COST * game.dots_left
