"""The fruit: in by a tunnel, clockwise round the pen, and out by a tunnel.

The ROM picks among fixed routes of that shape and bounces the fruit along them. This one glides by the
shortest ways, so it is an approximation, which readers correct as they see the real one.
"""

import numpy as np

from ...game.atari import COLUMNS, LEFT_EDGE, ROWS
from ...game.direction import DOWN, LEFT, RIGHT, UP, allows
from ...game.kernel import inlined, kernel
from ...game.maze import NEVER, Maze, nearest_cell, onward_exits
from ...game.state import Fruit, Game
from ..dice import roll

FRUIT_POINTS = np.array([100, 200, 500, 700, 1000, 2000, 5000])
FRUIT_AFTER_DOTS = (50, 100)
LEAVES_AFTER_LEGS = 32
RING_LEFT, RING_RIGHT, RING_TOP, RING_BOTTOM = 66, 110, 50, 98
RIGHT_ENTRY = 163


@kernel
def release_fruit(game: Game, maze: Maze) -> None:
    y = ROWS[roll(game, len(ROWS))]
    while not maze.exits[y, LEFT_EDGE]:
        y = ROWS[roll(game, len(ROWS))]
    see_fruit(game.fruit, maze, LEFT_EDGE if roll(game, 2) else RIGHT_ENTRY, y)


@kernel
def see_fruit(fruit: Fruit, maze: Maze, x: int, y: int) -> None:
    """Put the fruit at a pixel, and keep its route in step with where it has really gone."""
    cell = nearest_cell(maze, x, y)
    if not fruit.present:
        fruit.present, fruit.legs, fruit.toward = True, 0, cell
        fruit.heading = RIGHT if x < RING_LEFT else LEFT
    elif cell != fruit.toward and maze.neighbour[cell, fruit.heading] != fruit.toward:
        last = nearest_cell(maze, fruit.x, fruit.y)
        for heading in range(4):
            if maze.neighbour[last, heading] == cell:
                fruit.heading = heading
        fruit.toward = cell
    fruit.x, fruit.y = x, y
    _route(fruit, maze, 2)


@kernel
def move_fruit(fruit: Fruit, maze: Maze, clock: int) -> None:
    """One of the eight moves, four frames apart, that take it from cell to cell."""
    dx, dy = maze.cell_x[fruit.toward] - fruit.x, maze.cell_y[fruit.toward] - fruit.y
    if fruit.legs > LEAVES_AFTER_LEGS and _is_mouth(maze, fruit.toward) and abs(dx) + abs(dy) <= 2:
        fruit.present = False
        return
    climb = 2 if clock & 4 else 1
    fruit.x += max(-1, min(1, dx))
    fruit.y += max(-climb, min(climb, dy))
    _route(fruit, maze, 0)


@inlined
def _is_mouth(maze: Maze, cell: int) -> bool:
    x = maze.cell_x[cell]
    return (x == COLUMNS[0] or x == COLUMNS[-1]) and maze.exits[maze.cell_y[cell], LEFT_EDGE] != 0


@kernel
def _route(fruit: Fruit, maze: Maze, slack: int) -> None:
    """Aim at another cell, once within `slack` pixels of the last."""
    cell = fruit.toward
    x, y = maze.cell_x[cell], maze.cell_y[cell]
    if abs(x - fruit.x) > slack // 2 or abs(y - fruit.y) > 2 * slack:
        return
    leaving = fruit.legs > LEAVES_AFTER_LEGS
    if leaving and _is_mouth(maze, cell):
        return
    if not leaving and RING_LEFT <= x <= RING_RIGHT and RING_TOP <= y <= RING_BOTTOM:
        fruit.heading = _clockwise(x, y)
    else:
        fruit.heading = _best_way(maze, cell, onward_exits(maze.exits[y, x], fruit.heading), leaving)
    fruit.toward = maze.neighbour[cell, fruit.heading]
    fruit.legs = min(fruit.legs + 1, 2 * LEAVES_AFTER_LEGS)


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
