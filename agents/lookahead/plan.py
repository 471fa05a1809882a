"""The plan being followed: when to review it, and how to hold the joystick for it frame by frame."""

from ...game.direction import opposite
from ...game.state import STRIDE, Game, PacMan, Phase, frames_since
from ...game.world import World
from ...support.kernel import inlined, kernel
from ...support.record import Bool, Int8, Int16, Int32, Record
from .moves import LIKELY_DICE, hold, make_move
from .search import Route

NEARBY = 40  # pixels
SURE_TO_LAND = 4  # frames; a shorter press may be lost, and under delay she wouldn't know in time
SURE_TO_BE_PAST = 3  # frames; where she slips, she may be this far behind her belief
LONGEST_GAP = 4 * STRIDE  # frames between two decisions, after which a plan is of no use


class Plan(Record):
    route: Route
    age: Int16  # moves made since the last full search
    frames_left: Int16  # of the first move
    stale: Bool  # a full search is due
    reviewed: Bool  # within this move
    clock: Int32  # at the last decision
    held: Int32  # frames between the last two decisions
    beat: Int8  # moves end where the clock is this, modulo STRIDE
    sent: Int8  # the last decision
    sent_for: Int32  # frames
    idle_for: Int32  # frames in which the second move's key would have done as well as the first's
    expected: Game  # the state at the last decision, to be stepped and compared with the next
    foreseen: Game  # where the search had the first move lead
    after_first: Game  # where it leads from the last decision
    after_second: Game  # and the second, if made in its place


@inlined
def keep_time(plan: Plan, game: Game) -> int:
    """Note the time of this decision, and return the frames since the last."""
    held = frames_since(plan.clock, game.clock)
    if held == plan.held and held > 0 and STRIDE % held == 0:
        plan.beat = game.clock % held  # under frame skip, moves must end where she gets to decide
    plan.clock = game.clock
    plan.held = held
    plan.sent_for += held
    plan.idle_for += held
    return held


@inlined
def needs_review(plan: Plan, game: Game, world: World) -> bool:
    """Follow the plan up to this decision. A review is due after each move, and once within it after a surprise."""
    if plan.route.length == 0 or plan.held > LONGEST_GAP:
        plan.route.length = 0
        return True
    hold(plan.expected, world, plan.sent, plan.held)
    plan.frames_left -= plan.held
    if plan.frames_left > STRIDE and game.phase == Phase.PLAY:  # it counts a catch's freeze, which may never come
        plan.frames_left = _frames_of_first_move(plan, game, world)
    if plan.frames_left <= 0:
        drop_first_move(plan)
        return True
    off_plan = not _same_place(plan.expected.pacman, game.pacman)
    if (off_plan or _ghost_surprises(plan.expected, game)) and not plan.reviewed:
        plan.reviewed = True
        return True
    return False


@inlined
def drop_first_move(plan: Plan) -> None:
    route = plan.route
    route.length = max(route.length - 1, 0)
    for index in range(route.length):
        route.moves[index] = route.moves[index + 1]
    plan.age += 1
    plan.idle_for = 0
    plan.reviewed = False


@kernel
def time_first_move(plan: Plan, game: Game, world: World) -> None:
    """Note how long the first move will take from here, and where the search has it lead."""
    plan.frames_left = _frames_of_first_move(plan, game, world)
    plan.foreseen = game
    plan.foreseen.dice = LIKELY_DICE
    make_move(plan.foreseen, world, plan.route.moves[0], plan.beat)


@inlined
def _frames_of_first_move(plan: Plan, game: Game, world: World) -> int:
    plan.after_first = game
    return make_move(plan.after_first, world, plan.route.moves[0], plan.beat)


@inlined
def goes_as_foreseen(plan: Plan, game: Game) -> bool:
    """Tell whether a move has just ended as the search had it end, so that another would only see a little further."""
    foreseen = plan.foreseen
    same = plan.route.length > 0 and frames_since(foreseen.clock, game.clock) == 0
    same &= _same_place(foreseen.pacman, game.pacman)
    for index in range(game.ghost_count):
        one = foreseen.ghosts[index]
        other = game.ghosts[index]
        same &= one.heading == other.heading and one.mode == other.mode and one.atari.corner == other.atari.corner
    return same and foreseen.blue_ticks == game.blue_ticks and foreseen.fruit.present == game.fruit.present


@kernel
def stick_to_hold(plan: Plan, game: Game, world: World) -> int:
    """Return where to hold the joystick for the plan.

    Keys can be late, so the next turn is held early. But where she slips, a key may not yet have done what she believes
    it has. So she then keeps it down for a little longer, if that costs nothing.
    """
    first = plan.route.moves[0]
    second = plan.route.moves[1]
    if game.rates.slip and first == opposite(game.pacman.heading) and game.pacman.chewing > 1:
        return game.pacman.heading
    if plan.route.length < 2 or second == first:
        return first
    _frames_of_first_move(plan, game, world)
    plan.after_second = game
    make_move(plan.after_second, world, second, plan.beat)
    if not _same_place(plan.after_first.pacman, plan.after_second.pacman):
        plan.idle_for = 0
        return first
    has_worked = plan.sent_for >= SURE_TO_LAND and (plan.idle_for >= SURE_TO_BE_PAST or not game.rates.slip)
    return second if plan.sent == second or has_worked else first


@inlined
def note_sent(plan: Plan, game: Game, stick: int) -> None:
    plan.expected = game
    if stick != plan.sent:
        plan.sent = stick
        plan.sent_for = 0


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
