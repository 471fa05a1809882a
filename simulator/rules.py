"""The one door to every world's rules, for code that works on any of them."""

import numpy as np

from ..game.arcade import Drawing, arcade_world
from ..game.atari import atari_world
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.kernel import inlined, kernel
from ..game.record import Box
from ..game.state import Game
from ..game.world import GHOST_COUNT, Rules, World
from .arcade.rules import blue_ticks as arcade_blue_ticks
from .arcade.rules import start as start_arcade
from .arcade.rules import step as step_arcade
from .atari.fruit import FRUIT_POINTS
from .atari.rules import blue_ticks_of_level
from .atari.rules import start as start_atari
from .atari.rules import step as step_atari

WORLDS = ("atari", "arcade", "thesis")


def world_named(name: str, maze: Drawing | None = None) -> Box[World]:
    """`maze` is one to play on in place of the arcade's four."""
    if name not in WORLDS:
        raise InputError(f"There is no game called {name!r}. Choose from {', '.join(WORLDS)}.")
    if name != "atari":
        return arcade_world(name == "thesis", maze)
    if maze:
        raise InputError("The 2600's game has its own mazes only. Add --game arcade.")
    return atari_world()


@inlined
def step(game: Game, world: World, stick: int) -> None:
    """Advance one frame, with the joystick at `stick`. The arcade's ghosts are the classic ones."""
    if world.rules == Rules.ATARI:
        step_atari(game, world, stick)
    else:
        step_arcade(game, world, stick)


@inlined
def pill_ticks(game: Game, world: World) -> int:
    """How long a pill would turn the ghosts blue."""
    return blue_ticks_of_level(game.level) if world.rules == Rules.ATARI else arcade_blue_ticks(game.level)


@inlined
def fruit_points(game: Game, world: World) -> int:
    return FRUIT_POINTS[game.fruit.kind]


@kernel
def advance(games: Box[Game], worlds: Box[World], stick: int, frames: int) -> None:
    """`step`, for callers in Python."""
    for _ in range(frames):
        step(games[0], worlds[0], stick)


@kernel
def start(game: Game, world: World, seed: int, ghost_count: int) -> None:
    game.dice = np.uint64(seed)
    if world.rules == Rules.ATARI:
        start_atari(game, world, ghost_count)
    else:
        start_arcade(game, world, ghost_count)


def new_game(worlds: Box[World], seed: int = 0, ghost_count: int = GHOST_COUNT) -> GameState:
    games = Game.box()
    start(games[0], worlds[0], seed, ghost_count)
    return GameState(games, worlds)
