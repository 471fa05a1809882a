"""How likely each first move is to leave her no escape, by rollouts over the ghosts' choices and late input.

The beam plans for one roll of the dice. This is what keeps it from betting her life on that roll.
"""

from typing import Annotated

import numpy as np

from ...game.direction import NONE, allows, opposite
from ...game.maze import MAX_CELLS, NO_CELL, Maze
from ...game.state import Game, Phase, is_eyes
from ...game.world import World
from ...simulator.dice import draw_hidden_plans
from ...support.kernel import inlined, kernel
from ...support.record import Array, Float, Int64, Record, Records, UInt64
from ..influence.state import InfluenceState
from ..parameters import tunable
from .caution import Caution, allow_slack, draw_hunters, goes_through, guess_for, let_stray
from .moves import hold, is_dead, make_move, moves
from .plan import MAX_DEPTH, Plan

# Frames by which the first move and the second are late, in each rollout by turns.
LATENESS = ((0, 0), (2, 0), (0, 2), (0, 0), (2, 2), (0, 4), (0, 0), (4, 0))
STEP_FRAMES = 2  # from one of her steps to the next
TWO_STEPS_LATE = 0.12  # times the slip: a rollout's weight under frame skip
MAX_ESCAPE = 30  # moves
TRIES_A_MOVE = 8  # an escape that takes more finding than this is too narrow to count on
NEXT_DICE = np.uint64(1 << 32)  # added for each check, so that no two share a rollout


class RiskCheck(Record):
    berth: Float = tunable(9, 0, 30, "Distance from a hostile ghost within which she pays for being near it")
    proximity_cost: Float = tunable(8, 0, 300, "Cost of each pixel inside that berth", name="unease")
    rollouts: Int64 = tunable(24, 0, 64, "Rollouts in which a move must leave an escape", whole=True, name="futures")
    slip: Float = tunable(0.2, 0, 1, "Weight of a rollout in which input is two frames late; squared, four")
    escape_depth: Int64 = tunable(12, 2, MAX_ESCAPE, "Moves that such an escape must last", whole=True)
    death_cost: Float = tunable(50000, 0, 200000, "Cost of a life")

    caution: Caution
    of_move: Annotated[Array, np.float64, 4]  # the result: each first move's chance of leaving no escape
    dice: UInt64  # for the rollouts
    after_first: Game
    trail: Annotated[Array, Game, MAX_DEPTH]  # an escape's states
    untried: Annotated[Array, np.int8, MAX_DEPTH]  # and the moves left at each
    tried: Annotated[Array, np.int64, MAX_ESCAPE * MAX_CELLS * 2]  # by depth and place: the last escape to be there
    escapes: Int64  # sought so far


@inlined
def proximity_cost(risk: RiskCheck, plan: Plan, game: Game) -> float:
    """The cost of passing so close to a ghost that a late input or a misread pixel would be fatal."""
    berth = risk.berth * (1 + plan.steering_error) + risk.caution.berth
    cost = 0.0
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        gap = abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y)
        if gap < berth and not is_eyes(ghost) and not (ghost.edible and game.blue_ticks > 1):
            cost += risk.proximity_cost * (berth - gap)
    return cost


@kernel
def weigh_risks(risk: RiskCheck, plan: Plan, games: Records[Game], world: World, influence: InfluenceState) -> None:
    """Set `of_move`. A move is as safe as the best one to follow it, both chosen before the ghosts' choices show."""
    game = games[0]
    maze = world.mazes[game.maze]
    risk.dice += NEXT_DICE
    for first in range(4):
        risk.of_move[first] = 0.0
        if not allows(moves(game, maze), first) and first != plan.moves[0]:
            continue
        risk.after_first = game
        make_move(risk.after_first, world, first, plan.beat)
        untried = moves(risk.after_first, maze)
        least = np.inf
        while untried and least > 0:
            second = _safest(influence, risk.after_first, maze, untried)
            untried &= ~(1 << second)
            least = min(least, _risk_of(risk, plan, games, world, influence, (first, second), least))
        risk.of_move[first] = least


@kernel
def _risk_of(
    risk: RiskCheck,
    plan: Plan,
    games: Records[Game],
    world: World,
    influence: InfluenceState,
    pair: tuple[int, int],
    enough: float,
) -> float:
    """The weighted share of rollouts in which this pair of moves leaves no escape. It stops counting at `enough`."""
    first, second = pair
    lost = 0.0
    for rollout in range(risk.rollouts):
        risk.trail[0] = games[guess_for(risk.caution, rollout, len(games))]
        game = risk.trail[0]
        game.dice = risk.dice + np.uint64(rollout + 1)
        draw_hidden_plans(game)
        allow_slack(risk.caution, game, rollout % 3 > 0)
        draw_hunters(risk.caution, game)
        first_late, second_late = LATENESS[rollout % len(LATENESS)]
        if not (
            _make_late_move(risk, world, plan.sent, first, first_late, plan.beat)
            and _make_late_move(risk, world, first, second, second_late, plan.beat)
            and _can_escape(risk, world, influence, plan.beat)
        ):
            lost += _weight(risk, plan, first_late, second_late) / risk.rollouts
            if lost >= enough:
                break
    return lost


@inlined
def _weight(risk: RiskCheck, plan: Plan, first_late: int, second_late: int) -> float:
    """That of a rollout in which her moves are so many frames late.

    Under frame skip a key can't be sent a frame early. So it is often one step late, though still seldom two.
    """
    slip = min(risk.slip + plan.steering_error, 1.0)
    if not plan.skipping:
        return slip ** ((first_late + second_late) / 2)
    if max(first_late, second_late) > STEP_FRAMES:
        return TWO_STEPS_LATE * slip
    return min(2 * slip, 1.0) if first_late != second_late else slip**first_late


@inlined
def _make_late_move(risk: RiskCheck, world: World, last_stick: int, stick: int, late: int, beat: int) -> bool:
    """Make it in the trail's first state. Returns whether she keeps from going through a ghost."""
    game = risk.trail[0]
    risk.trail[1] = game
    let_stray(risk.caution, game, world)
    if game.phase <= Phase.EATING:
        hold(game, world, last_stick, late)
    if game.phase <= Phase.EATING:
        make_move(game, world, stick, beat)
    return not goes_through(risk.caution, risk.trail[1], game)


@kernel
def _can_escape(risk: RiskCheck, world: World, influence: InfluenceState, beat: int) -> bool:
    """Depth-first search from the trail's first state, trying first the ways that ghosts will reach last."""
    if risk.trail[0].phase > Phase.EATING:
        return not is_dead(risk.trail[0])
    maze = world.mazes[risk.trail[0].maze]
    depth = 0
    tries = TRIES_A_MOVE * risk.escape_depth
    risk.escapes += 1
    risk.untried[0] = moves(risk.trail[0], maze)
    while depth >= 0 and tries:
        stick = _safest(influence, risk.trail[depth], maze, risk.untried[depth])
        if stick == NONE:
            depth -= 1
            continue
        risk.untried[depth] &= ~(1 << stick)
        risk.trail[depth + 1] = risk.trail[depth]
        game = risk.trail[depth + 1]
        let_stray(risk.caution, game, world)
        make_move(game, world, stick, beat)
        if is_dead(game) or goes_through(risk.caution, risk.trail[depth], game) or _was_tried(risk, game, maze, depth):
            continue
        depth += 1
        tries -= 1
        if depth == risk.escape_depth or game.phase == Phase.LEVEL_CHANGE:
            return True
        risk.untried[depth] = moves(game, maze)
    return False


@inlined
def _was_tried(risk: RiskCheck, game: Game, maze: Maze, depth: int) -> bool:
    """Whether this search has had her at this place at this depth. Dithering leads there by countless ways."""
    place = (depth * MAX_CELLS + maze.cell_at[game.pacman.y, game.pacman.x]) * 2 + (game.pacman.heading >> 1)
    tried = risk.tried[place] == risk.escapes
    risk.tried[place] = risk.escapes
    return tried


@inlined
def _safest(influence: InfluenceState, game: Game, maze: Maze, ways: int) -> int:
    """The one of these ways whose next cell a ghost will reach last. Turning back comes after all others."""
    pacman = game.pacman
    here = maze.cell_at[pacman.y, pacman.x]
    best = NONE
    latest = -np.inf
    for way in range(4):
        if allows(ways, way):
            cell = maze.neighbour[here, way]
            arrival = influence.arrival[here if cell == NO_CELL else cell]
            if way == opposite(pacman.heading):
                arrival = -1.0
            if arrival > latest:
                best = way
                latest = arrival
    return best
