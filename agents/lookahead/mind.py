"""The look-ahead's parts, and how one decision uses them. Values are points; times are frames."""

from typing import Annotated

from ...game.direction import NONE
from ...game.kernel import kernel
from ...game.maze import NO_CELL
from ...game.record import Record, Records
from ...game.state import Game, Phase
from ...game.world import World
from ..influence.layers import paint
from ..influence.mind import InfluenceMind
from ..influence.routes import decide as by_influence
from .beam import MAX_WIDTH, Beam, root_at, search
from .caution import watch
from .evaluation import effort, evaluation_in, observe, prepare
from .learnt.appraisal import Learnt
from .plan import Plan, goes_as_foreseen, keep_time, needs_search, steer, time_first_move
from .prices import Prices
from .risk import RiskCheck, weigh_risks

LEAST_STRENGTH = 0.107  # below this she plays by the influence map alone


class LookaheadMind(Record):
    learnt: Learnt  # first, so that its weights start on a cache line
    beam: Beam
    prices: Prices
    risk: RiskCheck
    plan: Plan
    influence: Annotated[Records[InfluenceMind], InfluenceMind, 1]


@kernel
def decide(minds: Records[LookaheadMind], games: Records[Game], worlds: Records[World]) -> int:
    mind, game, world = minds[0], games[0], worlds[0]
    beam, plan, evaluation = mind.beam, mind.plan, evaluation_in(mind, world)
    here = world.mazes[game.maze].cell_at[game.pacman.y, game.pacman.x]
    held = keep_time(plan, game)
    watch(mind.risk.wary, game, world, plan.sent, held)
    observe(evaluation, game, held)
    full_width, plan_life, _ = effort(evaluation)
    strength = beam.strength * (1 - beam.hurry)
    if here == NO_CELL or game.phase > Phase.EATING or (game.phase == Phase.INTRO and game.wait > 2):
        plan.length = 0
        return NONE
    if strength < LEAST_STRENGTH:
        plan.length = 0
        return by_influence(mind.influence, games, worlds)

    if needs_search(plan, game, world, held):
        paint(mind.influence[0], game, world, here)
        weigh_risks(mind.risk, plan, games, world, mind.influence[0])
        if plan.age >= plan_life or not goes_as_foreseen(plan, game) or mind.risk.of_move[plan.moves[0]] > 0:
            prepare(evaluation, root_at(beam, game), world, mind.influence[0])
            search(beam, evaluation, mind.risk, plan, world, min(int(full_width * strength), MAX_WIDTH))
        if plan.length == 0:
            return by_influence(mind.influence, games, worlds)
        time_first_move(plan, game, world)
    return steer(plan, game, world, held)
