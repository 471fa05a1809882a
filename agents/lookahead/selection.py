"""Which lines of a depth go on: the beam's best, two for each first move, and a flood that reaches every cell."""

from typing import Annotated

import numpy as np

from ...game.direction import opposite
from ...game.maze import MAX_CELLS, Maze
from ...support.kernel import inlined, kernel
from ...support.record import Array, Int32, Int64, Record
from .line import MAX_EXTRA, MAX_LINES, NO_LINE, Generation, Line
from .plan import MAX_DEPTH

PLACES = MAX_CELLS * 4 * 2 * 4 * 4  # cell, heading, half of the edge, pills eaten, position bucket
RESERVED = 2  # lines for each first move


class TranspositionTable(Record):
    """A transposition table: the best line under each key."""

    slots: Annotated[Array, np.int16, MAX_LINES]
    count: Int32
    index_of: Annotated[Array, np.int16, PLACES]  # by key: where in `slots`
    stamp_of: Annotated[Array, np.int64, PLACES]  # by key: it is in use if this is `stamp`
    stamp: Int64  # raising it empties the table, without a write to each key


class Selection(Record):
    by_place: TranspositionTable
    flood: TranspositionTable  # by cell and heading
    flooded_at: Annotated[Array, np.int16, MAX_CELLS]  # the depth at which a line first reached each cell
    reserved: Annotated[Array, np.int16, 4, RESERVED]  # each first move's best lines, in order


@inlined
def start_flood(selection: Selection, maze: Maze, root: Line) -> None:
    for cell in range(maze.cell_count):
        selection.flooded_at[cell] = MAX_DEPTH
    selection.flooded_at[root.cell] = -1


@inlined
def start_depth(selection: Selection) -> None:
    _empty(selection.by_place)
    _empty(selection.flood)
    for way in range(4):
        for rank in range(RESERVED):
            selection.reserved[way, rank] = NO_LINE


@inlined
def offer(selection: Selection, children: Generation, slot: int, parent: Line, maze: Maze, depth: int) -> None:
    """Enter a new line for each of the three reasons to keep one."""
    line = children.lines[slot]
    line.place = _place_of(line, maze)
    if line.planned:
        _append(selection.by_place, slot)  # the last plan always runs to the end, so a new one must really be better
    else:
        _enter(selection.by_place, children, slot, line.place)
    _enter_as_reserved(selection, children, slot)

    arrives_first = selection.flooded_at[line.cell] >= depth
    if arrives_first:
        selection.flooded_at[line.cell] = depth
    if arrives_first or (parent.floods and _crosses_cell(parent, line)):
        _enter(selection.flood, children, slot, 4 * line.cell + line.game.pacman.heading)


@kernel
def keep_best(selection: Selection, children: Generation, width: int) -> None:
    """Keep the best `width` of the lines that are best at their place, by quickselect."""
    slots = selection.by_place.slots
    count = selection.by_place.count
    low = 0
    high = count - 1
    while count > width and low < high:
        pivot = _rank(children, slots[(low + high) // 2])
        left = low
        right = high
        while left <= right:
            while _rank(children, slots[left]) > pivot:
                left += 1
            while _rank(children, slots[right]) < pivot:
                right -= 1
            if left <= right:
                slots[left], slots[right] = slots[right], slots[left]
                left += 1
                right -= 1
        if right < width:
            low = left
        if width < left:
            high = right
    children.kept_count = min(count, width)
    for index in range(children.kept_count):
        children.kept[index] = slots[index]


@kernel
def keep_reserved(selection: Selection, children: Generation) -> None:
    """Without these lines, only the best move would have a value."""
    for way in range(4):
        for rank in range(RESERVED):
            if selection.reserved[way, rank] != NO_LINE:
                _keep(children, selection.reserved[way, rank])


@kernel
def keep_flood(selection: Selection, children: Generation) -> None:
    for index in range(min(selection.flood.count, MAX_EXTRA - 4 * RESERVED)):
        line = children.lines[selection.flood.slots[index]]
        line.floods = True
        line.only_floods = _keep(children, selection.flood.slots[index])


@inlined
def _keep(children: Generation, slot: int) -> bool:
    """Returns whether the line was not kept already."""
    for index in range(children.kept_count):
        if children.kept[index] == slot:
            return False
    children.kept[children.kept_count] = slot
    children.kept_count += 1
    return True


@inlined
def _place_of(line: Line, maze: Maze) -> int:
    pacman = line.game.pacman
    before_centre = maze.ahead[pacman.y, pacman.x, pacman.heading] == line.cell
    place = (line.cell * 4 + pacman.heading) * 2 + before_centre
    return (place * 4 + (line.pills & 3)) * 4 + line.position_bucket


@inlined
def _crosses_cell(parent: Line, line: Line) -> bool:
    """Whether the move took her further through the same cell. Some take two moves to cross."""
    before = parent.game.pacman
    after = line.game.pacman
    moved = after.x != before.x or after.y != before.y
    return line.cell == parent.cell and moved and after.heading != opposite(before.heading)


@inlined
def _enter_as_reserved(selection: Selection, children: Generation, slot: int) -> None:
    line = children.lines[slot]
    way = line.first_move
    best = selection.reserved[way, 0]
    second = selection.reserved[way, 1]
    elsewhere = best != NO_LINE and line.place != children.lines[best].place
    if best == NO_LINE or line.value > children.lines[best].value:
        selection.reserved[way, 0] = slot
        if elsewhere:
            selection.reserved[way, 1] = best
    elif elsewhere and (second == NO_LINE or line.value > children.lines[second].value):
        selection.reserved[way, 1] = slot


@inlined
def _rank(children: Generation, slot: int) -> float:
    line = children.lines[slot]
    return np.inf if line.planned else line.value


@inlined
def _empty(table: TranspositionTable) -> None:
    table.stamp += 1
    table.count = 0


@inlined
def _append(table: TranspositionTable, slot: int) -> None:
    table.slots[table.count] = slot
    table.count += 1


@inlined
def _enter(table: TranspositionTable, children: Generation, slot: int, key: int) -> None:
    """List a line, unless a better one has the same key."""
    if table.stamp_of[key] != table.stamp:
        table.stamp_of[key] = table.stamp
        table.index_of[key] = table.count
        _append(table, slot)
    elif children.lines[slot].value > children.lines[table.slots[table.index_of[key]]].value:
        table.slots[table.index_of[key]] = slot
