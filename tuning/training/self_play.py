"""Temporal-difference learning. She plays a stretch by the network, and it is fitted to that.

It values the positions that she foresees, and learns from what truly follows them. So it comes to allow for surprises.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...agents.lookahead.forecast import error_band
from ...agents.lookahead.learnt.encodings import dot_row, encoding_of, make_typical, set_baseline
from ...agents.lookahead.learnt.heads import DEATHS, DOTS, FRAMES, FRUIT, GHOSTS, HEADS, count_gains
from ...agents.lookahead.learnt.network import (
    UNITS,
    Accumulator,
    Activations,
    dot_words,
    estimate,
    lowest_cell,
    refresh,
    update,
)
from ...agents.lookahead.learnt.value import haste
from ...agents.lookahead.moves import LIKELY_DICE, is_dead, make_move, moves
from ...agents.lookahead.style import hurry, set_prices
from ...game.direction import allows, opposite
from ...game.state import Game, Phase
from ...game.world import World
from ...simulator.dice import chance, roll
from ...support.kernel import inlined, kernel
from ...support.lanes import Row, filled
from ...support.record import Array, Bool, Float, Int64, Record, Records, UInt64
from .choosing import Chooser, candidates
from .descent import Descent, add_gradient, descend, propagate
from .episodes import Episode, Machines, needs_restart, observe, play_move, restart, sit_out

STRETCH = 32  # moves played in one game at a time
BATCH = 1024  # moves between changes to the weights
OTHER_DICE = np.uint64(1 << 40)


class Step(Record):
    """One move, and the position to which she expects it to lead."""

    activations: Activations
    accumulator: Accumulator
    game: Game
    stick: Int64
    fatal: Bool  # as she foresees it
    foreseen: Annotated[Array, np.float64, HEADS]  # its gains
    gained: Annotated[Array, np.float64, HEADS]  # in truth
    best: Annotated[Array, np.float64, HEADS]  # the outlook before it, going by the best move
    greedy: Bool  # whether this was that move


class Totals(Record):
    gained: Annotated[Array, np.float64, HEADS]
    cleared: Float


class Learner(Record):
    descent: Descent
    chooser: Chooser
    trials: Annotated[Sequence[Step], Step, 4]  # where each move leads
    steps: Annotated[Records[Step], Step, STRETCH + 1]
    present: Accumulator
    baseline: Annotated[Array, np.float64, HEADS]
    errors: Annotated[Array, np.float64, HEADS]
    scaled_errors: Annotated[Array, np.float64, HEADS]
    saved_episode: Episode  # as the stretch began
    saved_game: Game
    totals: Annotated[Sequence[Totals], Totals, 2]  # of the early levels, and the late

    first_late_level: Int64
    rate: Float  # the price of a frame
    death_price: Float
    dot_bonus: Float
    turn_cost: Float  # for turning back, against dithering
    step: Float  # of the descent
    # By head: the share of its residual that a move loses. That bounds it while she can't yet clear a level.
    leaks: Annotated[Array, np.float64, HEADS]
    trace: Float  # λ: how much of the next position's error this one takes on
    exploring: Float  # the share of moves made at random
    retrying: Float  # the share of stretches with a death that are played again, with other dice
    importance: Annotated[Array, np.float64, HEADS]  # of each head's error
    one_output: Bool  # the weights have only the frames' head, which stands for all


@kernel
def practise(learners: Records[Learner], episodes: Records[Episode], machines: Machines, batches: int) -> None:
    """The games take turns."""
    learner = learners[0]
    games, worlds, _, _ = machines
    turn = 0
    for _ in range(batches):
        played = 0
        while played < BATCH:
            turn = (turn + 1) % len(games)
            if needs_restart(games[turn]):
                restart(episodes[turn], machines, turn)
                observe(episodes[turn], worlds)
            learner.saved_episode = episodes[turn]
            learner.saved_game = games[turn]
            count, died = _play(learner, episodes[turn], machines, turn)
            _fit(learner, worlds[0], count)
            played += count
            if died and chance(games[turn], learner.retrying):
                episodes[turn] = learner.saved_episode
                games[turn] = learner.saved_game
                games[turn].dice += OTHER_DICE
        descend(learner.descent, learner.chooser.evaluation.network.weights[encoding_of(worlds[0])], learner.step)


@kernel
def _play(learner: Learner, episode: Episode, machines: Machines, index: int) -> tuple[int, bool]:
    """Plays a stretch of one game. Returns the number of moves made, and whether she died."""
    games, worlds, _, _ = machines
    game = games[index]
    totals = learner.totals[int(game.level >= learner.first_late_level)]
    learner.chooser.plan.length = 0
    died = False
    for count in range(STRETCH):
        _choose(learner, episode, game, worlds, count)
        step = learner.steps[count]
        learner.trials[0].game = game
        play_move(episode, machines, index, step.stick)
        make_typical(game, worlds[0], learner.trials[0].game)
        count_gains(step.gained, learner.trials[0].game, game)
        if is_dead(game):
            died = True
            step.gained[DEATHS] = 1.0
            sit_out(episode, machines, index)
        for head in range(HEADS):
            totals.gained[head] += step.gained[head]
        if game.phase == Phase.LEVEL_CHANGE:
            totals.cleared += 1
            for head in range(HEADS):
                learner.steps[count + 1].best[head] = 0.0
            return count + 1, died
        observe(episode, worlds)
    _choose(learner, episode, game, worlds, STRETCH)
    return STRETCH, died


@kernel
def _choose(learner: Learner, episode: Episode, game: Game, worlds: Records[World], count: int) -> None:
    """Make `steps[count]` her next move. The true `game` only lends its dice, for exploring."""
    world = worlds[0]
    shown = episode.shown[0]
    evaluation = learner.chooser.evaluation
    evaluation.activations.features.error_band = error_band(episode.caution.forecast)
    set_prices(evaluation.style, learner.rate, learner.death_price)
    hurry(evaluation.style, learner.dot_bonus * episode.caution.impatience)
    if count and _have_same_dots(learner.steps[count - 1].game, shown):
        learner.present = learner.steps[count - 1].accumulator
    else:
        refresh(evaluation.network, learner.present, shown, world)
        estimate(evaluation.network, learner.present, evaluation.activations, shown, world)

    ways = candidates(learner.chooser, shown, world)
    best = 0
    highest = -np.inf
    for stick in range(4):
        value = _try(learner, shown, world, stick) if allows(ways, stick) else -np.inf
        if value > highest:
            best = stick
            highest = value
    chosen = best
    if chance(game, learner.exploring):
        stick = roll(game, 4)
        if allows(moves(shown, world.mazes[shown.maze]), stick):
            _try(learner, shown, world, stick)
            chosen = best if learner.trials[stick].fatal else stick

    learner.steps[count] = learner.trials[chosen]
    step = learner.steps[count]
    step.greedy = chosen == best
    for head in range(HEADS):
        step.best[head] = learner.trials[best].foreseen[head] + learner.trials[best].accumulator.outlook[head]


@inlined
def _have_same_dots(one: Game, other: Game) -> bool:
    same = True
    for word in range(len(one.dots)):
        same &= one.dots[word] == other.dots[word]
    return same


@kernel
def _try(learner: Learner, shown: Game, world: World, stick: int) -> float:
    """Foresee a move in `trials[stick]`. Returns its value."""
    evaluation = learner.chooser.evaluation
    prices = evaluation.style.prices
    trial = learner.trials[stick]
    trial.stick = stick
    trial.game = shown
    game = trial.game
    game.dice = LIKELY_DICE
    make_move(game, world, stick, 0)
    make_typical(game, world, shown)
    trial.fatal = is_dead(game)
    trial.activations.features.error_band = evaluation.activations.features.error_band
    update(evaluation.network, learner.present, trial.accumulator, shown, game, world)
    estimate(evaluation.network, trial.accumulator, trial.activations, game, world)
    count_gains(trial.foreseen, shown, game)

    value = haste(evaluation.style, shown.dots_left - game.dots_left, learner.present, trial.accumulator)
    value -= learner.turn_cost * (game.pacman.heading == opposite(shown.pacman.heading))
    value += prices[DEATHS] * trial.fatal  # even a network that has learnt nothing must not walk into a ghost
    for head in range(HEADS):
        value += prices[head] * (trial.foreseen[head] + trial.accumulator.outlook[head])
    return value


@kernel
def _fit(learner: Learner, world: World, count: int) -> None:
    """Add the gradient of each position's errors against its λ-returns, which stop at a random move."""
    weights = learner.chooser.evaluation.network.weights[encoding_of(world)]
    errors = learner.errors
    later = filled(0)  # the gradient of the positions to come, for each dot that they have
    for index in range(count - 1, -1, -1):
        step = learner.steps[index]
        following = learner.steps[index + 1]
        trace = learner.trace if following.greedy and index + 1 < count else 0.0
        set_baseline(learner.baseline, step.game, world, step.activations.features, step.accumulator.runs)
        for head in range(HEADS):
            target = step.gained[head] - step.foreseen[head] + following.best[head]
            target -= learner.leaks[head] * (step.accumulator.outlook[head] - learner.baseline[head])
            errors[head] = target - step.accumulator.outlook[head] + trace * errors[head]
            learner.scaled_errors[head] = learner.importance[head] * errors[head] / UNITS[head]
        learner.scaled_errors[DEATHS] /= 1 + step.accumulator.outlook[DEATHS]  # its output is a logarithm
        if learner.one_output:
            _pool_errors(learner)
        for word in range(dot_words(world.mazes[step.game.maze]) if index + 1 < count else 0):
            eaten = step.game.dots[word] & ~following.game.dots[word]
            missed = following.game.dots[word] & ~step.game.dots[word]
            _add_to_dots(learner, step.game, world, word, eaten, filled(0) - later)
            _add_to_dots(learner, step.game, world, word, missed, later)
        if step.game.phase != Phase.LEVEL_CHANGE:
            later += propagate(learner.descent, weights, step.activations, learner.scaled_errors)
    first = learner.steps[0].game
    for word in range(dot_words(world.mazes[first.maze])):
        _add_to_dots(learner, first, world, word, first.dots[word], later)


@inlined
def _pool_errors(learner: Learner) -> None:
    """Give the frames' head the error of the whole value. To split it among the heads would undo their training."""
    errors = learner.errors
    points = errors[DOTS] + errors[GHOSTS] + errors[FRUIT] - learner.death_price * errors[DEATHS]
    for head in range(HEADS):
        learner.scaled_errors[head] = 0.0
    learner.scaled_errors[FRAMES] = (errors[FRAMES] - points / learner.rate) / UNITS[FRAMES]


@inlined
def _add_to_dots(learner: Learner, game: Game, world: World, word: int, dots: UInt64, amount: Row) -> None:
    chart = learner.chooser.evaluation.network.charts[game.maze]
    while dots:
        add_gradient(learner.descent, dot_row(game, world, chart, lowest_cell(word, dots)), amount)
        dots &= dots - np.uint64(1)
