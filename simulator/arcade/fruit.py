"""The arcade's fruit, which bounces along a route. It draws at each fork, so that no state gives the route away."""

import numpy as np

from ...game.arcade import ROUTES, TILE, ArcadeWorld
from ...game.direction import DOWN, LEFT, RIGHT, UP
from ...game.maze import NO_CELL, nearest_cell
from ...game.state import Game
from ...game.world import FRUIT_POINTS
from ...support.kernel import inlined, kernel
from ..dice import roll
from .levels import FRUIT_POINTS_FRAMES, to_beat

FRUIT_AFTER_DOTS = (64, 176)
LEG = 16  # frames from one tile's centre to the next
ALL_ROUTES = (1 << ROUTES) - 1

# Where it is in each frame of a leg, from the centre that it left: by heading, x and then y.
_STILL = (0,) * LEG
_HOP = (0, 0, -1, -1, -1, -1, -2, -2, -2, -2, -2, -2, -2, -2, -1, 0)
BOUNCE = np.array([
    (_STILL, (0, -1, -2, -3, -4, -5, -6, -7, -8, -9, -9, -10, -10, -10, -9, -9)),
    ((0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8), _HOP),
    (_STILL, (0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 10, 9, 9)),
    ((0, 0, 0, -1, -1, -2, -2, -3, -3, -4, -4, -5, -5, -6, -6, -7), (0, *_HOP[:-1])),
])  # fmt: skip


@inlined
def draw_kind(game: Game) -> None:
    """Choose the next fruit. From level 8 it is drawn at random, and the first four kinds are a little likelier."""
    game.fruit.kind = game.level - 1 if game.level <= len(FRUIT_POINTS) else roll(game, 32) % len(FRUIT_POINTS)


@kernel
def release_fruit(game: Game, world: ArcadeWorld) -> None:
    draw_kind(game)
    game.fruit.present = True
    game.fruit.legs = 0
    game.fruit.arcade.routes = ALL_ROUTES
    _start_leg(game, world)
    game.fruit.arcade.stride -= 1  # it doesn't move in this frame


@inlined
def take_fruit(game: Game, world: ArcadeWorld) -> None:
    game.fruit.present = False
    game.fruit.arcade.points_frames = to_beat(game, world, FRUIT_POINTS_FRAMES)


@inlined
def run_fruit_timer(game: Game, frames: int) -> None:
    """Count down the time for which a caught fruit's points show. Any fruit then out shares their sprite, and goes."""
    fruit = game.fruit
    if fruit.arcade.points_frames:
        fruit.arcade.points_frames = max(fruit.arcade.points_frames - frames, 0)
        fruit.present &= fruit.arcade.points_frames > 0


@inlined
def move_fruit(game: Game, world: ArcadeWorld) -> None:
    """Advance the fruit by one frame."""
    fruit = game.fruit
    done = fruit.arcade.stride
    if done < 0:
        fruit.arcade.stride = done + 1
        return
    fruit.x -= BOUNCE[fruit.heading, 0, done]
    fruit.y -= BOUNCE[fruit.heading, 1, done]
    if done == LEG - 1:
        fruit.legs += 1
        _start_leg(game, world)
    else:
        fruit.arcade.stride = done + 1
        fruit.x += BOUNCE[fruit.heading, 0, done + 1]
        fruit.y += BOUNCE[fruit.heading, 1, done + 1]


@kernel
def _start_leg(game: Game, world: ArcadeWorld) -> None:
    fruit = game.fruit
    route = 0
    routes = fruit.arcade.routes or ALL_ROUTES
    while not (routes >> route) & 1:
        route += 1
    if (_alike(game, world, route, fruit.legs) & routes) != routes:
        route = roll(game, ROUTES)
        while not (routes >> route) & 1:
            route = roll(game, ROUTES)
    if fruit.legs >= world.fruit_legs[game.maze, route]:
        fruit.present = False
    else:
        _put(game, world, route, fruit.legs, _first_stride(game, world, route, fruit.legs))
        fruit.arcade.routes &= routes


@inlined
def _idle_frames(game: Game, world: ArcadeWorld, route: int, leg: int) -> int:
    """Return the frames that the fruit has idled by a leg: one each before its way in, round the pen and out."""
    idle_legs = world.fruit_idle_legs[game.maze, route]
    return int(leg >= 0) + int(0 < idle_legs[0] <= leg) + int(0 < idle_legs[1] <= leg)


@inlined
def _first_stride(game: Game, world: ArcadeWorld, route: int, leg: int) -> int:
    return _idle_frames(game, world, route, leg - 1) - _idle_frames(game, world, route, leg)


@kernel
def _alike(game: Game, world: ArcadeWorld, route: int, leg: int) -> int:
    """Return the routes that share this leg of `route`, one bit each."""
    places = world.fruit_routes[game.maze]
    found = 0
    for other in range(ROUTES):
        same = True
        for end in range(leg, min(leg + 2, places.shape[1])):
            same &= places[other, end, 0] == places[route, end, 0] and places[other, end, 1] == places[route, end, 1]
        found |= same << other
    return found


@inlined
def _heading(game: Game, world: ArcadeWorld, route: int, leg: int) -> int:
    places = world.fruit_routes[game.maze, route]
    across, down = places[leg + 1, 0] - places[leg, 0], places[leg + 1, 1] - places[leg, 1]
    return RIGHT if across > 0 else LEFT if across < 0 else DOWN if down > 0 else UP


@kernel
def _put(game: Game, world: ArcadeWorld, route: int, leg: int, stride: int) -> None:
    fruit = game.fruit
    maze = world.mazes[game.maze]
    places = world.fruit_routes[game.maze, route]
    fruit.legs = leg
    fruit.heading = _heading(game, world, route, leg)
    fruit.arcade.stride = stride
    fruit.arcade.routes = _alike(game, world, route, leg)
    fruit.x = places[leg, 0] + BOUNCE[fruit.heading, 0, max(stride, 0)]
    fruit.y = places[leg, 1] + BOUNCE[fruit.heading, 1, max(stride, 0)]
    fruit.toward = maze.cell_at[places[leg + 1, 1], places[leg + 1, 0]]
    if fruit.toward == NO_CELL:
        fruit.toward = nearest_cell(maze, fruit.x, fruit.y)


@inlined
def _age(game: Game, world: ArcadeWorld, route: int, leg: int, stride: int) -> int:
    return LEG * leg + stride + _idle_frames(game, world, route, leg)


@kernel
def see_fruit(game: Game, world: ArcadeWorld, x: int, y: int) -> None:
    """Put the fruit at a pixel where a reader saw it, on the leg that fits best and is nearest to where it was due."""
    fruit = game.fruit
    best = (0, 0, 0)
    least = np.inf
    for route in range(ROUTES):
        places = world.fruit_routes[game.maze, route]
        strange = fruit.present and not (fruit.arcade.routes >> route) & 1
        due = _age(game, world, route, fruit.legs, fruit.arcade.stride) if fruit.present else 0
        for leg in range(world.fruit_legs[game.maze, route]):
            if abs(places[leg, 0] - x) + abs(places[leg, 1] - y) > 2 * TILE:
                continue
            heading = _heading(game, world, route, leg)
            for stride in range(_first_stride(game, world, route, leg), LEG):
                across = places[leg, 0] + BOUNCE[heading, 0, max(stride, 0)] - x
                down = places[leg, 1] + BOUNCE[heading, 1, max(stride, 0)] - y
                late = _age(game, world, route, leg, stride) - due
                misfit = abs(across) + abs(down) + np.sqrt(abs(late)) / 4 + strange
                if misfit < least:
                    best = (route, leg, stride)
                    least = misfit
    _put(game, world, best[0], best[1], best[2])
    fruit.present = True
    fruit.x, fruit.y = x, y
    if least == np.inf:
        fruit.toward = nearest_cell(world.mazes[game.maze], x, y)
