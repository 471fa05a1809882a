"""How likely each first move is to leave her no escape, over the ghosts' choices and late input.

The beam plans for one roll of the dice. This is what keeps it from betting her life on that roll.
"""

from typing import Annotated

import numpy as np

from ...game.direction import NONE, allows, opposite
from ...game.maze import MAX_CELLS, NO_CELL, Maze
from ...game.state import Game, Phase, is_eyes
from ...game.world import World
from ...simulator.dice import settle_doubts
from ...support.kernel import inlined, kernel
from ...support.record import Array, Float, Int64, Record, Records, UInt64
from ..influence.mind import InfluenceMind
from ..parameters import tunable
from .caution import Caution, draw_hunters, goes_through, let_stray, peril, take_stock
from .moves import hold, is_dead, make_move, moves
from .plan import MAX_DEPTH, Plan

# Frames by which the first move and the second are late, in each future by turns.
LATENESS = ((0, 0), (2, 0), (0, 2), (0, 0), (2, 2), (0, 4), (0, 0), (4, 0))
MAX_ESCAPE = 30  # moves
TRIES_A_MOVE = 8  # an escape that takes more finding than this is too narrow to count on


class RiskCheck(Record):
    berth: Float = tunable(9, 0, 30, "Distance from a hostile ghost within which she is uneasy")
    unease: Float = tunable(8, 0, 300, "Cost of each frame's distance inside that berth")
    futures: Int64 = tunable(24, 0, 64, "Random futures in which each first move must leave an escape", whole=True)
    slip: Float = tunable(0.2, 0, 1, "Weight of a future in which input is two frames late; squared, four")
    escape_depth: Int64 = tunable(12, 2, MAX_ESCAPE, "Moves that such an escape must last", whole=True)
    death_cost: Float = tunable(50000, 0, 200000, "Cost of a life")

    wary: Caution
    of_move: Annotated[Array, np.float64, 4]  # the result: each first move's chance of leaving no escape
    dice: UInt64  # for the random futures
    after_first: Game
    trail: Annotated[Array, Game, MAX_DEPTH]  # an escape's states
    untried: Annotated[Array, np.int8, MAX_DEPTH]  # and the moves left at each
    tried: Annotated[Array, np.int64, MAX_ESCAPE * MAX_CELLS * 2]  # by depth and place: the last escape to be there
    escapes: Int64  # sought so far


@inlined
def unease(risk: RiskCheck, plan: Plan, game: Game) -> float:
    """The cost of passing so close to a ghost that a late input or a misread pixel would be fatal."""
    berth, cost = risk.berth * (1 + plan.surprise) + risk.wary.berth, 0.0
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        gap = abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y)
        if gap < berth and not is_eyes(ghost) and not (ghost.edible and game.blue_ticks > 1):
            cost += risk.unease * (berth - gap)
    return cost


@kernel
def weigh_risks(risk: RiskCheck, plan: Plan, games: Records[Game], world: World, influence: InfluenceMind) -> None:
    """A move is as safe as the best one to follow it. She must choose both before she sees what the ghosts do."""
    game, maze = games[0], world.mazes[games[0].maze]
    risk.dice += np.uint64(1 << 32)
    take_stock(risk.wary, game, world)
    for first in range(4):
        risk.of_move[first] = 0.0
        if not allows(moves(game, maze), first) and first != plan.moves[0]:
            continue
        risk.after_first = game
        make_move(risk.after_first, world, first, plan.beat)
        untried, least = moves(risk.after_first, maze), np.inf
        while untried and least > 0:
            second = _safest(influence, risk.after_first, maze, untried)
            untried &= ~(1 << second)
            least = min(least, _risk_of(risk, plan, games, world, influence, (first, second), least))
        risk.of_move[first] = least + peril(risk.wary, game, risk.after_first, world)


@kernel
def _risk_of(
    risk: RiskCheck,
    plan: Plan,
    games: Records[Game],
    world: World,
    influence: InfluenceMind,
    pair: tuple[int, int],
    enough: float,
) -> float:
    first, second = pair
    lost, slip = 0.0, min(risk.slip + plan.surprise, 1.0)
    for future in range(risk.futures):
        risk.trail[0] = games[future % len(games)]
        game, late = risk.trail[0], LATENESS[future % len(LATENESS)]
        game.dice = risk.dice + np.uint64(future + 1)
        settle_doubts(game)
        draw_hunters(risk.wary, game)
        if not (
            _make_late_move(risk, world, plan.sent, first, late[0], plan.beat)
            and _make_late_move(risk, world, first, second, late[1], plan.beat)
            and _can_escape(risk, world, influence, plan.beat)
        ):
            lost += slip ** ((late[0] + late[1]) / 2) / risk.futures
            if lost >= enough:
                break
    return lost


@inlined
def _make_late_move(risk: RiskCheck, world: World, last_stick: int, stick: int, late: int, beat: int) -> bool:
    """In the trail's first state. Returns whether she keeps from going through a ghost."""
    game, risk.trail[1] = risk.trail[0], risk.trail[0]
    let_stray(risk.wary, game, world)
    if game.phase <= Phase.EATING:
        hold(game, world, last_stick, late)
    if game.phase <= Phase.EATING:
        make_move(game, world, stick, beat)
    return not goes_through(risk.wary, risk.trail[1], game)


@kernel
def _can_escape(risk: RiskCheck, world: World, influence: InfluenceMind, beat: int) -> bool:
    """Depth-first search from the trail's first state, trying first the ways that the influence map holds safest."""
    if risk.trail[0].phase > Phase.EATING:
        return not is_dead(risk.trail[0])
    maze = world.mazes[risk.trail[0].maze]
    depth, tries = 0, TRIES_A_MOVE * risk.escape_depth
    risk.untried[0] = moves(risk.trail[0], maze)
    while depth >= 0 and tries:
        stick = _safest(influence, risk.trail[depth], maze, risk.untried[depth])
        if stick == NONE:
            depth -= 1
            continue
        risk.untried[depth] &= ~(1 << stick)
        risk.trail[depth + 1] = risk.trail[depth]
        game = risk.trail[depth + 1]
        let_stray(risk.wary, game, world)
        make_move(game, world, stick, beat)
        if is_dead(game) or goes_through(risk.wary, risk.trail[depth], game):
            continue
        if _was_tried(risk, game, maze, depth, tries == TRIES_A_MOVE * risk.escape_depth):
            continue
        depth, tries = depth + 1, tries - 1
        if depth == risk.escape_depth or game.phase == Phase.LEVEL_CHANGE:
            return True
        risk.untried[depth] = moves(game, maze)
    return False


@inlined
def _was_tried(risk: RiskCheck, game: Game, maze: Maze, depth: int, first: bool) -> bool:
    """Whether this search has had her at this place at this depth. Dithering leads there by countless ways."""
    risk.escapes += first
    place = (depth * MAX_CELLS + maze.cell_at[game.pacman.y, game.pacman.x]) * 2 + (game.pacman.heading >> 1)
    tried = risk.tried[place] == risk.escapes
    risk.tried[place] = risk.escapes
    return tried


@inlined
def _safest(influence: InfluenceMind, game: Game, maze: Maze, ways: int) -> int:
    pacman = game.pacman
    here = maze.cell_at[pacman.y, pacman.x]
    best, latest = NONE, -np.inf
    for way in range(4):
        if allows(ways, way):
            cell = maze.neighbour[here, way]
            arrival = influence.arrival[here if cell == NO_CELL else cell]
            if way == opposite(pacman.heading):
                arrival = -1.0
            if arrival > latest:
                best, latest = way, arrival
    return best
