"""How the search writes the influence map. Ghosts react to her route, so only a search can spread their influence.

The cells of a first move's best line get that line's value. Any other cell gets less, by as much as the first line to
reach it was behind that move's best line of the same depth. So a cell holds what is gained or lost by going there.
"""

from typing import Annotated

import numpy as np

from ...game.direction import allows
from ...game.maze import MAX_CELLS, NO_CELL, Maze
from ...support.kernel import inlined, kernel
from ...support.record import Array, Float, Record
from ..influence_map import NO_PLAN, InfluenceMap, clear, copy_entry
from .line import DANGER, ESTIMATE, Line
from .plan import MAX_DEPTH
from .tree import ROOT, Leaf, Tree

AVOIDANCE = 0.8  # what is left of a death's cost with each move before it, in which she may find a way out
GRAIN = 1 / 64  # points. Sums of its multiples are exact, so causes add up to the very value, in any order


class Spread(Record):
    map: InfluenceMap
    reached_at: Annotated[Array, np.int16, 4, MAX_CELLS]  # by first move: the depth at which a line was first there
    leading: Annotated[Array, np.float64, MAX_DEPTH, 4]  # by depth and first move: the best line's value
    life: Float  # what one costs


@inlined
def start_map(spread: Spread, maze: Maze, life: float) -> None:
    clear(spread.map, maze.cell_count)
    spread.life = life
    for way in range(4):
        for cell in range(maze.cell_count):
            spread.reached_at[way, cell] = MAX_DEPTH


@inlined
def note_arrival(spread: Spread, line: Line, depth: int) -> None:
    """Hold the line's own value in its cell's entry for now, if it is the best of the first to get there."""
    way = line.first_move
    if spread.reached_at[way, line.cell] < depth or line.value <= spread.map.values[way, line.cell]:
        return
    spread.reached_at[way, line.cell] = depth
    spread.map.rows |= 1 << way
    spread.map.values[way, line.cell] = line.value
    for cause in range(ESTIMATE):
        spread.map.causes[way, line.cell, cause] = line.by_cause[cause]


@inlined
def note_death(spread: Spread, parent: Line, line: Line, depth: int) -> None:
    """For a line whose last move was fatal."""
    if spread.reached_at[line.first_move, line.cell] < depth:
        return
    cost = _death_cost(spread, depth)
    line.value = parent.value - cost
    for cause in range(ESTIMATE):
        line.by_cause[cause] = parent.by_cause[cause]
    line.by_cause[DANGER] -= cost
    note_arrival(spread, line, depth)


@inlined
def note_leaders(spread: Spread, tree: Tree, depth: int) -> None:
    for way in range(4):
        spread.leading[depth, way] = tree.leaves[way].value


@kernel
def finish_map(spread: Spread, tree: Tree, maze: Maze, root_cell: int) -> None:
    """Put every entry on the scale of the whole plan, now that the search knows what that is worth."""
    for way in range(4):
        if not allows(spread.map.rows, way):
            continue
        leaf = tree.leaves[way]
        value = leaf.value
        death = 0.0
        if leaf.dies:
            value = tree.leaves[tree.best_move].value - leaf.deficit
            death = _death_cost(spread, leaf.depth + 1)
        _write_side_lines(spread, way, value, ceiling=_to_grain(value - death) - GRAIN)

        for cause in range(ESTIMATE):
            spread.map.causes[way, root_cell, cause] = leaf.by_cause[cause]
        spread.map.causes[way, root_cell, DANGER] -= death
        _write_entry(spread.map, way, root_cell, value - death)
        _copy_along_line(spread.map, tree, maze, way, leaf, root_cell)


@inlined
def _write_side_lines(spread: Spread, way: int, value: float, ceiling: float) -> None:
    for cell in range(spread.map.cell_count):
        if spread.map.values[way, cell] != NO_PLAN:
            regret = spread.leading[spread.reached_at[way, cell], way] - spread.map.values[way, cell]
            _write_entry(spread.map, way, cell, min(value - regret, ceiling))


@inlined
def _write_entry(influence: InfluenceMap, way: int, cell: int, value: float) -> None:
    """Whatever of the value the entry's other causes leave is the estimate of what follows."""
    rest = _to_grain(value)
    influence.values[way, cell] = rest
    for cause in range(ESTIMATE):
        influence.causes[way, cell, cause] = _to_grain(influence.causes[way, cell, cause])
        rest -= influence.causes[way, cell, cause]
    influence.causes[way, cell, ESTIMATE] = rest


@inlined
def _copy_along_line(influence: InfluenceMap, tree: Tree, maze: Maze, way: int, leaf: Leaf, root_cell: int) -> None:
    """Give the root cell's entry to every cell of the line that ends at `leaf`."""
    slot = leaf.slot
    for depth in range(leaf.depth, ROOT, -1):
        cell = tree.cell[depth, slot]
        slot = tree.parent[depth, slot]
        before = tree.cell[depth - 1, slot] if depth else root_cell
        copy_entry(influence, way, root_cell, cell)
        for turn in range(4):  # a fast move can pass through a cell without ending there
            between = maze.neighbour[before, turn]
            if between != NO_CELL and maze.travel[between, cell] < maze.travel[before, cell]:
                copy_entry(influence, way, root_cell, between)


@inlined
def _death_cost(spread: Spread, depth: int) -> float:
    return spread.life * AVOIDANCE**depth


@inlined
def _to_grain(points: float) -> float:
    return np.rint(points / GRAIN) * GRAIN
