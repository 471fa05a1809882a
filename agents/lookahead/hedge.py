"""Hedging: what each first move would lose if the blue ghosts' hidden plans are not the likeliest ones.

A pill sends each ghost to a random corner, which pixels show only turn by turn. So a few guesses are each searched as
if they were true, and the main search pays their regrets. That is the QMDP approximation.
"""

from ...game.direction import NONE
from ...game.state import Game
from ...game.world import World
from ...support.kernel import inlined
from ...support.record import Records
from .beam import root_at, search
from .learnt.value import prepare
from .state import LookaheadState
from .tree import Tree

WIDTH = 6
DEPTH = 44  # moves
MOST_REGRET = 3000.0  # what all four ghosts are worth. Deaths are the risk check's business


@inlined
def hunts_in_doubt(game: Game) -> bool:
    for index in range(game.ghost_count):
        if game.ghosts[index].edible and game.ghosts[index].atari.other_plans:
            return True
    return False


@inlined
def hedge(agent: LookaheadState, games: Records[Game], world: World, count: int) -> None:
    """Set the beam's regrets, from `count` of the guesses that follow the likeliest game."""
    beam = agent.beam
    style = agent.evaluation.style
    full_depth = style.depth
    style.depth = min(full_depth, DEPTH)
    beam.writes_map = False
    for way in range(4):
        beam.regrets[way] = 0.0
    for number in range(count):
        root = root_at(beam, games[1 + number * (len(games) - 1) // count], world)
        prepare(agent.evaluation, root, world)
        search(beam, agent.evaluation, agent.risk, agent.plan, world, WIDTH)
        for way in range(4):
            beam.regrets[way] += _regret(beam.tree, way)
    style.depth = full_depth


@inlined
def _regret(tree: Tree, way: int) -> float:
    if tree.best_move == NONE or tree.leaves[way].dies:
        return MOST_REGRET
    return min(max(tree.leaves[tree.best_move].value - tree.leaves[way].value, 0.0), MOST_REGRET)
