"""The one door to every world's rules, for code that works on any of them."""

from collections.abc import Callable

import numpy as np

from ..game.atari import atari_world
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.kernel import inlined, kernel
from ..game.record import Box
from ..game.state import Game
from ..game.world import GHOST_COUNT, World
from .atari.fruit import FRUIT_POINTS
from .atari.rules import blue_ticks_of_level
from .atari.rules import start as start_atari
from .atari.rules import step as step_atari

WORLDS: dict[str, Callable[[], Box[World]]] = {"atari": atari_world}


def world_named(name: str) -> Box[World]:
    if name not in WORLDS:
        raise InputError(f"There is no game called {name!r}. Choose from {', '.join(WORLDS)}.")
    return WORLDS[name]()


@kernel
def start(game: Game, world: World, seed: int, ghost_count: int) -> None:
    game.dice = np.uint64(seed)
    start_atari(game, world, ghost_count)


@inlined
def step(game: Game, world: World, stick: int) -> None:
    """Advance one frame, with the joystick at `stick`."""
    step_atari(game, world, stick)


@inlined
def pill_ticks(game: Game, world: World) -> int:
    """How long a pill would turn the ghosts blue."""
    return blue_ticks_of_level(game.level)


@inlined
def fruit_points(game: Game, world: World) -> int:
    return FRUIT_POINTS[game.fruit.kind]


@kernel
def advance(games: Box[Game], worlds: Box[World], stick: int, frames: int) -> None:
    """`step`, for callers in Python."""
    for _ in range(frames):
        step(games[0], worlds[0], stick)


def new_game(worlds: Box[World], seed: int = 0, ghost_count: int = GHOST_COUNT) -> GameState:
    games = Game.box()
    start(games[0], worlds[0], seed, ghost_count)
    return GameState(games, worlds)
