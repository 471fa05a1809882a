"""The plan being followed: when to review it, and how to hold the joystick for it frame by frame."""

from typing import Annotated

import numpy as np

from ...game.state import Game, PacMan
from ...game.world import World
from ...support.kernel import inlined, kernel
from ...support.record import Array, Bool, Float, Int8, Int16, Int32, Record
from ..clock import frames_since
from .moves import LIKELY_DICE, STRIDE, hold, make_move

MAX_DEPTH = 96  # moves in a plan
NEARBY = 40  # pixels
SURE_TO_LAND = 4  # frames; a shorter press may be lost, and under delay she wouldn't know in time
LONGEST_GAP = 4 * STRIDE  # frames between two decisions, after which a plan is of no use
ERROR_SCALE = 10  # `steering_error`, if she is off the plan at every decision
ERROR_MEMORY = 2000  # decisions


class Plan(Record):
    moves: Annotated[Array, np.int8, MAX_DEPTH + 1]
    length: Int16
    age: Int16  # moves made since the last full search
    frames_left: Int16  # of the first move
    stale: Bool  # a full search is due
    reviewed: Bool  # within this move
    clock: Int32  # at the last decision
    held: Int32  # frames between the last two decisions
    skipping: Bool  # that is steadily more than one
    beat: Int32  # moves end where the clock is this, modulo STRIDE
    sent: Int8  # the last decision
    sent_for: Int32  # frames
    expected: Game  # the state at the last decision, to be stepped and compared with the next
    steering_error: Float  # how often she has lately been away from where the plan had her
    foreseen: Game  # where the search had the first move lead
    after_first: Game  # where it leads from the last decision
    after_second: Game  # and the second, if made in its place


@inlined
def keep_time(plan: Plan, game: Game) -> int:
    """Returns the frames since the last decision."""
    held = frames_since(plan.clock, game.clock)
    if held == plan.held and held > 0 and STRIDE % held == 0:
        plan.beat = game.clock % held  # under frame skip, moves must end where she gets to decide
    plan.skipping = held == plan.held > 1
    plan.clock = game.clock
    plan.held = held
    return held


@inlined
def needs_review(plan: Plan, game: Game, world: World, held: int) -> bool:
    """Follows the plan for `held` frames. A review is due after each move, and once within it after a surprise."""
    if plan.length == 0 or held > LONGEST_GAP:
        plan.length = 0
        return True
    hold(plan.expected, world, plan.sent, held)
    off_plan = not _same_place(plan.expected.pacman, game.pacman)
    plan.steering_error += (off_plan * ERROR_SCALE - plan.steering_error) / ERROR_MEMORY
    plan.frames_left -= held
    if plan.frames_left <= 0:
        drop_first_move(plan)
        return True
    if (off_plan or _ghost_surprises(plan.expected, game)) and not plan.reviewed:
        plan.reviewed = True
        return True
    return False


@inlined
def drop_first_move(plan: Plan) -> None:
    plan.length = max(plan.length - 1, 0)
    plan.age += 1
    plan.reviewed = False
    for index in range(plan.length):
        plan.moves[index] = plan.moves[index + 1]


@kernel
def time_first_move(plan: Plan, game: Game, world: World) -> None:
    """Note how long the first move will take from here, and where the search has it lead."""
    plan.after_first = game
    plan.frames_left = make_move(plan.after_first, world, plan.moves[0], plan.beat)
    plan.foreseen = game
    plan.foreseen.dice = LIKELY_DICE
    make_move(plan.foreseen, world, plan.moves[0], plan.beat)


@inlined
def goes_as_foreseen(plan: Plan, game: Game) -> bool:
    """Whether a move has just ended as the search had it end, so that another would only see a little further."""
    foreseen = plan.foreseen
    same = plan.length > 0 and frames_since(foreseen.clock, game.clock) == 0
    same &= _same_place(foreseen.pacman, game.pacman)
    for index in range(game.ghost_count):
        one = foreseen.ghosts[index]
        other = game.ghosts[index]
        same &= one.heading == other.heading and one.mode == other.mode and one.atari.corner == other.atari.corner
    return same and foreseen.blue_ticks == game.blue_ticks and foreseen.fruit.present == game.fruit.present


@inlined
def stick_for(plan: Plan, game: Game, world: World, held: int) -> int:
    """Where to hold the joystick now, so as to follow the plan."""
    plan.expected = game
    plan.sent_for += held
    stick = plan.moves[1] if _can_turn_early(plan, game, world) else plan.moves[0]
    if stick != plan.sent:
        plan.sent = stick
        plan.sent_for = 0
    return stick


@inlined
def _can_turn_early(plan: Plan, game: Game, world: World) -> bool:
    """Turns aren't buffered and input can be late, so hold the next move as soon as that changes nothing."""
    if plan.length < 2 or plan.moves[1] == plan.moves[0]:
        return False
    if plan.sent != plan.moves[1] and plan.sent_for < SURE_TO_LAND:
        return False
    plan.after_first = game
    plan.after_second = game
    make_move(plan.after_first, world, plan.moves[0], plan.beat)
    make_move(plan.after_second, world, plan.moves[1], plan.beat)
    return _same_place(plan.after_first.pacman, plan.after_second.pacman)


@inlined
def _ghost_surprises(expected: Game, game: Game) -> bool:
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        near = abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y) < NEARBY
        if near and ghost.heading != expected.ghosts[index].heading:
            return True
    return False


@inlined
def _same_place(one: PacMan, other: PacMan) -> bool:
    return one.x == other.x and one.y == other.y and one.heading == other.heading
