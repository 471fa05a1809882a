"""What is safe whatever the ghosts do. Times are those of the maze's tables, a pixel of her travel each."""

from typing import Annotated

import numpy as np

from ...game.direction import NONE
from ...game.maze import MAX_CELLS, MAX_PIXELS, NEVER, NO_CELL, Maze
from ...game.state import TICK, Game, Ghost, has_dot, is_eyes, is_roaming
from ...game.world import World
from ...simulator.rules import blue_pace, ghost_pace, pacman_pace, pill_ticks
from ...support.kernel import inlined, kernel
from ...support.record import Array, Record
from ..ghost_timing import GhostModel, is_on_course, time_ghost
from .forecast import Forecast

LEAD = 8  # by which she must reach a cell before a ghost, not to share its tile
HASTE = 1.05  # how much faster than usual a ghost may be
CHEWING = 1.2  # lost to a dot
PEN_TRIP = 56  # from the pen's floor to its door
PEN_PACE = 2.0
EYES_PACE = 0.5
REFUGE = 60  # the most that a pill adds to her life
TURNING_BACK = 2  # a ghost is feared to turn back after this time, over the share of forecasts in which it has


class WorstCase(Record):
    arrival: Annotated[Array, np.float64, MAX_CELLS]  # the soonest that a hostile ghost could be at each cell
    time: Annotated[Array, np.float64, MAX_CELLS]  # hers, by a route that no ghost could cut
    queue: Annotated[Array, np.int16, MAX_CELLS]


@kernel
def time_ghosts(worst: WorstCase, forecast: Forecast, game: Game, world: World) -> None:
    maze = world.mazes[game.maze]
    for cell in range(maze.cell_count):
        worst.arrival[cell] = NEVER
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        turning = TURNING_BACK / max(forecast.errors[index].turned_back, TURNING_BACK / NEVER)
        model = GhostModel(
            pace=ghost_pace(game, world, index) / HASTE,
            blue_pace=blue_pace(game, world),
            harmless_for=max(game.blue_ticks * TICK - TICK, 0.0) / pacman_pace(game, world) if ghost.edible else 0.0,
            out_after=_time_to_door(maze, ghost),
            turns_back_after=0.0 if ghost.arcade.reversing else turning,
            detour=1.0,
        )
        time_ghost(worst.arrival, maze, ghost, model)
        if is_on_course(maze, ghost):
            here = maze.cell_at[ghost.y, ghost.x]
            worst.arrival[here] = min(worst.arrival[here], model.harmless_for)  # it may stop there


@inlined
def _time_to_door(maze: Maze, ghost: Ghost) -> float:
    """Until a ghost that is off the corridors, or only eyes, can come out of the pen."""
    if not is_eyes(ghost):
        return PEN_PACE * abs(ghost.y - maze.cell_y[maze.door])
    here = maze.cell_at[ghost.y, ghost.x]
    return PEN_TRIP + (0.0 if here == NO_CELL else EYES_PACE * maze.travel[here, maze.door])


@kernel
def sure_life(worst: WorstCase, game: Game, world: World, now: float) -> float:
    """Until when she can be sure to live, from where `game` has her at the time `now`."""
    maze = world.mazes[game.maze]
    pacman = game.pacman
    here = maze.cell_at[pacman.y, pacman.x]
    for cell in range(maze.cell_count):
        worst.time[cell] = NEVER
    life = worst.arrival[here]
    taken = 0
    added = 0
    for way in range(NONE + 1):
        cell = here if way == NONE else maze.neighbour[here, way]
        if cell != NO_CELL:
            gap = abs(pacman.x - maze.cell_x[cell]) + abs(pacman.y - maze.cell_y[cell])
            added = _reach(worst, cell, now + min(gap, abs(MAX_PIXELS - gap)), added)
    while taken < added:
        cell = worst.queue[taken]
        taken = taken + 1
        refuge = min(pill_ticks(game, world) * TICK, REFUGE) if maze.is_pill[cell] and has_dot(game, cell) else 0
        life = max(life, worst.arrival[cell] + refuge)
        for way in range(4):
            if maze.neighbour[cell, way] != NO_CELL:
                then = worst.time[cell] + CHEWING * has_dot(game, cell) + maze.edge_frames[cell, way]
                added = _reach(worst, maze.neighbour[cell, way], then, added)
    return life


@inlined
def _reach(worst: WorstCase, cell: int, time: float, added: int) -> int:
    """Queue a new cell, if she is there in time. Returns the queue's length."""
    if worst.time[cell] < NEVER or worst.arrival[cell] - time < LEAD:
        return added
    worst.queue[added] = cell
    worst.time[cell] = time
    return added + 1


@inlined
def lead_to_junction(game: Game, maze: Maze) -> float:
    """Her lead over every ghost at the next junction, along the best of her ways. Below 0 she could be shut in."""
    here = maze.cell_at[game.pacman.y, game.pacman.x]
    best = -NEVER
    for way in range(4):
        if maze.neighbour[here, way] == NO_CELL:
            continue
        junction = maze.junction[here, way]
        length = maze.junction_frames[here, way]
        soonest = NEVER
        for index in range(game.ghost_count):
            ghost = game.ghosts[index]
            if is_roaming(ghost):
                cell = maze.cell_at[ghost.y, ghost.x]
                ahead = maze.ahead[ghost.y, ghost.x, ghost.heading]
                between = maze.travel[maze.neighbour[here, way], cell] + maze.travel[junction, cell] < length
                soonest = min(soonest, 0.0 if between else maze.onward[ahead, ghost.heading, junction] + LEAD / 2)
        best = max(best, soonest - length)
    return best
