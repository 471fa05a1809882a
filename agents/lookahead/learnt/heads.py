"""What the network estimates. Each head counts one thing from a position to the level's end, so that they add up."""

from ....game.points import FRUIT_POINTS, PRIZE_UNIT
from ....game.state import Game
from ....support.kernel import inlined
from ....support.record import Array

HEADS = 5
DOTS, GHOSTS, FRUIT, FRAMES, DEATHS = range(HEADS)  # the first three are in points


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
