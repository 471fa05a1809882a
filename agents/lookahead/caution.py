"""Caution toward the ghosts, in proportion to her prediction error. With no error, all of this comes to nothing."""

from ...game.direction import opposite
from ...game.maze import Maze
from ...game.state import Game, Ghost, Phase, is_roaming
from ...game.world import GHOST_COUNT, World
from ...simulator.dice import chance
from ...simulator.rules import stray
from ...support.kernel import inlined
from ...support.record import Bool, Float, Int32, Record
from ..parameters import tunable
from .forecast import Forecast, follow_ghosts, prediction_error, team_error
from .plan import LONGEST_GAP

MOST_HUNTING_CHANCE = 0.6
LEAST_ERROR = 0.003  # below it, the rules are taken to be exact
MOST_SLACK = 12  # tiles
HUNTERS_SLACK = 127
GOLDEN_RATIO = 0.618034  # its multiples spread evenly between 0 and 1
MEETING = 26  # pixels: a ghost's distances before and after a move in which she goes through it add up to less


class Caution(Record):
    straying: Float = tunable(3, 0, 20, "A ghost's chance to stray in a move of a rollout, over its prediction error")
    hunting: Float = tunable(4, 0, 20, "Its chance to hunt her all through one, likewise")
    slack: Float = tunable(20, 0, 200, "Tiles by which a ghost's target is taken to be off, over its prediction error")
    drift_berth: Float = tunable(14, 0, 40, "Added to the berth, for ghosts never on the very pixel", name="wary_berth")
    patience: Float = tunable(500, 50, 6000, "Time without a dot that doubles the dot bonus", name="nerve")

    forecast: Forecast
    watching: Bool  # not where the rules are proven
    unsteady: Bool  # she is often not where her plan had her
    dots_left: Int32
    frames_since_dot: Float
    impatience: Float  # from 1. Without it, ghosts on guard would hold her off for ever
    error: Float
    berth: Float


@inlined
def watch(caution: Caution, game: Game, world: World, stick: int, held: int) -> None:
    """Take note of each decision's state."""
    caution.watching = not world.proven
    if game.dots_left != caution.dots_left:
        caution.frames_since_dot = 0
    elif game.phase == Phase.PLAY and held <= LONGEST_GAP:
        caution.frames_since_dot += held
    caution.dots_left = game.dots_left
    caution.impatience = 1 + (caution.frames_since_dot / caution.patience) ** 2
    if not caution.watching:
        return

    follow_ghosts(caution.forecast, game, world, stick, held)
    caution.error = team_error(caution.forecast)
    drift = 0.0
    for index in range(game.ghost_count):
        drift = max(drift, caution.forecast.errors[index].drifted)
    caution.berth = caution.drift_berth * min(2 * drift, 1.0)


@inlined
def allow_slack(caution: Caution, game: Game, by_chance: bool) -> None:
    """Have close choices go against her, or else by chance, so that no plan hangs on one."""
    for index in range(GHOST_COUNT if caution.watching else 0):
        error = prediction_error(caution.forecast, index)
        slack = min(1 + int(caution.slack * error), MOST_SLACK) * (error > LEAST_ERROR)
        game.arcade.slack[index] = -slack if by_chance else slack


@inlined
def guess_for(caution: Caution, rollout: int, guesses: int) -> int:
    """The tracker's guess from which a rollout starts. Its last, the worst case, is as likely as a hunter is."""
    if not caution.watching or guesses == 1:
        return rollout % guesses
    is_worst = (rollout + 1) * GOLDEN_RATIO % 1 < min(caution.hunting * caution.error, MOST_HUNTING_CHANCE)
    return guesses - 1 if is_worst else rollout % (guesses - 1)


@inlined
def draw_hunters(caution: Caution, game: Game) -> None:
    """Choose the ghosts that hunt her in a new rollout. With so much slack, every choice of theirs is a close one."""
    for index in range(GHOST_COUNT if caution.watching else 0):
        if chance(game, min(caution.hunting * prediction_error(caution.forecast, index), MOST_HUNTING_CHANCE)):
            game.arcade.slack[index] = HUNTERS_SLACK


@inlined
def let_stray(caution: Caution, game: Game, world: World) -> None:
    """Have the ghosts hunt her or turn at random, for one move of a rollout."""
    for index in range(GHOST_COUNT if caution.watching else 0):
        hunting = game.arcade.slack[index] == HUNTERS_SLACK
        if hunting or chance(game, caution.straying * prediction_error(caution.forecast, index)):
            stray(game, world, index, hunting)


@inlined
def goes_through(caution: Caution, before: Game, after: Game) -> bool:
    return caution.watching and passes_ghost(before, after)


@inlined
def passes_ghost(before: Game, after: Game) -> bool:
    """Whether a move takes her through a hostile ghost. The arcade allows that, but only on the very half frame."""
    for index in range(after.ghost_count):
        was = before.ghosts[index]
        ghost = after.ghosts[index]
        across, down = ghost.x - after.pacman.x, ghost.y - after.pacman.y
        was_across, was_down = was.x - before.pacman.x, was.y - before.pacman.y
        near = abs(across) + abs(down) + abs(was_across) + abs(was_down) < MEETING
        changed_sides = across * was_across + down * was_down < 0
        if near and changed_sides and _is_hostile(was) and _is_hostile(ghost):
            return True
    return False


@inlined
def backs_off_pill(caution: Caution, game: Game, maze: Maze, move: int) -> bool:
    """Whether a move turns her back from the very edge of a pill's tile. A pixel behind, she would miss it."""
    her = game.pacman
    cell = maze.cell_at[her.y, her.x]
    if not (caution.unsteady and game.blue_ticks and move == opposite(her.heading) and maze.is_pill[cell]):
        return False
    return maze.ahead[her.y, her.x, her.heading] == cell and maze.ahead_frames[her.y, her.x, her.heading] > 1


@inlined
def _is_hostile(ghost: Ghost) -> bool:
    return is_roaming(ghost) and not ghost.edible
