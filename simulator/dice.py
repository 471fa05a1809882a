"""Random choices, from a generator that lives in the game, so that a copy of a game plays out the same."""

import numpy as np

from ..game.state import Game
from ..support.kernel import inlined


@inlined
def roll(game: Game, sides: int) -> int:
    """Draw a whole number from 0 to `sides` - 1, by SplitMix64: any seed, even 0 or a neighbour's, is a good one."""
    game.dice += np.uint64(0x9E3779B97F4A7C15)
    mixed = (game.dice ^ (game.dice >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (np.int64(mixed >> np.uint64(33)) * sides) >> 31  # pyright: ignore[reportReturnType]


@inlined
def chance(game: Game, probability: float) -> bool:
    return roll(game, 1 << 30) < probability * (1 << 30)
