"""Reads the map along the routes that she can take before any ghost, and picks the best."""

import math

import numpy as np

from ...game.direction import NONE, allows, opposite
from ...game.maze import NEVER, NO_CELL
from ...game.state import Game, Phase, has_dot
from ...game.world import World
from ...support.kernel import inlined, kernel
from ...support.record import Records
from .layers import paint, paint_scent
from .mind import InfluenceMind, Layer

CHEWING_FRAMES = 2.5  # lost to a dot
RESOLVE_FRAMES = 30  # in which the bonus for keeping to a new direction falls to a third
TRAPPED = -1e4  # below the value of any safe route


@kernel
def decide(minds: Records[InfluenceMind], games: Records[Game], worlds: Records[World]) -> int:
    mind, game, world = minds[0], games[0], worlds[0]
    maze, pacman = world.mazes[game.maze], game.pacman
    held = _remember(mind, game)
    here = maze.cell_at[pacman.y, pacman.x]
    if here == NO_CELL or game.phase > Phase.EATING:
        return NONE

    paint(mind, game, world, here)
    haste = mind.scent_haste * paint_scent(mind, game, maze)
    best, best_turn, best_time, highest = NONE, NONE, 0.0, -np.inf
    onward_is_safe = False
    for way in range(4):
        if not allows(maze.exits[pacman.y, pacman.x], way):
            continue
        first, time = maze.ahead[pacman.y, pacman.x, way], float(maze.ahead_frames[pacman.y, pacman.x, way])
        if time == 0:
            first, time = maze.neighbour[here, way], float(maze.edge_frames[here, way])
        value, turn, escape = _explore(mind, game, world, way, first, time, haste)
        if way != opposite(pacman.heading):
            value += mind.momentum + mind.resolve * math.exp(-mind.steady / RESOLVE_FRAMES)
            onward_is_safe |= escape > 2 * mind.escape_time
        if value > highest:
            best, best_turn, best_time, highest = way, turn, time, value

    if best_turn == NONE or best_turn == best or (pacman.x == maze.cell_x[here] and pacman.y == maze.cell_y[here]):
        return best
    if best == pacman.heading:
        return best_turn  # the game doesn't buffer turns, so hold it before the junction
    # Turning back this close to the junction would carry her past it again, for ever.
    return pacman.heading if best_time < max(held, 2) and onward_is_safe else best


@inlined
def _remember(mind: InfluenceMind, game: Game) -> int:
    """Bring her hunger and resolve up to date. Returns the frames since the last decision."""
    held = game.clock - mind.clock & 255
    if held > 127:
        held = 0  # with a changing delay, the predicted clock can step back
    mind.hunger = mind.hunger + held if game.dots_left == mind.dots_left and game.phase == Phase.PLAY else 0
    mind.steady = 0 if game.pacman.heading == opposite(mind.heading) else mind.steady + held
    mind.clock, mind.dots_left, mind.heading = game.clock, game.dots_left, game.pacman.heading
    return held


@kernel
def _explore(
    mind: InfluenceMind, game: Game, world: World, way: int, first: int, time: float, haste: float
) -> tuple[float, int, float]:
    """Flood the safe cells that way. Returns the best route's value, its turn at `first`, and its time to live."""
    maze = world.mazes[game.maze]
    margin = world.reach + mind.danger_margin
    if mind.arrival[first] - time < margin:
        return TRAPPED + mind.arrival[first] - time, NONE, 0.0
    for cell in range(maze.cell_count):
        mind.time[cell] = NEVER
    mind.time[maze.neighbour[first, opposite(way)]] = 0  # the way back is another way
    mind.queue[0], mind.time[first], mind.turn[first] = first, time, NONE
    mind.gain[first], mind.best_scent[first], mind.respite[first] = 0.0, -np.inf, 0.0

    best, highest = first, -np.inf
    taken, added = 0, 1
    while taken < added:
        cell = mind.queue[taken]
        taken += 1
        time = mind.time[cell]
        spare = (mind.arrival[cell] - time - margin) / mind.danger_range
        mind.layers[Layer.DANGER.value, cell] = -mind.danger_weight / (1 + spare * spare)
        mind.gain[cell] += _worth(mind, cell) / (1 + time / mind.horizon)
        mind.best_scent[cell] = max(mind.best_scent[cell], mind.layers[Layer.SCENT.value, cell] - haste * time)
        if has_dot(game, cell):
            time += CHEWING_FRAMES
            mind.respite[cell] += mind.escape_pill * maze.is_pill[cell]
        # Counting safe cells instead would make every junction look better from just beyond it.
        escape = -mind.escape_weight * math.exp(-(mind.arrival[cell] + mind.respite[cell]) / mind.escape_time)
        mind.layers[Layer.ESCAPE.value, cell] = escape
        value = mind.gain[cell] + mind.best_scent[cell] + escape
        if value > highest or best == first:
            best, highest = cell, value
        for onward in range(4):
            other, then = maze.neighbour[cell, onward], time + maze.edge_frames[cell, onward]
            if other != NO_CELL and mind.time[other] == NEVER and mind.arrival[other] - then >= margin:
                mind.queue[added], mind.time[other] = other, then
                mind.gain[other], mind.best_scent[other] = mind.gain[cell], mind.best_scent[cell]
                mind.respite[other], mind.turn[other] = mind.respite[cell], onward if cell == first else mind.turn[cell]
                added += 1
    return highest, mind.turn[best], mind.arrival[best] + mind.respite[best]


@inlined
def _worth(mind: InfluenceMind, cell: int) -> float:
    total = 0.0
    for layer in range(Layer.ESCAPE.value):
        total += mind.layers[layer, cell]
    return total
