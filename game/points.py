"""What things are worth. Every platform scores alike."""

import numpy as np

from ..support.kernel import inlined
from .world import GHOST_COUNT

DOT_POINTS = 10
PILL_POINTS = 50
FIRST_GHOST_POINTS = 200
FRUIT_POINTS = np.array([100, 200, 500, 700, 1000, 2000, 5000])  # by kind
FRUITS_A_LEVEL = 2
PRIZE_UNIT = 100  # ghosts and fruit are worth multiples of this, and the dots and pill of one move less
LIVES = 3
BONUS_LIFE_SCORE = 10_000
ROLL_OVER = 1_000_000
MOST_GAIN = 50_000  # between two readings


@inlined
def points_a_pill(ghost_count: int) -> int:
    """For eating every ghost. The last is worth the same however many there are."""
    return (FIRST_GHOST_POINTS << GHOST_COUNT) - (FIRST_GHOST_POINTS << (GHOST_COUNT - ghost_count))


@inlined
def unrolled(shown: int, last: int) -> int:
    """The score with its roll-overs, from the six digits shown and the score at the last reading."""
    gain = (shown - last) % ROLL_OVER
    return last + gain if gain <= MOST_GAIN else shown  # anything else is another game
