"""Floods the cells that she can reach before any ghost, and writes the value of each such route on the map."""

import math

import numpy as np

from ...game.direction import NONE, opposite
from ...game.maze import NEVER, NO_CELL, Maze
from ...game.state import Game, has_dot
from ...game.world import World
from ...support.kernel import inlined, kernel
from ..influence_map import MAX_CAUSES, NO_PLAN, copy_entry
from .state import MOMENTUM, SUMMED_LAYERS, USER_LAYER, InfluenceState, Layer, RouteTree

CHEWING_FRAMES = 2.5  # lost to a dot
RESOLVE_FRAMES = 30  # in which the bonus for keeping to a new direction falls to a third
TRAPPED = -1e4  # below the value of any safe route


@kernel
def write_routes(agent: InfluenceState, game: Game, world: World, way: int, haste: float) -> None:
    """The map's row for one way. `haste` is what the scent loses with each frame along a route."""
    maze = world.mazes[game.maze]
    influence = agent.map
    best = agent.best_routes[way]
    first, best.first_time = _first_cell(game, maze, way)
    influence.rows |= 1 << way
    for cause in range(MAX_CAUSES):
        influence.causes[way, first, cause] = 0.0
    momentum = _momentum(agent, game, way)
    influence.causes[way, first, MOMENTUM] = momentum

    margin = world.reach + agent.danger_margin
    if agent.arrival[first] - best.first_time < margin:
        danger = TRAPPED + agent.arrival[first] - best.first_time  # the later she is caught, the better
        influence.causes[way, first, Layer.DANGER.value] = danger
        influence.values[way, first] = danger + momentum
        best.turn = NONE
        best.escape_time = 0.0
        return

    _plant(agent.tree, maze, way, first, best.first_time)
    count = _flood(agent, game, maze, way, margin, haste)
    _back_up(agent, way, count)


@inlined
def _first_cell(game: Game, maze: Maze, way: int) -> tuple[int, float]:
    """The next cell that way, and her time to it."""
    x, y = game.pacman.x, game.pacman.y
    if maze.ahead_frames[y, x, way] > 0:
        return maze.ahead[y, x, way], float(maze.ahead_frames[y, x, way])
    here = maze.cell_at[y, x]
    return maze.neighbour[here, way], float(maze.edge_frames[here, way])


@inlined
def _momentum(agent: InfluenceState, game: Game, way: int) -> float:
    if way == opposite(game.pacman.heading):
        return 0.0
    return agent.momentum + agent.resolve * math.exp(-agent.frames_since_reversal / RESOLVE_FRAMES)


@inlined
def _plant(tree: RouteTree, maze: Maze, way: int, first: int, time: float) -> None:
    for cell in range(maze.cell_count):
        tree.time[cell] = NEVER
    tree.time[maze.neighbour[first, opposite(way)]] = 0  # the way back belongs to another row
    tree.queue[0] = first
    tree.parent[first] = first
    tree.time[first] = time
    tree.turn[first] = NONE
    tree.gain[first] = 0.0
    tree.best_scent[first] = -np.inf
    tree.pill_time[first] = 0.0


@inlined
def _flood(agent: InfluenceState, game: Game, maze: Maze, way: int, margin: float, haste: float) -> int:
    """Breadth first, through the cells where she has that margin over every ghost. Returns how many there are."""
    tree = agent.tree
    taken = 0
    added = 1
    while taken < added:
        cell = tree.queue[taken]
        taken += 1
        time = tree.time[cell]
        if has_dot(game, cell):
            time += CHEWING_FRAMES
            tree.pill_time[cell] += agent.escape_pill * maze.is_pill[cell]
        _value_route(agent, way, cell, margin, haste)
        for turn in range(4):
            other = maze.neighbour[cell, turn]
            then = time + maze.edge_frames[cell, turn]
            if other != NO_CELL and tree.time[other] == NEVER and agent.arrival[other] - then >= margin:
                _branch(tree, cell, other, turn, then)
                tree.queue[added] = other
                added += 1
    return added


@inlined
def _branch(tree: RouteTree, parent: int, cell: int, turn: int, time: float) -> None:
    tree.parent[cell] = parent
    tree.time[cell] = time
    tree.gain[cell] = tree.gain[parent]
    tree.best_scent[cell] = tree.best_scent[parent]
    tree.pill_time[cell] = tree.pill_time[parent]
    tree.turn[cell] = turn if parent == tree.queue[0] else tree.turn[parent]


@inlined
def _value_route(agent: InfluenceState, way: int, cell: int, margin: float, haste: float) -> None:
    """Write the entry of the route that ends at `cell`."""
    tree = agent.tree
    causes = agent.map.causes
    parent = tree.parent[cell]
    time = tree.time[cell]
    spare = (agent.arrival[cell] - time - margin) / agent.danger_range
    agent.layers[Layer.DANGER.value, cell] = -agent.danger_weight / (1 + spare * spare)

    remoteness = 1 + time / agent.horizon
    discount = 1 / remoteness
    worth = 0.0
    for layer in range(SUMMED_LAYERS):
        worth += agent.layers[layer, cell]
        causes[way, cell, layer] = causes[way, parent, layer] + discount * agent.layers[layer, cell]
    causes[way, cell, USER_LAYER] = causes[way, parent, USER_LAYER] + discount * agent.map.layer[cell]
    tree.gain[cell] += (worth + agent.map.layer[cell]) / remoteness

    scent = max(tree.best_scent[cell], agent.layers[Layer.SCENT.value, cell] - haste * time)
    tree.best_scent[cell] = scent
    # Counting safe cells instead would make every junction look better from just beyond it.
    escape = -agent.escape_weight * math.exp(-(agent.arrival[cell] + tree.pill_time[cell]) / agent.escape_time)
    agent.layers[Layer.ESCAPE.value, cell] = escape

    momentum = causes[way, parent, MOMENTUM]
    causes[way, cell, Layer.SCENT.value] = scent
    causes[way, cell, Layer.ESCAPE.value] = escape
    causes[way, cell, MOMENTUM] = momentum
    agent.map.values[way, cell] = tree.gain[cell] + scent + escape + momentum


@inlined
def _back_up(agent: InfluenceState, way: int, count: int) -> None:
    """Find the best route, and give each cell the entry of the best route that goes through it."""
    tree = agent.tree
    values = agent.map.values
    end = tree.queue[0]
    if count > 1:
        values[way, end] = NO_PLAN  # a route that can go on must say how it leaves its first cell
    for index in range(1, count):
        if values[way, tree.queue[index]] > values[way, end]:
            end = tree.queue[index]
    agent.best_routes[way].turn = tree.turn[end]
    agent.best_routes[way].escape_time = agent.arrival[end] + tree.pill_time[end]
    for index in range(count - 1, 0, -1):
        cell = tree.queue[index]
        if values[way, cell] > values[way, tree.parent[cell]]:
            copy_entry(agent.map, way, cell, tree.parent[cell])
