"""A beam search through time. Each depth extends the lines that the last one kept by one move."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...game.direction import NONE, allows, opposite
from ...game.maze import Maze
from ...game.state import Game, Phase
from ...game.world import World
from ...support.kernel import inlined, kernel
from ...support.record import Array, Bool, Float, Int64, Record
from ..parameters import tunable
from .caution import backs_off_pill, goes_through
from .learnt.heads import GHOSTS
from .learnt.value import Evaluation, earnings
from .line import DANGER, ESTIMATE, NO_LINE, USER_LAYER, Generation, Line
from .moves import LIKELY_DICE, is_dead, make_move, moves
from .plan import MAX_DEPTH, Plan
from .risk import RiskCheck, proximity_cost
from .selection import Selection, keep_best, keep_flood, keep_reserved, offer, start_depth, start_flood
from .spreading import Spread, finish_map, note_arrival, note_death, note_leaders, start_map
from .tree import Tree, note_clearing, plant, set_leaf, settle


class Beam(Record):
    strength: Float = tunable(1, 0, 8, "Scales the search and its time; 0 plays as the agent influence")
    depth: Int64 = tunable(44, 8, MAX_DEPTH, "Moves of 8 frames that a plan looks ahead", whole=True)

    generations: Annotated[Sequence[Generation], Generation, 2]  # which take turns as parents and children
    selection: Selection
    tree: Tree
    spread: Spread
    values_ways: Bool  # every first move gets a value. Training needs only the best line
    writes_map: Bool  # and every cell too
    regrets: Annotated[Array, np.float64, 4]  # by first move, from hedging. A search that writes the map pays them


@inlined
def root_at(beam: Beam, game: Game, world: World) -> Line:
    """The line of no moves, from which the next search starts."""
    root = beam.generations[0].lines[0]
    root.game = game
    root.cell = _cell_of(game, world.mazes[game.maze])
    root.value = 0.0
    root.discount = 1.0
    root.pills = 0
    root.planned = True
    root.floods = True
    root.only_floods = False
    for cause in range(ESTIMATE):
        root.by_cause[cause] = 0.0
    return root


@kernel
def search(beam: Beam, evaluation: Evaluation, risk: RiskCheck, plan: Plan, world: World, width: int) -> None:
    """Grow the tree from the root, and write the map. The lines include what is left of `plan`."""
    root = beam.generations[0].lines[0]
    root_cell = root.cell  # the root's slot is soon another line's
    maze = world.mazes[root.game.maze]
    beam.generations[0].kept[0] = 0
    beam.generations[0].kept_count = 1
    last_depth = evaluation.style.depth - 1
    plant(beam.tree, root)
    start_flood(beam.selection, maze, root)
    start_map(beam.spread, maze, evaluation.style.life_worth * risk.death_cost)

    for depth in range(last_depth + 1):
        children = beam.generations[(depth + 1) % 2]
        _extend_all(beam, evaluation, risk, plan, world, depth)
        keep_best(beam.selection, children, width)
        if beam.values_ways:
            keep_reserved(beam.selection, children)
        if beam.writes_map:
            keep_flood(beam.selection, children)
        _note_leaves(beam, children, depth)
        if children.kept_count == 0:
            break

    settle(beam.tree, last_depth)
    if beam.writes_map and beam.tree.best_move != NONE:
        finish_map(beam.spread, beam.tree, maze, root_cell)


@inlined
def _extend_all(beam: Beam, evaluation: Evaluation, risk: RiskCheck, plan: Plan, world: World, depth: int) -> None:
    parents = beam.generations[depth % 2]
    children = beam.generations[(depth + 1) % 2]
    start_depth(beam.selection)
    slot = 0
    for index in range(parents.kept_count):
        parent = parents.lines[parents.kept[index]]
        maze = world.mazes[parent.game.maze]
        planned = plan.moves[depth] if parent.planned and depth < plan.length else NONE
        ways = moves(parent.game, maze) | (1 << planned)
        if parent.only_floods:
            ways &= ~(1 << opposite(parent.game.pacman.heading))
        for move in range(4):
            if not allows(ways, move) or backs_off_pill(risk.caution, parent.game, maze, move):
                continue
            line = children.lines[slot]
            line.first_move = parent.first_move if depth else move
            line.planned = move == planned
            if not _survives(risk, parent, line, world, move, plan.beat):
                note_death(beam.spread, parent, line, depth)
                continue
            _evaluate(beam, evaluation, risk, plan, parent, line, world, depth)
            note_arrival(beam.spread, line, depth)
            beam.tree.parent[depth, slot] = parents.kept[index]
            beam.tree.move[depth, slot] = move
            beam.tree.cell[depth, slot] = line.cell
            if line.game.phase == Phase.LEVEL_CHANGE:
                note_clearing(beam.tree, line, depth, slot)
            else:
                offer(beam.selection, children, slot, parent, maze, depth)
            slot += 1


@inlined
def _survives(risk: RiskCheck, parent: Line, line: Line, world: World, move: int, beat: int) -> bool:
    """Make `line` the parent after one more move. Returns whether she lives through it."""
    line.game = parent.game
    line.game.dice = LIKELY_DICE
    make_move(line.game, world, move, beat)
    line.cell = _cell_of(line.game, world.mazes[parent.game.maze])
    line.floods = False
    line.only_floods = False
    return not (is_dead(line.game) or goes_through(risk.caution, parent.game, line.game))


@inlined
def _evaluate(
    beam: Beam, evaluation: Evaluation, risk: RiskCheck, plan: Plan, parent: Line, line: Line, world: World, depth: int
) -> None:
    style = evaluation.style
    danger = style.life_worth * (risk.death_cost * risk.of_move[line.first_move]) if depth == 0 else 0.0
    regret = beam.regrets[line.first_move] if depth == 0 and beam.writes_map else 0.0
    proximity = style.life_worth * proximity_cost(risk, plan, line.game)
    layer = beam.spread.map.layer[line.cell]
    line.value = parent.value + (earnings(evaluation, parent, line, world) - danger - regret - proximity + layer)
    line.discount *= style.move_discount

    line.by_cause[GHOSTS] -= regret
    line.by_cause[DANGER] -= danger + proximity
    line.by_cause[USER_LAYER] = layer
    for cause in range(ESTIMATE):
        line.by_cause[cause] += parent.by_cause[cause]


@inlined
def _note_leaves(beam: Beam, children: Generation, depth: int) -> None:
    """Move each first move's leaf on to its best line of this depth, if it has one left."""
    best = NO_LINE
    highest = -np.inf
    for index in range(children.kept_count):
        if children.lines[children.kept[index]].value > highest:
            best = children.kept[index]
            highest = children.lines[best].value
    if best != NO_LINE:
        beam.tree.best_move = children.lines[best].first_move
        for way in range(4):
            slot = best if way == beam.tree.best_move else beam.selection.reserved[way, 0]
            if slot != NO_LINE:
                set_leaf(beam.tree.leaves[way], children.lines[slot], depth, slot, highest)
    note_leaders(beam.spread, beam.tree, depth)


@inlined
def _cell_of(game: Game, maze: Maze) -> int:
    return maze.cell_at[game.pacman.y, game.pacman.x]
