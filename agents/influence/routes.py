"""Reads the map along the routes that she can take before any ghost, and picks the best."""

import math

import numpy as np

from ...game.direction import NONE, allows, opposite
from ...game.kernel import inlined, kernel
from ...game.maze import NEVER, NO_CELL, Maze
from ...game.record import Box
from ...game.state import Game, Mode, Phase, first_ghost, has_dot
from ...game.world import GHOST_COUNT, World
from .layers import appetite, paint
from .mind import InfluenceMind, Layer

CHEWING_FRAMES = 2.5  # lost to a dot


@kernel
def decide(minds: Box[InfluenceMind], games: Box[Game], worlds: Box[World]) -> int:
    mind, game, world = minds[0], games[0], worlds[0]
    maze, pacman = world.mazes[game.maze], game.pacman
    held = game.clock - mind.clock & 255
    mind.hunger = mind.hunger + held if game.dots_left == mind.dots_left and game.phase == Phase.PLAY else 0
    mind.clock, mind.dots_left = game.clock, game.dots_left
    here = maze.cell_at[pacman.y, pacman.x]
    if here == NO_CELL or game.phase > Phase.EATING:
        return NONE

    paint(mind, game, world, here)
    best, best_turn, best_time, highest = NONE, NONE, 0.0, -np.inf
    onward_is_safe = False
    for way in range(4):
        if not allows(maze.exits[pacman.y, pacman.x], way):
            continue
        first, time = maze.ahead[pacman.y, pacman.x, way], float(maze.ahead_frames[pacman.y, pacman.x, way])
        if time == 0:
            first, time = maze.neighbour[here, way], float(maze.edge_frames[here, way])
        value, turn, room = _explore(mind, game, world, way, first, time)
        value += _scent(mind, game, maze, way, first, time)
        if way != opposite(pacman.heading):
            value += mind.momentum
            onward_is_safe |= room > mind.escape_room
        if value > highest:
            best, best_turn, best_time, highest = way, turn, time, value

    if best_turn == NONE or best_turn == best or (pacman.x == maze.cell_x[here] and pacman.y == maze.cell_y[here]):
        return best
    if best == pacman.heading:
        return best_turn  # the game doesn't buffer turns, so hold it before the junction
    # Turning back this close to the junction would carry her past it again, for ever.
    return pacman.heading if best_time < max(held, 2) and onward_is_safe else best


@kernel
def _explore(
    mind: InfluenceMind, game: Game, world: World, way: int, first: int, time: float
) -> tuple[float, int, float]:
    """Flood the safe cells that way. Returns its value, the best route's turn at `first`, and the room to escape."""
    maze = world.mazes[game.maze]
    margin = world.reach + mind.danger_margin
    if mind.arrival[first] - time < margin:
        return -mind.escape_weight - mind.danger_weight + min(mind.arrival[first] - time - margin, 0.0), NONE, 0.0
    for cell in range(maze.cell_count):
        mind.time[cell] = NEVER
    mind.time[maze.neighbour[first, opposite(way)]] = 0  # the way back is another way
    mind.queue[0], mind.time[first], mind.gain[first], mind.turn[first] = first, time, 0.0, NONE

    # Each way out of the first cell is judged alone, so that the turn she holds isn't into a trap.
    room, gain = np.zeros(5), np.full(5, -np.inf)
    taken, added = 0, 1
    while taken < added:
        cell = mind.queue[taken]
        taken += 1
        time, turn = mind.time[cell], mind.turn[cell]
        spare = (mind.arrival[cell] - time - margin) / mind.danger_range
        mind.layers[Layer.DANGER.value, cell] = -mind.danger_weight / (1 + spare * spare)
        mind.gain[cell] += _worth(mind, cell) / (1 + time / mind.horizon)
        gain[turn] = max(gain[turn], mind.gain[cell])
        room[turn] += 1
        if has_dot(game, cell):
            time += CHEWING_FRAMES
            room[turn] += mind.escape_pill * maze.is_pill[cell]
        for onward in range(4):
            other, then = maze.neighbour[cell, onward], time + maze.edge_frames[cell, onward]
            if other != NO_CELL and mind.time[other] == NEVER and mind.arrival[other] - then >= margin:
                mind.queue[added], mind.time[other], mind.gain[other] = other, then, mind.gain[cell]
                mind.turn[other] = onward if cell == first else turn
                added += 1

    best, highest = NONE, gain[NONE] - mind.escape_weight
    for turn in range(4):
        value = max(gain[turn], gain[NONE]) + _escape(mind, room[turn] + room[NONE])
        value += 1e-3 * _scent(mind, game, maze, turn, maze.neighbour[first, turn], 0.0) if room[turn] else -np.inf
        if value > highest:
            best, highest = turn, value
    total = room[0] + room[1] + room[2] + room[3] + room[NONE]
    for index in range(added):
        mind.layers[Layer.ESCAPE.value, mind.queue[index]] = _escape(mind, total) / added
    return max(gain[best], gain[NONE]) + _escape(mind, total), best, total


@inlined
def _worth(mind: InfluenceMind, cell: int) -> float:
    total = 0.0
    for layer in range(Layer.ESCAPE.value):
        total += mind.layers[layer, cell]
    return total


@inlined
def _escape(mind: InfluenceMind, room: float) -> float:
    return -mind.escape_weight * math.exp(-room / mind.escape_room)


@kernel
def _scent(mind: InfluenceMind, game: Game, maze: Maze, way: int, first: int, time: float) -> float:
    """The pull of what lies beyond the safe cells: the nearest dot, the nearest prey, and a pill when chased."""
    dot = pill = prey = NEVER
    for cell in range(maze.cell_count):
        travel = time + maze.onward[first, way, cell]
        if mind.layers[Layer.DOTS.value, cell] > 0:
            dot = min(dot, travel)
        elif maze.is_pill[cell] and has_dot(game, cell):
            pill = min(pill, travel)
        if mind.layers[Layer.PREY.value, cell] + mind.layers[Layer.FRUIT.value, cell] > 0:
            prey = min(prey, travel)
    pull = mind.dot_scent * appetite(mind) * (prey if prey < NEVER else dot if dot < NEVER else pill)
    if pill < NEVER:
        for index in range(first_ghost(game), GHOST_COUNT):
            pull += mind.pill_lure * pill * (game.ghosts[index].mode == Mode.CHASE)
    return -pull
