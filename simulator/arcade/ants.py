"""Ant colony ghosts, as Hoque's chapter 6 describes them. It gives no constants, so these are ours."""

from ...game.arcade import ArcadeWorld
from ...game.direction import NONE, allows, opposite
from ...game.maze import NO_CELL, Maze, onward_exits
from ...game.state import Game, is_roaming
from ...game.world import GHOST_COUNT
from ...support.kernel import inlined, kernel
from ..dice import chance
from .steering import random_way
from .team import MAX_ROUTE, Colony, manhattan

FRESH, MINIMUM = 1.0, 0.01  # pheromone
DEPOSIT = 400.0  # shared out along the best explorer's route
TURNING_BACK = 3  # tiles added to a route that starts backward, or ghosts would dither between two


@inlined
def ant_way(colony: Colony, game: Game, world: ArcadeWorld, index: int, cell: int) -> int:
    """One round of ants plans the next move of every ghost."""
    if colony.planned_at[index] != cell:
        _plan(colony, game, world)
    colony.planned_at[index] = NO_CELL
    return colony.way[index]


@kernel
def _plan(colony: Colony, game: Game, world: ArcadeWorld) -> None:
    maze = world.mazes[game.maze]
    her = maze.cell_at[game.pacman.y, game.pacman.x]
    for cell in range(maze.cell_count):
        colony.pheromone[cell] = FRESH
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        hunting = index < game.ghost_count and is_roaming(ghost) and not ghost.edible
        colony.planned_at[index] = maze.ahead[ghost.y, ghost.x, ghost.heading] if hunting else NO_CELL

    _send(colony, game, maze, her, NO_CELL, NONE, True)
    for taken in range(colony.best_length):
        _blend(colony, colony.best_route[taken], FRESH + DEPOSIT / colony.best_length)
    nearest = _nearest_ghost(colony, maze, colony.best_route[colony.best_length - 1])

    for turn in range(GHOST_COUNT):
        index = (nearest + turn) % GHOST_COUNT
        if colony.planned_at[index] != NO_CELL:
            heading = game.ghosts[index].heading
            colony.way[index] = _send(colony, game, maze, colony.planned_at[index], her, heading, world.ghosts_reverse)
            for taken in range(colony.best_length):
                colony.pheromone[colony.best_route[taken]] = MINIMUM


@kernel
def _send(colony: Colony, game: Game, maze: Maze, nest: int, goal: int, heading: int, may_reverse: bool) -> int:
    """Sends ants from beside `nest` to `goal`, or else to any ghost. Keeps the best route; returns its first move."""
    exits = maze.exits[maze.cell_y[nest], maze.cell_x[nest]]
    exits = exits if may_reverse else onward_exits(exits, heading)
    best = NONE
    least = 1 << 30
    for _ in range(colony.ants):
        first = way = _pick(colony, game, maze, nest, exits, goal)
        cell = nest
        length = 0
        gap = 1
        while gap and length < MAX_ROUTE:
            cell = colony.route[length] = maze.neighbour[cell, way]
            length = length + 1
            gap = _gap(colony, maze, cell, goal)
            if goal == NO_CELL:
                _blend(colony, cell, MINIMUM)  # so that the next explorer tries another way
            onward = onward_exits(maze.exits[maze.cell_y[cell], maze.cell_x[cell]], way)
            way = _pick(colony, game, maze, cell, onward, goal)
        cost = length + gap + TURNING_BACK * (first == opposite(heading))
        if cost < least:
            best = first
            least = cost
            colony.best_length = length
            for taken in range(length):
                colony.best_route[taken] = colony.route[taken]
    return best


@kernel
def _pick(colony: Colony, game: Game, maze: Maze, cell: int, exits: int, goal: int) -> int:
    """Draws an ant's next way, in proportion to its pheromone, times four if it leads closer."""
    if (exits & (exits - 1)) == 0:
        return random_way(game, exits)
    greedy = chance(game, colony.greed)
    gap = _gap(colony, maze, cell, goal)
    best = NONE
    highest = 0.0
    total = 0.0
    for way in range(4):
        if allows(exits, way):
            there = maze.neighbour[cell, way]
            appeal = colony.pheromone[there] * (4.0 if _gap(colony, maze, there, goal) < gap else 1.0)
            total += appeal
            if appeal > highest if greedy else chance(game, appeal / total):
                best = way
                highest = appeal
    return best


@inlined
def _gap(colony: Colony, maze: Maze, cell: int, goal: int) -> int:
    return manhattan(maze, cell, colony.planned_at[_nearest_ghost(colony, maze, cell)] if goal == NO_CELL else goal)


@kernel
def _nearest_ghost(colony: Colony, maze: Maze, cell: int) -> int:
    nearest = 0
    least = 1 << 30
    for index in range(GHOST_COUNT):
        if colony.planned_at[index] != NO_CELL and manhattan(maze, cell, colony.planned_at[index]) < least:
            nearest = index
            least = manhattan(maze, cell, colony.planned_at[index])
    return nearest


@inlined
def _blend(colony: Colony, cell: int, level: float) -> None:
    colony.pheromone[cell] += colony.evaporation * (level - colony.pheromone[cell])
