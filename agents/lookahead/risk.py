"""How likely each first move is to leave her no escape, over the ghosts' choices and late input.

The beam plans for one roll of the dice. This is what keeps it from betting her life on that roll.
"""

import numpy as np

from ...game.direction import NONE, allows, opposite
from ...game.kernel import inlined, kernel
from ...game.maze import NO_CELL, Maze
from ...game.state import Game, Mode, Phase, is_roaming
from ...game.world import GHOST_COUNT, World
from ...simulator.dice import roll
from .mind import LookaheadMind
from .moves import hold, is_dead, make_move, moves

LATE_FRAMES = 2
TRIES_A_MOVE = 8  # an escape that takes more finding than this is too narrow to count on
DOUBTED_WANDER, DOUBTED_CHASE = 4, 5


@kernel
def weigh_risks(mind: LookaheadMind, game: Game, world: World, last_stick: int) -> None:
    ways = moves(game, world.mazes[game.maze])
    for stick in range(4):
        mind.risk[stick] = 0.0
        if not allows(ways, stick) and stick != mind.plan[0]:
            continue
        for future in range(mind.futures):
            mind.trail[0] = game
            start = mind.trail[0]
            start.dice = mind.dice + np.uint64(future + 1)
            _resolve_doubts(start)
            late = future % 3 == 2
            hold(start, world, last_stick, LATE_FRAMES * late)
            if not is_dead(start):
                make_move(start, world, stick, mind.beat)
            if not _can_escape(mind, world):
                mind.risk[stick] += (min(0.2 + mind.surprise, 1.0) if late else 1.0) / mind.futures


@inlined
def _resolve_doubts(game: Game) -> None:
    """Give each ghost one of the plans that fit what has been seen of it."""
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        if not ghost.doubt or not is_roaming(ghost) or roll(game, 3) == 0:
            continue
        plan = roll(game, DOUBTED_CHASE + 1)
        while not ghost.doubt >> plan & 1:
            plan = roll(game, DOUBTED_CHASE + 1)
        if plan == DOUBTED_CHASE:
            ghost.mode = Mode.CHASE
        elif plan == DOUBTED_WANDER:
            ghost.mode, ghost.count = Mode.WANDER, roll(game, 4)
        else:
            ghost.mode, ghost.corner = Mode.SCATTER, plan


@kernel
def _can_escape(mind: LookaheadMind, world: World) -> bool:
    """Depth-first search from the trail's first state, trying first the ways that the influence map holds safest."""
    if mind.trail[0].phase > Phase.EATING:
        return not is_dead(mind.trail[0])
    maze = world.mazes[mind.trail[0].maze]
    depth, tries = 0, TRIES_A_MOVE * mind.escape_depth
    mind.untried[0] = moves(mind.trail[0], maze)
    while depth >= 0 and tries:
        stick = _safest(mind, mind.trail[depth], maze, mind.untried[depth])
        if stick == NONE:
            depth -= 1
            continue
        mind.untried[depth] &= ~(1 << stick)
        mind.trail[depth + 1] = mind.trail[depth]
        game = mind.trail[depth + 1]
        make_move(game, world, stick, mind.beat)
        if is_dead(game) or _was_tried(mind, game, maze, depth, tries == TRIES_A_MOVE * mind.escape_depth):
            continue
        depth, tries = depth + 1, tries - 1
        if depth == mind.escape_depth or game.phase == Phase.LEVEL_CHANGE:
            return True
        mind.untried[depth] = moves(game, maze)
    return False


@inlined
def _was_tried(mind: LookaheadMind, game: Game, maze: Maze, depth: int, first: bool) -> bool:
    """Whether this search has had her at this place at this depth. Dithering leads there by countless ways."""
    mind.stamp += first
    place = maze.cell_at[game.pacman.y, game.pacman.x] * 32 + (depth & 15) * 2 + (game.pacman.heading >> 1)
    tried = mind.rival_stamp[place] == mind.stamp
    mind.rival_stamp[place] = mind.stamp
    return tried


@inlined
def _safest(mind: LookaheadMind, game: Game, maze: Maze, ways: int) -> int:
    pacman = game.pacman
    here = maze.cell_at[pacman.y, pacman.x]
    best, latest = NONE, -np.inf
    for way in range(4):
        if allows(ways, way):
            cell = maze.neighbour[here, way]
            arrival = mind.instinct[0].arrival[here if cell == NO_CELL else cell]
            if way == opposite(pacman.heading):
                arrival = -1.0
            if arrival > latest:
                best, latest = way, arrival
    return best
