"""One decision: bring the map up to date, by a search if need be, and steer by it."""

from ...game.direction import NONE
from ...game.maze import NO_CELL
from ...game.state import Game, Phase
from ...game.world import World
from ...support.kernel import inlined, kernel
from ...support.record import Records
from ..influence.decision import decide as decide_by_influence
from ..influence.layers import paint
from ..influence_map import begin_with, best_way, open_ways
from .beam import root_at, search
from .caution import allow_slack, watch
from .forecast import error_band
from .hedge import hedge, hunts_in_doubt
from .learnt.value import prepare
from .line import MAX_WIDTH
from .moves import hold
from .plan import drop_first_move, goes_as_foreseen, keep_time, needs_review, stick_for, time_first_move
from .risk import weigh_risks
from .state import LookaheadState
from .style import choose_style
from .tree import adopt

LEAST_STRENGTH = 0.107  # below this she plays as the agent influence
LAST_TICKS = 2  # of the pause before play, in which she starts to think
UNSTEADY = 0.3  # a steering error: off the plan at three decisions in a hundred
LEFT_BY_HEDGING = 0.35  # of a full search's width
NARROW = 1  # the width of a search that values the plan again, beside the reserved lines and the flood


@kernel
def decide(agents: Records[LookaheadState], games: Records[Game], worlds: Records[World]) -> int:
    agent = agents[0]
    game = games[0]
    world = worlds[0]
    if agent.pondering:  # one kernel does both, so that the search is compiled once
        _ponder(agent, games, world)
        return NONE
    plan = agent.plan
    held = keep_time(plan, game)
    watch(agent.risk.caution, game, world, plan.sent, held)
    agent.risk.caution.unsteady = not world.proven and plan.steering_error > UNSTEADY
    agent.atari.frames_left -= held
    agent.evaluation.activations.features.error_band = error_band(agent.risk.caution.forecast)
    choose_style(agent, game, world)
    agent.fell_back = False
    if not _can_move(game, world):
        plan.length = 0
        open_ways(agent.beam.spread.map, 0, NONE)
        return NONE

    if _strength(agent) < LEAST_STRENGTH:
        plan.length = 0
    else:
        _update_map(agent, games, world, held)
    if plan.length == 0:
        agent.fell_back = True
        return decide_by_influence(agent.influence, games, worlds)
    return _steer(agent, game, world, held)


@inlined
def _can_move(game: Game, world: World) -> bool:
    in_maze = world.mazes[game.maze].cell_at[game.pacman.y, game.pacman.x] != NO_CELL
    waiting = game.phase > Phase.EATING or (game.phase == Phase.INTRO and game.wait > LAST_TICKS)
    return in_maze and not waiting


@inlined
def _update_map(agent: LookaheadState, games: Records[Game], world: World, held: int) -> None:
    """Search after each move, after a surprise, and wherever a way has opened that has no value yet."""
    plan = agent.plan
    game = games[0]
    due = needs_review(plan, game, world, held)
    if not (due or _has_unvalued_way(agent, game, world)):
        return
    first_move = plan.moves[0]
    _review(agent, games, world, due)
    if plan.length and (due or plan.moves[0] != first_move):
        time_first_move(plan, game, world)


@kernel
def _review(agent: LookaheadState, games: Records[Game], world: World, due: bool) -> None:
    """Weigh the risks, and search. The search is a full one if the plan is stale, unless it can be put off."""
    plan = agent.plan
    game = games[0]
    paint(agent.influence[0], game, world, world.mazes[game.maze].cell_at[game.pacman.y, game.pacman.x])
    weigh_risks(agent.risk, plan, games, world, agent.influence[0])
    if due:
        at_risk = plan.length == 0 or agent.risk.of_move[plan.moves[0]] > 0
        old = plan.age >= agent.evaluation.style.plan_life
        plan.stale |= at_risk or old or not goes_as_foreseen(plan, game)
    has_time = agent.pondering or not agent.will_ponder
    strength = _strength(agent)
    hedges = min(round(agent.atari.hedges * strength), len(games) - 1) if has_time and hunts_in_doubt(game) else 0
    agent.beam.values_ways = True
    hedge(agent, games, world, hedges)
    _search(agent, game, world, plan.stale and has_time, strength * (LEFT_BY_HEDGING if hedges else 1.0))


@inlined
def _search(agent: LookaheadState, game: Game, world: World, full: bool, strength: float) -> None:
    evaluation = agent.evaluation
    width = NARROW
    if full:
        width = min(max(int(evaluation.style.width * strength), 1), MAX_WIDTH)
        agent.plan.stale = False
        agent.plan.age = 0
    agent.beam.writes_map = True
    root = root_at(agent.beam, game, world)
    allow_slack(agent.risk.caution, root.game, False)
    prepare(evaluation, root, world)
    search(agent.beam, evaluation, agent.risk, agent.plan, world, width)
    adopt(agent.plan, agent.beam.tree, agent.beam.tree.best_move)


@inlined
def _steer(agent: LookaheadState, game: Game, world: World, held: int) -> int:
    """The map chooses the way. The plan only says how to hold the joystick for it, and breaks ties."""
    plan = agent.plan
    influence = agent.beam.spread.map
    _offer_ways(agent, game, world)
    way = best_way(influence)
    if way != plan.moves[0]:
        adopt(plan, agent.beam.tree, way)
        time_first_move(plan, game, world)
    stick = stick_for(plan, game, world, held)
    begin_with(influence, stick, way)
    return stick


@inlined
def _offer_ways(agent: LookaheadState, game: Game, world: World) -> None:
    """The plan's move is among them, since it may be a turn that she has yet to reach, or a wait at a wall."""
    planned = agent.plan.moves[0]
    open_ways(agent.beam.spread.map, _exits(game, world) | (1 << planned), planned)


@inlined
def _ponder(agent: LookaheadState, games: Records[Game], world: World) -> None:
    """Do any review that the next decision would need, or that the last put off, from the next one's frame."""
    plan = agent.plan
    if not plan.length or games[0].phase > Phase.EATING or _strength(agent) < LEAST_STRENGTH:
        return
    ahead = agent.next_frame[: min(len(games), len(agent.next_frame))]
    for guess in range(len(ahead)):
        ahead[guess] = games[guess]
        hold(ahead[guess], world, plan.sent, 1)
    due = plan.frames_left <= 1
    if not _can_move(ahead[0], world) or not (due or plan.stale or _has_unvalued_way(agent, ahead[0], world)):
        return
    if due:
        drop_first_move(plan)
    _review(agent, ahead, world, due)
    if plan.length:
        _offer_ways(agent, ahead[0], world)
        time_first_move(plan, ahead[0], world)
        plan.frames_left += 1


@inlined
def _has_unvalued_way(agent: LookaheadState, game: Game, world: World) -> bool:
    return _exits(game, world) & ~agent.beam.spread.map.rows != 0


@inlined
def _exits(game: Game, world: World) -> int:
    return world.mazes[game.maze].exits[game.pacman.y, game.pacman.x]


@inlined
def _strength(agent: LookaheadState) -> float:
    return agent.beam.strength * (1 - agent.hurry)
