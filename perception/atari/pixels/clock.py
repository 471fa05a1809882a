"""Works out the ROM's clock, and how many frames really went by.

Ms. Pac-Man's mouth, the ghosts' feet and the pills' blink each show some bits of the clock, and who moved how far
shows the rest. A Viterbi filter over its 32 values adds that up, so one bad frame doesn't upset it.
"""

import numpy as np

from ....game.atari import CENTRE
from ....game.maze import Maze
from ....game.state import TICK, Game, Phase
from ....game.world import GHOST_COUNT, World
from ....simulator.atari.rules import BLUE_BEAT
from ....support.kernel import inlined, kernel
from ...pixels import LIT
from .art import EYES, MOUTHS
from .belief import CYCLE, Belief, Observation, apart, pass_frame

MOUTH_BY_BEAT = np.array([0, 1, 2, 1])  # four frames each

# Costs, in pixels of error. A slip is a frame more or fewer than the caller said.
WRONG_SIGN = 2.0
SLIP = 0.8  # times the surprise that a slip would be
JUMP = 7.0  # to any other value of the clock
MAX_MISS = 2  # for one sprite, so that a wrong turn doesn't outweigh the others
MAX_SLIPS = 2
LEAST_SLIP_RATE, FIRST_SLIP_RATE, MOST_SLIP_RATE = 0.002, 0.03, 0.25
SLIP_MEMORY = 64  # observations


@kernel
def set_clock(belief: Belief, world: World, seen: Observation, frames: int, first: int, stick: int) -> int:
    """Correct the believed clock, and return how many frames to play from it. The joystick is at `first` for one."""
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
        for count in range(frames + MAX_SLIPS + 1):
            if count >= frames - MAX_SLIPS:
                cost = belief.clock_costs[clock] + slip * abs(count - frames) + _misses(trial, seen)
                if cost < costs[trial.clock % CYCLE]:
                    costs[trial.clock % CYCLE] = cost
                    elapsed[trial.clock % CYCLE] = count
            pass_frame(belief, trial, world, stick if count else first)
    ceiling = costs.min() + JUMP
    for clock in range(CYCLE):
        costs[clock] = min(costs[clock], ceiling) + WRONG_SIGN * _wrong_signs(game, world.mazes[game.maze], seen, clock)
    best = int(costs.argmin())
    for clock in range(CYCLE):
        belief.clock_costs[clock] = costs[clock] - costs[best]
    slipped = (game.clock + frames) % CYCLE != best
    rate = belief.slip_rate + (slipped - belief.slip_rate) / SLIP_MEMORY
    belief.slip_rate = min(max(rate, LEAST_SLIP_RATE), MOST_SLIP_RATE)

    shift = (best - elapsed[best] - game.clock + CYCLE // 2) % CYCLE - CYCLE // 2
    if game.blue_ticks and game.phase == Phase.PLAY:  # so that no tick of blue time is skipped or counted twice
        ticks = (game.clock + shift - BLUE_BEAT) // TICK - (game.clock - BLUE_BEAT) // TICK
        game.blue_ticks = max(game.blue_ticks - ticks, 1)
    game.clock += shift if game.clock + shift >= 0 else shift + CYCLE
    return elapsed[best]


@kernel
def _misses(game: Game, seen: Observation) -> int:
    """Return the pixels by which the sprites miss the actors of `game`. Any ghost may explain a ghost's sprite."""
    total = min(apart(seen.pacman, game.pacman), MAX_MISS) if seen.pacman.seen else 0
    for index in range(GHOST_COUNT):
        for sprite in (seen.ghosts[index], seen.blues[index]):
            miss = MAX_MISS
            for other in range(GHOST_COUNT if sprite.seen else 0):
                miss = min(miss, apart(sprite, game.ghosts[other]))
            total += miss * sprite.seen
    return total


@inlined
def is_dark_pill(maze: Maze, cell: int, clock: int) -> bool:
    """Tell whether a cell's pill is blinked off when the sprites are at `clock`. The left and right pairs alternate."""
    return maze.is_pill[cell] and (maze.cell_x[cell] < CENTRE) != (((clock + 1) & 8) != 0)


@kernel
def _wrong_signs(game: Game, maze: Maze, seen: Observation, clock: int) -> int:
    """Return how many of the three animations speak against a value of the clock."""
    mouth = feet = pills = False
    if seen.pacman.seen and seen.pacman.clear and game.phase != Phase.DYING and game.phase != Phase.OVER:
        mouth = seen.pacman.shape % MOUTHS != MOUTH_BY_BEAT[(clock >> 2) & 3]
    for index in range(GHOST_COUNT):
        for sprite in (seen.ghosts[index], seen.blues[index]):
            feet |= sprite.seen and sprite.clear and sprite.shape != EYES and sprite.shape != (((clock + 1) >> 4) & 1)
    for index in range(maze.pill_count):
        pills |= seen.cells[maze.pills[index]] == LIT and is_dark_pill(maze, maze.pills[index], clock)
    return int(mouth) + int(feet) + int(pills)
