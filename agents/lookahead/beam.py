"""A beam search through time. At each depth it keeps the best line to each place, then the best of those."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...game.direction import allows
from ...game.maze import MAX_CELLS, Maze
from ...game.state import Game, Phase
from ...game.world import World
from ...support.kernel import inlined, kernel
from ...support.record import Array, Float, Int64, Record
from ..parameters import tunable
from .caution import confinement, expect_hunters, goes_through
from .evaluation import Evaluation, earnings, effort, life_worth, promise
from .line import Line
from .moves import LIKELY_DICE, is_dead, make_move, moves
from .plan import MAX_DEPTH, Plan
from .risk import RiskCheck, unease

MAX_WIDTH = 1024  # lines kept at each depth
POOL = 4 * MAX_WIDTH + 4
PLACES = MAX_CELLS * 4 * 2 * 4 * 4  # cell, heading, half of the edge, pills eaten, nuance


class Beam(Record):
    strength: Float = tunable(1, 0, 8, "Scales the search and its time; 0 plays by the influence map alone")
    depth: Int64 = tunable(44, 8, MAX_DEPTH, "Moves of 8 frames that a plan looks ahead", whole=True)

    hurry: Float  # the share of the search that a slow machine has no time for
    lines: Annotated[Sequence[Line], Line, 2 * POOL]  # this depth's and the next's
    kept: Annotated[Array, np.int16, POOL]  # the lines to extend
    found: Annotated[Array, np.int16, POOL]  # their children that are best at their place
    parent: Annotated[Array, np.int16, MAX_DEPTH, POOL]  # with `stick`, the way back from a line to its moves
    stick: Annotated[Array, np.int8, MAX_DEPTH, POOL]
    rival: Annotated[Array, np.int16, PLACES]  # the best line so far to each place
    rival_stamp: Annotated[Array, np.int64, PLACES]
    stamp: Int64  # raised to empty the table above without writing to it


@inlined
def root_at(beam: Beam, game: Game) -> Line:
    """Where the next search starts."""
    root = beam.lines[0]
    root.game, root.earned, root.trust, root.pills, root.planned = game, 0.0, 1.0, 0, True
    return root


@kernel
def search(beam: Beam, evaluation: Evaluation, risk: RiskCheck, plan: Plan, world: World, width: int) -> None:
    """Replace the plan by the best one found. If every line dies, that is the one that lives longest."""
    root = beam.lines[0].game
    maze, fear = world.mazes[root.maze], life_worth(evaluation, root)
    depth = min(beam.depth + effort(evaluation).further, MAX_DEPTH)
    beam.kept[0], kept, weight = 0, 1, 1.0
    best, best_depth, best_value = -1, -1, -np.inf
    cleared, cleared_depth, cleared_value = -1, -1, -np.inf
    for level in range(depth):
        parents, children = (level & 1) * POOL, (~level & 1) * POOL
        beam.stamp += 1
        made = found = 0
        for index in range(kept):
            parent = beam.lines[parents + beam.kept[index]]
            ways = moves(parent.game, maze)
            planned = plan.moves[level] if parent.planned and level < plan.length else -1
            for stick in range(4):
                if not allows(ways, stick) and stick != planned:
                    continue
                line = beam.lines[children + made]
                _extend(risk, parent, line, world, stick, plan.beat)
                if is_dead(line.game) or goes_through(risk.wary, parent.game, line.game):
                    continue
                danger = risk.death_cost * risk.of_move[stick] if level == 0 else 0.0
                danger += confinement(risk.wary, line.game, world, level)
                earned = earnings(evaluation, parent, line, world) - fear * danger
                earned -= fear * unease(risk, plan, line.game)
                line.earned = parent.earned + weight * earned
                line.value = line.earned + weight * promise(evaluation, line, world, depth - level)
                line.trust *= 1 - risk.wary.wary_trust * risk.wary.wariness
                line.planned = stick == planned
                beam.parent[level, made], beam.stick[level, made] = beam.kept[index], stick
                if line.game.phase != Phase.LEVEL_CHANGE:
                    found = _enter(beam, line, maze, children, made, found)
                elif line.value > cleared_value:
                    cleared, cleared_depth, cleared_value = made, level, line.value
                made += 1
        if found == 0:
            break
        kept = _keep_best(beam, children, found, width)
        best_depth, best_value = level, -np.inf
        for index in range(kept):
            if beam.lines[children + beam.kept[index]].value > best_value:
                best, best_value = beam.kept[index], beam.lines[children + beam.kept[index]].value
        weight *= effort(evaluation).discount

    if cleared >= 0 and (cleared_value > best_value or best_depth < depth - 1):
        best, best_depth = cleared, cleared_depth
    plan.length, plan.age = best_depth + 1, 0
    for level in range(best_depth, -1, -1):
        plan.moves[level], best = beam.stick[level, best], beam.parent[level, best]


@inlined
def _extend(risk: RiskCheck, parent: Line, line: Line, world: World, stick: int, beat: int) -> None:
    line.game = parent.game
    line.game.dice = LIKELY_DICE
    expect_hunters(risk.wary, line.game, world)
    make_move(line.game, world, stick, beat)


@inlined
def _enter(beam: Beam, line: Line, maze: Maze, children: int, slot: int, found: int) -> int:
    """List a line among those found, unless a better one is at the same place. Returns how many are listed."""
    if line.planned:
        beam.found[found] = slot  # the last plan always runs to the end, so a new one must really be better
        return found + 1
    pacman = line.game.pacman
    cell = maze.cell_at[pacman.y, pacman.x]
    place = ((cell * 4 + pacman.heading) * 2 + (maze.ahead[pacman.y, pacman.x, pacman.heading] == cell)) * 4
    place = (place + (line.pills & 3)) * 4 + line.nuance
    if beam.rival_stamp[place] != beam.stamp:
        beam.rival_stamp[place], beam.rival[place], beam.found[found] = beam.stamp, found, slot
        return found + 1
    if line.value > beam.lines[children + beam.found[beam.rival[place]]].value:
        beam.found[beam.rival[place]] = slot
    return found


@inlined
def _rank(beam: Beam, children: int, index: int) -> float:
    line = beam.lines[children + beam.found[index]]
    return np.inf if line.planned else line.value


@kernel
def _keep_best(beam: Beam, children: int, found: int, width: int) -> int:
    """Quickselect the best `width` of the lines found."""
    low, high = 0, found - 1
    while found > width and low < high:
        pivot, left, right = _rank(beam, children, (low + high) // 2), low, high
        while left <= right:
            while _rank(beam, children, left) > pivot:
                left += 1
            while _rank(beam, children, right) < pivot:
                right -= 1
            if left <= right:
                beam.found[left], beam.found[right] = beam.found[right], beam.found[left]
                left, right = left + 1, right - 1
        low, high = (left if right < width else low), (right if width < left else high)
    for index in range(min(found, width)):
        beam.kept[index] = beam.found[index]
    return min(found, width)
