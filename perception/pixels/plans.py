"""What a ghost has in mind. Given its plan its turns are fixed, so each turn seen shifts the odds on the plans."""

import numpy as np

from ...game.kernel import inlined, kernel
from ...game.maze import Maze
from ...game.state import Ghost, Mode, is_roaming
from ...game.world import GHOST_COUNT
from ...simulator.atari.steering import CORNER_X, CORNER_Y, choose_turn
from .belief import CORNERS, PLANS, WANDERS, Belief, Trail

WANDER, CHASE = CORNERS, PLANS - 1  # indices into the odds; WANDER + n has n cells to go
MISREAD = 0.02  # the chance of a turn against the plan: her place at that moment may have been misjudged
FORGET = 0.001  # of the odds, at each cell
WANDER_SAMPLES = 24
DOUBT = 0.04  # the least chance of a plan that is still reported
CALL_OFF = np.array([1 / 32, 1 / 128, 1 / 256, 1 / 256])  # a frame, by maze, once all four are chasing
UNSEEN_CHASING = 0.6  # the chance for a ghost that the mode leaves out


@inlined
def expect_scatter(trail: Trail) -> None:
    for plan in range(PLANS):
        trail.odds[plan] = 1 / CORNERS if plan < CORNERS else 0.0


@inlined
def expect_anything(trail: Trail) -> None:
    for plan in range(PLANS):
        trail.odds[plan] = 0.4 if plan == CHASE else 0.1 if plan < CORNERS else 0.2 / WANDERS


@kernel
def see_turn(belief: Belief, maze: Maze, trail: Trail, heading: int) -> None:
    """The ghost, at the thinking cell where its trail ends, left by `heading`."""
    trial, odds = belief.trial, trail.odds
    belief.trial = belief.game
    if trail.turned:
        trial.pacman.x, trial.pacman.y, trial.clock = trail.pacman_x, trail.pacman_y, trail.clock
    ghost = trial.ghosts[0]
    ghost.x, ghost.y, ghost.heading, trail.turned = trail.x, trail.y, trail.heading, False
    by_chance = 0.0
    for trial_number in range(CORNERS + 1 + WANDER_SAMPLES):
        plan = trial_number if trial_number < CORNERS else CHASE if trial_number == CORNERS else WANDER
        _adopt(ghost, plan)
        agrees = choose_turn(trial, maze, ghost) == heading
        if plan == WANDER:
            by_chance += agrees / WANDER_SAMPLES
        elif not agrees:
            odds[plan] *= MISREAD
    by_chance = max(by_chance, 4 * MISREAD)

    odds[CHASE] += odds[WANDER] * by_chance
    for plan in range(WANDER, CHASE):
        odds[plan] = odds[plan + 1] * by_chance if plan + 1 < CHASE else 0.0
    for corner in range(CORNERS):
        if trail.x == CORNER_X[corner] and trail.y == CORNER_Y[corner]:
            for plan in range(WANDER, CHASE):
                odds[plan] += odds[corner] / WANDERS
            odds[corner] = 0.0
    total = odds.sum()
    for plan in range(PLANS):
        odds[plan] = (1 - FORGET) * odds[plan] / total + FORGET / PLANS


@kernel
def expect_call_off(belief: Belief, frames: int) -> None:
    """Allow for the chance that, in these frames, the chase was called off."""
    game = belief.game
    chance = 1 - (1 - CALL_OFF[game.maze]) ** frames
    for index in range(GHOST_COUNT):
        if index >= game.ghost_count:
            chance *= UNSEEN_CHASING
        else:
            chance *= belief.trails[index].odds[CHASE] if is_roaming(game.ghosts[index]) else 0.0
    for index in range(game.ghost_count):
        odds = belief.trails[index].odds
        odds[CHASE] -= chance
        for corner in range(CORNERS):
            odds[corner] += chance / CORNERS


@kernel
def adopt_likeliest(ghost: Ghost, trail: Trail) -> None:
    odds = trail.odds
    wandering, wander = 0.0, WANDER
    for plan in range(WANDER, CHASE):
        wandering += odds[plan]
        if odds[plan] > odds[wander]:
            wander = plan
    best, best_bit, most, possible = CHASE, 0, 0.0, 0
    for bit in range(CORNERS + 2):
        plan = bit if bit < CORNERS else wander if bit == CORNERS else CHASE
        chance = wandering if bit == CORNERS else odds[plan]
        possible |= int(chance >= DOUBT) << bit
        if chance > most:
            best, best_bit, most = plan, bit, chance
    _adopt(ghost, best)
    ghost.doubt = possible & ~(1 << best_bit)


@inlined
def _adopt(ghost: Ghost, plan: int) -> None:
    if plan < CORNERS:
        ghost.mode, ghost.corner, ghost.count = Mode.SCATTER, plan, 0
    elif plan < CHASE:
        ghost.mode, ghost.corner, ghost.count = Mode.WANDER, 0, plan - WANDER
    else:
        ghost.mode, ghost.corner, ghost.count = Mode.CHASE, 0, 0
