"""Caution toward the ghosts, as wide as the doubt of them. With no doubt, all of this comes to nothing."""

from ...game.state import Game, Ghost, Phase, is_roaming
from ...game.world import GHOST_COUNT, World
from ...simulator.dice import chance
from ...simulator.rules import stray
from ...support.kernel import inlined
from ...support.record import Bool, Float, Int8, Int32, Record
from ..parameters import tunable
from .doubt import Doubt, astray, follow_ghosts
from .moves import STRIDE
from .worst_case import WorstCase, lead_to_junction, sure_life, time_ghosts

MOVE_TIME = 1.15 * STRIDE  # in the maze's tables, at her usual speed
HUNTERS, MOST_HUNTERS = 4, 0.6  # the share of futures in which a ghost hunts her: times its doubt, and at most
STRAYING = 3  # its chance of a random turn in each move of the others, times its doubt
SLACK, FORESIGHT = 16, 0.95  # the lead to a junction that costs nothing, and the cost's weight one move later
SHORT_BLUE = 4  # ticks
MEETING = 26  # pixels: a ghost's distances before and after a move in which she goes through it add up to less


class Caution(Record):
    full_doubt: Float = tunable(0.2, 0.01, 1, "Share of a ghost's forecasts that miss, at which she trusts none")
    suspicion: Float = tunable(0.12, 0, 1, "Share that miss, above which her plans have that ghost hunt her")
    caution: Float = tunable(0.15, 0, 2, "Share of a life that a move costs if such ghosts could catch her at once")
    safe_time: Float = tunable(140, 20, 250, "Time for which she must be sure to outlive them, to pay none of that")
    trap_cost: Float = tunable(350, 0, 3000, "Cost of a planned move after which they could shut her in a corridor")
    wary_berth: Float = tunable(6, 0, 40, "Distance added to the berth, for ghosts never on the pixel foretold")
    wary_trust: Float = tunable(0.03, 0, 0.3, "Share of an ambush's worth that doubt takes with each move before it")
    nerve: Float = tunable(500, 50, 6000, "Time without a dot after which her wariness is halved")

    doubt: Doubt
    worst: WorstCase
    watching: Bool
    dots_left: Int32
    hunger: Float  # frames since the last dot
    wariness: Float  # from 0, for ghosts that do as foretold, to 1
    berth: Float
    suspects: Int8  # one bit a ghost: those that hunt her in the beam
    hunters: Int8  # and in the present future


@inlined
def watch(caution: Caution, game: Game, world: World, stick: int, held: int) -> None:
    """At each decision."""
    caution.watching = not world.proven
    if caution.watching:
        follow_ghosts(caution.doubt, game, world, stick, held)
        caution.hunger = (caution.hunger + held * (game.phase == Phase.PLAY)) * (game.dots_left == caution.dots_left)
        caution.dots_left = game.dots_left


@inlined
def take_stock(caution: Caution, game: Game, world: World) -> None:
    """Before the risks are weighed."""
    if not caution.watching:
        return
    doubt = drift = 0.0
    caution.suspects = 0
    for index in range(game.ghost_count):
        doubt, drift = max(doubt, astray(caution.doubt, index)), max(drift, caution.doubt.ghosts[index].drifted)
        caution.suspects |= (astray(caution.doubt, index) > caution.suspicion) << index
    caution.wariness = min(doubt / caution.full_doubt, 1.0) / (1 + (caution.hunger / caution.nerve) ** 2)
    caution.berth = caution.wary_berth * min(2 * drift, 1.0)
    time_ghosts(caution.worst, caution.doubt, game, world)


@inlined
def peril(caution: Caution, before: Game, after: Game, world: World) -> float:
    """The share of a life that a first move costs, by how soon the ghosts could catch her if they did their worst."""
    if not caution.watching or after.phase > Phase.EATING or after.blue_ticks > before.blue_ticks:
        return 0.0
    shortfall = max(1 - sure_life(caution.worst, after, world, MOVE_TIME) / caution.safe_time, 0.0)
    return caution.wariness * caution.caution * shortfall**2


@inlined
def confinement(caution: Caution, game: Game, world: World, depth: int) -> float:
    """The cost of a later move, which keeps plans from leading where the first moves will refuse to go."""
    if caution.wariness < 0.01 or game.blue_ticks >= SHORT_BLUE:
        return 0.0
    shortfall = min(max(1 - lead_to_junction(game, world.mazes[game.maze]) / SLACK, 0.0), 1.0)
    return caution.wariness * caution.trap_cost * FORESIGHT**depth * shortfall


@inlined
def expect_hunters(caution: Caution, game: Game, world: World) -> None:
    """Before each move of the beam. A ghost that keeps to no known rule is most likely just after her."""
    for index in range(GHOST_COUNT if caution.suspects else 0):
        if caution.suspects >> index & 1:
            stray(game, world, index, True)


@inlined
def draw_hunters(caution: Caution, game: Game) -> None:
    """For a new future."""
    caution.hunters = 0
    for index in range(GHOST_COUNT * caution.watching):
        caution.hunters |= chance(game, min(HUNTERS * astray(caution.doubt, index), MOST_HUNTERS)) << index


@inlined
def let_stray(caution: Caution, game: Game, world: World) -> None:
    """Before each move of a future."""
    for index in range(GHOST_COUNT * caution.watching):
        hunting = caution.hunters >> index & 1 == 1
        if hunting or chance(game, STRAYING * astray(caution.doubt, index)):
            stray(game, world, index, hunting)


@inlined
def goes_through(caution: Caution, before: Game, after: Game) -> bool:
    """Whether a move takes her through a hostile ghost. The arcade allows that, but only on the very half frame."""
    for index in range(after.ghost_count * caution.watching):
        was, ghost = before.ghosts[index], after.ghosts[index]
        across, down = ghost.x - after.pacman.x, ghost.y - after.pacman.y
        was_across, was_down = was.x - before.pacman.x, was.y - before.pacman.y
        near = abs(across) + abs(down) + abs(was_across) + abs(was_down) < MEETING
        if near and across * was_across + down * was_down < 0 and _is_hostile(was) and _is_hostile(ghost):
            return True
    return False


@inlined
def _is_hostile(ghost: Ghost) -> bool:
    return is_roaming(ghost) and not ghost.edible
