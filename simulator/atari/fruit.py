"""The fruit: in by a tunnel, clockwise round the pen, and out by a tunnel, bouncing as it goes.

The ROM picks among fixed routes of that shape. This one takes the shortest ways, so its route is an
approximation, which readers correct as they see the real one.
"""

import numpy as np

from ...game.atari import COLUMNS, LEFT_EDGE, ROWS
from ...game.direction import DOWN, LEFT, RIGHT, UP, allows, step_x
from ...game.kernel import inlined, kernel
from ...game.maze import NEVER, Maze, nearest_cell, onward_exits
from ...game.state import Fruit, Game
from ..dice import roll

FRUIT_AFTER_DOTS = (50, 100)
LEG = 8  # moves from one cell to the next, four frames apart
LEAVES_AFTER_LEGS = 32
RING_LEFT, RING_RIGHT, RING_TOP, RING_BOTTOM = 66, 110, 50, 98
RIGHT_ENTRY = 163
CENTRE_GAP = 4  # pixels that it skips, as the two middle columns are that much further apart

# The change in y at each move of a bounce, by heading.
_LEVEL = (0, 1, 1, 2, 0, -2, -1, -1)
BOUNCE = np.array([(-1, 0, 1, 0, -1, -4, -3, -4), _LEVEL, (1, 4, 3, 4, 1, 0, -1, 0), _LEVEL])


@kernel
def release_fruit(game: Game, maze: Maze) -> None:
    y = ROWS[roll(game, len(ROWS))]
    while not maze.exits[y, LEFT_EDGE]:
        y = ROWS[roll(game, len(ROWS))]
    game.fruit.atari.bounce = 1
    enter_fruit(game.fruit, maze, LEFT_EDGE if roll(game, 2) else RIGHT_ENTRY, y - 1)


@inlined
def enter_fruit(fruit: Fruit, maze: Maze, x: int, y: int) -> None:
    fruit.present, fruit.legs, fruit.x, fruit.y = True, 0, x, y
    fruit.heading, fruit.atari.stride = (RIGHT, 1) if x < RING_LEFT else (LEFT, LEG // 2)
    fruit.toward = cell_under(fruit, maze)


@inlined
def cell_under(fruit: Fruit, maze: Maze) -> int:
    return nearest_cell(maze, fruit.x - 1, fruit.y + 1)


@kernel
def move_fruit(fruit: Fruit, maze: Maze) -> None:
    if fruit.atari.stride >= LEG:
        _start_leg(fruit, maze)
    fruit.atari.stride, fruit.atari.bounce = fruit.atari.stride + 1, fruit.atari.bounce + 1 & 7
    fruit.x += step_x(fruit.heading)
    if 92 < fruit.x < 92 + CENTRE_GAP + 1:
        fruit.x += step_x(fruit.heading) * CENTRE_GAP
    if fruit.legs:
        fruit.y = max(fruit.y + BOUNCE[fruit.heading, fruit.atari.bounce], 0)
    fruit.present = LEFT_EDGE <= fruit.x <= RIGHT_ENTRY


@inlined
def _is_mouth(maze: Maze, cell: int) -> bool:
    x = maze.cell_x[cell]
    return (x == COLUMNS[0] or x == COLUMNS[-1]) and maze.exits[maze.cell_y[cell], LEFT_EDGE] != 0


@kernel
def _start_leg(fruit: Fruit, maze: Maze) -> None:
    cell = cell_under(fruit, maze)
    x, y = maze.cell_x[cell], maze.cell_y[cell]
    leaving = fruit.legs > LEAVES_AFTER_LEGS
    if leaving and _is_mouth(maze, cell):
        fruit.heading = LEFT if x < RING_LEFT else RIGHT
    elif not leaving and RING_LEFT <= x <= RING_RIGHT and RING_TOP <= y <= RING_BOTTOM:
        fruit.heading = _clockwise(x, y)
    else:
        fruit.heading = _best_way(maze, cell, onward_exits(maze.exits[y, x], fruit.heading), leaving)
    fruit.toward = maze.neighbour[cell, fruit.heading]
    fruit.atari.stride, fruit.legs = 0, min(fruit.legs + 1, 2 * LEAVES_AFTER_LEGS)


@inlined
def _clockwise(x: int, y: int) -> int:
    if y == RING_TOP and x < RING_RIGHT:
        return RIGHT
    if x == RING_RIGHT and y < RING_BOTTOM:
        return DOWN
    return LEFT if x > RING_LEFT else UP


@kernel
def _best_way(maze: Maze, cell: int, exits: int, leaving: bool) -> int:
    best, least = UP, np.inf
    for heading in range(4):
        if not allows(exits, heading):
            continue
        onward = maze.onward[maze.neighbour[cell, heading], heading]
        time = onward[maze.door]
        if abs(maze.cell_x[maze.neighbour[cell, heading]] - maze.cell_x[cell]) > RING_LEFT:
            time = NEVER  # the fruit doesn't come back out of a tunnel
        elif leaving:
            time = NEVER
            for goal in range(maze.cell_count):
                if _is_mouth(maze, goal):
                    time = min(time, onward[goal])
        if time < least:
            best, least = heading, time
    return best
