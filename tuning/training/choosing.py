"""How she chooses a move in training: by the network alone, one move ahead, or by a small search."""

from ...agents.lookahead.beam import Beam, root_at, search
from ...agents.lookahead.learnt.value import Learnt
from ...agents.lookahead.learnt.network import Accumulator
from ...agents.lookahead.moves import moves
from ...agents.lookahead.plan import Plan, drop_first_move, goes_as_foreseen, time_first_move
from ...agents.lookahead.risk import RiskCheck
from ...game.state import Game
from ...game.world import World
from ...support.kernel import kernel
from ...support.record import Record

# Training has its own values for the agent's parameters, so that tuning those leaves it repeatable.
FAITH, PLAN_LIFE, BERTH, UNEASE = 0.93, 6, 6, 8


class Chooser(Record):
    learnt: Learnt
    beam: Beam
    plan: Plan
    risk: RiskCheck  # for its berth alone: the futures would take most of the time


def set_search(chooser: Chooser, width: int, depth: int, rate: float) -> None:
    """A width of 0 is no search."""
    learnt, risk = chooser.learnt, chooser.risk
    learnt.width, chooser.beam.depth, learnt.rate, learnt.spare_life = width, depth, rate, 1
    learnt.faith, learnt.plan_life, risk.berth, risk.unease = FAITH, PLAN_LIFE, BERTH, UNEASE


@kernel
def candidates(chooser: Chooser, game: Game, accumulator: Accumulator, world: World) -> int:
    """One bit for each move that is worth trying. After a search, that is the plan's alone."""
    learnt, plan = chooser.learnt, chooser.plan
    drop_first_move(plan)
    if learnt.width and (plan.age >= learnt.plan_life or not goes_as_foreseen(plan, game)):
        root_at(chooser.beam, game).accumulator = accumulator
        search(chooser.beam, learnt, chooser.risk, plan, world, learnt.width)
    if plan.length == 0:
        return moves(game, world.mazes[game.maze])
    time_first_move(plan, game, world)
    return 1 << plan.moves[0]
