"""A maze's travel times in bytes. Those of `Maze` are too large for the processor's cache, at four times the cost."""

from typing import Annotated, Any

import numpy as np

from ....game.maze import Maze
from ....support.record import Array, Record

CELLS = 168  # in the largest maze
SIZE = 173  # pixels on each axis
FRAMES = 2  # in a unit of time


class Spot(Record):
    """What the chart holds for one pixel. A pixel off the corridors counts as the first cell."""

    ahead: Annotated[Array, np.uint8, 4]  # the next cell, by heading
    time: Annotated[Array, np.uint8, 4]  # to there
    cell: Annotated[int, np.uint8]


class Chart(Record):
    spots: Annotated[Any, Spot, SIZE, SIZE]
    times: Annotated[Array, np.uint8, CELLS, 4, CELLS]  # as `Maze.onward`
    by_distance: Annotated[Array, np.uint8, CELLS, CELLS]  # from each cell: the others without a pill, nearest first


def draw_chart(chart: Chart, maze: Maze) -> None:
    count = maze.cell_count
    chart.spots["ahead"] = np.maximum(maze.ahead[:SIZE, :SIZE], 0)
    chart.spots["time"] = np.rint(maze.ahead_frames[:SIZE, :SIZE] / FRAMES)
    chart.spots["cell"] = np.maximum(maze.cell_at[:SIZE, :SIZE], 0)
    chart.times[:] = np.minimum(np.rint(maze.onward[:CELLS, :, :CELLS] / FRAMES), 255)
    distances = np.where(maze.is_pill[:count], np.inf, maze.travel[:count, :count])
    chart.by_distance[:count, :count] = np.argsort(distances, axis=1, kind="stable")
