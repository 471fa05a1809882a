"""Gradient descent on the network's weights."""

from typing import Annotated

import numpy as np

from ...agents.lookahead.learnt.features import PLACES
from ...agents.lookahead.learnt.network import BIAS, OUTPUT, ROWS, Activations, Network
from ...support.kernel import inlined, kernel
from ...support.lanes import LANES, Row, filled, put_row, row_of, square_root, total, where_positive
from ...support.record import Array, Record

DECAY = 0.01  # of a weight, in units of the step
DOT_STEP = 0.4  # of the others' step, since a position has so many dots


class Descent(Record):
    gradient: Annotated[Array, np.float32, ROWS, LANES]
    momentum: Annotated[Array, np.float32, ROWS, LANES]
    variance: Annotated[Array, np.float32, ROWS, LANES]
    unit_gradient: Annotated[Array, np.float32, 1, LANES]  # each unit's of the first layer, for one error
    used: Annotated[Array, np.int8, ROWS + -ROWS % 64]  # whether a row has a gradient


@inlined
def propagate(descent: Descent, network: Network, activations: Activations, error: float) -> Row:
    """Add the gradient for an output that is `error` too low. Returns that of each dot's row, which is not added."""
    weights = network.weights
    head = activations.head
    output = row_of(activations.layers, 1)
    add_gradient(descent, head + OUTPUT, filled(error) * output)
    second = where_positive(output, filled(error) * row_of(weights, head + OUTPUT))
    add_gradient(descent, head + BIAS, second)
    put_row(descent.unit_gradient, 0, filled(0))
    for unit in range(LANES):
        if activations.layers[0, unit] > 0:
            add_gradient(descent, head + unit, filled(activations.layers[0, unit]) * second)
            descent.unit_gradient[0, unit] = total(second * row_of(weights, head + unit))
    first = row_of(descent.unit_gradient, 0)
    for index in range(activations.features.count):
        add_gradient(descent, activations.features.rows[index], first)
    return first


@inlined
def add_gradient(descent: Descent, row: int, amount: Row) -> None:
    put_row(descent.gradient, row, row_of(descent.gradient, row) + amount)
    descent.used[row] = True


@kernel
def descend(descent: Descent, network: Network, step: float) -> None:
    """Adam, on the rows that were used. At these two decays its first steps need no correction."""
    for row in range(ROWS):
        if descent.used[row]:
            gradient = row_of(descent.gradient, row)
            weights = row_of(network.weights, row)
            momentum = filled(0.9) * row_of(descent.momentum, row) + filled(0.1) * gradient
            variance = filled(0.99) * row_of(descent.variance, row) + filled(0.01) * gradient * gradient
            change = momentum / (square_root(variance) + filled(0.01)) - filled(DECAY) * weights
            put_row(network.weights, row, weights + filled(step * DOT_STEP if row < PLACES else step) * change)
            put_row(descent.momentum, row, momentum)
            put_row(descent.variance, row, variance)
            put_row(descent.gradient, row, filled(0))
            descent.used[row] = False
