"""Works out the ROM's clock, and how many frames really went by.

Her mouth, the ghosts' feet and the pills' blink each show some bits of the clock, and who moved how far shows
the rest. A Viterbi filter over its 32 values adds that up, so one bad frame doesn't upset it.
"""

import numpy as np

from ....game.atari import CENTRE
from ....game.maze import Maze
from ....game.state import TICK, Game, Phase
from ....game.world import GHOST_COUNT, World
from ....simulator.atari.rules import BLUE_BEAT
from ....support.kernel import inlined, kernel
from .art import EYES, MOUTHS
from .belief import CYCLE, LIT, Belief, Observation, Sighting, gap, pass_frame

MOUTH_BY_BEAT = np.array([0, 1, 2, 1])  # four frames each

# Costs, in pixels of error.
WRONG_SIGN = 2.0
SLIP = 0.8  # for each frame more or fewer than the caller said, times the surprise that this would be
MAX_SLIP = 2
JUMP = 7.0  # to any other value of the clock
FIRST_SLIP_RATE = 0.03
LEAST_SLIP_RATE = 0.002
MOST_SLIP_RATE = 0.25
SLIP_MEMORY = 64
MAX_MISS = 2  # for one sprite, so that a wrong turn doesn't outweigh the others


@kernel
def set_clock(belief: Belief, world: World, seen: Observation, frames: int, first: int, stick: int) -> int:
    """Correct the believed clock, and return how many frames to go on from it. `first` is the first one's stick."""
    game = belief.game
    trial = belief.trial
    slip = -SLIP * np.log(belief.slip_rate)
    costs = np.full(CYCLE, np.inf)
    elapsed = np.full(CYCLE, frames)
    for clock in range(CYCLE):
        if belief.clock_costs[clock] >= JUMP:
            continue
        belief.trial = game
        trial.clock = clock
        for count in range(frames + MAX_SLIP + 1):
            if count >= frames - MAX_SLIP:
                cost = belief.clock_costs[clock] + slip * abs(count - frames) + _misses(trial, seen)
                if cost < costs[trial.clock % CYCLE]:
                    costs[trial.clock % CYCLE] = cost
                    elapsed[trial.clock % CYCLE] = count
            pass_frame(belief, trial, world, stick if count else first)
    ceiling = costs.min() + JUMP
    best = 0
    for clock in range(CYCLE):
        costs[clock] = min(costs[clock], ceiling)
        costs[clock] += WRONG_SIGN * _wrong_signs(game, world.mazes[game.maze], seen, clock)
        if costs[clock] < costs[best]:
            best = clock
    for clock in range(CYCLE):
        belief.clock_costs[clock] = costs[clock] - costs[best]
    slipped = (game.clock + frames) % CYCLE != best
    rate = belief.slip_rate + (slipped - belief.slip_rate) / SLIP_MEMORY
    belief.slip_rate = min(max(rate, LEAST_SLIP_RATE), MOST_SLIP_RATE)
    _move_clock(game, (best - elapsed[best] - game.clock + CYCLE // 2) % CYCLE - CYCLE // 2)
    return elapsed[best]


@inlined
def _move_clock(game: Game, shift: int) -> None:
    """Sets the clock, and adjusts the blue time so that no tick of it is skipped or counted twice."""
    if game.blue_ticks and game.phase == Phase.PLAY:
        ticks = (game.clock + shift - BLUE_BEAT) // TICK - (game.clock - BLUE_BEAT) // TICK
        game.blue_ticks = max(game.blue_ticks - ticks, 1)
    game.clock += shift if game.clock + shift >= 0 else shift + CYCLE


@kernel
def _misses(game: Game, seen: Observation) -> int:
    total = 0
    if seen.pacman.seen:
        total = min(gap(seen.pacman.x, seen.pacman.y, game.pacman.x, game.pacman.y), MAX_MISS)
    for index in range(GHOST_COUNT):
        total += _ghost_miss(game, seen.ghosts[index]) + _ghost_miss(game, seen.blues[index])
    return total


@inlined
def _ghost_miss(game: Game, sprite: Sighting) -> int:
    miss = MAX_MISS if sprite.seen else 0
    for index in range(GHOST_COUNT):
        miss = min(miss, gap(sprite.x, sprite.y, game.ghosts[index].x, game.ghosts[index].y))
    return miss


@inlined
def left_pills_lit(clock: int) -> bool:
    """Whether the left pair of pills is lit, in the frame whose sprites are at `clock`."""
    return ((clock + 1) & 8) != 0


@kernel
def _wrong_signs(game: Game, maze: Maze, seen: Observation, clock: int) -> int:
    mouth = feet = pills = False
    if seen.pacman.seen and seen.pacman.clear and game.phase != Phase.DYING and game.phase != Phase.OVER:
        mouth = seen.pacman.shape % MOUTHS != MOUTH_BY_BEAT[(clock >> 2) & 3]
    for index in range(GHOST_COUNT):
        for sprite in (seen.ghosts[index], seen.blues[index]):
            feet |= sprite.seen and sprite.clear and sprite.shape != EYES and sprite.shape != (((clock + 1) >> 4) & 1)
    for index in range(maze.pill_count):
        pill = maze.pills[index]
        pills |= seen.cells[pill] == LIT and (maze.cell_x[pill] < CENTRE) != left_pills_lit(clock)
    return int(mouth) + int(feet) + int(pills)
