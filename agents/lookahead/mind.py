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
from .beam import MAX_WIDTH, Beam, search
from .caution import watch
from .evaluation import Evaluation, observe, prepare
from .plan import Plan, keep_time, needs_search, steer, time_first_move
from .risk import RiskCheck, weigh_risks

WIDTH = 56  # lines at each depth, at strength 1
LEAST_WIDTH = 6  # below this the influence map plays better


class LookaheadMind(Record):
    beam: Beam
    evaluation: Evaluation
    risk: RiskCheck
    plan: Plan
    influence: Annotated[Records[InfluenceMind], InfluenceMind, 1]


@kernel
def decide(minds: Records[LookaheadMind], games: Records[Game], worlds: Records[World]) -> int:
    mind, game, world = minds[0], games[0], worlds[0]
    beam, plan = mind.beam, mind.plan
    here = world.mazes[game.maze].cell_at[game.pacman.y, game.pacman.x]
    held = keep_time(plan, game)
    watch(mind.risk.wary, game, world, plan.sent, held)
    observe(mind.evaluation, game, held)
    width = min(int(WIDTH * beam.strength * (1 - beam.hurry)), MAX_WIDTH)
    if here == NO_CELL or game.phase > Phase.EATING or (game.phase == Phase.INTRO and game.wait > 2):
        plan.length = 0
        return NONE
    if width < LEAST_WIDTH:
        plan.length = 0
        return by_influence(mind.influence, games, worlds)

    if needs_search(plan, game, world, held):
        paint(mind.influence[0], game, world, here)
        prepare(mind.evaluation, game, world, mind.influence[0])
        weigh_risks(mind.risk, plan, games, world, mind.influence[0])
        search(beam, mind.evaluation, mind.risk, plan, game, world, width)
        if plan.length == 0:
            return by_influence(mind.influence, games, worlds)
        time_first_move(plan, game, world)
    return steer(plan, game, world, held)
