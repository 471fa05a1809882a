"""The rules of any platform. Each function here calls the one that belongs to the type of its `world`."""

from typing import Any

import numpy as np

from ..game.arcade import ArcadeWorld
from ..game.errors import InputError, check_range
from ..game.game_state import GameState
from ..game.state import Game
from ..game.world import FRUIT_POINTS, GHOST_COUNT, World
from ..support.kernel import by_record, inlined, kernel, register
from ..support.record import Records
from .arcade import rules as arcade
from .atari import rules as atari


@by_record("world")
def start(game: Game, world: World, ghost_count: int) -> None:
    """Set up a new game, on level 1. The caller seeds `game.dice`."""


@by_record("world")
def start_level(game: Game, world: World, level: int) -> None:
    """Put the game at the start of a level, and keep its score and lives."""


@by_record("world")
def step(game: Game, world: World, stick: int) -> None:
    """Advance one frame, with the joystick at `stick`. The arcade's ghosts are the classic ones."""


@by_record("world")
def pill_ticks(game: Game, world: World) -> int:
    """Return the ticks for which a pill would turn the ghosts blue."""
    ...


@by_record("world")
def pacman_pace(game: Game, world: World) -> float:
    """Return the frames that she takes on this level for one frame of a maze's `travel`, which is timed on level 1."""
    ...


@by_record("world")
def ghost_pace(game: Game, world: World, index: int) -> float:
    """Return the time that a hostile ghost now takes over a stretch, divided by hers. Below 1, it is the faster."""
    ...


@by_record("world")
def blue_pace(game: Game, world: World) -> float:
    """Return the time that a blue ghost takes over a stretch, divided by hers without a pill."""
    ...


@by_record("world")
def stray(game: Game, world: World, index: int, hunting: bool) -> None:
    """Have a ghost make for her if `hunting`, or else turn at random, whatever the rules say."""


RULES = (start, start_level, step, pill_ticks, pacman_pace, ghost_pace, blue_pace, stray)


def add_rules(world: type[World], rules: Any) -> None:
    """Give a type of world its rules: a module or class with a kernel for each of `RULES`, under the same name."""
    missing = [rule.__name__ for rule in RULES if not hasattr(rules, rule.__name__)]
    if missing:
        raise InputError(f"The rules of {world.__name__} lack {', '.join(missing)}. Write each as a @kernel.")
    for rule in RULES:
        register(rule, world, getattr(rules, rule.__name__))


add_rules(World, atari)
add_rules(ArcadeWorld, arcade)


@inlined
def fruit_points(game: Game, world: World) -> int:
    return FRUIT_POINTS[game.fruit.kind]


@kernel
def advance(games: Records[Game], worlds: Records[World], stick: int, frames: int) -> None:
    """Play `frames` frames with the joystick held. From Python, this is much quicker than calling `step`."""
    for _ in range(frames):
        step(games[0], worlds[0], stick)


def check_level(worlds: Records[Any], level: int) -> int:
    """Refuse a level on which this world's games can't start."""
    return check_range("level", level, 1, int(worlds[0].last_level))


def new_game(worlds: Records[Any], seed: int = 0, ghost_count: int = GHOST_COUNT, *, level: int = 1) -> GameState:
    """Return a game at the start of `level`, with no score and all her lives."""
    level = check_level(worlds, level)
    games = Game.zeros()
    games[0].dice = np.uint64(seed)
    start(games[0], worlds[0], ghost_count)
    if level > 1:
        start_level(games[0], worlds[0], level)
    return GameState(games, worlds)
