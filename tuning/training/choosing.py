"""How she chooses a move in training: by the network alone, one move ahead, or by a small search."""

from ...agents.lookahead.beam import Beam, root_at, search
from ...agents.lookahead.learnt.network import Accumulator
from ...agents.lookahead.learnt.value import Learnt
from ...agents.lookahead.moves import moves
from ...agents.lookahead.plan import Plan, drop_first_move, goes_as_foreseen, time_first_move
from ...agents.lookahead.risk import RiskCheck
from ...agents.lookahead.tree import adopt
from ...game.state import Game
from ...game.world import World
from ...support.kernel import kernel
from ...support.record import Record

# Training has its own values for the agent's parameters, so that tuning those leaves it repeatable.
CHANCE_DISCOUNT = 0.93
PLAN_LIFE = 6
BERTH = 6
PROXIMITY_COST = 8


class Chooser(Record):
    learnt: Learnt
    beam: Beam
    plan: Plan
    risk: RiskCheck  # for its berth alone: the rollouts would take most of the time


def set_search(chooser: Chooser, width: int, depth: int, rate: float) -> None:
    """A width of 0 is no search."""
    chooser.beam.depth = depth
    chooser.learnt.width = width
    chooser.learnt.rate = rate
    chooser.learnt.spare_life = 1
    chooser.learnt.chance_discount = CHANCE_DISCOUNT
    chooser.learnt.plan_life = PLAN_LIFE
    chooser.risk.berth = BERTH
    chooser.risk.proximity_cost = PROXIMITY_COST


@kernel
def candidates(chooser: Chooser, game: Game, accumulator: Accumulator, world: World) -> int:
    """One bit for each move that is worth trying. After a search, that is the plan's alone."""
    learnt = chooser.learnt
    plan = chooser.plan
    drop_first_move(plan)
    if learnt.width and (plan.age >= learnt.plan_life or not goes_as_foreseen(plan, game)):
        root_at(chooser.beam, game, world).accumulator = accumulator
        search(chooser.beam, learnt, chooser.risk, plan, world, learnt.width)
        adopt(plan, chooser.beam.tree, chooser.beam.tree.best_move)
        plan.age = 0
    if plan.length == 0:
        return moves(game, world.mazes[game.maze])
    time_first_move(plan, game, world)
    return 1 << plan.moves[0]
