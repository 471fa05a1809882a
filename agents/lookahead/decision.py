"""One decision: bring the map up to date, by adding up the scenarios, and steer by it."""

from typing import Annotated

import numpy as np

from ...game.direction import NONE, allows
from ...game.maze import NO_CELL
from ...game.state import Game, Phase
from ...game.world import World
from ...simulator.scenarios import LATE_RATES, MOST_LATE, chance_of_lateness
from ...support.kernel import inlined, kernel
from ...support.record import Array, Bool, Float, Int64, Record, Records
from ...support.vectors import lowest_bit
from ..influence import InfluenceState
from ..influence import decide as decide_by_influence
from ..influence_map import InfluenceMap, best_value, best_way
from .learnt.features import GHOSTS
from .moves import Scenario, hold, is_fatal, move_in, moves
from .plan import (
    LONGEST_GAP,
    Plan,
    drop_first_move,
    goes_as_foreseen,
    keep_time,
    needs_review,
    note_sent,
    stick_to_hold,
    time_first_move,
)
from .search import ALL_WAYS, MAX_WIDTH, Beam, Breadth, Route, cell_of, search, trace
from .spreading import charge, spread
from .style import Style, choose_prices
from .value import DANGER, Evaluation

GUESSES = 13  # at the present, from the tracker. It is odd, so that each meets keys of every lateness
LEAST_STRENGTH = 0.1  # below this she plays as the agent influence
LAST_TICKS = 2  # of the pause before play, in which she starts to think

ESCAPE_WIDTH = 4
HEDGE_WIDTH = 6
LEFT_BY_HEDGING = 0.35  # of the likeliest scenario's width
MOST_REGRET = 3000.0  # what all four ghosts are worth


class LookaheadState(Record):
    evaluation: Evaluation  # first, so that its weights start on a cache line
    beam: Beam
    style: Style
    map: InfluenceMap
    routes: Annotated[Records[Route], Route, 4]  # each first move's best, in the likeliest scenario
    plan: Plan
    influence: Annotated[Records[InfluenceState], InfluenceState, 1]
    fell_back: Bool  # on `influence` and its map, for the last decision

    scenario: Scenario  # the one in hand
    trail: Annotated[Records[Game], Game, 2]  # a route's last two states in it
    reviews: Int64  # so far. No two share a scenario
    # By first move, in this review:
    values: Annotated[Array, np.float64, 4]
    regrets: Annotated[Array, np.float64, 4]  # summed over the hedges
    losses: Annotated[Array, np.float64, 4]  # to deaths in the scenarios
    tried: Annotated[Array, np.int64, 4]  # scenarios

    # In real time:
    hurry: Float  # the share of the search that a slow machine has no time for
    will_ponder: Bool  # full searches are put off until the key has gone
    pondering: Bool
    next_frame: Annotated[Records[Game], Game, GUESSES]


@kernel
def decide(agents: Records[LookaheadState], games: Records[Game], worlds: Records[World]) -> int:
    agent = agents[0]
    game = games[0]
    world = worlds[0]
    plan = agent.plan
    if agent.pondering:  # one kernel does both, so that the search is compiled once
        _ponder(agent, games, world)
        return NONE
    _note_time(agent.style, game, keep_time(plan, game))
    choose_prices(agent.style, agent.evaluation.prices, game, world)
    agent.fell_back = False
    if not _can_move(game, world):
        plan.route.length = 0
        agent.map.sticks[:] = NONE
        return NONE

    due = needs_review(plan, game, world)
    if _strength(agent) < LEAST_STRENGTH:
        plan.route.length = 0
    elif due or _has_unvalued_way(agent, game, world):
        _review(agent, games, world, due)
    if plan.route.length == 0:
        agent.fell_back = True
        return decide_by_influence(agent.influence, games, worlds)
    stick = _steer(agent, game, world)
    note_sent(plan, game, stick)
    return stick


@inlined
def _note_time(style: Style, game: Game, held: int) -> None:
    style.frames_left -= held
    if game.dots_left != style.dots_left:
        style.frames_since_dot = 0
    elif game.phase == Phase.PLAY and held <= LONGEST_GAP:
        style.frames_since_dot += held
    style.dots_left = game.dots_left


@inlined
def _can_move(game: Game, world: World) -> bool:
    in_maze = cell_of(game, world.mazes[game.maze]) != NO_CELL
    waiting = game.phase > Phase.EATING or (game.phase == Phase.INTRO and game.wait > LAST_TICKS)
    return in_maze and not waiting


@inlined
def _strength(agent: LookaheadState) -> float:
    return agent.style.strength * (1 - agent.hurry)


@inlined
def _has_unvalued_way(agent: LookaheadState, game: Game, world: World) -> bool:
    return world.mazes[game.maze].exits[game.pacman.y, game.pacman.x] & ~agent.map.rows != 0


@kernel
def _review(agent: LookaheadState, games: Records[Game], world: World, due: bool) -> None:
    """Write the map anew. The likeliest scenario gives each plan its value, and the others add what it may lose."""
    plan = agent.plan
    game = games[0]
    agent.reviews += 1
    if due:
        plan.stale |= plan.age >= agent.style.plan_life or not goes_as_foreseen(plan, game)
    has_time = agent.pondering or not agent.will_ponder
    strength = _strength(agent)
    hedges = min(round(agent.style.hedges * strength), len(games) - 1) if has_time and _hunts_in_doubt(game) else 0
    width = 1  # that values the plan again, beside the lines that the map needs
    if plan.stale and has_time:
        share = strength * (LEFT_BY_HEDGING if hedges else 1.0)
        width = min(max(int(agent.style.width * share), 1), MAX_WIDTH)
        plan.stale = False
        plan.age = 0

    _search_likeliest(agent, game, world, width)
    favourite = agent.beam.best_way
    if favourite == NONE:
        plan.route.length = 0
        return
    if hedges:
        _add_hedges(agent, games, world, hedges)
    way = _add_dangers(agent, games, world, favourite)
    plan.stale |= way != favourite or agent.losses[way] > 0
    _follow(agent, way, game, world, due)


@inlined
def _search_likeliest(agent: LookaheadState, game: Game, world: World, width: int) -> None:
    beam = agent.beam
    maze = world.mazes[game.maze]
    for cell in range(maze.cell_count):
        agent.evaluation.layer[cell] = agent.map.layer[cell]
    scenario = _start_scenario(agent, game)
    depth = agent.style.horizon
    search(beam, agent.evaluation, world, scenario, agent.plan.route, ALL_WAYS, width, depth, Breadth.EACH_CELL.value)
    if beam.best_way != NONE:
        spread(agent.map, beam, agent.evaluation, maze, cell_of(game, maze))
        for way in range(4):
            trace(agent.routes[way], beam, way)


@inlined
def _start_scenario(agent: LookaheadState, game: Game) -> Scenario:
    scenario = agent.scenario
    scenario.game = game
    scenario.stick = agent.plan.sent
    scenario.beat = agent.plan.beat
    scenario.drawn = False
    scenario.late = 0
    return scenario


@inlined
def _hunts_in_doubt(game: Game) -> bool:
    for index in range(game.ghost_count):
        if game.ghosts[index].edible and game.ghosts[index].atari.other_plans:
            return True
    return False


@inlined
def _add_hedges(agent: LookaheadState, games: Records[Game], world: World, count: int) -> None:
    """Search some guesses as if they were true, and make each first move's regret its mean over them, as in QMDP.

    A pill sends each ghost to a random corner, which pictures show only turn by turn.
    """
    beam = agent.beam
    for way in range(4):
        agent.values[way] = best_value(agent.map, way)
    for way in range(4):
        agent.regrets[way] = -count * min(agent.values.max() - agent.values[way], MOST_REGRET)
    for number in range(count):
        scenario = _start_scenario(agent, games[1 + number * (len(games) - 1) // count])
        depth = agent.style.horizon
        guide = agent.plan.route
        search(beam, agent.evaluation, world, scenario, guide, ALL_WAYS, HEDGE_WIDTH, depth, Breadth.EACH_WAY.value)
        for way in range(4):
            dies = beam.best_way == NONE or beam.leaves[way].dies
            regret = MOST_REGRET if dies else beam.leaves[beam.best_way].value - beam.leaves[way].value
            agent.regrets[way] += min(regret, MOST_REGRET)
    for way in range(4):
        charge(agent.map, way, GHOSTS, agent.regrets[way] / (count + 1))


@inlined
def _add_dangers(agent: LookaheadState, games: Records[Game], world: World, favourite: int) -> int:
    """Charge first moves for the scenarios in which they leave no escape, and return the best one.

    A scenario can only lower a move's value. So the work goes to whichever move is leading, until one has met them all.
    """
    for way in range(4):
        agent.values[way] = best_value(agent.map, way)
        agent.losses[way] = 0.0
        agent.tried[way] = 0
    leader = favourite
    while True:
        for way in range(4):
            if agent.values[way] - agent.losses[way] > agent.values[leader] - agent.losses[leader]:
                leader = way
        if agent.tried[leader] >= agent.style.futures:
            break
        _try_next_scenario(agent, games, world, leader)
    for way in range(4):
        charge(agent.map, way, DANGER, agent.losses[way])
    return leader


@kernel
def _try_next_scenario(agent: LookaheadState, games: Records[Game], world: World, way: int) -> None:
    agent.tried[way] += 1
    weight = _draw_scenario(agent, games, agent.tried[way])
    if not _has_escape(agent, world, way):
        agent.losses[way] += weight * agent.evaluation.prices.life


@inlined
def _draw_scenario(agent: LookaheadState, games: Records[Game], number: int) -> float:
    """Make the scenario of this number the one in hand, and return its weight.

    Every other one has keys on time, every fourth has one a frame late, and so on. The weights make up for that.
    The late key is her first or her second, by turns: two late ones could cancel out, as when she turns back twice.
    """
    scenario = _start_scenario(agent, games[number % len(games)])
    scenario.drawn = True
    scenario.game.dice = np.uint64((agent.reviews << 32) + number)
    rates = scenario.game.rates
    if not rates.late:
        return 1 / agent.style.futures
    scenario.late = min(lowest_bit(np.uint64(number)), MOST_LATE)
    scenario.late_ply = (number >> (scenario.late + 1)) & 1
    rate = LATE_RATES[rates.late]
    chance = chance_of_lateness(rate, scenario.late) * (2 if scenario.late else 1 - rate)
    return chance / chance_of_lateness(0.5, scenario.late) / agent.style.futures


@inlined
def _has_escape(agent: LookaheadState, world: World, way: int) -> bool:
    """Tell whether she can stay alive after a first move, in the scenario in hand."""
    route = agent.routes[way]
    depth = min(agent.style.depth, agent.style.escape_depth)
    if _survives(agent, world, route, depth):
        return True
    breadth = Breadth.BEST_LINE.value
    search(agent.beam, agent.evaluation, world, agent.scenario, route, 1 << way, ESCAPE_WIDTH, depth, breadth)
    return not agent.beam.leaves[way].dies


@kernel
def _survives(agent: LookaheadState, world: World, route: Route, depth: int) -> bool:
    """Tell whether a route keeps her alive for `depth` moves. Most do, and that saves a search."""
    scenario = agent.scenario
    agent.trail[0] = scenario.game
    game = agent.trail[0]
    for ply in range(min(depth, route.length)):
        agent.trail[1] = game
        move_in(scenario, game, world, route.moves[ply - 1] if ply else scenario.stick, route.moves[ply], ply)
        if is_fatal(agent.trail[1], game, world):
            return False
        if game.phase == Phase.LEVEL_CHANGE:
            return True
    return route.length >= depth


@inlined
def _follow(agent: LookaheadState, way: int, game: Game, world: World, anew: bool) -> None:
    """Make a first move's best route the plan."""
    plan = agent.plan
    anew |= plan.route.moves[0] != way
    plan.route = agent.routes[way]
    if anew:
        time_first_move(plan, game, world)


@inlined
def _steer(agent: LookaheadState, game: Game, world: World) -> int:
    """Follow the map's best way, and return where to hold the joystick for it."""
    failed = _open_ways(agent, game, world)
    way = best_way(agent.map)
    _follow(agent, way, game, world, False)
    stick = stick_to_hold(agent.plan, game, world)
    agent.map.sticks[way] = way if allows(failed, stick) else stick
    return agent.map.sticks[way]


@inlined
def _open_ways(agent: LookaheadState, game: Game, world: World) -> int:
    """Open each way on the map that she can take. If she is stuck, leave out the failed keys, and return them."""
    influence = agent.map
    influence.tie_break = agent.plan.route.moves[0]
    ways = influence.rows & (moves(game, world.mazes[game.maze]) | 1 << influence.tie_break)
    failed = game.rates.stuck if ways & ~game.rates.stuck else 0
    for way in range(4):
        influence.sticks[way] = way if allows(ways & ~failed, way) else NONE
    return failed


@inlined
def _ponder(agent: LookaheadState, games: Records[Game], world: World) -> None:
    """Do any review that the next decision would need, or that the last put off, from the next one's frame."""
    plan = agent.plan
    if not plan.route.length or games[0].phase > Phase.EATING or _strength(agent) < LEAST_STRENGTH:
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
    if plan.route.length:
        _open_ways(agent, ahead[0], world)
        time_first_move(plan, ahead[0], world)
        plan.frames_left += 1
