"""Measures how often things go wrong in this game, so that scenarios can be drawn at those rates.

Each move is played again from its first state, with the keys on time and with them late. Whichever fits best tells
how late they were. What is still unexplained was a slip, a stray turn, or Ms. Pac-Man's being stuck.
"""

from typing import Annotated

import numpy as np

from ...game.maze import MAX_PIXELS
from ...game.state import STRIDE, Game, Ghost, Mode, PacMan, Phase
from ...game.world import World
from ...simulator.rules import step
from ...simulator.scenarios import LATE_RATES, MOST_LATE, SLIP_RATES, STRAY_RATES, chance_of_lateness
from ...support.kernel import inlined, kernel
from ...support.record import Array, Float, Int32, Record, Records

LONGEST_MOVE = 24  # frames; after a longer gap between two states, they are not compared
SEQUEL = 16  # frames after a move, by which a stray turn has taken a ghost well away
NEAR_MISS = 4  # pixels: up to this, a miss is a matter of speed or of reading
JITTER = 1  # pixels by which a reading of her may wander while she stands

PRIOR = np.where(np.arange(len(LATE_RATES)) == 2, 0.8, 0.05)  # on `LATE_RATES`: most on that of ALE's sticky actions
LEAST_LATE = 0.01  # stands for the rate of 0, so that one misreading doesn't rule that out
RULED_OUT = 0.12  # the odds, at most, that the rate is higher than she takes it to be
SWITCHING = 0.0005  # the chance that the rate has changed since the last key
MEMORY = 4000  # moves of one ghost
FIRST_STRAY, FIRST_MOVES = 0.02, 64  # she starts wary, as if ghosts had strayed at this rate in this many moves


class Meter(Record):
    start: Game  # the state in which this move began
    age: Int32  # frames since then
    replays: Annotated[Records[Game], Game, MOST_LATE + 1]  # by how late her keys are
    misses: Annotated[Array, np.int32, MOST_LATE + 1]  # pixels, between her place in each and the true one
    sequel: Game
    late_odds: Annotated[Array, np.float64, len(LATE_RATES)]  # less the prior's, so that zeros are a fresh start
    slips: Float
    strays: Float
    moves: Float  # of ghosts, in which those were counted


@kernel
def measure(meter: Meter, game: Game, world: World, sticks: Array, frames: int) -> None:
    """Take in a state, `frames` after the last, and give it the rates. The last of `sticks` led to that state."""
    meter.age += frames
    game.rates = meter.start.rates
    comparable = game.phase == meter.start.phase == Phase.PLAY and meter.age <= LONGEST_MOVE and not game.unsteered
    if comparable and meter.age < STRIDE:
        return
    if comparable:
        _compare(meter, game, world, sticks)
    else:
        game.rates.stuck = 0
    above = 0.0
    for band in range(len(LATE_RATES) - 1, -1, -1):  # take the highest not ruled out, as too low a guess costs lives
        game.rates.late = band
        above += meter.late_odds[band] + PRIOR[band]
        if above >= RULED_OUT:
            break
    if not world.proven:
        moves = meter.moves + FIRST_MOVES
        game.rates.slip = _nearest(SLIP_RATES, meter.slips / moves)
        game.rates.stray = _nearest(STRAY_RATES, (meter.strays + FIRST_STRAY * FIRST_MOVES) / moves)
    meter.start = game
    meter.age = 0


@inlined
def _compare(meter: Meter, game: Game, world: World, sticks: Array) -> None:
    """Replay the move that has just ended, with the keys late by each count of frames, and learn from the best."""
    best = 0
    should_have_moved = True
    for late in range(MOST_LATE + 1):
        meter.replays[late] = meter.start
        replay = meter.replays[late]
        replay.dice = 0
        for index in range(len(sticks) - meter.age, len(sticks)):
            step(replay, world, sticks[index - late])
        meter.misses[late] = _distance(replay.pacman, game.pacman)
        if meter.misses[late] < meter.misses[best]:
            best = late
        should_have_moved &= meter.misses[late] > NEAR_MISS or replay.phase == Phase.LEVEL_CHANGE
    if _distance(meter.start.pacman, game.pacman) > JITTER:
        game.rates.stuck = 0
    elif should_have_moved:
        game.rates.stuck |= 1 << sticks[-1]
    if meter.replays[best].phase == Phase.PLAY and not game.rates.stuck:
        _weigh_lateness(meter, meter.misses[best])
        if not world.proven and game.ghosts_eaten == meter.start.ghosts_eaten:
            _count_surprises(meter, meter.replays[best], game, world)


@inlined
def _weigh_lateness(meter: Meter, least_miss: int) -> None:
    """Update the odds on each rate by Bayes's rule. A move in which no key mattered leaves them as they were."""
    if meter.misses.max() == least_miss:
        return
    total = 0.0
    for band in range(len(LATE_RATES)):
        rate = max(LATE_RATES[band], LEAST_LATE)
        likelihood = 0.0
        for late in range(MOST_LATE + 1):
            likelihood += (meter.misses[late] == least_miss) * chance_of_lateness(rate, late)
        meter.late_odds[band] = (meter.late_odds[band] + PRIOR[band]) * likelihood
        total += meter.late_odds[band]
    for band in range(len(LATE_RATES)):
        meter.late_odds[band] = meter.late_odds[band] / total + SWITCHING - PRIOR[band]


@inlined
def _count_surprises(meter: Meter, replay: Game, game: Game, world: World) -> None:
    """Count slips and stray turns. A turn is chosen before it shows, so both games are first played on a little."""
    meter.sequel = game
    sequel = meter.sequel
    sequel.dice = replay.dice
    her_slip = _distance(replay.pacman, game.pacman) > 0
    replay.pacman = game.pacman
    for _ in range(SEQUEL):
        step(replay, world, game.pacman.heading)
        step(sequel, world, game.pacman.heading)
    if replay.phase != Phase.PLAY or sequel.phase != Phase.PLAY:
        return
    for index in range(game.ghost_count):
        ghost, due = sequel.ghosts[index], replay.ghosts[index]
        if _is_foreseeable(meter.start.ghosts[index]) and _is_foreseeable(ghost) and _is_foreseeable(due):
            miss = _distance(ghost, due)
            kept = 1 - 1 / MEMORY
            meter.moves = kept * meter.moves + 1
            meter.strays = kept * meter.strays + (miss > NEAR_MISS)
            meter.slips = kept * meter.slips + ((0 < miss <= NEAR_MISS) + her_slip) / 2


@inlined
def _is_foreseeable(ghost: Ghost) -> bool:
    """Tell whether the rules fix a ghost's turns. Any other turns at random."""
    return (ghost.mode == Mode.CHASE or ghost.mode == Mode.SCATTER) and not ghost.edible


@inlined
def _distance(one: PacMan | Ghost, other: PacMan | Ghost) -> int:
    across = abs(one.x - other.x)
    return min(across, MAX_PIXELS - across) + abs(one.y - other.y)


@inlined
def _nearest(rates: Array, rate: float) -> int:
    """Return the index of the nearest of some rising `rates`."""
    band = 0
    while band + 1 < len(rates) and 2 * rate > rates[band] + rates[band + 1]:
        band += 1
    return band
