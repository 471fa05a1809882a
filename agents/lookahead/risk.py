"""How likely each first move is to leave her no escape, over the ghosts' choices and late input.

The beam plans for one roll of the dice. This is what keeps it from betting her life on that roll.
"""

import numpy as np

from ...game.direction import NONE, allows, opposite
from ...game.kernel import inlined, kernel
from ...game.maze import NO_CELL, Maze
from ...game.record import Records
from ...game.state import Game, Phase
from ...game.world import World
from ...simulator.dice import settle_doubts
from .mind import LookaheadMind
from .moves import hold, is_dead, make_move, moves

# Frames by which the first move and the second are late, in each future by turns.
LATENESS = ((0, 0), (2, 0), (0, 2), (0, 0), (2, 2), (0, 4), (0, 0), (4, 0))
TRIES_A_MOVE = 8  # an escape that takes more finding than this is too narrow to count on


@kernel
def weigh_risks(mind: LookaheadMind, games: Records[Game], world: World) -> None:
    """A move is as safe as the best one to follow it. She must choose both before she sees what the ghosts do."""
    game, maze = games[0], world.mazes[games[0].maze]
    for first in range(4):
        mind.risk[first] = 0.0
        if not allows(moves(game, maze), first) and first != mind.plan[0]:
            continue
        mind.scratch = game
        make_move(mind.scratch, world, first, mind.beat)
        untried, least = moves(mind.scratch, maze), np.inf
        while untried and least > 0:
            second = _safest(mind, mind.scratch, maze, untried)
            untried &= ~(1 << second)
            least = min(least, _risk_of(mind, games, world, first, second, least))
        mind.risk[first] = least


@kernel
def _risk_of(mind: LookaheadMind, games: Records[Game], world: World, first: int, second: int, enough: float) -> float:
    risk, slip = 0.0, min(mind.slip + mind.surprise, 1.0)
    for future in range(mind.futures):
        mind.trail[0] = games[future % len(games)]
        game, late = mind.trail[0], LATENESS[future % len(LATENESS)]
        game.dice = mind.dice + np.uint64(future + 1)
        settle_doubts(game)
        _make_late_move(game, world, mind.sent, first, late[0], mind.beat)
        _make_late_move(game, world, first, second, late[1], mind.beat)
        if not _can_escape(mind, world):
            risk += slip ** ((late[0] + late[1]) / 2) / mind.futures
            if risk >= enough:
                break
    return risk


@inlined
def _make_late_move(game: Game, world: World, last_stick: int, stick: int, late: int, beat: int) -> None:
    if game.phase <= Phase.EATING:
        hold(game, world, last_stick, late)
    if game.phase <= Phase.EATING:
        make_move(game, world, stick, beat)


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
