"""The worth of a move, in points: what it earns, and how it changes the network's estimates, each at its price."""

from typing import Annotated

import numpy as np

from ...game.maze import MAX_CELLS
from ...game.state import Game
from ...game.world import World
from ...support.kernel import inlined
from ...support.record import Array, Bool, Float, Record
from ..agent import LAYER
from .learnt.encodings import make_typical
from .learnt.features import DEATHS, FRAMES, HEADS, count_gains
from .learnt.network import Accumulator, Activations, Network, estimate, update

# What a value is made of: the network's heads, and a user's layer.
CAUSES = ("dots", "ghosts", "fruit", "time", "danger", LAYER)
CAUSE_COUNT = len(CAUSES)
DANGER = DEATHS
USER_LAYER = HEADS


class Prices(Record):
    """The prices for the present decision, in points."""

    frame: Float
    life: Float
    risk: Float  # of a death that the network expects
    exposure: Float  # the share of that which she pays in each move, for being at risk at all
    dot_bonus: Float  # for eating one. Unlike the network's count of frames, it has no noise
    approach_bonus: Float  # for each unit of time by which she nears one
    pill: Float  # for eating one
    faith: Float  # the discount on what follows a random choice
    trust: Float  # and on what follows any move
    ambushes: Bool  # they are worth seeking


class Evaluation(Record):
    network: Network
    activations: Activations
    prices: Prices
    layer: Annotated[Array, np.float64, MAX_CELLS]  # a user's


class Position(Record):
    accumulator: Accumulator
    game: Game


@inlined
def assess(network: Network, activations: Activations, before: Position, after: Position, world: World) -> None:
    """Set the outlook of the position to which a move has just led."""
    make_typical(after.game, world, before.game)
    update(network, before.accumulator, after.accumulator, before.game, after.game, world)
    estimate(network, after.accumulator, activations, after.game, world)


@inlined
def price_move(worth: Array, prices: Prices, before: Position, after: Position) -> None:
    """Set a move's worth by head: what it adds to the estimates, which already allow for all that usually follows."""
    old = before.accumulator
    new = after.accumulator
    count_gains(worth, before.game, after.game)
    for head in range(HEADS):
        worth[head] += new.outlook[head] - old.outlook[head]
    dots = before.game.dots_left - after.game.dots_left
    haste = prices.dot_bonus * dots if dots else prices.approach_bonus * (old.food_time - new.food_time)
    worth[FRAMES] = haste - prices.frame * worth[FRAMES] - prices.pill * ate_pill(before.game, after.game)
    worth[DANGER] = -prices.risk * (worth[DANGER] + prices.exposure * new.outlook[DEATHS])


@inlined
def ate_pill(before: Game, after: Game) -> bool:
    return after.blue_ticks > before.blue_ticks
