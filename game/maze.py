"""A maze: corridors of pixels to move along, and a graph of cells with her travel times to plan on."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from ..support.kernel import inlined, kernel
from ..support.record import Array, Bool, Int16, Record
from .direction import allows, is_horizontal, only_way, opposite, step_x, step_y

MAX_CELLS = 512
MAX_PILLS = 8
MAX_PIXELS = 256  # on each axis
DOT_WORDS = MAX_CELLS // 64
NO_CELL = -1
NEVER = 1e4  # a travel time that no route takes

DOT = "."
PILL = "o"
START = "P"
DOOR = "G"


class Maze(Record):
    """A maze's tables. Those by pixel are indexed `[y, x]`, and a negative x, in a tunnel, counts from their end.

    Times are frames at her speed, with no dots in the way.
    """

    cell_count: Int16
    cell_x: Annotated[Array, np.int16, MAX_CELLS]
    cell_y: Annotated[Array, np.int16, MAX_CELLS]
    start: Int16  # her first cell
    door: Int16  # the cell outside the pen
    cuts_corners: Bool  # she may turn anywhere in a cell's tile
    pill_count: Int16
    pills: Annotated[Array, np.int16, MAX_PILLS]
    dot_count: Int16  # pills included
    dots: Annotated[Array, np.uint64, DOT_WORDS]  # one bit a cell, pills included
    is_pill: Annotated[Array, np.int8, MAX_CELLS]

    neighbour: Annotated[Array, np.int16, MAX_CELLS, 4]  # by heading; NO_CELL at a wall
    edge_frames: Annotated[Array, np.float32, MAX_CELLS, 4]
    # The next junction or dead end along each way, and the time to it.
    junction: Annotated[Array, np.int16, MAX_CELLS, 4]
    junction_frames: Annotated[Array, np.float32, MAX_CELLS, 4]
    travel: Annotated[Array, np.float32, MAX_CELLS, MAX_CELLS]
    # The time by [cell, heading on arrival, goal], for a mover who never turns back, such as a ghost.
    onward: Annotated[Array, np.float32, MAX_CELLS, 4, MAX_CELLS]

    exits: Annotated[Array, np.int8, MAX_PIXELS, MAX_PIXELS]  # one bit a way that she can take; 0 in a wall
    cell_at: Annotated[Array, np.int16, MAX_PIXELS, MAX_PIXELS]  # the nearest cell along the corridor, or NO_CELL
    # The next cell along a heading (the cell itself, when on one), and the time to it.
    ahead: Annotated[Array, np.int16, MAX_PIXELS, MAX_PIXELS, 4]
    ahead_frames: Annotated[Array, np.float32, MAX_PIXELS, MAX_PIXELS, 4]


class Cell(NamedTuple):
    x: int
    y: int
    mark: str  # DOT, PILL, START, DOOR or anything else for an empty cell


class Geometry(NamedTuple):
    """Her speed on each axis in pixels a frame, and the span of x that the tunnels wrap round."""

    speed_across: float
    speed_upright: float
    left: int
    width: int


def lay_out(maze: Maze, cells: Sequence[Cell], edges: Iterable[tuple[int, int, int]], geometry: Geometry) -> None:
    """Fill a blank `maze`. Each edge, given once, is (cell, heading, cell); a tunnel is an edge like any other."""
    count = maze.cell_count = len(cells)
    maze.cell_x[:count], maze.cell_y[:count], marks = zip(*cells, strict=True)
    maze.start = marks.index(START)
    maze.door = marks.index(DOOR)
    pills = [cell for cell, mark in enumerate(marks) if mark == PILL]
    maze.pill_count = len(pills)
    maze.pills[: len(pills)] = pills
    maze.is_pill[pills] = True
    edible = np.zeros(MAX_CELLS, bool)
    edible[:count] = np.isin(marks, (DOT, PILL))
    maze.dot_count = edible.sum()
    maze.dots[:] = np.packbits(edible, bitorder="little").view("<u8")
    maze.neighbour[:] = maze.cell_at[:] = maze.ahead[:] = NO_CELL
    _connect(maze, np.array(list(edges)), *geometry)


@kernel
def _connect(maze: Maze, edges: Array, across: float, upright: float, left: int, width: int) -> None:
    for edge in edges:
        one = edge[0]
        heading = edge[1]
        other = edge[2]
        speed = across if is_horizontal(heading) else upright
        _dig(maze, one, heading, other, speed, left, width)
        _dig(maze, other, opposite(heading), one, speed, left, width)
    for cell in range(maze.cell_count):
        for heading in range(4):
            maze.ahead[maze.cell_y[cell], maze.cell_x[cell], heading] = cell
            _time_routes(maze, cell, heading)
            _find_junction(maze, cell, heading)
        for goal in range(maze.cell_count):
            maze.travel[cell, goal] = _least_of_four(maze.onward[cell, :, goal], 0)


@kernel
def _dig(maze: Maze, origin: int, heading: int, goal: int, speed: float, left: int, width: int) -> None:
    """Mark the pixels of the corridor from one cell to its neighbour."""
    x, y = int(maze.cell_x[origin]), int(maze.cell_y[origin])
    length = abs(maze.cell_y[goal] - y) + (maze.cell_x[goal] - x) * step_x(heading) % width
    maze.neighbour[origin, heading] = goal
    maze.edge_frames[origin, heading] = length / speed
    for walked in range(length):
        maze.exits[y, x] |= 1 << heading
        maze.cell_at[y, x] = origin if 2 * walked < length else goal
        if walked:
            maze.ahead[y, x, heading] = goal
            maze.ahead_frames[y, x, heading] = (length - walked) / speed
        x = (x + step_x(heading) - left) % width + left
        y += step_y(heading)


@kernel
def _time_routes(maze: Maze, origin: int, arrival: int) -> None:
    """Find the shortest times from a cell to all others, turning back only in dead ends, by relaxing from a queue."""
    size = 4 * maze.cell_count
    times = np.full(size, NEVER)
    queue = np.empty(size, np.int64)
    queued = np.zeros(size, np.bool_)
    queue[0] = 4 * origin + arrival
    times[4 * origin + arrival] = 0.0
    taken = 0
    added = 1
    while taken < added:
        here = queue[taken % size]
        taken = taken + 1
        queued[here] = False
        cell = here // 4
        exits = onward_exits(maze.exits[maze.cell_y[cell], maze.cell_x[cell]], here % 4)
        for turn in range(4):
            there = 4 * maze.neighbour[cell, turn] + turn
            time = times[here] + maze.edge_frames[cell, turn]
            if allows(exits, turn) and time < times[there]:
                times[there] = time
                if not queued[there]:
                    queue[added % size] = there
                    queued[there] = True
                    added += 1
    for goal in range(maze.cell_count):
        maze.onward[origin, arrival, goal] = _least_of_four(times, 4 * goal)


@inlined
def _find_junction(maze: Maze, origin: int, first: int) -> None:
    cell = origin
    way = first
    for _ in range(maze.cell_count if maze.neighbour[origin, first] != NO_CELL else 0):  # a maze may be one loop
        maze.junction_frames[origin, first] += maze.edge_frames[cell, way]
        cell = maze.neighbour[cell, way]
        ways = maze.exits[maze.cell_y[cell], maze.cell_x[cell]] & ~(1 << opposite(way))
        if ways == 0 or ways & (ways - 1):
            break
        way = only_way(ways)
    maze.junction[origin, first] = cell


@inlined
def _least_of_four(times: Array, first: int) -> float:
    return min(times[first], times[first + 1], times[first + 2], times[first + 3])


@inlined
def onward_exits(exits: int, heading: int) -> int:
    """Return the exits without the way back, unless that is the only one."""
    onward = exits & ~(1 << opposite(heading))
    return onward if onward else exits


@kernel
def nearest_cell(maze: Maze, x: int, y: int) -> int:
    """Return the cell closest to any pixel, on the corridors or off them."""
    nearest = 0
    least = 2 * MAX_PIXELS
    for cell in range(maze.cell_count):
        gap = abs(maze.cell_x[cell] - x) + abs(maze.cell_y[cell] - y)
        if gap < least:
            nearest = cell
            least = gap
    return nearest
