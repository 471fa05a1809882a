"""`Graph`: a maze's cells and the distances between them, for agents written in plain Python."""

import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..support.record import Records
from .direction import Direction
from .maze import NO_CELL, Maze


class Graph:
    """Cells are numbered from 0, as in `Thoughts.influence`. The arrays are read-only, since all states share them."""

    places: NDArray[np.int64]  # [cell]: its (x, y)
    distances: NDArray[np.float64]  # [cell, goal]: the frames that she needs, at her speed on level 1

    def __init__(self, maze: Maze) -> None:
        count = maze.cell_count
        self.places = np.column_stack((maze.cell_x[:count], maze.cell_y[:count])).astype(np.int64)
        self.distances = maze.travel[:count, :count].astype(np.float64)
        self.places.setflags(write=False)
        self.distances.setflags(write=False)
        self._neighbours = [
            {Direction(way): neighbour for way, neighbour in enumerate(row) if neighbour != NO_CELL}
            for row in maze.neighbour[:count].tolist()
        ]

    def cell(self, x: float, y: float) -> int:
        """The nearest cell in a straight line. The point may be anywhere, even in the pen."""
        return int(np.hypot(self.places[:, 0] - x, self.places[:, 1] - y).argmin())

    def neighbours(self, cell: int) -> dict[Direction, int]:
        """The next cell in each open direction, tunnels included."""
        return dict(self._neighbours[cell])


_graphs: dict[tuple[int, int], Graph] = {}  # by a world's id, as arrays can't be hashed, and a maze's number


def graph_of(worlds: Records[Any], maze: int) -> Graph:
    """The graph of one of a world's mazes. It is built once, and kept for as long as the world is."""
    key = id(worlds), maze
    if key not in _graphs:
        _graphs[key] = Graph(worlds[0].mazes[maze])
        weakref.finalize(worlds, _graphs.pop, key, None)
    return _graphs[key]
