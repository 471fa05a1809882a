"""Gradient descent on the network's weights."""

from typing import Annotated

import numpy as np

from ...agents.lookahead.learnt.features import BIAS, BRANCH_ROWS, HEADS, OUTPUTS
from ...agents.lookahead.learnt.network import MOST_ROWS, Activations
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

DECAY = 0.01  # of a weight, in units of the step


class Descent(Record):
    gradient: Annotated[Array, np.float32, MOST_ROWS, LANES]
    momentum: Annotated[Array, np.float32, MOST_ROWS, LANES]
    variance: Annotated[Array, np.float32, MOST_ROWS, LANES]
    unit_gradient: Annotated[Array, np.float32, 1, LANES]  # each unit's of the first layer, for one error
    step_share: Annotated[Array, np.float32, MOST_ROWS + -MOST_ROWS % 16]  # of the step, for each row
    used: Annotated[Array, np.int8, MOST_ROWS + -MOST_ROWS % 64]  # whether a row has a gradient


@inlined
def propagate(descent: Descent, weights: Array, activations: Activations, errors: Array) -> Row:
    """Add the gradient for outputs that are `errors` too low. Returns that of each dot's row, which is not added."""
    branch = BRANCH_ROWS * activations.features.branch
    output = row_of(activations.layers, 1)
    second = filled(0)
    for head in range(HEADS):
        add_gradient(descent, branch + OUTPUTS + head, filled(errors[head]) * output)
        second += filled(errors[head]) * row_of(weights, branch + OUTPUTS + head)
    second = where_positive(output, second)
    add_gradient(descent, branch + BIAS, second)
    put_row(descent.unit_gradient, 0, filled(0))
    active = positive_lanes(row_of(activations.layers, 0))
    while active:
        unit = lowest_bit(active)
        active &= active - np.uint64(1)
        add_gradient(descent, branch + unit, filled(activations.layers[0, unit]) * second)
        descent.unit_gradient[0, unit] = total(second * row_of(weights, branch + unit))
    first = row_of(descent.unit_gradient, 0)
    for index in range(activations.features.count):
        add_gradient(descent, activations.features.rows[index], first)
    return first


@inlined
def add_gradient(descent: Descent, row: int, amount: Row) -> None:
    put_row(descent.gradient, row, row_of(descent.gradient, row) + amount)
    descent.used[row] = True


@kernel
def descend(descent: Descent, table: Array, step: float) -> None:
    """Adam, on the rows that were used. At these two decays its first steps need no correction."""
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
