"""A particle filter over the place of each ghost that is out of sight.

Ghosts on the same rows take turns to be drawn, so with frame skip one can go unseen past several junctions.
That it is not drawn is evidence too: it must be on the rows of a ghost that is. Each ghost is weighed by itself.
"""

import numpy as np

from ....game.maze import MAX_CELLS, Maze
from ....game.state import Game, Ghost, Mode, Phase, is_eyes, is_roaming
from ....game.world import GHOST_COUNT
from ....simulator.atari.ghosts import MOST_SPELLS, call_off_chase, frighten, move_ghosts
from ....simulator.dice import roll
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from .belief import CORNERS, PARTICLES, Belief, Observation, Placed, Sighting, Trail, apart, touches_her
from .ghost_plans import adopt, odds_on_plans, plan_bit

SHARED_LINES = 10  # of two pixels each: ghosts so near in height take turns to be drawn
UNDER_HER = 7  # pixels within which Ms. Pac-Man's sprite may hide a ghost's
OVERLOOKED = 0.03  # the chance that a ghost goes unseen for neither reason
SPARED = 0.05  # the chance that play goes on, though a particle touches her
LEAST_FIT = 1e-4  # so that a misreading rules nothing out for good
TEMPERING = 0.5  # plans are drawn by this power of their odds, so that unlikely ones have particles too
MODES = len(Mode)

# Some particles depart from the belief where it can't be sure. A ghost that is a step late may turn the other way,
# as it would if she were a little off her place. A ghost in the pen may have other laps left, at a tenth of the weight.
JITTER = np.resize(
    [(0, 0), (3, 1), (0, 0), (0, 0), (-3, -1), (0, 0), (1, -3), (0, 0), (0, 0), (-1, 3), (0, 0)], (PARTICLES, 2)
)
OTHER_LAPS = np.resize([0, 2, 0, 0, 1, 0, 2, 0, 0, 3, 0], PARTICLES)  # bits to flip in its count
WEIGHTS = np.where(OTHER_LAPS, 0.1, 1.0)


@kernel
def move_particles(belief: Belief, maze: Maze, before: Game) -> None:
    """Keep the particles in step with a frame that the rules have just played."""
    game = belief.game
    if game.phase != Phase.PLAY and before.phase != Phase.PLAY:
        return
    if game.blue_ticks > before.blue_ticks:
        frighten_particles(belief)
    for number in range(PARTICLES):
        particle = belief.particles[number]
        particle.clock = game.clock
        particle.pacman.x, particle.pacman.y = game.pacman.x + JITTER[number, 0], game.pacman.y + JITTER[number, 1]
        if game.clock & 1:
            move_ghosts(particle, maze)
        else:
            call_off_chase(particle)
        for index in range(GHOST_COUNT):
            particle.ghosts[index].edible = game.ghosts[index].edible


@kernel
def frighten_particles(belief: Belief) -> None:
    """Give each particle a pill's new plans. Call it before the trails restart, to keep the old odds in its fit."""
    for particle in belief.particles:
        frighten(particle)
    for index, trail in enumerate(belief.trails):
        chances = _chances(belief, trail, TEMPERING)
        trail.drawn[:] = PARTICLES // CORNERS
        for number in range(PARTICLES):
            trail.plans[number] = belief.particles[number].ghosts[index].atari.corner
            trail.fit[number] = chances[number]


@kernel
def weigh_particles(belief: Belief, maze: Maze, seen: Observation) -> None:
    """Weigh each unseen ghost's particles by its not being drawn nor meeting her, and put it at its likeliest place."""
    game = belief.game
    for index in range(game.ghost_count):
        if _needs_drawing(belief, index):
            continue
        under_her = False  # if any ghost is, then the one whose turn it is on her rows may be hidden
        for other in range(game.ghost_count):
            under_her |= apart(game.ghosts[other], game.pacman) <= UNDER_HER
        fit = belief.trails[index].fit
        for number in range(PARTICLES):
            ghost = belief.particles[number].ghosts[index]
            ghost.edible = game.ghosts[index].edible
            hidden = seen.pacman.seen and apart(ghost, seen.pacman) <= UNDER_HER
            for other in range(GHOST_COUNT):
                hidden |= _shares_rows(ghost, seen.ghosts[other]) or _shares_rows(ghost, seen.blues[other])
            if not (hidden or (under_her and _shares_rows(ghost, seen.pacman))):
                fit[number] *= OVERLOOKED
            if game.phase == Phase.PLAY and touches_her(ghost, game):
                fit[number] *= SPARED
        best = fit.max()
        for number in range(PARTICLES):
            fit[number] = max(fit[number] / best, LEAST_FIT)
        game.ghosts[index] = belief.particles[_likeliest(belief, maze, index)].ghosts[index]


@inlined
def _needs_drawing(belief: Belief, index: int) -> bool:
    trail = belief.trails[index]
    return trail.restarted or (is_eyes(belief.game.ghosts[index]) and not trail.eyes)


@inlined
def _shares_rows(ghost: Ghost, sprite: Sighting) -> bool:
    return sprite.seen and abs((ghost.y >> 1) - (sprite.y >> 1)) <= SHARED_LINES


@kernel
def _likeliest(belief: Belief, maze: Maze, index: int) -> int:
    """Return a particle that has a ghost at its likeliest place, with the plan that is likeliest there."""
    chances = _chances(belief, belief.trails[index], 1.0)
    places = np.empty(PARTICLES, np.int64)
    plans = np.empty(PARTICLES, np.int64)
    for number in range(PARTICLES):
        ghost = belief.particles[number].ghosts[index]
        places[number] = 4 * (maze.cell_at[ghost.y, ghost.x] + 1) + ghost.heading
        plans[number] = CORNERS * ghost.mode + ghost.atari.corner
    for keys, key_count in ((places, 4 * (MAX_CELLS + 1)), (plans, CORNERS * MODES)):
        totals = np.zeros(key_count)
        best = keys[0]
        for number in range(PARTICLES):
            totals[keys[number]] += chances[number]
            best = keys[number] if totals[keys[number]] > totals[best] else best
        for number in range(PARTICLES):
            chances[number] *= keys[number] == best
    return int(chances.argmax())


@kernel
def draw_particles(belief: Belief) -> None:
    """Put the particles of each ghost whose place is known at that place, and share out its plans among them."""
    game = belief.game
    for number in range(PARTICLES):
        particle = belief.particles[number]
        particle.maze = game.maze
        particle.fruit.kind = game.fruit.kind
        particle.atari.spells = MOST_SPELLS // 2  # its age is unknown, and this gives a chase its usual chance to end
        particle.dice += np.uint64(number)
    for index, trail in enumerate(belief.trails):
        ghost = game.ghosts[index]
        if _needs_drawing(belief, index):
            trail.drawn[:] = 0
            for number, plan in enumerate(_resample(odds_on_plans(belief, trail, TEMPERING), PARTICLES, 0.5)):
                trail.plans[number] = plan
                trail.drawn[plan] += 1
                trail.fit[number] = 1.0
                belief.particles[number].ghosts[index] = ghost
                drawn = belief.particles[number].ghosts[index]
                if is_roaming(ghost):
                    adopt(drawn, plan)
                    drawn.atari.other_plans = (ghost.atari.other_plans | plan_bit(ghost)) & ~plan_bit(drawn)
                elif ghost.mode == Mode.PEN:
                    drawn.atari.count ^= OTHER_LAPS[number]
        trail.restarted = False
        trail.eyes = is_eyes(ghost)


@kernel
def draw_guesses(games: Records[Game], belief: Belief) -> None:
    """Fill `games` with the believed game. After the first, each takes its ghosts from other particles.

    An unlikely plan gets more than its share, since one oversight costs a life.
    """
    count = len(games) - 1
    for guess in range(len(games)):
        games[guess] = belief.game
    for index in range(belief.game.ghost_count):
        offset = (roll(belief.particles[0], PARTICLES) + 0.5) / PARTICLES
        numbers = _resample(_chances(belief, belief.trails[index], TEMPERING), count, offset)
        for guess in range(count):
            number = numbers[(guess + index * count // GHOST_COUNT) % count]  # so that no two ghosts go together
            games[1 + guess].ghosts[index] = belief.particles[number].ghosts[index]
            games[1 + guess].ghosts[index].atari.other_plans = 0


@kernel
def nearest_particle(belief: Belief, index: int, place: Placed) -> tuple[int, float]:
    """Return the particle that best puts a ghost at a place, and its miss: pixels, and more for a poor fit."""
    chances = _chances(belief, belief.trails[index], 1.0)
    best = chances.max()
    nearest = 0
    least = np.inf
    for number in range(PARTICLES):
        miss = float(apart(belief.particles[number].ghosts[index], place))
        if miss < least:  # the logarithm is dear, and only adds to it
            miss -= np.log(chances[number] / best)
        if miss < least:
            nearest = number
            least = miss
    return nearest, least


@kernel
def _chances(belief: Belief, trail: Trail, power: float) -> Array:
    """Return the weights of a ghost's particles by the latest odds, which another ghost's turn may have changed."""
    odds = odds_on_plans(belief, trail, power)
    chances = np.empty(PARTICLES)
    for number in range(PARTICLES):
        share = (odds[trail.plans[number]] + LEAST_FIT) / max(trail.drawn[trail.plans[number]], 1)
        chances[number] = trail.fit[number] * share * (WEIGHTS[number] if power == 1 else 1.0)
    return chances


@kernel
def _resample(weights: Array, count: int, offset: float) -> Array:
    """Return `count` indices by systematic resampling: in order, and each about as often as its weight asks."""
    indices = np.empty(count, np.int64)
    step = weights.sum() / count
    index = 0
    left = weights[0] - offset * step
    for number in range(count):
        while left < 0 and index + 1 < len(weights):
            index += 1
            left += weights[index]
        left -= step
        indices[number] = index
    return indices
