"""What is left of a search: where each first move's best line ends, and the way back from there to its moves."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...game.direction import NONE
from ...support.kernel import inlined, kernel
from ...support.record import Array, Bool, Float, Int8, Int16, Record, Records
from .line import ESTIMATE, MAX_LINES, Line
from .plan import MAX_DEPTH, Plan

ROOT = -1  # the depth before any move


class Leaf(Record):
    """The end of a line."""

    depth: Int16
    slot: Int16
    value: Float
    by_cause: Annotated[Array, np.float64, ESTIMATE]
    deficit: Float  # how far it was behind the best line of its depth
    dies: Bool  # every line that goes on from here does


class Tree(Record):
    # By depth and slot:
    parent: Annotated[Array, np.int16, MAX_DEPTH, MAX_LINES]
    move: Annotated[Array, np.int8, MAX_DEPTH, MAX_LINES]
    cell: Annotated[Array, np.int16, MAX_DEPTH, MAX_LINES]
    # By first move:
    leaves: Annotated[Records[Leaf], Leaf, 4]
    clearing: Annotated[Sequence[Leaf], Leaf, 4]  # the best line that clears the level
    best_move: Int8  # NONE if she dies within one move, whatever she does
    best_clearing_move: Int8


@inlined
def plant(tree: Tree, root: Line) -> None:
    tree.best_move = NONE
    tree.best_clearing_move = NONE
    for way in range(4):
        set_leaf(tree.leaves[way], root, ROOT, 0, root.value)
        set_leaf(tree.clearing[way], root, ROOT, 0, root.value)


@inlined
def set_leaf(leaf: Leaf, line: Line, depth: int, slot: int, best_value: float) -> None:
    leaf.depth = depth
    leaf.slot = slot
    leaf.value = line.value
    leaf.deficit = best_value - line.value
    leaf.dies = False
    for cause in range(ESTIMATE):
        leaf.by_cause[cause] = line.by_cause[cause]


@kernel
def note_clearing(tree: Tree, line: Line, depth: int, slot: int) -> None:
    """For a line that has just cleared the level, and so goes no further."""
    best = tree.best_clearing_move
    if best == NONE or line.value > tree.clearing[best].value:
        tree.best_clearing_move = line.first_move
    leaf = tree.clearing[line.first_move]
    if leaf.depth == ROOT or line.value > leaf.value:
        set_leaf(leaf, line, depth, slot, line.value)


@kernel
def settle(tree: Tree, last_depth: int) -> None:
    """Choose each first move's leaf, and the best move. If every line dies, that is the one that lives longest."""
    if tree.best_clearing_move != NONE:
        clearing = tree.clearing[tree.best_clearing_move]
        if tree.best_move == NONE or _is_better(clearing, tree.leaves[tree.best_move], last_depth):
            tree.best_move = tree.best_clearing_move
    for way in range(4):
        if tree.clearing[way].depth != ROOT and _is_better(tree.clearing[way], tree.leaves[way], last_depth):
            tree.leaves[way] = tree.clearing[way]
        else:
            tree.leaves[way].dies = tree.leaves[way].depth < last_depth


@inlined
def _is_better(clearing: Leaf, leaf: Leaf, last_depth: int) -> bool:
    return clearing.value > leaf.value or leaf.depth < last_depth


@kernel
def adopt(plan: Plan, tree: Tree, way: int) -> None:
    """Make the plan the best line that begins with `way`. With NONE, there is no plan."""
    if way == NONE:
        plan.length = 0
        return
    leaf = tree.leaves[way]
    plan.length = max(leaf.depth + 1, 1)
    plan.moves[0] = way
    slot = leaf.slot
    for depth in range(leaf.depth, 0, -1):
        plan.moves[depth] = tree.move[depth, slot]
        slot = tree.parent[depth, slot]
