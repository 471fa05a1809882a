"""Spreading: a search's lines become the influence map. Ghosts react to Ms. Pac-Man, so only a search can place them.

The cells of a first move's best line get that line's value. Any other cell gets less, by as much as the first line to
reach it was behind that move's best line of the same depth. So a cell holds what is gained or lost by going there.
"""

import numpy as np

from ...game.direction import allows
from ...game.maze import NO_CELL, Maze
from ...support.kernel import inlined, kernel
from ..influence_map import NO_PLAN, InfluenceMap, clear, copy_entry
from .search import MAX_DEPTH, ROOT, Beam, Leaf, death_cost
from .value import CAUSE_COUNT, DANGER, Evaluation

GRAIN = 1 / 64  # points. Sums of its multiples are exact, so causes add up to the very value, in any order


@kernel
def spread(influence: InfluenceMap, beam: Beam, evaluation: Evaluation, maze: Maze, here: int) -> None:
    """Write the map anew, from a search of each cell that began on the cell `here`."""
    clear(influence, maze.cell_count)
    influence.rows = beam.ways
    for way in range(4):
        if not allows(beam.ways, way):
            continue
        leaf = beam.leaves[way]
        # A line that dies is short, so its value is put on the scale of the best one.
        whole = beam.leaves[beam.best_way] if leaf.dies else leaf
        for cause in range(CAUSE_COUNT):
            influence.causes[way, here, cause] = whole.by_cause[cause]
        if leaf.dies:
            influence.causes[way, here, DANGER] -= leaf.deficit + death_cost(evaluation, leaf.depth + 1)
        _add_up(influence, way, here)
        for cell in range(maze.cell_count):
            if cell != here and beam.arrivals[way, cell].depth != MAX_DEPTH:
                _write_side_line(influence, beam, way, cell, here)
        _copy_along_line(influence, beam, maze, way, leaf, here)


@kernel
def charge(influence: InfluenceMap, way: int, cause: int, cost: float) -> None:
    """Take what a first move loses in the other scenarios from each of its plans."""
    for cell in range(influence.cell_count if cost else 0):
        if influence.values[way, cell] != NO_PLAN:
            influence.values[way, cell] -= _to_grain(cost)
            influence.causes[way, cell, cause] -= _to_grain(cost)


@inlined
def _write_side_line(influence: InfluenceMap, beam: Beam, way: int, cell: int, here: int) -> None:
    arrival = beam.arrivals[way, cell]
    leader = beam.leaders[arrival.depth, way]
    for cause in range(CAUSE_COUNT):
        gain = arrival.by_cause[cause] - leader.by_cause[cause]
        influence.causes[way, cell, cause] = influence.causes[way, here, cause] + gain
    _add_up(influence, way, cell)
    if influence.values[way, cell] > influence.values[way, here]:  # it led at the time, and was not pursued
        copy_entry(influence, way, here, cell)


@inlined
def _add_up(influence: InfluenceMap, way: int, cell: int) -> None:
    influence.values[way, cell] = 0.0
    for cause in range(CAUSE_COUNT):
        influence.causes[way, cell, cause] = _to_grain(influence.causes[way, cell, cause])
        influence.values[way, cell] += influence.causes[way, cell, cause]


@inlined
def _copy_along_line(influence: InfluenceMap, beam: Beam, maze: Maze, way: int, leaf: Leaf, here: int) -> None:
    """Give her own cell's entry to every cell of the line that ends at `leaf`."""
    slot = leaf.slot
    for ply in range(leaf.depth, ROOT, -1):
        cell = beam.cell[ply, slot]
        slot = beam.parent[ply, slot]
        before = beam.cell[ply - 1, slot] if ply else here
        copy_entry(influence, way, here, cell)
        for turn in range(4):  # a fast move can pass through a cell without ending there
            between = maze.neighbour[before, turn]
            if between != NO_CELL and maze.travel[between, cell] < maze.travel[before, cell]:
                copy_entry(influence, way, here, between)


@inlined
def _to_grain(points: float) -> float:
    return np.rint(points / GRAIN) * GRAIN
