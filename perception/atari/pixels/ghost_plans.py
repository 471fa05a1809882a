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
# The odds on a ghost that has just been sent to a corner, and on one that has been lost.
SCATTERED = np.array([1 / CORNERS] * CORNERS + [0.0] * (WANDERS + 1))
ANYTHING = np.array([0.4 / CORNERS] * CORNERS + [0.2 / WANDERS] * WANDERS + [0.4])
CERTAIN = 0.98
MISREAD = 0.01  # the chance of a turn against the plan: her place at that moment may have been misjudged
FORGET = 0.001  # the share of the odds that gives way to ANYTHING at each turn
TIE = 0.01  # by which each ghost favours its own corner, or else those of unknown plans would all go one way
WANDER_SAMPLES = 24
LEAST_REPORTED = 0.04  # the least chance of a plan in `other_plans`
CALL_OFF = 1 / ((MOST_SPELLS // 2) << SPELL_BITS)  # by maze, the chance in each frame once all four are chasing
UNSEEN_CHASING = 0.6  # the chance for a ghost that an easier mode leaves out


@inlined
def expect(trail: Trail, odds: Array) -> None:
    for plan in range(PLANS):
        trail.odds[AS_BEFORE, plan] = trail.odds[CALLED_OFF, plan] = odds[plan]


@inlined
def restart_trail(trail: Trail, ghost: Ghost) -> None:
    """Start a trail from where its ghost is, as it is sent to a corner."""
    trail.x, trail.y = ghost.x, ghost.y
    trail.heading = ghost.heading
    trail.age = 0
    trail.turned = False
    expect(trail, SCATTERED)


@kernel
def see_turn(belief: Belief, maze: Maze, trail: Trail, heading: int) -> None:
    """Update the odds on a ghost's plans, now that it has left the end of its trail by `heading`."""
    belief.trial = belief.game
    trial = belief.trial
    if trail.turned:
        trial.pacman.x, trial.pacman.y = trail.pacman_x, trail.pacman_y
        trial.clock = trail.clock
    ghost = trial.ghosts[0]
    ghost.x, ghost.y = trail.x, trail.y
    ghost.heading = trail.heading
    chances = np.zeros(PLANS)  # of that turn under each plan, by the simulator's rules
    for plan in range(PLANS):
        if WANDER < plan < CHASE:
            chances[plan] = chances[WANDER]
            continue
        adopt(ghost, plan)
        tries = WANDER_SAMPLES if plan == WANDER else 1
        for _ in range(tries):
            chances[plan] += (choose_turn(trial, maze, ghost) == heading) / tries
        chances[plan] = max(chances[plan], 1 / WANDER_SAMPLES if plan == WANDER else MISREAD)
    as_before = (1 - belief.called_off) * _weigh(trail.odds[AS_BEFORE], chances, trail)
    called_off = belief.called_off * _weigh(trail.odds[CALLED_OFF], chances, trail)
    belief.called_off = called_off / (as_before + called_off)
    trail.turned = False


@kernel
def _weigh(odds: Array, chances: Array, trail: Trail) -> float:
    """Update the odds by a turn, and carry them past its cell. Return how likely that turn was."""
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
    """Update the odds by the chance that the chase ended in these frames. It ends for all the ghosts at once."""
    game = belief.game
    if belief.called_off > CERTAIN:
        for trail in belief.trails:
            for plan, chance in enumerate(odds_on_plans(belief, trail, 1.0)):
                trail.odds[AS_BEFORE, plan] = chance
        belief.called_off = 0.0
    chance = (1 - belief.called_off) * (1 - (1 - CALL_OFF[game.maze]) ** frames)
    for index in range(GHOST_COUNT):
        chasing = belief.trails[index].odds[AS_BEFORE, CHASE] * is_roaming(game.ghosts[index])
        chance *= chasing if index < game.ghost_count else UNSEEN_CHASING
    if chance > 0:
        belief.called_off += chance
        for trail in belief.trails:
            odds = trail.odds[CALLED_OFF]
            for plan in range(PLANS):
                odds[plan] += (SCATTERED[plan] - odds[plan]) * chance / belief.called_off


@kernel
def odds_on_plans(belief: Belief, trail: Trail, power: float) -> Array:
    """Return the chance of each of a ghost's plans, called off or not, raised to a power."""
    odds = np.empty(PLANS)
    for plan in range(PLANS):
        as_before = (1 - belief.called_off) * trail.odds[AS_BEFORE, plan]
        odds[plan] = (as_before + belief.called_off * trail.odds[CALLED_OFF, plan]) ** power
    return odds


@kernel
def adopt_likeliest(belief: Belief, index: int) -> None:
    """Give a ghost its likeliest plan, and list the other likely ones in `other_plans`."""
    ghost = belief.game.ghosts[index]
    odds = odds_on_plans(belief, belief.trails[index], 1.0)
    wandering = cells = 0.0
    for plan in range(WANDER, CHASE):
        wandering += odds[plan]
        cells += odds[plan] * (plan - WANDER)
        odds[plan] = 0.0
    odds[WANDER + int(cells / (wandering + 1e-9) + 0.5)] = wandering  # at the mean, as most counts are about as likely
    for corner in range(CORNERS):
        odds[corner] *= 1 - TIE * ((corner - index) & 3)
    likely = 0
    for plan in range(PLANS):
        adopt(ghost, plan)
        likely |= plan_bit(ghost) * (odds[plan] >= LEAST_REPORTED)
    adopt(ghost, int(odds.argmax()))
    ghost.atari.other_plans = likely & ~plan_bit(ghost)


@inlined
def plan_bit(ghost: Ghost) -> int:
    """Return a roaming ghost's own plan, as `other_plans` would hold it."""
    if ghost.mode == Mode.SCATTER:
        return 1 << ghost.atari.corner
    return 1 << (OTHER_PLAN_WANDER if ghost.mode == Mode.WANDER else OTHER_PLAN_CHASE)


@inlined
def adopt(ghost: Ghost, plan: int) -> None:
    ghost.mode = Mode.SCATTER if plan < WANDER else Mode.WANDER if plan < CHASE else Mode.CHASE
    ghost.atari.corner = plan if plan < WANDER else 0
    ghost.atari.count = plan - WANDER if WANDER <= plan < CHASE else 0
