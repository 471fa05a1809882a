"""Encodings: all that the network asks of a platform. The 2600 has its own, and any other has the arcade's."""

from typing import Any

from ....game.state import Game
from ....game.world import World
from ....support.kernel import by_record, inlined
from ....support.record import Array
from . import arcade, atari
from .chart import Chart
from .features import Features

ENCODINGS = ("atari", "arcade")  # each has a file of weights
ROWS = {"atari": atari.ROWS, "arcade": arcade.ROWS}


@inlined
def _first(world: World) -> int:
    return 0


@inlined
def _second(world: World) -> int:
    return 1


@by_record("world", {World: _first}, default=_second)
def encoding_of(world: World) -> int:
    """Return the index in `ENCODINGS` of this world's encoding."""
    ...


def _by_encoding(name: str) -> Any:
    return by_record("world", {World: getattr(atari, name)}, default=getattr(arcade, name))


@_by_encoding("gather")
def gather(features: Features, game: Game, world: World, chart: Chart, runs: int) -> None:
    """List the position's features, all but the dots' own, and choose its branch."""


@_by_encoding("dot_row")
def dot_row(game: Game, world: World, chart: Chart, cell: int) -> int:
    """Return the row that the dot on this cell selects. It stays the same through a level."""
    ...


@_by_encoding("set_baseline")
def set_baseline(outlook: Array, game: Game, world: World, features: Features, runs: int) -> None:
    """Set a rough count for each head but the deaths', once the features have been gathered."""


@_by_encoding("make_typical")
def make_typical(game: Game, world: World, before: Game) -> None:
    """Put a typical outcome in place of any that the search's one roll of the dice has skewed in this move."""


@_by_encoding("fruit_scale")
def fruit_scale(game: Game, world: World) -> float:
    """Return how many times dearer the fruit is than the network takes it to be."""
    ...
