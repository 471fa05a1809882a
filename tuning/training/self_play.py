"""Temporal-difference learning: Ms. Pac-Man plays a stretch of moves by the network, which is then fitted to them.

She values each move in the likeliest scenario, and then it is played in one that is drawn. So the network comes to
allow for whatever goes wrong at the game's rates.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...agents.lookahead.learnt.encodings import dot_row, encoding_of, make_typical
from ...agents.lookahead.learnt.features import DEATHS, HEADS, count_gains
from ...agents.lookahead.learnt.network import UNITS, Activations, dot_words, estimate, lowest_cell, refresh
from ...agents.lookahead.moves import Scenario, is_dead, is_fatal, move_in, moves
from ...agents.lookahead.plan import Plan, drop_first_move, goes_as_foreseen, time_first_move
from ...agents.lookahead.search import ALL_WAYS, Beam, Breadth, search, trace
from ...agents.lookahead.style import APPROACH_SHARE
from ...agents.lookahead.value import Evaluation, Position, assess, ate_pill, price_move
from ...game.direction import NONE, allows
from ...game.state import GHOST_COUNT, Game, Mode, Phase
from ...game.world import LIVES, World
from ...simulator.dice import chance, roll
from ...simulator.rules import start, start_level, step
from ...simulator.scenarios import draw_lateness
from ...support.kernel import inlined, kernel
from ...support.record import Array, Bool, Float, Int32, Int64, Record, Records, UInt64
from ...support.vectors import Row, filled
from .descent import Descent, add_to_feature, descend, propagate

STRETCH = 32  # moves played in one game at a time
BATCH = 1024  # moves between changes to the weights
EXPLORING = 0.01  # the share of moves made at random
LEAK = 0.04  # the share of the deaths to come that a move forgets, so that she learns the danger near at hand
LONGEST_LEVEL = 12_000  # frames, after which one that she can't finish starts again
NERVE = 500  # frames without a dot that double its bonus. Training has its own, as with `FAITH`
ANY_CORNER = 0b1111  # as `AtariGhost.other_plans`


class Episode(Record):
    """One game of a training, which repeats its own level. Its rates stay as the curriculum set them."""

    truth: Scenario
    level: Int32
    ghost_count: Int32
    doubt: Float  # the chance that a ghost's corner stays hidden for one more move, as it does from pixels
    hidden: Annotated[Array, np.int8, GHOST_COUNT]  # whether she has yet to learn its corner
    guesses: Annotated[Array, np.int8, GHOST_COUNT]  # the corner that she then takes it to be
    last_dot: Int32  # the clock then


class Step(Record):
    """One move, and the position to which she expects it to lead."""

    activations: Activations
    position: Position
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
    evaluation: Evaluation
    beam: Beam
    trials: Annotated[Sequence[Step], Step, 4]  # where each move leads
    steps: Annotated[Records[Step], Step, STRETCH + 1]
    present: Position
    likeliest: Scenario
    plan: Plan
    worth: Annotated[Array, np.float64, HEADS]
    errors: Annotated[Array, np.float64, HEADS]
    scaled_errors: Annotated[Array, np.float64, HEADS]
    totals: Annotated[Sequence[Totals], Totals, 2]  # of the early levels, and the late

    # As in `Round` and `Recipe`:
    width: Int64
    depth: Int64
    plan_life: Int64
    first_late_level: Int64
    dot_bonus: Float
    step: Float
    trace: Float
    importance: Annotated[Array, np.float64, HEADS]


@kernel
def practise(learners: Records[Learner], episodes: Records[Episode], worlds: Records[World], batches: int) -> None:
    """Play and learn for a number of batches. The episodes take turns."""
    learner = learners[0]
    world = worlds[0]
    turn = 0
    for _ in range(batches):
        played = 0
        while played < BATCH:
            turn = (turn + 1) % len(episodes)
            game = episodes[turn].truth.game
            if game.dots_left == 0 or game.clock > LONGEST_LEVEL:
                start(game, world, episodes[turn].ghost_count)
                start_level(game, world, episodes[turn].level)
                _sit_out(episodes[turn], world)
            count = _play(learner, episodes[turn], world)
            _fit(learner, world, count)
            played += count
        descend(learner.descent, learner.evaluation.network.weights[encoding_of(world)], learner.step)


@kernel
def _sit_out(episode: Episode, world: World) -> None:
    """Play through the pause before a level, or after a death. She never runs out of lives."""
    game = episode.truth.game
    game.lives = LIVES
    while game.phase != Phase.PLAY:
        step(game, world, NONE)
    episode.truth.stick = NONE
    episode.hidden[:] = False
    episode.last_dot = game.clock


@kernel
def _play(learner: Learner, episode: Episode, world: World) -> int:
    """Play a stretch of one episode, and return the number of moves made."""
    truth = episode.truth
    game = truth.game
    before = learner.present.game
    totals = learner.totals[int(game.level >= learner.first_late_level)]
    learner.plan.route.length = 0
    for count in range(STRETCH):
        _choose(learner, episode, world, count)
        made = learner.steps[count]
        truth.late = draw_lateness(game)
        move_in(truth, game, world, truth.stick, made.stick, 0)
        truth.stick = made.stick
        if not ate_pill(before, game):  # she needs to meet every way in which the ghosts may flee
            make_typical(game, world, before)
        _hide_corners(episode, before)
        count_gains(made.gained, before, game)
        made.gained[DEATHS] = is_dead(game)
        for head in range(HEADS):
            totals.gained[head] += made.gained[head]
        if game.dots_left != before.dots_left:
            episode.last_dot = game.clock
        if game.phase == Phase.LEVEL_CHANGE:
            totals.cleared += 1
            learner.steps[count + 1].best[:] = 0.0
            return count + 1
        if is_dead(game):
            _sit_out(episode, world)
    _choose(learner, episode, world, STRETCH)
    return STRETCH


@inlined
def _hide_corners(episode: Episode, before: Game) -> None:
    """Hide the corner of each ghost that has just begun to scatter, and let others show."""
    game = episode.truth.game
    for index in range(game.ghost_count if episode.doubt else 0):
        scatters = game.ghosts[index].mode == Mode.SCATTER
        if scatters and (before.ghosts[index].mode != Mode.SCATTER or ate_pill(before, game)):
            episode.hidden[index] = True
            episode.guesses[index] = roll(game, 4)
        episode.hidden[index] &= scatters and chance(game, episode.doubt)


@kernel
def _choose(learner: Learner, episode: Episode, world: World, count: int) -> None:
    """Make `steps[count]` her next move."""
    game = episode.truth.game
    evaluation = learner.evaluation
    evaluation.prices.dot_bonus = learner.dot_bonus * (1 + ((game.clock - episode.last_dot) / NERVE) ** 2)
    evaluation.prices.approach_bonus = APPROACH_SHARE * evaluation.prices.dot_bonus
    present = learner.present
    present.game = game
    for index in range(game.ghost_count):
        if episode.hidden[index]:
            present.game.ghosts[index].atari.corner = episode.guesses[index]
            present.game.ghosts[index].atari.other_plans = ANY_CORNER
    if count and _have_same_dots(learner.steps[count - 1].position.game, game):
        present.accumulator = learner.steps[count - 1].position.accumulator
    else:
        refresh(evaluation.network, present.accumulator, game, world)
        estimate(evaluation.network, present.accumulator, evaluation.activations, present.game, world)

    ways = _candidates(learner, present.game, world)
    best = 0
    highest = -np.inf
    for stick in range(4):
        value = _try(learner, world, stick) if allows(ways, stick) else -np.inf
        if value > highest:
            best = stick
            highest = value
    chosen = best
    if chance(game, EXPLORING):
        stick = roll(game, 4)
        if allows(moves(game, world.mazes[game.maze]), stick):
            _try(learner, world, stick)
            chosen = best if learner.trials[stick].fatal else stick

    learner.steps[count] = learner.trials[chosen]
    made = learner.steps[count]
    made.greedy = chosen == best
    for head in range(HEADS):
        made.best[head] = learner.trials[best].foreseen[head] + learner.trials[best].position.accumulator.outlook[head]


@inlined
def _have_same_dots(one: Game, other: Game) -> bool:
    same = True
    for word in range(len(one.dots)):
        same &= one.dots[word] == other.dots[word]
    return same


@kernel
def _candidates(learner: Learner, game: Game, world: World) -> int:
    """Return one bit for each move that is worth trying: the plan's, or all of them if no line survives."""
    plan = learner.plan
    beam = learner.beam
    drop_first_move(plan)
    if plan.age >= learner.plan_life or not goes_as_foreseen(plan, game):
        scenario = learner.likeliest
        scenario.game = game
        breadth = Breadth.BEST_LINE.value
        search(beam, learner.evaluation, world, scenario, plan.route, ALL_WAYS, learner.width, learner.depth, breadth)
        plan.route.length = plan.age = 0
        if beam.best_way != NONE:
            trace(plan.route, beam, beam.best_way)
    if plan.route.length == 0:
        return moves(game, world.mazes[game.maze])
    time_first_move(plan, game, world)
    return 1 << plan.route.moves[0]


@kernel
def _try(learner: Learner, world: World, stick: int) -> float:
    """Foresee a move in `trials[stick]`. Return its value."""
    evaluation = learner.evaluation
    before = learner.present.game
    trial = learner.trials[stick]
    trial.stick = stick
    trial.position.game = before
    game = trial.position.game
    move_in(learner.likeliest, game, world, stick, stick, 0)
    assess(evaluation.network, trial.activations, learner.present, trial.position, world)
    trial.fatal = is_fatal(before, game, world)
    if trial.fatal:  # this the network need not learn
        trial.position.accumulator.outlook[DEATHS] = 1.0
    count_gains(trial.foreseen, before, game)
    price_move(learner.worth, evaluation.prices, learner.present, trial.position)
    value = 0.0
    for head in range(HEADS):
        value += learner.worth[head]
    return value - evaluation.prices.life * trial.fatal


@kernel
def _fit(learner: Learner, world: World, count: int) -> None:
    """Add the gradient of each position's errors against its λ-returns, which stop at a random move."""
    weights = learner.evaluation.network.weights[encoding_of(world)]
    errors = learner.errors
    units = gates = filled(0)  # the gradient of the positions to come, for each dot that they have
    for index in range(count - 1, -1, -1):
        made = learner.steps[index]
        game = made.position.game
        outlook = made.position.accumulator.outlook
        following = learner.steps[index + 1]
        carried = learner.trace if following.greedy and index + 1 < count else 0.0
        for head in range(HEADS):
            target = made.gained[head] - made.foreseen[head] + following.best[head]
            target -= LEAK * outlook[head] * (head == DEATHS)
            errors[head] = target - outlook[head] + carried * errors[head]
            learner.scaled_errors[head] = learner.importance[head] * errors[head] / UNITS[head]
        learner.scaled_errors[DEATHS] *= (not made.fatal) / (1 + outlook[DEATHS])  # its output is a logarithm
        for word in range(dot_words(world.mazes[game.maze]) if index + 1 < count else 0):
            next_dots = following.position.game.dots[word]
            _add_to_dots(learner, game, world, word, game.dots[word] & ~next_dots, filled(0) - units, filled(0) - gates)
            _add_to_dots(learner, game, world, word, next_dots & ~game.dots[word], units, gates)
        if game.phase != Phase.LEVEL_CHANGE:
            more_units, more_gates = propagate(learner.descent, weights, made.activations, learner.scaled_errors)
            units += more_units
            gates += more_gates
    first = learner.steps[0].position.game
    for word in range(dot_words(world.mazes[first.maze])):
        _add_to_dots(learner, first, world, word, first.dots[word], units, gates)


@inlined
def _add_to_dots(learner: Learner, game: Game, world: World, word: int, dots: UInt64, units: Row, gates: Row) -> None:
    chart = learner.evaluation.network.charts[game.maze]
    while dots:
        add_to_feature(learner.descent, dot_row(game, world, chart, lowest_cell(word, dots)), units, gates)
        dots &= dots - np.uint64(1)
