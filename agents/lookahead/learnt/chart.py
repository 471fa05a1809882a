"""A maze's travel times in bytes. Those of `Maze` are too large for the processor's cache, at four times the cost."""

from typing import Annotated, Any

import numpy as np

from ....game.direction import only_way, opposite
from ....game.maze import MAX_CELLS, MAX_PIXELS, NEVER, NO_CELL, Maze, onward_exits
from ....game.state import Ghost, PacMan
from ....support.kernel import inlined, kernel
from ....support.record import Array, Int64, Record

UNIT_FRAMES = 2  # in a unit of time
LONGEST = 255
ROW = MAX_CELLS + 8  # rows of a power of two would crowd into a few of the cache's sets

# A cell's kind says how long its corridor is, and how far it is from the pen. The bounds are in frames.
CORRIDOR_BOUNDS = (0, 24, 48, 80, 128)
PEN_BOUNDS = (48, 96, 144, 192)
PILL_KIND = (len(CORRIDOR_BOUNDS) + 1) * (len(PEN_BOUNDS) + 1)
KINDS = PILL_KIND + 1


class Spot(Record):
    """The chart's entry for one pixel. A pixel off the corridors counts as the first cell."""

    ahead: Annotated[Array, np.uint16, 4]  # the next cell, by heading
    time: Annotated[Array, np.uint8, 4]  # to there
    cell: Annotated[int, np.uint16]


class Chart(Record):
    checksum: Int64  # of the maze that it shows
    spots: Annotated[Any, Spot, MAX_PIXELS, MAX_PIXELS]
    times: Annotated[Array, np.uint8, MAX_CELLS, 4, ROW]  # as `Maze.onward`
    # From each cell: the others without a pill, nearest first.
    by_distance: Annotated[Array, np.uint16, MAX_CELLS, ROW]
    # By cell and heading on arrival: the next junction, times 4, plus the way back from it.
    gates: Annotated[Array, np.uint16, MAX_CELLS, 4]
    kinds: Annotated[Array, np.uint8, MAX_CELLS]


@inlined
def spot_of(chart: Chart, actor: PacMan | Ghost) -> Spot:
    return chart.spots[np.uint8(actor.y), np.uint8(actor.x)]


@inlined
def time_to(chart: Chart, spot: Spot, heading: int, goal: int) -> int:
    """Return the time from a spot to a cell, at her speed, without turning back."""
    way = np.uint8(heading)
    time: Any = np.int64(spot.time[way] + chart.times[spot.ahead[way], way, np.uint16(goal)])
    return min(time, LONGEST)


@inlined
def her_time(chart: Chart, pacman: PacMan, goal: int) -> tuple[int, bool]:
    """Return her time to a cell, and whether going on is the quicker way."""
    onward = time_to(chart, spot_of(chart, pacman), pacman.heading, goal)
    backward = time_to(chart, spot_of(chart, pacman), opposite(pacman.heading), goal)
    return min(onward, backward), onward <= backward


@kernel
def keep_drawn(chart: Chart, maze: Maze) -> None:
    """Draw the chart, unless it shows this maze already."""
    checksum = int(maze.cuts_corners)
    for cell in range(maze.cell_count):
        mark = maze.cell_x[cell] + MAX_PIXELS * maze.cell_y[cell] + maze.is_pill[cell] + maze.door
        checksum = (checksum * 1_000_003 + mark) % 1_000_000_007
    if chart.checksum == checksum:
        return
    chart.checksum = checksum
    _draw_spots(chart, maze)
    for cell in range(maze.cell_count):
        chart.kinds[cell] = _kind_of(maze, cell)
        _rank_by_distance(chart, maze, cell)
        for heading in range(4):
            chart.gates[cell, heading] = _gate(maze, cell, heading)
            for goal in range(maze.cell_count):
                chart.times[cell, heading, goal] = min(np.rint(maze.onward[cell, heading, goal] / UNIT_FRAMES), LONGEST)


@inlined
def _draw_spots(chart: Chart, maze: Maze) -> None:
    for y in range(MAX_PIXELS):
        for x in range(MAX_PIXELS):
            spot = chart.spots[y, x]
            spot.cell = max(maze.cell_at[y, x], 0)
            for way in range(4):
                ahead = maze.ahead[y, x, way]
                in_corner = ahead == NO_CELL and maze.cuts_corners
                spot.ahead[way] = spot.cell if in_corner else max(ahead, 0)
                spot.time[way] = np.rint(maze.ahead_frames[y, x, way] / UNIT_FRAMES)


@inlined
def _rank_by_distance(chart: Chart, maze: Maze, origin: int) -> None:
    """Sort the cells by insertion, starting from the last origin's order, which is nearly right."""
    order = chart.by_distance[origin]
    for count in range(maze.cell_count):
        cell = int(chart.by_distance[origin - 1, count]) if origin else count
        rank = count
        while rank and _sort_key(maze, origin, cell) < _sort_key(maze, origin, int(order[rank - 1])):
            order[rank] = order[rank - 1]
            rank -= 1
        order[rank] = cell


@inlined
def _sort_key(maze: Maze, origin: int, cell: int) -> tuple[float, int]:
    return 2 * NEVER if maze.is_pill[cell] else maze.travel[origin, cell], np.int64(cell)  # pyright: ignore[reportReturnType]


@inlined
def _gate(maze: Maze, origin: int, arrival: int) -> int:
    cell = origin
    heading = arrival
    for _ in range(maze.cell_count):  # a maze may be one loop
        ways = onward_exits(maze.exits[maze.cell_y[cell], maze.cell_x[cell]], heading)
        if ways & (ways - 1) or ways == 0 or only_way(ways) == opposite(heading):
            break
        heading = only_way(ways)
        cell = maze.neighbour[cell, heading]
    return 4 * cell + opposite(heading)


@inlined
def _kind_of(maze: Maze, cell: int) -> int:
    if maze.is_pill[cell]:
        return PILL_KIND
    exits = 0
    length = 0.0
    for way in range(4):
        exits += maze.neighbour[cell, way] != NO_CELL
        length += maze.junction_frames[cell, way]
    kind = 0
    for bound in CORRIDOR_BOUNDS:
        kind += (len(PEN_BOUNDS) + 1) * (exits <= 2 and length > bound)
    for bound in PEN_BOUNDS:
        kind += maze.travel[maze.door, cell] > bound
    return kind
