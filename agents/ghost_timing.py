"""How soon a ghost can be at a cell. Times are frames at her speed, as in the maze's tables."""

from typing import NamedTuple

from ..game.maze import NEVER, NO_CELL, Maze
from ..game.state import TICK, Ghost, is_roaming
from ..support.kernel import inlined
from ..support.record import Array

COMMITTED = 2 * TICK  # frames for which even a ghost that isn't chasing goes straight on


class GhostModel(NamedTuple):
    """What an agent assumes of one ghost."""

    pace: float  # its time over a stretch, over hers
    blue_pace: float
    harmless_for: float  # the blue time that she can count on
    out_after: float  # if it is off the corridors: the time until it is at the pen's door
    turns_back_after: float  # NEVER for one that keeps the rules
    detour: float  # how much longer than the shortest route it takes


@inlined
def is_on_course(maze: Maze, ghost: Ghost) -> bool:
    """Whether it is roaming, with a cell ahead of it."""
    return is_roaming(ghost) and maze.ahead[ghost.y, ghost.x, ghost.heading] != NO_CELL


@inlined
def time_ghost(arrival: Array, maze: Maze, ghost: Ghost, model: GhostModel) -> None:
    """Lower each cell's `arrival` to the soonest that this ghost can be there and be hostile."""
    if not is_on_course(maze, ghost):
        for cell in range(maze.cell_count):
            time = model.out_after + model.pace * maze.travel[maze.door, cell]
            arrival[cell] = min(arrival[cell], max(time, model.harmless_for))
        return
    here = maze.cell_at[ghost.y, ghost.x]
    lost_while_blue = model.harmless_for * (1 - model.pace / model.blue_pace)
    lead = maze.ahead_frames[ghost.y, ghost.x, ghost.heading]
    onward = maze.onward[maze.ahead[ghost.y, ghost.x, ghost.heading], ghost.heading]
    for cell in range(maze.cell_count):
        time = model.pace * (lead + onward[cell])
        if model.turns_back_after < NEVER:
            time = min(time, model.pace * (model.turns_back_after + maze.travel[here, cell]))
        time += max(time - COMMITTED, 0) * (model.detour - 1)
        arrival[cell] = min(arrival[cell], max(time + lost_while_blue, model.harmless_for))
