"""The one door to every world's rules, for code that works on any of them."""

from typing import Any

import numpy as np

from ..game.arcade import ArcadeWorld
from ..game.game_state import GameState
from ..game.points import FRUIT_POINTS
from ..game.state import Game
from ..game.world import GHOST_COUNT, World
from ..support.kernel import by_record, inlined, kernel
from ..support.record import Records
from .arcade import rules as arcade
from .atari import rules as atari

RULES = {World: atari, ArcadeWorld: arcade}


@by_record("world", {world: rules.step for world, rules in RULES.items()})
def step(game: Game, world: World, stick: int) -> None:
    """Advance one frame, with the joystick at `stick`. The arcade's ghosts are the classic ones."""


@by_record("world", {world: rules.start for world, rules in RULES.items()})
def start(game: Game, world: World, ghost_count: int) -> None:
    """Set up a new game. The caller seeds `game.dice`."""


@by_record("world", {world: rules.pill_ticks for world, rules in RULES.items()})
def pill_ticks(game: Game, world: World) -> int:
    """How long a pill would turn the ghosts blue."""
    ...


@by_record("world", {world: rules.stray for world, rules in RULES.items()})
def stray(game: Game, world: World, index: int, hunting: bool) -> None:
    """Whatever the rules say, have a ghost make for her, or else turn at random."""


@inlined
def fruit_points(game: Game, world: World) -> int:
    return FRUIT_POINTS[game.fruit.kind]


@kernel
def advance(games: Records[Game], worlds: Records[World], stick: int, frames: int) -> None:
    """`step`, for callers in Python."""
    for _ in range(frames):
        step(games[0], worlds[0], stick)


def new_game(worlds: Records[Any], seed: int = 0, ghost_count: int = GHOST_COUNT) -> GameState:
    games = Game.zeros()
    games[0].dice = np.uint64(seed)
    start(games[0], worlds[0], ghost_count)
    return GameState(games, worlds)
