"""Random choices, from a generator that lives in the game, so that a copy of a game plays out the same."""

import numpy as np

from ..game.state import Game, Mode, is_roaming
from ..support.kernel import inlined

OTHER_PLAN_WANDER, OTHER_PLAN_CHASE = 4, 5  # bits of `AtariGhost.other_plans`


@inlined
def roll(game: Game, sides: int) -> int:
    """A whole number from 0 to `sides` - 1, by SplitMix64: any seed, even 0 or a neighbour's, is a good one."""
    game.dice += np.uint64(0x9E3779B97F4A7C15)
    mixed = (game.dice ^ (game.dice >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (np.int64(mixed >> np.uint64(33)) * sides) >> 31  # pyright: ignore[reportReturnType]


@inlined
def chance(game: Game, probability: float) -> bool:
    return roll(game, 1 << 30) < probability * (1 << 30)


@inlined
def draw_hidden_plans(game: Game) -> None:
    """Give each ghost one of the plans that fit what has been seen of it."""
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        other_plans = ghost.atari.other_plans
        ghost.atari.other_plans = 0
        if not other_plans or not is_roaming(ghost) or roll(game, 3) == 0:
            continue
        plan = roll(game, OTHER_PLAN_CHASE + 1)
        while not (other_plans >> plan) & 1:
            plan = roll(game, OTHER_PLAN_CHASE + 1)
        if plan == OTHER_PLAN_CHASE:
            ghost.mode = Mode.CHASE
        elif plan == OTHER_PLAN_WANDER:
            ghost.mode = Mode.WANDER
            ghost.atari.count = roll(game, 4)
        else:
            ghost.mode = Mode.SCATTER
            ghost.atari.corner = plan
