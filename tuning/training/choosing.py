"""How she chooses a move in training: by the network alone, one move ahead, or by a small search."""

from ...agents.lookahead.beam import Beam, root_at, search
from ...agents.lookahead.learnt.value import Evaluation, prepare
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
BERTH = 6
PROXIMITY_COST = 8


class Chooser(Record):
    evaluation: Evaluation
    beam: Beam
    plan: Plan
    risk: RiskCheck  # for its berth alone: the rollouts would take most of the time


def set_search(chooser: Chooser, width: int, depth: int, plan_life: int, move_discount: float) -> None:
    """A width of 0 is no search."""
    style = chooser.evaluation.style
    style.width = width
    style.depth = depth
    style.plan_life = plan_life
    style.move_discount = move_discount
    style.chance_discount = CHANCE_DISCOUNT
    style.life_worth = 1
    style.ambushes = True
    chooser.risk.berth = BERTH
    chooser.risk.proximity_cost = PROXIMITY_COST


@kernel
def candidates(chooser: Chooser, game: Game, world: World) -> int:
    """One bit for each move that is worth trying. After a search, that is the plan's alone."""
    style = chooser.evaluation.style
    plan = chooser.plan
    drop_first_move(plan)
    if style.width and (plan.age >= style.plan_life or not goes_as_foreseen(plan, game)):
        prepare(chooser.evaluation, root_at(chooser.beam, game, world), world)
        search(chooser.beam, chooser.evaluation, chooser.risk, plan, world, style.width)
        adopt(plan, chooser.beam.tree, chooser.beam.tree.best_move)
        plan.age = 0
    if plan.length == 0:
        return moves(game, world.mazes[game.maze])
    time_first_move(plan, game, world)
    return 1 << plan.moves[0]
