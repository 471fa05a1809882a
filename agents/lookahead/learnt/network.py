"""The network. It estimates what is still to come in a level: points by their source, frames and deaths.

A hand-set baseline gives most of each estimate, and two layers of 64 rectified units learn the residual. Each unit of
the first layer is multiplied by a gate, which lets one feature scale the effect of another.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ....game.maze import NO_CELL, Maze
from ....game.state import Game, Phase, has_dot
from ....game.world import MAZE_COUNT, World
from ....support.kernel import inlined, kernel
from ....support.record import Array, Int32, Record
from ....support.vectors import LANES, Row, filled, lowest_bit, positive_lanes, put_row, row_of, total, where_positive
from .chart import Chart, keep_drawn
from .encodings import ENCODINGS, ROWS, dot_row, encoding_of, fruit_scale, gather, set_baseline
from .features import BIAS, BRANCH_ROWS, DEATHS, FRUIT, GATE_OFFSET, HEADS, OUTPUTS, ROWS_A_FEATURE, Features

MOST_ROWS = max(ROWS.values())
UNITS = (100.0, 1000.0, 1000.0, 500.0, 1.0)  # by head: what an output of 1 adds to its baseline
USUAL_DEATHS = 0.2  # for an output of 0
SQUARINGS = 5
MOST_DEATHS_OUTPUT = 6.0
UNGATED, GATE, FIRST, SECOND = range(4)  # the rows of `Activations.layers`


class Network(Record):
    weights: Annotated[Array, np.float32, len(ENCODINGS), MOST_ROWS, LANES]
    charts: Annotated[Sequence[Chart], Chart, MAZE_COUNT]
    usual_deaths: Annotated[Array, np.float64, len(ENCODINGS)]  # 0 for weights that say nothing of deaths


class Accumulator(Record):
    """The sums that a position hands on to the next, so that only the dots eaten between them are looked at."""

    dots: Annotated[Array, np.float32, ROWS_A_FEATURE, LANES]  # the sums of their rows
    runs: Int32  # dots, less the pairs of neighbours among them
    food_time: Int32  # hers, to the nearest
    outlook: Annotated[Array, np.float64, HEADS]  # the estimates


class Activations(Record):
    layers: Annotated[Array, np.float32, SECOND + 1, LANES]
    features: Features


@kernel
def refresh(network: Network, accumulator: Accumulator, game: Game, world: World) -> None:
    """Sum the dots anew."""
    maze = world.mazes[game.maze]
    chart = network.charts[game.maze]
    keep_drawn(chart, maze)
    put_row(accumulator.dots, 0, filled(0))
    put_row(accumulator.dots, GATE_OFFSET, filled(1))  # a gate is open until its weights say otherwise
    ends = 0
    for cell in range(maze.cell_count):
        if has_dot(game, cell):
            _add_dot(accumulator, network.weights[encoding_of(world)], dot_row(game, world, chart, cell), 1.0)
            ends += 2 - _dots_beside(game, maze, cell)
    accumulator.runs = ends // 2


@inlined
def update(network: Network, old: Accumulator, new: Accumulator, before: Game, after: Game, world: World) -> None:
    """Carry an accumulator from one position to the next, by taking out the dots eaten between them."""
    maze = world.mazes[before.maze]
    for part in range(ROWS_A_FEATURE):
        put_row(new.dots, part, row_of(old.dots, part))
    ends = 2 * old.runs
    for word in range(dot_words(maze) if after.dots_left != before.dots_left else 0):
        eaten = before.dots[word] & ~after.dots[word]
        while eaten:
            cell = lowest_cell(word, eaten)
            eaten = eaten & (eaten - np.uint64(1))
            row = dot_row(before, world, network.charts[before.maze], cell)
            _add_dot(new, network.weights[encoding_of(world)], row, -1.0)
            ends += _dots_beside(before, maze, cell) + _dots_beside(after, maze, cell) - 2
    new.runs = ends // 2


@inlined
def _add_dot(accumulator: Accumulator, weights: Array, row: int, sign: float) -> None:
    for part in range(ROWS_A_FEATURE):
        put_row(accumulator.dots, part, row_of(accumulator.dots, part) + filled(sign) * row_of(weights, row + part))


@inlined
def dot_words(maze: Maze) -> int:
    return (maze.cell_count + 63) >> 6


@inlined
def lowest_cell(word: int, dots: int) -> int:
    return 64 * word + lowest_bit(dots)


@inlined
def _dots_beside(game: Game, maze: Maze, cell: int) -> int:
    count = 0
    for way in range(4):
        other = maze.neighbour[cell, way]
        count += (other != NO_CELL) & has_dot(game, max(other, 0))
    return count


@kernel
def estimate(network: Network, accumulator: Accumulator, activations: Activations, game: Game, world: World) -> None:
    """Set the outlook, in an accumulator whose dots are up to date."""
    outlook = accumulator.outlook
    if game.phase == Phase.LEVEL_CHANGE:
        for head in range(HEADS):
            outlook[head] = 0.0
        return
    weights = network.weights[encoding_of(world)]
    features = activations.features
    gather(features, game, world, network.charts[game.maze], accumulator.runs)
    set_baseline(outlook, game, world, features, accumulator.runs)
    accumulator.food_time = features.food_time

    for part in range(ROWS_A_FEATURE):
        sums = row_of(accumulator.dots, part)
        for index in range(features.count):
            sums += row_of(weights, features.rows[index] + part)
        put_row(activations.layers, UNGATED + part, _rectified(sums))
    first = row_of(activations.layers, UNGATED) * row_of(activations.layers, GATE)
    put_row(activations.layers, FIRST, first)
    branch = BRANCH_ROWS * features.branch
    second = row_of(weights, branch + BIAS)
    active = positive_lanes(first)  # few are, so the rest are skipped
    while active:
        unit = lowest_bit(active)
        active &= active - np.uint64(1)
        second += filled(activations.layers[FIRST, unit]) * row_of(weights, branch + unit)
    second = _rectified(second)
    put_row(activations.layers, SECOND, second)

    outputs = branch + OUTPUTS
    for head in range(DEATHS):
        scale = UNITS[head] * (fruit_scale(game, world) if head == FRUIT else 1.0)
        outlook[head] += scale * total(second * row_of(weights, outputs + head))
    usual = network.usual_deaths[encoding_of(world)]
    outlook[DEATHS] = usual * _exponential(total(second * row_of(weights, outputs + DEATHS)))


@inlined
def _rectified(row: Row) -> Row:
    return where_positive(row, row)


@inlined
def _exponential(output: float) -> float:
    """Return nearly exp(output), so that small risks are told apart. Unlike exp, it rounds alike on every machine."""
    value = max(1 + min(output, MOST_DEATHS_OUTPUT) / (1 << SQUARINGS), 0.0)
    for _ in range(SQUARINGS):
        value *= value
    return value
