"""A beam search through time. At each depth it keeps the best line to each place, then the best of those."""

import numpy as np

from ...game.direction import allows
from ...game.kernel import inlined, kernel
from ...game.maze import Maze
from ...game.state import Game, Phase
from ...game.world import GHOST_COUNT, World
from .mind import POOL, Line, LookaheadMind
from .moves import is_dead, make_move, moves
from .worth import earnings, promise, unease


@kernel
def search(mind: LookaheadMind, game: Game, world: World, width: int, depth: int) -> None:
    """Replace the plan by the best one found. If every line dies, that is the one that lives longest."""
    maze = world.mazes[game.maze]
    root = mind.lines[0]
    root.game, root.earned, root.pills, root.planned = game, 0.0, 0, True
    root.trust = 1.0
    mind.kept[0], kept, weight = 0, 1, 1.0
    best, best_depth, best_value = -1, -1, -np.inf
    cleared, cleared_depth, cleared_value = -1, -1, -np.inf
    for level in range(depth):
        parents, children = (level & 1) * POOL, (~level & 1) * POOL
        mind.stamp += 1
        made = found = 0
        for index in range(kept):
            parent = mind.lines[parents + mind.kept[index]]
            ways = moves(parent.game, maze)
            planned = mind.plan[level] if parent.planned and level < mind.plan_length else -1
            for stick in range(4):
                if not allows(ways, stick) and stick != planned:
                    continue
                line = mind.lines[children + made]
                if not _extend(mind, parent, line, world, maze, stick, weight, level):
                    continue
                line.planned = stick == planned
                mind.parent[level, made], mind.stick[level, made] = mind.kept[index], stick
                if line.game.phase != Phase.LEVEL_CHANGE:
                    found = _enter(mind, line, maze, children, made, found)
                else:
                    # The moves that it has to spare go on the next level's dots.
                    value = line.earned + weight * mind.dot_worth * (depth - level)
                    if value > cleared_value:
                        cleared, cleared_depth, cleared_value = made, level, value
                made += 1
        if found == 0:
            break
        kept = _keep_best(mind, children, found, width)
        best_depth, best_value = level, -np.inf
        for index in range(kept):
            if mind.lines[children + mind.kept[index]].value > best_value:
                best, best_value = mind.kept[index], mind.lines[children + mind.kept[index]].value
        weight *= mind.discount

    if cleared >= 0 and (cleared_value > best_value or best_depth < depth - 1):
        best, best_depth = cleared, cleared_depth
    mind.plan_length = best_depth + 1
    for level in range(best_depth, -1, -1):
        mind.plan[level], best = mind.stick[level, best], mind.parent[level, best]


@inlined
def _extend(
    mind: LookaheadMind, parent: Line, line: Line, world: World, maze: Maze, stick: int, weight: float, level: int
) -> bool:
    """Make `line` its parent and one more move. Returns whether she survives it."""
    line.game = parent.game
    game = line.game
    game.dice = mind.likely_dice
    make_move(game, world, stick, mind.beat)
    if is_dead(game):
        return False
    lucky = game.dice != mind.likely_dice and not game.blue_ticks
    line.trust = parent.trust * mind.trust if lucky else parent.trust
    earned, pills = earnings(mind, parent.game, game, maze, line.trust)
    if pills:
        _disperse(game)
    if level == 0:
        earned -= mind.death_cost * mind.risk[stick]
    line.earned, line.pills = parent.earned + weight * (earned - unease(mind, game, world)), parent.pills + pills
    line.value = line.earned + weight * promise(mind, game, world, maze, line.trust)
    return True


@inlined
def _disperse(game: Game) -> None:
    """A pill sends each ghost to a random corner. One roll of the dice would have them flee in a handy bunch."""
    for index in range(GHOST_COUNT):
        game.ghosts[index].corner = index


@inlined
def _enter(mind: LookaheadMind, line: Line, maze: Maze, children: int, slot: int, found: int) -> int:
    """List a line among those found, unless a better one is at the same place. Returns how many are listed."""
    if line.planned:
        mind.found[found] = slot  # the last plan always runs to the end, so a new one must really be better
        return found + 1
    pacman = line.game.pacman
    cell = maze.cell_at[pacman.y, pacman.x]
    place = ((cell * 4 + pacman.heading) * 2 + (maze.ahead[pacman.y, pacman.x, pacman.heading] == cell)) * 4
    place += line.pills & 3
    if mind.rival_stamp[place] != mind.stamp:
        mind.rival_stamp[place], mind.rival[place], mind.found[found] = mind.stamp, found, slot
        return found + 1
    if line.value > mind.lines[children + mind.found[mind.rival[place]]].value:
        mind.found[mind.rival[place]] = slot
    return found


@inlined
def _rank(mind: LookaheadMind, children: int, index: int) -> float:
    line = mind.lines[children + mind.found[index]]
    return np.inf if line.planned else line.value


@kernel
def _keep_best(mind: LookaheadMind, children: int, found: int, width: int) -> int:
    """Quickselect the best `width` of the lines found."""
    low, high = 0, found - 1
    while found > width and low < high:
        pivot, left, right = _rank(mind, children, (low + high) // 2), low, high
        while left <= right:
            while _rank(mind, children, left) > pivot:
                left += 1
            while _rank(mind, children, right) < pivot:
                right -= 1
            if left <= right:
                mind.found[left], mind.found[right] = mind.found[right], mind.found[left]
                left, right = left + 1, right - 1
        low, high = (left if right < width else low), (right if width < left else high)
    for index in range(min(found, width)):
        mind.kept[index] = mind.found[index]
    return min(found, width)
