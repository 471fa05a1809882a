"""A Bayes filter over each ghost's hidden plan. Given the plan its turns are fixed, so each turn seen is evidence."""

import numpy as np

from ....game.maze import Maze
from ....game.state import Ghost, Mode, is_roaming
from ....game.world import GHOST_COUNT
from ....simulator.atari.ghosts import CORNER_X, CORNER_Y, MOST_SPELLS, SPELL_BITS, choose_turn
from ....simulator.scenarios import OTHER_PLAN_CHASE, OTHER_PLAN_WANDER
from ....support.kernel import inlined, kernel
from ....support.record import Array
from .belief import CORNERS, PLANS, WANDERS, Belief, Trail

WANDER, CHASE = CORNERS, PLANS - 1  # indices into the odds; WANDER + n has n cells to go
AS_BEFORE, CALLED_OFF = range(2)
SCATTERED = np.array([1 / CORNERS] * CORNERS + [0.0] * (WANDERS + 1))
ANYTHING = np.array([0.4 / CORNERS] * CORNERS + [0.2 / WANDERS] * WANDERS + [0.4])
CERTAIN = 0.98
MISREAD = 0.01  # the chance of a turn against the plan: her place at that moment may have been misjudged
FORGET = 0.001  # of the odds, at each cell
TIE = 0.01
WANDER_SAMPLES = 24
LEAST_HIDDEN_FIT = 0.04  # the least chance of a plan that is still reported
CALL_OFF = 1 / ((MOST_SPELLS // 2) << SPELL_BITS)  # a frame, by maze, once all four are chasing
UNSEEN_CHASING = 0.6  # the chance for a ghost that the mode leaves out


@inlined
def expect_scatter(trail: Trail) -> None:
    for plan in range(PLANS):
        trail.odds[AS_BEFORE, plan] = trail.odds[CALLED_OFF, plan] = SCATTERED[plan]


@inlined
def expect_anything(trail: Trail) -> None:
    for plan in range(PLANS):
        trail.odds[AS_BEFORE, plan] = trail.odds[CALLED_OFF, plan] = ANYTHING[plan]


@kernel
def see_turn(belief: Belief, maze: Maze, trail: Trail, heading: int) -> None:
    """Updates the odds on a ghost's plans, now that it has left the cell where its trail ends by `heading`."""
    chances = _chances_of_turn(belief, maze, trail, heading)
    as_before = (1 - belief.called_off) * _weigh(trail.odds[AS_BEFORE], chances, trail)
    called_off = belief.called_off * _weigh(trail.odds[CALLED_OFF], chances, trail)
    belief.called_off = called_off / (as_before + called_off)
    trail.turned = False


@inlined
def _chances_of_turn(belief: Belief, maze: Maze, trail: Trail, heading: int) -> Array:
    """The likelihood of a turn under each plan, by the simulator's rules."""
    belief.trial = belief.game
    trial = belief.trial
    chances = np.zeros(PLANS)
    if trail.turned:
        trial.pacman.x, trial.pacman.y = trail.pacman_x, trail.pacman_y
        trial.clock = trail.clock
    ghost = trial.ghosts[0]
    ghost.x, ghost.y = trail.x, trail.y
    ghost.heading = trail.heading
    for plan in range(PLANS):
        if WANDER < plan < CHASE:
            chances[plan] = chances[WANDER]
            continue
        adopt(ghost, plan)
        tries = WANDER_SAMPLES if plan == WANDER else 1
        for _ in range(tries):
            chances[plan] += (choose_turn(trial, maze, ghost) == heading) / tries
        chances[plan] = max(chances[plan], 1 / WANDER_SAMPLES if plan == WANDER else MISREAD)
    return chances


@kernel
def _weigh(odds: Array, chances: Array, trail: Trail) -> float:
    """Update the odds by a turn and carry them past its cell. Returns how likely that turn was."""
    total = 0.0
    for plan in range(PLANS):
        odds[plan] *= chances[plan]
        total += odds[plan]
    odds[CHASE] += odds[WANDER]
    for plan in range(WANDER, CHASE):
        odds[plan] = odds[plan + 1] if plan + 1 < CHASE else 0.0
    for corner in range(CORNERS):
        if trail.x == CORNER_X[corner] and trail.y == CORNER_Y[corner]:
            for plan in range(WANDER, CHASE):
                odds[plan] += odds[corner] / WANDERS
            odds[corner] = 0.0
    for plan in range(PLANS):
        odds[plan] = (1 - FORGET) * odds[plan] / total + FORGET * ANYTHING[plan]
    return total


@kernel
def expect_call_off(belief: Belief, frames: int) -> None:
    """Updates the odds for the chance that the chase ended in these frames. It ends for all the ghosts at once."""
    game = belief.game
    if belief.called_off > CERTAIN:
        for trail in belief.trails:
            for plan in range(PLANS):
                trail.odds[AS_BEFORE, plan] = chance_of_plan(belief, trail, plan)
        belief.called_off = 0.0
    chance = (1 - belief.called_off) * (1 - (1 - CALL_OFF[game.maze]) ** frames)
    for index in range(GHOST_COUNT):
        if index >= game.ghost_count:
            chance *= UNSEEN_CHASING
        else:
            chance *= belief.trails[index].odds[AS_BEFORE, CHASE] if is_roaming(game.ghosts[index]) else 0.0
    if chance > 0:
        belief.called_off += chance
        for trail in belief.trails:
            odds = trail.odds[CALLED_OFF]
            for plan in range(PLANS):
                odds[plan] += (SCATTERED[plan] - odds[plan]) * chance / belief.called_off


@inlined
def chance_of_plan(belief: Belief, trail: Trail, plan: int) -> float:
    return (1 - belief.called_off) * trail.odds[AS_BEFORE, plan] + belief.called_off * trail.odds[CALLED_OFF, plan]


@kernel
def odds_on_plans(belief: Belief, index: int, power: float) -> Array:
    odds = np.empty(PLANS)
    for plan in range(PLANS):
        odds[plan] = chance_of_plan(belief, belief.trails[index], plan) ** power
    return odds


@kernel
def adopt_likeliest(belief: Belief, index: int) -> None:
    ghost = belief.game.ghosts[index]
    odds = odds_on_plans(belief, index, 1.0)
    wandering = cells = 0.0
    for plan in range(WANDER, CHASE):
        wandering = wandering + odds[plan]
        cells = cells + odds[plan] * (plan - WANDER)
    wander = WANDER + int(cells / (wandering + 1e-9) + 0.5)  # the mean, since most counts are about as likely
    for corner in range(CORNERS):
        odds[corner] *= 1 - TIE * ((corner - index) & 3)  # or ghosts of unknown plans would all seem to go one way
    best = CHASE
    best_bit = 0
    most = 0.0
    possible = 0
    for bit in range(CORNERS + 2):
        plan = bit if bit < CORNERS else wander if bit == CORNERS else CHASE
        chance = wandering if bit == CORNERS else odds[plan]
        possible |= int(chance >= LEAST_HIDDEN_FIT) << bit
        if chance > most:
            best = plan
            best_bit = bit
            most = chance
    adopt(ghost, best)
    ghost.atari.other_plans = possible & ~(1 << best_bit)


@inlined
def plan_bit(ghost: Ghost) -> int:
    """A roaming ghost's own plan, as `other_plans` would hold it."""
    if ghost.mode == Mode.SCATTER:
        return 1 << ghost.atari.corner
    return 1 << (OTHER_PLAN_WANDER if ghost.mode == Mode.WANDER else OTHER_PLAN_CHASE)


@inlined
def adopt(ghost: Ghost, plan: int) -> None:
    if plan < CORNERS:
        ghost.mode = Mode.SCATTER
        ghost.atari.corner = plan
        ghost.atari.count = 0
    elif plan < CHASE:
        ghost.mode = Mode.WANDER
        ghost.atari.corner = 0
        ghost.atari.count = plan - WANDER
    else:
        ghost.mode = Mode.CHASE
        ghost.atari.corner = 0
        ghost.atari.count = 0
