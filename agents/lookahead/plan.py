"""The plan being followed: when to replace it, and how to steer by it frame by frame."""

from typing import Annotated, NamedTuple

import numpy as np

from ...game.state import Game, PacMan
from ...game.world import World
from ...support.kernel import inlined
from ...support.record import Array, Bool, Float, Int8, Int16, Int32, Record
from .moves import LIKELY_DICE, STRIDE, hold, make_move

MAX_DEPTH = 96  # moves in a plan
NEARBY = 40  # pixels
SURE_TO_LAND = 4  # frames; a shorter press may be lost, and under delay she wouldn't know in time


class Effort(NamedTuple):
    """The search that suits an evaluation."""

    width: int  # of the beam, at strength 1
    further: int  # moves added to its depth
    plan_life: int  # the most moves between searches
    discount: float  # on each move


class Plan(Record):
    moves: Annotated[Array, np.int8, MAX_DEPTH + 1]
    length: Int16
    age: Int16  # moves made since the search
    frames_left: Int16  # of the first move
    stale: Bool  # a search is due
    replanned: Bool  # within this move
    clock: Int32  # at the last decision
    held: Int32  # frames between the last two decisions
    beat: Int32  # moves end where the clock is this, modulo STRIDE
    sent: Int8  # the last decision
    sent_for: Int32  # frames
    expected: Game  # the state at the last decision, to be stepped and compared with the next
    surprise: Float  # how often she has lately been away from where the plan had her
    foreseen: Game  # where the search had the first move lead
    after_first: Game  # where it leads from the last decision
    after_second: Game  # and the second, if made in its place


@inlined
def keep_time(plan: Plan, game: Game) -> int:
    """Returns the frames since the last decision."""
    held = game.clock - plan.clock & 255
    if held == plan.held and held > 0 and STRIDE % held == 0:
        plan.beat = game.clock % held  # under frame skip, moves must end where she gets to decide
    plan.clock, plan.held = game.clock, held
    return held


@inlined
def needs_search(plan: Plan, game: Game, world: World, held: int) -> bool:
    """After each move, and once within it if she or a ghost nearby has not gone as expected."""
    if plan.length == 0 or held > 4 * STRIDE:
        plan.length = 0
        return True
    hold(plan.expected, world, plan.sent, held)
    astray = not _same_place(plan.expected.pacman, game.pacman)
    plan.surprise += (astray * 10 - plan.surprise) / 2000
    plan.frames_left -= held
    if plan.frames_left <= 0:
        drop_first_move(plan)
        return True
    if (astray or _ghost_surprises(plan.expected, game)) and not plan.replanned:
        plan.replanned = True
        return True
    return False


@inlined
def drop_first_move(plan: Plan) -> None:
    plan.length, plan.age, plan.replanned = max(plan.length - 1, 0), plan.age + 1, False
    for index in range(plan.length):
        plan.moves[index] = plan.moves[index + 1]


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
def time_first_move(plan: Plan, game: Game, world: World) -> None:
    plan.after_first = game
    plan.frames_left = make_move(plan.after_first, world, plan.moves[0], plan.beat)
    plan.foreseen = game
    plan.foreseen.dice = LIKELY_DICE
    make_move(plan.foreseen, world, plan.moves[0], plan.beat)


@inlined
def goes_as_foreseen(plan: Plan, game: Game) -> bool:
    """Whether a move has just ended as the search had it end, so that another would only see a little further."""
    foreseen = plan.foreseen
    same = plan.length > 0 and game.clock - foreseen.clock & 255 == 0 and _same_place(foreseen.pacman, game.pacman)
    for index in range(game.ghost_count):
        one, other = foreseen.ghosts[index], game.ghosts[index]
        same &= one.heading == other.heading and one.mode == other.mode and one.atari.corner == other.atari.corner
    return same and foreseen.blue_ticks == game.blue_ticks and foreseen.fruit.present == game.fruit.present


@inlined
def steer(plan: Plan, game: Game, world: World, held: int) -> int:
    plan.expected = game
    plan.sent_for += held
    stick = plan.moves[1] if _can_turn_early(plan, game, world) else plan.moves[0]
    if stick != plan.sent:
        plan.sent, plan.sent_for = stick, 0
    return stick
