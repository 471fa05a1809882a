"""Caution toward the ghosts, in proportion to her prediction error. With no error, all of this comes to nothing."""

from ...game.direction import allows
from ...game.state import Game, Ghost, Phase, is_roaming
from ...game.world import GHOST_COUNT, World
from ...simulator.dice import chance
from ...simulator.rules import stray
from ...support.kernel import inlined
from ...support.record import Bool, Float, Int8, Int32, Record
from ..parameters import tunable
from .forecast import Forecast, follow_ghosts, prediction_error
from .moves import STRIDE
from .worst_case import WorstCase, lead_to_junction, sure_life, time_ghosts

MOVE_TIME = 1.15 * STRIDE  # in the maze's tables, at her usual speed

# In a rollout, a ghost hunts her or turns at random with a chance of so many times its prediction error.
HUNTING_CHANCE = 4
MOST_HUNTING_CHANCE = 0.6
STRAYING_CHANCE = 3  # in each move

SAFE_LEAD = 16  # to a junction: with more, a corridor costs nothing
TRAP_DISCOUNT = 0.95  # on that cost, for each move before it
LEAST_RISK_WEIGHT = 0.01
SHORT_BLUE = 4  # ticks
MEETING = 26  # pixels: a ghost's distances before and after a move in which she goes through it add up to less


class Caution(Record):
    full_error: Float = tunable(0.2, 0.01, 1, "Prediction error at which the risk weight is 1", name="full_doubt")
    hunter_error: Float = tunable(0.12, 0, 1, "Prediction error above which a ghost is taken to hunt", name="suspicion")
    peril_cost: Float = tunable(0.15, 0, 2, "Lives that a move costs if ghosts could catch her at once", name="caution")
    safe_time: Float = tunable(140, 20, 250, "Time for which she must be sure to outlive them, to pay none of that")
    trap_cost: Float = tunable(350, 0, 3000, "Cost of a planned move after which they could shut her in a corridor")
    drift_berth: Float = tunable(6, 0, 40, "Added to the berth, for ghosts never on the very pixel", name="wary_berth")
    risk_discount: Float = tunable(0.03, 0, 0.3, "Share of an ambush lost with each move before it", name="wary_trust")
    patience: Float = tunable(500, 50, 6000, "Time without a dot that halves the risk weight", name="nerve")

    forecast: Forecast
    worst: WorstCase
    watching: Bool  # not where the rules are proven
    dots_left: Int32
    frames_since_dot: Float
    risk_weight: Float  # from 0, for ghosts that do as predicted, to 1
    berth: Float
    beam_hunters: Int8  # one bit a ghost: those that hunt her in the beam
    rollout_hunters: Int8  # and in the present rollout


@inlined
def watch(caution: Caution, game: Game, world: World, stick: int, held: int) -> None:
    """Take note of each decision's state."""
    caution.watching = not world.proven
    if not caution.watching:
        return
    follow_ghosts(caution.forecast, game, world, stick, held)
    if game.dots_left != caution.dots_left:
        caution.frames_since_dot = 0
    elif game.phase == Phase.PLAY:
        caution.frames_since_dot += held
    caution.dots_left = game.dots_left


@inlined
def set_risk_weight(caution: Caution, game: Game, world: World) -> None:
    """Set it and the berth from the prediction errors, and time the ghosts at their worst."""
    if not caution.watching:
        return
    error = 0.0
    drift = 0.0
    caution.beam_hunters = 0
    for index in range(game.ghost_count):
        error = max(error, prediction_error(caution.forecast, index))
        drift = max(drift, caution.forecast.errors[index].drifted)
        caution.beam_hunters |= (prediction_error(caution.forecast, index) > caution.hunter_error) << index
    impatience = 1 + (caution.frames_since_dot / caution.patience) ** 2
    caution.risk_weight = min(error / caution.full_error, 1.0) / impatience
    caution.berth = caution.drift_berth * min(2 * drift, 1.0)
    time_ghosts(caution.worst, caution.forecast, game, world)


@inlined
def peril(caution: Caution, before: Game, after: Game, world: World) -> float:
    """The share of a life that a first move costs, by how soon the ghosts could catch her if they did their worst."""
    if not caution.watching or after.phase > Phase.EATING or after.blue_ticks > before.blue_ticks:
        return 0.0
    shortfall = max(1 - sure_life(caution.worst, after, world, MOVE_TIME) / caution.safe_time, 0.0)
    return caution.risk_weight * caution.peril_cost * shortfall**2


@inlined
def confinement(caution: Caution, game: Game, world: World, depth: int) -> float:
    """The cost of a later move, which keeps plans from leading where the first moves will refuse to go."""
    if caution.risk_weight < LEAST_RISK_WEIGHT or game.blue_ticks >= SHORT_BLUE:
        return 0.0
    shortfall = min(max(1 - lead_to_junction(game, world.mazes[game.maze]) / SAFE_LEAD, 0.0), 1.0)
    return caution.risk_weight * caution.trap_cost * TRAP_DISCOUNT**depth * shortfall


@inlined
def expect_hunters(caution: Caution, game: Game, world: World) -> None:
    """Aim the beam's hunters at her, for one move. A ghost that keeps to no known rule is most likely after her."""
    if not caution.beam_hunters:
        return
    for index in range(GHOST_COUNT):
        if allows(caution.beam_hunters, index):
            stray(game, world, index, True)


@inlined
def draw_hunters(caution: Caution, game: Game) -> None:
    """Choose the ghosts that hunt her in a new rollout."""
    caution.rollout_hunters = 0
    if not caution.watching:
        return
    for index in range(GHOST_COUNT):
        odds = min(HUNTING_CHANCE * prediction_error(caution.forecast, index), MOST_HUNTING_CHANCE)
        caution.rollout_hunters |= chance(game, odds) << index


@inlined
def let_stray(caution: Caution, game: Game, world: World) -> None:
    """Have the ghosts hunt her or turn at random, for one move of a rollout."""
    if not caution.watching:
        return
    for index in range(GHOST_COUNT):
        hunting = allows(caution.rollout_hunters, index)
        if hunting or chance(game, STRAYING_CHANCE * prediction_error(caution.forecast, index)):
            stray(game, world, index, hunting)


@inlined
def goes_through(caution: Caution, before: Game, after: Game) -> bool:
    """Whether a move takes her through a hostile ghost. The arcade allows that, but only on the very half frame."""
    if not caution.watching:
        return False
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
def _is_hostile(ghost: Ghost) -> bool:
    return is_roaming(ghost) and not ghost.edible
