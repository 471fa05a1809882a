"""A world: all that stays the same through a game. Agents learn its geometry from here."""

import weakref
from collections.abc import Callable, Sequence
from functools import lru_cache, partial, wraps
from typing import Annotated, Any, TypeVar, cast

import numpy as np

from ..support.record import Bool, Float, Int16, Record
from .maze import Maze

MAZE_COUNT = 4
GHOST_COUNT = 4


class World(Record):
    """The 2600's, and the start of any other platform's. A world's type chooses its rules."""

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
    """For a function that builds a world. Its tables take 28 MB, so they are shared, and pickled as a recipe."""

    @lru_cache(maxsize=8)
    @wraps(builder)
    def build(*arguments: Any, **options: Any) -> Any:
        worlds = builder(*arguments, **options)
        _recipes[id(worlds)] = partial(build, *arguments, **options)
        weakref.finalize(worlds, _recipes.pop, id(worlds))
        return worlds

    return cast(Builder, build)


def recipe_of(worlds: Any) -> Callable[[], Any]:
    return _recipes.get(id(worlds)) or partial(np.asarray, worlds)
