"""Gradient descent on the network's weights."""

from typing import Annotated

import numpy as np

from ...agents.lookahead.learnt.features import BIAS, BRANCH_ROWS, GATE_OFFSET, HEADS, OUTPUTS
from ...agents.lookahead.learnt.network import FIRST, GATE, MOST_ROWS, SECOND, UNGATED, Activations
from ...support.kernel import inlined, kernel
from ...support.record import Array, Record
from ...support.vectors import (
    LANES,
    Row,
    filled,
    lowest_bit,
    positive_lanes,
    put_row,
    row_of,
    square_root,
    total,
    where_positive,
)

DECAY = 0.02  # of a weight, in units of the step


class Descent(Record):
    gradient: Annotated[Array, np.float32, MOST_ROWS, LANES]
    momentum: Annotated[Array, np.float32, MOST_ROWS, LANES]
    variance: Annotated[Array, np.float32, MOST_ROWS, LANES]
    unit_gradient: Annotated[Array, np.float32, 1, LANES]  # of the first layer's units, for one position
    step_share: Annotated[Array, np.float32, MOST_ROWS + -MOST_ROWS % 16]  # of the step, for each row
    used: Annotated[Array, np.int8, MOST_ROWS + -MOST_ROWS % 64]  # whether a row has a gradient


@inlined
def propagate(descent: Descent, weights: Array, activations: Activations, errors: Array) -> tuple[Row, Row]:
    """Add the gradient for outputs that are `errors` too low. Return the gradient of each dot, which is not added."""
    layers = activations.layers
    branch = BRANCH_ROWS * activations.features.branch
    second = filled(0)
    for head in range(HEADS):
        _add_to_row(descent, branch + OUTPUTS + head, filled(errors[head]) * row_of(layers, SECOND))
        second += filled(errors[head]) * row_of(weights, branch + OUTPUTS + head)
    second = where_positive(row_of(layers, SECOND), second)
    _add_to_row(descent, branch + BIAS, second)
    put_row(descent.unit_gradient, 0, filled(0))
    active = positive_lanes(row_of(layers, FIRST))
    while active:
        unit = lowest_bit(active)
        active &= active - np.uint64(1)
        _add_to_row(descent, branch + unit, filled(layers[FIRST, unit]) * second)
        descent.unit_gradient[0, unit] = total(second * row_of(weights, branch + unit))
    units = row_of(descent.unit_gradient, 0) * row_of(layers, GATE)
    gates = row_of(descent.unit_gradient, 0) * row_of(layers, UNGATED)
    for index in range(activations.features.count):
        add_to_feature(descent, activations.features.rows[index], units, gates)
    return units, gates


@inlined
def add_to_feature(descent: Descent, row: int, units: Row, gates: Row) -> None:
    _add_to_row(descent, row, units)
    _add_to_row(descent, row + GATE_OFFSET, gates)


@inlined
def _add_to_row(descent: Descent, row: int, amount: Row) -> None:
    put_row(descent.gradient, row, row_of(descent.gradient, row) + amount)
    descent.used[row] = True


@kernel
def descend(descent: Descent, table: Array, step: float) -> None:
    """Take a step of Adam on the rows that were used. At these two decays its first steps need no correction."""
    for row in range(MOST_ROWS):
        if descent.used[row]:
            gradient = row_of(descent.gradient, row)
            weights = row_of(table, row)
            momentum = filled(0.9) * row_of(descent.momentum, row) + filled(0.1) * gradient
            variance = filled(0.99) * row_of(descent.variance, row) + filled(0.01) * gradient * gradient
            change = momentum / (square_root(variance) + filled(0.01)) - filled(DECAY) * weights
            put_row(table, row, weights + filled(step * descent.step_share[row]) * change)
            put_row(descent.momentum, row, momentum)
            put_row(descent.variance, row, variance)
            put_row(descent.gradient, row, filled(0))
            descent.used[row] = False
