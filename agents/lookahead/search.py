"""The search: a beam through time, in one scenario. Each depth extends the lines that the last one kept by a move.

A line's value is a λ-return: each move's worth is discounted by the chance that the game has left the line by then.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from ...game.direction import NONE, allows, opposite
from ...game.maze import MAX_CELLS, Maze
from ...game.state import Game, Phase
from ...game.world import World
from ...support.kernel import inlined, kernel
from ...support.record import Array, Bool, Float, Int8, Int16, Int32, Int64, Record, Records
from .learnt.network import estimate, refresh
from .moves import LIKELY_DICE, Scenario, is_fatal, move_in, moves
from .value import CAUSE_COUNT, DANGER, USER_LAYER, Evaluation, Position, assess, ate_pill, price_move

MAX_DEPTH = 96  # moves
MAX_WIDTH = 1024  # lines kept at each depth for their value
MAX_EXTRA = 128  # and those kept so that the map is whole
MAX_LINES = 4 * (MAX_WIDTH + MAX_EXTRA)
PLACES = MAX_CELLS * 4 * 2 * 4 * 4  # cell, heading, half of the edge, pills eaten, position bucket
RESERVED = 2  # lines for each first move
NO_LINE = -1
ROOT = -1  # the depth before any move
ALL_WAYS = 0b1111
AVOIDANCE = 0.8  # what is left of a death's cost with each move before it, in which she may find a way out


class Breadth(IntEnum):
    """The things to which a search must give a value."""

    BEST_LINE = 0
    EACH_WAY = 1
    EACH_CELL = 2


class Route(Record):
    moves: Annotated[Array, np.int8, MAX_DEPTH]
    length: Int16


class Line(Record):
    """A sequence of moves, held as the position that it leads to and what it has earned."""

    position: Position
    value: Float
    by_cause: Annotated[Array, np.float64, CAUSE_COUNT]
    discount: Float
    place: Int32  # lines that share one are transpositions of each other
    cell: Int16
    first_move: Int8
    last_move: Int8
    pills: Int8  # eaten on the way
    guided: Bool  # it follows the guide
    floods: Bool  # it is the first line to have reached its cell
    only_floods: Bool  # and is kept for no other reason


class Generation(Record):
    """The lines of one depth. A slot is an index in `lines`."""

    lines: Annotated[Sequence[Line], Line, MAX_LINES]
    kept: Annotated[Array, np.int16, MAX_LINES]  # the slots of those to extend
    kept_count: Int32


class Leaf(Record):
    """The end of a line."""

    depth: Int16
    slot: Int16
    value: Float
    by_cause: Annotated[Array, np.float64, CAUSE_COUNT]
    deficit: Float  # how far it was behind the best line of its depth
    dies: Bool  # every line that goes on from here does


class TranspositionTable(Record):
    """The best line under each key."""

    slots: Annotated[Array, np.int16, MAX_LINES]
    count: Int32
    index_of: Annotated[Array, np.int16, PLACES]  # by key: where in `slots`
    stamp_of: Annotated[Array, np.int64, PLACES]  # by key: it is in use if this is `stamp`
    stamp: Int64  # raising it empties the table, without a write to each key


class Beam(Record):
    generations: Annotated[Sequence[Generation], Generation, 2]  # which take turns as parents and children

    # The candidates of one depth, for each of the three reasons to keep a line:
    by_place: TranspositionTable
    reserved: Annotated[Array, np.int16, 4, RESERVED]  # each first move's best lines, in order
    flood: TranspositionTable  # by cell and heading
    flooded_at: Annotated[Array, np.int16, MAX_CELLS]  # the depth at which a line first reached each cell

    # The tree, by depth and slot:
    parent: Annotated[Array, np.int16, MAX_DEPTH, MAX_LINES]
    move: Annotated[Array, np.int8, MAX_DEPTH, MAX_LINES]
    cell: Annotated[Array, np.int16, MAX_DEPTH, MAX_LINES]

    # The results, by first move:
    leaves: Annotated[Records[Leaf], Leaf, 4]
    clearing: Annotated[Sequence[Leaf], Leaf, 4]  # the best line that clears the level
    ways: Int8  # one bit for each that was tried
    best_way: Int8  # NONE if she dies within one move, whatever she does
    # and for EACH_CELL:
    arrivals: Annotated[Array, Leaf, 4, MAX_CELLS]  # the best of the first lines to reach each
    leaders: Annotated[Array, Leaf, MAX_DEPTH, 4]  # by depth: the best line


@kernel
def search(
    beam: Beam,
    evaluation: Evaluation,
    world: World,
    scenario: Scenario,
    guide: Route,
    ways: int,
    width: int,
    depth: int,
    breadth: int,
) -> None:
    """Find the best line for the first moves in `ways`. The line of `guide` is kept for as long as it lives."""
    _plant(beam, evaluation, world, scenario, breadth)
    for ply in range(depth):
        children = beam.generations[(ply + 1) % 2]
        _extend_all(beam, evaluation, world, scenario, guide, ALL_WAYS if ply else ways, ply, breadth)
        _keep_best(beam, children, width)
        if breadth >= Breadth.EACH_WAY:
            _keep_reserved(beam, children)
        if breadth == Breadth.EACH_CELL:
            _keep_flood(beam, children)
        _note_leaves(beam, children, ply)
        if children.kept_count == 0:
            break
    _settle(beam, depth - 1)


@kernel
def trace(route: Route, beam: Beam, way: int) -> None:
    """Make `route` the best line that the last search found for a first move."""
    leaf = beam.leaves[way]
    route.length = max(leaf.depth + 1, 1)
    route.moves[0] = way
    slot = leaf.slot
    for ply in range(leaf.depth, 0, -1):
        route.moves[ply] = beam.move[ply, slot]
        slot = beam.parent[ply, slot]


@inlined
def cell_of(game: Game, maze: Maze) -> int:
    return maze.cell_at[game.pacman.y, game.pacman.x]


@inlined
def death_cost(evaluation: Evaluation, ply: int) -> float:
    cost = evaluation.prices.life
    for _ in range(ply):
        cost *= AVOIDANCE
    return cost


# 1. Plant the root.


@inlined
def _plant(beam: Beam, evaluation: Evaluation, world: World, scenario: Scenario, breadth: int) -> None:
    maze = world.mazes[scenario.game.maze]
    beam.generations[0].kept[0] = 0
    beam.generations[0].kept_count = 1
    root = beam.generations[0].lines[0]
    root.position.game = scenario.game
    refresh(evaluation.network, root.position.accumulator, scenario.game, world)
    estimate(evaluation.network, root.position.accumulator, evaluation.activations, scenario.game, world)
    root.cell = cell_of(scenario.game, maze)
    root.last_move = scenario.stick
    root.value = 0.0
    for cause in range(CAUSE_COUNT):
        root.by_cause[cause] = 0.0
    root.discount = 1.0
    root.pills = 0
    root.guided = root.floods = True
    root.only_floods = False

    beam.ways = 0
    beam.best_way = NONE
    for way in range(4):
        _set_leaf(beam.leaves[way], root, ROOT, 0)
        _set_leaf(beam.clearing[way], root, ROOT, 0)
    for cell in range(maze.cell_count if breadth == Breadth.EACH_CELL else 0):
        beam.flooded_at[cell] = ROOT if cell == root.cell else MAX_DEPTH
        for way in range(4):
            beam.arrivals[way, cell].depth = MAX_DEPTH


# 2. Extend each kept line by each of its moves.


@inlined
def _extend_all(
    beam: Beam,
    evaluation: Evaluation,
    world: World,
    scenario: Scenario,
    guide: Route,
    allowed: int,
    ply: int,
    breadth: int,
) -> None:
    maze = world.mazes[scenario.game.maze]
    parents = beam.generations[ply % 2]
    children = beam.generations[(ply + 1) % 2]
    _empty(beam.by_place)
    _empty(beam.flood)
    beam.reserved[:] = NO_LINE
    slot = 0
    for index in range(parents.kept_count):
        parent = parents.lines[parents.kept[index]]
        guided = guide.moves[ply] if parent.guided and ply < guide.length else NONE
        ways = (moves(parent.position.game, maze) | (1 << guided)) & allowed
        if parent.only_floods:
            ways &= ~(1 << opposite(parent.position.game.pacman.heading))
        for move in range(4):
            if not allows(ways, move):
                continue
            line = children.lines[slot]
            line.first_move = parent.first_move if ply else move
            line.guided = move == guided
            beam.ways |= 1 << line.first_move
            lives = _extend(evaluation, world, scenario, parent, line, move, ply)
            if breadth == Breadth.EACH_CELL:
                _note_arrival(beam.arrivals[line.first_move, line.cell], line, ply)
            if not lives:
                continue
            beam.parent[ply, slot] = parents.kept[index]
            beam.move[ply, slot] = move
            beam.cell[ply, slot] = line.cell
            if line.position.game.phase == Phase.LEVEL_CHANGE:
                _note_clearing(beam.clearing[line.first_move], line, ply, slot)
            else:
                _offer(beam, children, slot, _place_of(line, maze, evaluation.prices.ambushes))
                if breadth == Breadth.EACH_CELL:
                    _offer_to_flood(beam, children, slot, parent, ply)
            slot += 1


@inlined
def _extend(
    evaluation: Evaluation, world: World, scenario: Scenario, parent: Line, line: Line, move: int, ply: int
) -> bool:
    """Make `line` the parent after one more move. Return whether she lives through it."""
    prices = evaluation.prices
    before = parent.position.game
    line.position.game = before
    game = line.position.game
    move_in(scenario, game, world, parent.last_move, move, ply)
    line.cell = cell_of(game, world.mazes[before.maze])
    line.last_move = move
    line.floods = line.only_floods = False
    line.pills = parent.pills + ate_pill(before, game)
    line.discount = parent.discount * (prices.faith if game.dice != LIKELY_DICE and not scenario.drawn else 1.0)

    lives = not is_fatal(before, game, world)
    if lives:
        assess(evaluation.network, evaluation.activations, parent.position, line.position, world)
        price_move(line.by_cause, prices, parent.position, line.position)
        for head in range(USER_LAYER):
            line.by_cause[head] *= line.discount
        line.by_cause[USER_LAYER] = evaluation.layer[line.cell]
    else:
        for cause in range(CAUSE_COUNT):
            line.by_cause[cause] = 0.0
        line.by_cause[DANGER] = -death_cost(evaluation, ply)
    line.discount *= prices.trust
    line.value = 0.0
    for cause in range(CAUSE_COUNT):
        line.by_cause[cause] += parent.by_cause[cause]
        line.value += line.by_cause[cause]
    return lives


@inlined
def _note_arrival(arrival: Leaf, line: Line, ply: int) -> None:
    if ply < arrival.depth or (ply == arrival.depth and line.value > arrival.value):
        _set_leaf(arrival, line, ply, NO_LINE)


@inlined
def _note_clearing(clearing: Leaf, line: Line, ply: int, slot: int) -> None:
    if clearing.depth == ROOT or line.value > clearing.value:
        _set_leaf(clearing, line, ply, slot)


# 3. Offer it as the best at its place, as one of its first move's best, and as the first to reach its cell.


@inlined
def _place_of(line: Line, maze: Maze, ambushes: bool) -> int:
    pacman = line.position.game.pacman
    before_centre = maze.ahead[pacman.y, pacman.x, pacman.heading] == line.cell
    bucket = ((pacman.x + pacman.y) >> 1) & 3 if ambushes else 0  # an ambush is timed to a pixel or two
    return (((line.cell * 4 + pacman.heading) * 2 + before_centre) * 4 + (line.pills & 3)) * 4 + bucket


@inlined
def _offer(beam: Beam, children: Generation, slot: int, place: int) -> None:
    line = children.lines[slot]
    line.place = place
    if line.guided:
        _append(beam.by_place, slot)  # the last plan always runs to the end, so a new one must really be better
    else:
        _enter(beam.by_place, children, slot, place)

    best = beam.reserved[line.first_move, 0]
    second = beam.reserved[line.first_move, 1]
    elsewhere = best != NO_LINE and place != children.lines[best].place
    if best == NO_LINE or line.value > children.lines[best].value:
        beam.reserved[line.first_move, 0] = slot
        if elsewhere:
            beam.reserved[line.first_move, 1] = best
    elif elsewhere and (second == NO_LINE or line.value > children.lines[second].value):
        beam.reserved[line.first_move, 1] = slot


@inlined
def _offer_to_flood(beam: Beam, children: Generation, slot: int, parent: Line, ply: int) -> None:
    line = children.lines[slot]
    before = parent.position.game.pacman
    after = line.position.game.pacman
    arrives_first = beam.flooded_at[line.cell] >= ply
    if arrives_first:
        beam.flooded_at[line.cell] = ply
    moved = after.x != before.x or after.y != before.y
    crosses_cell = line.cell == parent.cell and moved and after.heading != opposite(before.heading)  # some take two
    if arrives_first or (parent.floods and crosses_cell):
        _enter(beam.flood, children, slot, 4 * line.cell + after.heading)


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


# 4. Keep the lines that go on.


@kernel
def _keep_best(beam: Beam, children: Generation, width: int) -> None:
    """Keep the best `width` of the lines that are best at their place, by quickselect."""
    slots = beam.by_place.slots
    count = beam.by_place.count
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


@inlined
def _rank(children: Generation, slot: int) -> float:
    line = children.lines[slot]
    return np.inf if line.guided else line.value


@kernel
def _keep_reserved(beam: Beam, children: Generation) -> None:
    """Keep each first move's best lines. Without them, only the best first move would have a value."""
    for way in range(4):
        for rank in range(RESERVED):
            if beam.reserved[way, rank] != NO_LINE:
                _keep(children, beam.reserved[way, rank])


@kernel
def _keep_flood(beam: Beam, children: Generation) -> None:
    for index in range(min(beam.flood.count, MAX_EXTRA - 4 * RESERVED)):
        line = children.lines[beam.flood.slots[index]]
        line.floods = True
        line.only_floods = _keep(children, beam.flood.slots[index])


@inlined
def _keep(children: Generation, slot: int) -> bool:
    """Keep a line, and return whether it was not kept already."""
    for index in range(children.kept_count):
        if children.kept[index] == slot:
            return False
    children.kept[children.kept_count] = slot
    children.kept_count += 1
    return True


# 5. Note where each first move's best line ends.


@inlined
def _note_leaves(beam: Beam, children: Generation, ply: int) -> None:
    """Move each first move's leaf on to its best line of this depth, if it has one left."""
    highest = -np.inf
    for index in range(children.kept_count):
        line = children.lines[children.kept[index]]
        leaf = beam.leaves[line.first_move]
        if leaf.depth < ply or line.value > leaf.value:
            _set_leaf(leaf, line, ply, children.kept[index])
        if line.value > highest:
            beam.best_way = line.first_move
            highest = line.value
    for way in range(4):
        if beam.leaves[way].depth == ply:
            beam.leaves[way].deficit = highest - beam.leaves[way].value
        beam.leaders[ply, way] = beam.leaves[way]


@inlined
def _set_leaf(leaf: Leaf, line: Line, ply: int, slot: int) -> None:
    leaf.depth = ply
    leaf.slot = slot
    leaf.value = line.value
    leaf.deficit = 0.0
    leaf.dies = False
    for cause in range(CAUSE_COUNT):
        leaf.by_cause[cause] = line.by_cause[cause]


@kernel
def _settle(beam: Beam, last_ply: int) -> None:
    """Set clearing the level against playing on. If every line dies, the best is the one that lives longest."""
    for way in range(4):
        leaf = beam.leaves[way]
        leaf.dies = leaf.depth < last_ply
        if beam.clearing[way].depth != ROOT and (leaf.dies or beam.clearing[way].value > leaf.value):
            beam.leaves[way] = beam.clearing[way]
    for way in range(4):
        leaf = beam.leaves[way]
        best = beam.leaves[way if beam.best_way == NONE else beam.best_way]
        if not leaf.dies and (beam.best_way == NONE or best.dies or leaf.value > best.value):
            beam.best_way = way
