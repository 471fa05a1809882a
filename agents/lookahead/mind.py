"""The look-ahead's parts, and how one decision uses them. Values are points; times are frames."""

from typing import Annotated

from ...game.direction import NONE
from ...game.maze import NO_CELL
from ...game.state import Game, Phase
from ...game.world import World
from ...support.kernel import inlined, kernel
from ...support.record import Bool, Record, Records
from ..influence.layers import paint
from ..influence.mind import InfluenceMind
from ..influence.routes import decide as by_influence
from .beam import MAX_WIDTH, Beam, root_at, search
from .caution import watch
from .evaluation import effort, evaluation_in, observe, prepare
from .learnt.appraisal import Learnt
from .moves import hold
from .plan import Plan, goes_as_foreseen, keep_time, needs_search, steer, time_first_move
from .prices import Prices
from .risk import RiskCheck, weigh_risks

LEAST_STRENGTH = 0.107  # below this she plays by the influence map alone
HASTY = 0.15  # the share of the beam for a search that a key has to wait for


class LookaheadMind(Record):
    learnt: Learnt  # first, so that its weights start on a cache line
    beam: Beam
    prices: Prices
    risk: RiskCheck
    plan: Plan
    influence: Annotated[Records[InfluenceMind], InfluenceMind, 1]
    will_ponder: Bool  # in real time, searches are put off until the key has gone
    pondering: Bool
    next_frame: Game


@kernel
def decide(minds: Records[LookaheadMind], games: Records[Game], worlds: Records[World]) -> int:
    mind, game, world = minds[0], games[0], worlds[0]
    if mind.pondering:  # one kernel does both, so that the search is compiled once
        _ponder(mind, game, world)
        return NONE
    plan, here = mind.plan, world.mazes[game.maze].cell_at[game.pacman.y, game.pacman.x]
    held = keep_time(plan, game)
    watch(mind.risk.wary, game, world, plan.sent, held)
    observe(evaluation_in(mind, world), game, held)
    if here == NO_CELL or game.phase > Phase.EATING or (game.phase == Phase.INTRO and game.wait > 2):
        plan.length = 0
        return NONE
    if _strength(mind) < LEAST_STRENGTH:
        plan.length = 0
        return by_influence(mind.influence, games, worlds)

    if needs_search(plan, game, world, held):
        paint(mind.influence[0], game, world, here)
        weigh_risks(mind.risk, plan, games, world, mind.influence[0])
        urgent = plan.length == 0 or mind.risk.of_move[plan.moves[0]] > 0
        old = plan.age >= effort(evaluation_in(mind, world)).plan_life
        plan.stale |= urgent or old or not goes_as_foreseen(plan, game)
        if plan.stale and not mind.will_ponder:
            _replan(mind, game, world, 1.0)
        elif urgent:
            _replan(mind, game, world, HASTY)
        if plan.length == 0:
            return by_influence(mind.influence, games, worlds)
        time_first_move(plan, game, world)
    return steer(plan, game, world, held)


@inlined
def _strength(mind: LookaheadMind) -> float:
    return mind.beam.strength * (1 - mind.beam.hurry)


@kernel
def _replan(mind: LookaheadMind, game: Game, world: World, share: float) -> None:
    """With that share of the beam. After less than the whole, a search is still due."""
    evaluation = evaluation_in(mind, world)
    width = min(max(int(effort(evaluation).width * _strength(mind) * share), 1), MAX_WIDTH)
    prepare(evaluation, root_at(mind.beam, game), world, mind.influence[0])
    search(mind.beam, evaluation, mind.risk, mind.plan, world, width)
    mind.plan.stale = share < 1


@inlined
def _ponder(mind: LookaheadMind, game: Game, world: World) -> None:
    """The search that the last decision put off, from the frame in which the next will land."""
    plan = mind.plan
    if plan.stale and plan.length and plan.frames_left > 1 and _strength(mind) >= LEAST_STRENGTH:
        mind.next_frame = game
        hold(mind.next_frame, world, plan.sent, 1)
        _replan(mind, mind.next_frame, world, 1.0)
        time_first_move(plan, mind.next_frame, world)
        plan.frames_left += 1
