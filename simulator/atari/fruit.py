"""The 2600's fruit: its routes, how it moves along one, and which one it must be on when it is seen at some pixel."""

import re

import numpy as np

from ...game.atari import LEFT_EDGE, ROWS
from ...game.direction import DOWN, LEFT, RIGHT, UP
from ...game.maze import Maze, nearest_cell
from ...game.state import Game
from ...game.world import MAZE_COUNT
from ...support.kernel import inlined, kernel
from ...support.record import Array
from ..dice import roll

# The fruit's routes, pixel by pixel: in by one of a maze's four ways, round the pen, and back out by any of them.

WAYS = 4
ROUTES = WAYS * WAYS
MAX_MOVES = 448
RIGHT_EDGE = 163
INDOORS = range(20, 159)  # it bounces only on a move to or from such an x

# By maze: the y at which a way begins, each heading with its count of moves, and the move of a lap that it leads to.
WAYS_IN = (
    (
        (49, "L12 U16 L40 D16", 44),
        (49, "R15 U16 R16 D16 R24", 0),
        (97, "L12 D16 L16 U16 L24", 76),
        (97, "R15 U16 R40", 136),
    ),
    (
        (61, "L28 U24 L16 D16 L8", 44),
        (61, "R31 D8 R24", 136),
        (157, "L28 U16 R8 U16 L8 U24 L24", 60),
        (157, "R31 U16 L8 U16 R24 U8 R8", 120),
    ),
    (
        (97, "L4 U32 L48", 44),
        (97, "L20 U16 L16 D16 L16", 76),
        (97, "R7 U32 R24 D16 R8 D16 R16", 120),
        (97, "R23 D16 R24 D8 R16 U24", 112),
    ),
    (
        (71, "L12 U16 L16 D16 L24", 60),
        (71, "R15 U16 R16 U16 R16 D16 R8", 0),
        (97, "L12 D16 L32 U16 L8", 76),
        (97, "R15 D16 R16 U32 R24", 136),
    ),
)
LAP = "R" * 44 + "D" * 32 + "L" * 44 + "U" * 32  # round the pen, from its top left
LEAST_ROUND = 80  # moves of a lap before it may leave
BACK = str.maketrans("URDL", "DLUR")

# Each letter's heading, its step across and down along the corridor, and the change in y at each move of a bounce.
_LEVEL = (0, 1, 1, 2, 0, -2, -1, -1)
MOVES = {
    "U": (UP, 0, -1.5, (-1, 0, 1, 0, -1, -4, -3, -4)),
    "R": (RIGHT, 1, 0, _LEVEL),
    "D": (DOWN, 0, 1.5, (1, 4, 3, 4, 1, 0, -1, 0)),
    "L": (LEFT, -1, 0, _LEVEL),
}
# The columns of a place. The corridor's pixel is where she would be; FORK is 1 where the way out begins.
X, Y, HEADING, BOUNCE, CORRIDOR_X, CORRIDOR_Y, FORK = range(7)


def _spelt_out(way: str) -> str:
    return "".join(letter * int(moves) for letter, moves in re.findall(r"(\w)(\d+)", way))


def _walk(y: int, onward: str, out: str) -> list[tuple[int, ...]]:
    x, bounce = (LEFT_EDGE, 2) if onward[0] == "R" else (RIGHT_EDGE, 1)
    row = float(min(ROWS, key=lambda row: abs(row - y)))
    places = [(x, y, MOVES[onward[0]][0], bounce, max(x - 1, LEFT_EDGE), int(row), 0)]
    for made, letter in enumerate(onward + out, 1):
        (heading, across, down, bounces) = MOVES[letter]
        bounce = (bounce + 1) & 7
        if down or x in INDOORS or x + across in INDOORS:
            y += bounces[bounce if made <= len(onward) else ~bounce]  # on the way out its bounce runs backward
        x = x + across
        row = row + down
        places.append((x, y, heading, bounce, max(x - 1, LEFT_EDGE), int(row), made == len(onward)))
    return places


def _table() -> Array:
    table = np.zeros((MAZE_COUNT, ROUTES, MAX_MOVES, FORK + 1), np.uint8)
    for maze, entry in np.ndindex(MAZE_COUNT, WAYS):
        y, way_in, joins = WAYS_IN[maze][entry]
        exits = sorted(((leaves - joins - LEAST_ROUND) % len(LAP), way) for _, way, leaves in WAYS_IN[maze])
        for rank, (further, way_out) in enumerate(exits):
            onward = _spelt_out(way_in) + (3 * LAP)[joins : joins + LEAST_ROUND + further]
            places = _walk(y, onward, _spelt_out(way_out)[::-1].translate(BACK))
            table[maze, WAYS * entry + rank, : len(places)] = places
    return table


# By maze, route and moves made; past a route's end, all is 0. Routes that share a way in are in the order of forking.
PLACES = _table()
LENGTHS = np.count_nonzero(PLACES[..., X], axis=2)


# The fruit: in by a tunnel, clockwise round the pen, and out by a tunnel, at a move every four frames.

FRUIT_AFTER_DOTS = (50, 100)
LEG = 8  # moves from one cell to the next


@inlined
def release_fruit(game: Game, maze: Maze) -> None:
    _put_fruit(game, maze, WAYS * roll(game, WAYS), 0)
    game.fruit.atari.moves = -1  # its first move only brings it into view


@inlined
def move_fruit(game: Game, maze: Maze) -> None:
    """Advance the fruit by one move. It draws at each fork, so that no state tells which way it will leave."""
    route = int(game.fruit.atari.route)
    moves = game.fruit.atari.moves
    if PLACES[game.maze, route, moves, FORK] and roll(game, WAYS - route % WAYS):
        route += 1
    if moves + 1 < LENGTHS[game.maze, route]:
        _put_fruit(game, maze, route, moves + 1)
    else:
        game.fruit.present = False


@inlined
def _put_fruit(game: Game, maze: Maze, route: int, moves: int) -> None:
    fruit = game.fruit
    place = PLACES[game.maze, route, moves]
    fruit.present = True
    fruit.atari.route = route
    fruit.atari.moves = moves
    fruit.legs = moves // LEG
    fruit.x, fruit.y = place[X], place[Y]
    fruit.heading = place[HEADING]
    fruit.toward = maze.cell_at[place[CORRIDOR_Y], place[CORRIDOR_X]]


# For readers: finding the fruit's route, and how far along that it is, from where it is seen.


@kernel
def see_fruit(game: Game, maze: Maze, x: int, y: int, moves: int) -> None:
    """Put the fruit at a pixel, `moves` after it was last seen, at the route and step nearest to those predicted."""
    fruit = game.fruit
    due = fruit.atari.moves + moves if fruit.present else 0
    best = (0, 0)
    least = np.inf
    for route in range(ROUTES):
        for made in range(LENGTHS[game.maze, route]):
            place = PLACES[game.maze, route, made]
            misfit = abs(np.int64(place[X]) - x) + abs(np.int64(place[Y]) - y)
            if misfit < least:
                misfit += np.sqrt(abs(made - due)) / 4 + (route != fruit.atari.route) / 8
                if misfit < least:
                    best = (route, made)
                    least = misfit
    _put_fruit(game, maze, best[0], best[1])
    fruit.x, fruit.y = x, y
    fruit.toward = nearest_cell(maze, x - 1, y + 1)
