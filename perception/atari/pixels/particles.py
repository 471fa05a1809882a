"""A particle filter over the place of each ghost that is out of sight.

Ghosts on the same rows take turns to be drawn, so with frame skip one can go unseen past several junctions.
That it is not drawn is evidence too: it must be on the rows of a ghost that is.
"""

import numpy as np

from ....game.maze import MAX_CELLS, Maze
from ....game.state import Game, Ghost, Mode, Phase, is_eyes, is_roaming
from ....game.world import GHOST_COUNT
from ....simulator.atari.ghosts import MOST_SPELLS, call_off_chase, frighten, move_ghosts
from ....simulator.dice import roll
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from .belief import CORNERS, PARTICLES, PLANS, Belief, Observation, Particles, Sighting, gap, swap, touches_her
from .ghost_plans import adopt, odds_on_plans, plan_bit

SHARED_LINES = 10  # of two pixels each: ghosts so near in height take turns to be drawn
UNDER_HER = 7  # pixels within which her sprite may hide a ghost's
OVERLOOKED = 0.03  # the chance that a ghost goes unseen for neither reason
SPARED = 0.05  # and that play goes on, though a particle touches her
LEAST_FIT = 1e-4  # so that a misreading rules nothing out for good
TEMPERING = 0.5  # plans are drawn by this power of their odds, so that unlikely ones have particles too
MODES = len(Mode)

# Some particles depart from the belief, in ways that it can't be sure of. Each of those has a tenth of the weight.
# A ghost that is a step late may turn the other way, as it would if she were a little off her place.
JITTER = np.resize(
    [(0, 0), (3, 1), (0, 0), (0, 0), (-3, -1), (0, 0), (1, -3), (0, 0), (0, 0), (-1, 3), (0, 0)], (PARTICLES, 2)
)
OTHER_LAPS = np.resize([0, 2, 0, 0, 1, 0, 2, 0, 0, 3, 0], PARTICLES)  # bits to flip in the count of a ghost in the pen
WEIGHTS = np.where(OTHER_LAPS, 0.1, 1.0)


@kernel
def move_particles(belief: Belief, maze: Maze, before: Game) -> None:
    """Keep them in step with a frame that the rules have just played."""
    game = belief.game
    if game.phase != Phase.PLAY and before.phase != Phase.PLAY:
        return
    if game.blue_ticks > before.blue_ticks:
        frighten_particles(belief)
    for number in range(PARTICLES):
        particle = belief.particles.games[number]
        particle.clock = game.clock
        particle.pacman.x = game.pacman.x + JITTER[number, 0]
        particle.pacman.y = game.pacman.y + JITTER[number, 1]
        if game.clock & 1:
            move_ghosts(particle, maze)
        else:
            call_off_chase(particle)
        for index in range(GHOST_COUNT):
            particle.ghosts[index].edible = game.ghosts[index].edible


@kernel
def frighten_particles(belief: Belief) -> None:
    """A pill gives each a new plan. So call this before the odds on the old ones are lost, to keep them in its fit."""
    particles = belief.particles
    for particle in particles.games:
        frighten(particle)
    for index in range(GHOST_COUNT):
        chances = _chances(belief, index, TEMPERING)
        for plan in range(PLANS):
            particles.drawn[index, plan] = PARTICLES // CORNERS
        for number in range(PARTICLES):
            particles.plans[index, number] = particles.games[number].ghosts[index].atari.corner
            particles.fit[index, number] = chances[number]


@kernel
def weigh_particles(belief: Belief, maze: Maze, seen: Observation) -> None:
    """Put each ghost that is out of sight where it most likely is."""
    game = belief.game
    particles = belief.particles
    for index in range(game.ghost_count):
        if not _needs_drawing(belief, index):
            _weigh(particles, game, seen, index)
            game.ghosts[index] = particles.games[_likeliest(belief, maze, index)].ghosts[index]


@kernel
def draw_particles(belief: Belief) -> None:
    """Start them afresh for each ghost whose place is known."""
    game = belief.game
    for number in range(PARTICLES):
        particle = belief.particles.games[number]
        particle.maze = game.maze
        particle.fruit.kind = game.fruit.kind
        particle.atari.spells = MOST_SPELLS // 2  # its age is unknown, and this gives a chase its usual chance to end
        particle.dice += np.uint64(number)
    for index in range(GHOST_COUNT):
        if _needs_drawing(belief, index):
            _draw(belief, index)
        belief.trails[index].restarted = False
        belief.trails[index].eyes = is_eyes(game.ghosts[index])


@kernel
def draw_guesses(games: Records[Game], belief: Belief) -> None:
    """Fill the games with the belief's. After the first, each has other particles for its ghosts.

    An unlikely plan gets more than its share, since one oversight costs a life.
    """
    particles = belief.particles
    count = len(games) - 1
    for guess in range(len(games)):
        games[guess] = belief.game
    for index in range(belief.game.ghost_count):
        offset = (roll(particles.games[0], PARTICLES) + 0.5) / PARTICLES
        numbers = _resample(_chances(belief, index, TEMPERING), count, offset)
        for guess in range(count):
            number = numbers[(guess + index * count // GHOST_COUNT) % count]  # so that no two ghosts go together
            games[1 + guess].ghosts[index] = particles.games[number].ghosts[index]
            games[1 + guess].ghosts[index].atari.other_plans = 0


@kernel
def nearest_particle(belief: Belief, index: int, x: int, y: int) -> tuple[int, float]:
    """The particle that best explains a ghost's being at a place, and its miss: pixels, and more for a poor fit."""
    chances = _chances(belief, index, 1.0)
    best = chances.max()
    nearest = 0
    least = np.inf
    for number in range(PARTICLES):
        ghost = belief.particles.games[number].ghosts[index]
        miss = float(gap(ghost.x, ghost.y, x, y))
        if miss < least:
            miss -= np.log(chances[number] / best)
        if miss < least:
            nearest = number
            least = miss
    return nearest, least


@kernel
def swap_particles(particles: Particles, one: int, other: int) -> None:
    """For two ghosts that have been taken for each other."""
    for particle in particles.games:
        swap(particle.ghosts, one, other)
    for number in range(PARTICLES):
        swap(particles.plans[:, number], one, other)
        swap(particles.fit[:, number], one, other)
    for plan in range(PLANS):
        swap(particles.drawn[:, plan], one, other)


@inlined
def _needs_drawing(belief: Belief, index: int) -> bool:
    trail = belief.trails[index]
    return trail.restarted or (is_eyes(belief.game.ghosts[index]) and not trail.eyes)


@inlined
def _draw(belief: Belief, index: int) -> None:
    """Put a ghost's particles where the belief has it, and share out its plans among them."""
    particles = belief.particles
    ghost = belief.game.ghosts[index]
    plans = _resample(odds_on_plans(belief, index, TEMPERING), PARTICLES, 0.5)
    for plan in range(PLANS):
        particles.drawn[index, plan] = 0
    for number in range(PARTICLES):
        particles.plans[index, number] = plans[number]
        particles.drawn[index, plans[number]] += 1
        particles.fit[index, number] = 1.0
        particles.games[number].ghosts[index] = ghost
        particle = particles.games[number].ghosts[index]
        if is_roaming(ghost):
            adopt(particle, plans[number])
            particle.atari.other_plans = (ghost.atari.other_plans | plan_bit(ghost)) & ~plan_bit(particle)
        elif ghost.mode == Mode.PEN:
            particle.atari.count ^= OTHER_LAPS[number]


@inlined
def _weigh(particles: Particles, game: Game, seen: Observation, index: int) -> None:
    """Update a ghost's particles by its not being drawn, and by her not having met it."""
    fit = particles.fit[index]
    best = 0.0
    under_her = seen.pacman.seen and _is_any_under_her(game)
    for number in range(PARTICLES):
        ghost = particles.games[number].ghosts[index]
        ghost.edible = game.ghosts[index].edible
        if not (_may_be_hidden(ghost, seen) or (under_her and _shares_rows(ghost, seen.pacman))):
            fit[number] *= OVERLOOKED
        if game.phase == Phase.PLAY and touches_her(ghost, game):
            fit[number] *= SPARED
        best = max(best, fit[number])
    for number in range(PARTICLES):
        fit[number] = max(fit[number] / best, LEAST_FIT)


@inlined
def _is_any_under_her(game: Game) -> bool:
    """If so, the one that is drawn on her rows may not be seen."""
    for index in range(game.ghost_count):
        if gap(game.ghosts[index].x, game.ghosts[index].y, game.pacman.x, game.pacman.y) <= UNDER_HER:
            return True
    return False


@inlined
def _may_be_hidden(ghost: Ghost, seen: Observation) -> bool:
    hidden = seen.pacman.seen and gap(ghost.x, ghost.y, seen.pacman.x, seen.pacman.y) <= UNDER_HER
    for index in range(GHOST_COUNT):
        hidden |= _shares_rows(ghost, seen.ghosts[index]) or _shares_rows(ghost, seen.blues[index])
    return hidden


@inlined
def _shares_rows(ghost: Ghost, sprite: Sighting) -> bool:
    return sprite.seen and abs((ghost.y >> 1) - (sprite.y >> 1)) <= SHARED_LINES


@kernel
def _chances(belief: Belief, index: int, power: float) -> Array:
    """Of a ghost's particles, by the odds as they are now: another ghost may have shown that the chase is over."""
    particles = belief.particles
    odds = odds_on_plans(belief, index, power)
    chances = np.empty(PARTICLES)
    for number in range(PARTICLES):
        plan = particles.plans[index, number]
        share = (odds[plan] + LEAST_FIT) / max(particles.drawn[index, plan], 1)
        chances[number] = particles.fit[index, number] * share * (WEIGHTS[number] if power == 1 else 1.0)
    return chances


@kernel
def _resample(weights: Array, count: int, offset: float) -> Array:
    """Systematic resampling: so many indices, in order, each about as often as its weight asks."""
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


@kernel
def _likeliest(belief: Belief, maze: Maze, index: int) -> int:
    """A particle that has a ghost at its likeliest place, with the plan that is likeliest there."""
    chances = _chances(belief, index, 1.0)
    places = np.empty(PARTICLES, np.int64)
    plans = np.empty(PARTICLES, np.int64)
    for number in range(PARTICLES):
        ghost = belief.particles.games[number].ghosts[index]
        places[number] = 4 * (maze.cell_at[ghost.y, ghost.x] + 1) + ghost.heading
        plans[number] = CORNERS * ghost.mode + ghost.atari.corner
    _keep_likeliest(chances, places, 4 * (MAX_CELLS + 1))
    return _keep_likeliest(chances, plans, CORNERS * MODES)


@kernel
def _keep_likeliest(chances: Array, keys: Array, key_count: int) -> int:
    """Leave a chance only to those under the key that has most in all. Returns the likeliest of them."""
    totals = np.zeros(key_count)
    best = keys[0]
    for number in range(PARTICLES):
        totals[keys[number]] += chances[number]
        best = keys[number] if totals[keys[number]] > totals[best] else best
    likeliest = 0
    for number in range(PARTICLES):
        chances[number] *= keys[number] == best
        likeliest = number if chances[number] > chances[likeliest] else likeliest
    return likeliest
