"""Temporal-difference learning. She plays a stretch by the network, and it is fitted to that."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...agents.lookahead.learnt.features import LEVELS
from ...agents.lookahead.learnt.network import (
    UNIT,
    WORDS,
    Accumulator,
    Activations,
    dot_row,
    estimate,
    lowest_cell,
    refresh,
    update,
)
from ...agents.lookahead.moves import STRIDE, is_dead, make_move, moves
from ...game.direction import allows, opposite
from ...game.points import FIRST_GHOST_POINTS, LIVES
from ...game.state import Game, Phase
from ...game.world import GHOST_COUNT, World
from ...simulator.atari.rules import start_level, start_life
from ...simulator.dice import chance, roll
from ...support.kernel import inlined, kernel
from ...support.lanes import Row, filled
from ...support.record import Bool, Float, Int64, Record, Records, UInt64
from .choosing import Chooser, candidates
from .descent import Descent, add_gradient, descend, propagate

STRETCH = 32  # moves played in one game at a time
BATCH = 1024  # moves between changes to the weights
TRACE = 0.88  # λ: how much of the next position's error this one takes on
ROLLS = 4
EXPLORING = 0.01  # the share of moves made at random
DEATH_COST = 600  # low, since the full search will get out of most of the traps that she dies in here
TURN_COST = 2  # for turning back, against dithering


class Step(Record):
    activations: Activations
    accumulator: Accumulator
    game: Game
    best: Float  # the residual that the position before should have had, going by its best move
    greedy: Bool  # whether this was that move


class Totals(Record):
    frames: Int64
    points: Int64
    ghost_points: Int64
    cleared: Int64
    deaths: Int64


class Learner(Record):
    descent: Descent
    chooser: Chooser
    trials: Annotated[Sequence[Step], Step, 4]  # where each move leads
    steps: Annotated[Records[Step], Step, STRETCH + 1]
    totals: Annotated[Sequence[Totals], Totals, 2]  # of the early levels, and the late
    step: Float  # of the descent


@kernel
def practise(learners: Records[Learner], games: Records[Game], worlds: Records[World], batches: int) -> None:
    """The games take turns, and each plays its own level over and over."""
    learner = learners[0]
    world = worlds[0]
    turn = 0
    for _ in range(batches):
        played = 0
        while played < BATCH:
            turn = (turn + 1) % len(games)
            if games[turn].dots_left == 0 or games[turn].lives <= 0:
                _restart(games[turn], world)
            count = _play(learner, games[turn], world)
            games[turn] = learner.steps[count].game
            _fit(learner, count)
            played += count
        descend(learner.descent, learner.chooser.learnt.network, learner.step)


@kernel
def _restart(game: Game, world: World) -> None:
    game.ghost_count = GHOST_COUNT if roll(game, 24) else 1 + roll(game, GHOST_COUNT - 1)
    game.lives = LIVES
    game.score = 0
    game.clock = STRIDE * roll(game, 4)
    start_level(game, world, game.level)
    game.phase = Phase.PLAY


@kernel
def _play(learner: Learner, game: Game, world: World) -> int:
    """Plays a stretch of one game, and returns the number of moves made."""
    network = learner.chooser.learnt.network
    maze = world.mazes[game.maze]
    first = learner.steps[0]
    count = 0
    first.game = game
    learner.chooser.plan.length = 0
    refresh(network, first.accumulator, game, maze)
    estimate(network, first.accumulator, first.activations, game, world)
    while count < STRETCH and learner.steps[count].game.phase == Phase.PLAY:
        last = learner.steps[count]
        random_move = roll(last.game, 4) if chance(last.game, EXPLORING) else -1
        ways = candidates(learner.chooser, last.game, last.accumulator, world)
        best = 0
        highest = -np.inf
        for stick in range(4):
            value = _try(learner, last, learner.trials[stick], world, stick) if allows(ways, stick) else -np.inf
            if value > highest:
                best = stick
                highest = value
        count += 1
        step = learner.steps[count]
        learner.steps[count] = learner.trials[best]
        step.best = _without_luck(learner, last, world, best, highest)
        step.greedy = True
        if random_move >= 0 and random_move != best and allows(moves(last.game, maze), random_move):
            _explore(learner, last, count, world, random_move)
        _count(learner.totals[int(game.level >= LEVELS)], last.game, step.game)
    return count


@inlined
def _without_luck(learner: Learner, last: Step, world: World, stick: int, value: float) -> float:
    """A move that rolled the dice is valued by several rolls, which takes much of the noise out of the returns."""
    if learner.trials[stick].game.dice == last.game.dice:
        return value
    for _ in range(ROLLS - 1):
        last.game.dice += np.uint64(1 << 40)
        value += _try(learner, last, learner.trials[stick], world, stick)
    return value / ROLLS


@inlined
def _explore(learner: Learner, last: Step, count: int, world: World, stick: int) -> None:
    """Make a random move in place of the best one, unless it is fatal."""
    trial = learner.trials[stick]
    _try(learner, last, trial, world, stick)
    if trial.game.lives >= last.game.lives:
        trial.best = learner.steps[count].best
        trial.greedy = False
        learner.steps[count] = trial


@kernel
def _try(learner: Learner, last: Step, trial: Step, world: World, stick: int) -> float:
    trial.game = last.game
    learnt = learner.chooser.learnt
    game = trial.game
    accumulator = trial.accumulator
    maze = world.mazes[last.game.maze]
    frames = make_move(game, world, stick, 0)
    died = is_dead(game)
    if died:
        start_life(game, maze)
        game.phase = Phase.PLAY
        game.lives = game.lives - 1
        game.clock = last.game.clock + STRIDE
    update(learnt.network, last.accumulator, accumulator, last.game, game, maze)
    estimate(learnt.network, accumulator, trial.activations, game, world)
    if died:
        return accumulator.residual - DEATH_COST
    cost = learnt.rate * frames + TURN_COST * (game.pacman.heading == opposite(last.game.pacman.heading))
    return game.score - last.game.score - cost + accumulator.baseline - last.accumulator.baseline + accumulator.residual


@inlined
def _count(totals: Totals, before: Game, after: Game) -> None:
    points = after.score - before.score
    totals.frames += after.clock - before.clock
    totals.points += points
    if after.fruit.present >= before.fruit.present:
        totals.ghost_points += points - points % FIRST_GHOST_POINTS
    totals.cleared += after.phase == Phase.LEVEL_CHANGE
    totals.deaths += after.lives < before.lives


@kernel
def _fit(learner: Learner, count: int) -> None:
    """Add the gradient of each position's squared error against its λ-return, which stops at a random move."""
    later = filled(0)  # the gradient of the positions to come, for each dot that they have
    error = 0.0
    for index in range(count - 1, -1, -1):
        step = learner.steps[index]
        following = learner.steps[index + 1]
        error = following.best - step.accumulator.residual + TRACE * error * following.greedy
        for word in range(WORDS):
            _add_to_dots(learner, step.game, word, step.game.dots[word] & ~following.game.dots[word], filled(0) - later)
        later += propagate(learner.descent, learner.chooser.learnt.network, step.activations, error / UNIT)
    for word in range(WORDS):
        _add_to_dots(learner, learner.steps[0].game, word, learner.steps[0].game.dots[word], later)


@inlined
def _add_to_dots(learner: Learner, game: Game, word: int, dots: UInt64, amount: Row) -> None:
    while dots:
        add_gradient(learner.descent, dot_row(game, lowest_cell(word, dots)), amount)
        dots &= dots - np.uint64(1)
