"""All that stays the same through a game: what things are worth, and the `World` that holds the mazes."""

import weakref
from collections.abc import Callable, Sequence
from functools import lru_cache, partial, wraps
from typing import Annotated, Any, TypeVar, cast

import numpy as np

from ..support.kernel import inlined
from ..support.record import Bool, Float, Int16, Record
from .maze import Maze

FRAME_RATE = 60  # frames a second
MAZE_COUNT = 4
GHOST_COUNT = 4


class World(Record):
    """A game's geometry. This is the 2600's, and other platforms extend it. A world's type chooses its rules."""

    proven: Bool  # its rules have been checked against the real program, so that an agent may trust them
    last_level: Int16  # the last on which a game may start
    has_end: Bool  # the game ends once that level is cleared
    tile_width: Float  # pixels
    tile_height: Float
    reach: Float  # frames of her travel within which a ghost touches her
    mazes: Annotated[Sequence[Maze], Maze, MAZE_COUNT]


Builder = TypeVar("Builder", bound=Callable[..., Any])

_recipes: dict[int, Callable[[], Any]] = {}  # by a world's id


def built_once(builder: Builder) -> Builder:
    """Decorate a function that builds a world. Its tables take 28 MB, so they are shared, and pickled as a recipe."""

    @lru_cache(maxsize=8)
    @wraps(builder)
    def build(*arguments: Any, **options: Any) -> Any:
        worlds = builder(*arguments, **options)
        _recipes[id(worlds)] = partial(build, *arguments, **options)
        weakref.finalize(worlds, _recipes.pop, id(worlds))
        return worlds

    return cast(Builder, build)


def recipe_of(worlds: Any) -> Callable[[], Any]:
    """Return a function that gives this world again, to be pickled in its place."""
    return _recipes.get(id(worlds)) or partial(np.asarray, worlds)


# What things are worth. Every platform scores alike.

DOT_POINTS = 10
PILL_POINTS = 50
FIRST_GHOST_POINTS = 200
FRUIT_POINTS = np.array([100, 200, 500, 700, 1000, 2000, 5000])  # by kind
FRUITS_A_LEVEL = 2
PRIZE_UNIT = 100  # ghosts and fruit are worth multiples of this, and the dots and pill of one move less
LIVES = 3
BONUS_LIFE_SCORE = 10_000
ROLL_OVER = 1_000_000
MOST_GAIN = 50_000  # the most points between two readings of one game


@inlined
def points_a_pill(ghost_count: int) -> int:
    """Return the points for eating every ghost on one pill. The last is worth the same however many there are."""
    return (FIRST_GHOST_POINTS << GHOST_COUNT) - (FIRST_GHOST_POINTS << (GHOST_COUNT - ghost_count))


@inlined
def unrolled(shown: int, last: int) -> int:
    """Return the score with its roll-overs, from the six digits shown and the score at the last reading."""
    gain = (shown - last) % ROLL_OVER
    return last + gain if gain <= MOST_GAIN else shown  # anything else is another game
