"""The `influence` agent: the paper's map, mended with travel times, heading-aware danger, escape routes and pills."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from ..game.direction import NONE, allows, opposite
from ..game.game_state import GameState
from ..game.maze import MAX_CELLS, NEVER, NO_CELL, Maze, nearest_cell
from ..game.state import TICK, Game, Ghost, Mode, Phase, frames_between, has_dot, is_eyes, is_roaming, laps_left
from ..game.world import GHOST_COUNT, World
from ..simulator.rules import blue_pace, fruit_points, ghost_pace, pill_ticks
from ..support.kernel import inlined, kernel
from ..support.record import Array, Float, Int8, Int32, Record, Records
from .agent import LAYER, Legend, MapAgent
from .influence_map import MAX_CAUSES, NO_PLAN, InfluenceMap, clear, copy_entry, steer
from .parameters import tunable

# The parameters, by layer, and the working memory. Times are in frames, and values in dots.


class Layer(IntEnum):
    DOTS = 0
    PILLS = 1
    PREY = 2
    FRUIT = 3
    DANGER = 4
    ESCAPE = 5
    SCENT = 6


LAYERS = len(Layer)
SUMMED_LAYERS = Layer.ESCAPE.value  # those before it are summed along a route, and the rest are read at one cell
MOMENTUM, USER_LAYER = LAYERS, LAYERS + 1  # the causes on her map are the layers, and then these two


class RouteTree(Record):
    """The safe routes that start one way. Each cell ends one route, and the arrays are indexed by that cell."""

    queue: Annotated[Array, np.int16, MAX_CELLS]
    parent: Annotated[Array, np.int16, MAX_CELLS]
    time: Annotated[Array, np.float64, MAX_CELLS]
    gain: Annotated[Array, np.float64, MAX_CELLS]  # the summed layers
    best_scent: Annotated[Array, np.float64, MAX_CELLS]  # the strongest on the way
    pill_time: Annotated[Array, np.float64, MAX_CELLS]  # the time that pills on the way add to her escape
    turn: Annotated[Array, np.int8, MAX_CELLS]  # how the route leaves its first cell


class BestRoute(Record):
    first_time: Float  # her time to its first cell
    turn: Int8  # how it leaves that cell
    escape_time: Float  # the time for which its end stays free of ghosts


class InfluenceState(Record):
    horizon: Float = tunable(40, 5, 200, "Travel time at which anything counts half")
    momentum: Float = tunable(0.5, 0, 6, "Bonus for not turning back, against oscillation")
    resolve: Float = tunable(15, 5, 60, "Further bonus just after turning back, against oscillation")
    patience: Float = tunable(300, 50, 1500, "Time without a dot that doubles the dots' pull, against stalling")

    dot_stray: Float = tunable(1, 0, 8, "Dots: extra worth of one at the end of a run, to leave no strays")

    pill_weight: Float = tunable(10, 0, 60, "Pills: worth of each ghost gathered at one")
    pill_range: Float = tunable(80, 15, 250, "Pills: distance at which a ghost counts as half gathered")
    pill_crowd: Float = tunable(2, 0, 4, "Pills: ghosts to gather before one pulls rather than pushes")

    prey_weight: Float = tunable(30, 0, 150, "Prey: worth of a blue ghost, times those eaten so far plus one")
    prey_flight: Float = tunable(1.5, 1, 3, "Prey: how much longer than its distance a fleeing ghost takes to catch")
    prey_margin: Float = tunable(10, -20, 60, "Prey: blue time that must be left at the catch")

    fruit_weight: Float = tunable(20, 0, 120, "Fruit: worth of one of 1,000 points")

    danger_margin: Float = tunable(4, 0, 25, "Danger: least lead over the ghosts for a cell to be safe")
    danger_weight: Float = tunable(3, 0, 30, "Danger: cost of a cell with no lead to spare")
    danger_range: Float = tunable(10, 1, 60, "Danger: spare lead at which that cost halves")
    danger_idle: Float = tunable(1, 1, 2.5, "Danger: how much slower a ghost that isn't chasing spreads")

    escape_weight: Float = tunable(400, 0, 1500, "Escape: cost of a route that ends where a ghost already is")
    escape_time: Float = tunable(30, 5, 100, "Escape: time free of ghosts at which that cost falls to a third")
    escape_pill: Float = tunable(60, 0, 200, "Escape: time that a pill on the route adds")

    scent_weight: Float = tunable(0.15, 0, 0.6, "Scent: cost of each frame between a route and the nearest food")
    scent_haste: Float = tunable(0.5, 0, 1, "Scent: share of that cost for each frame along the route")
    scent_lure: Float = tunable(0.03, 0, 0.2, "Scent: the same cost for the nearest pill, for each chasing ghost")

    clock: Int32  # at the last decision
    frames_held: Int32  # between the last two
    dots_left: Int32
    frames_since_dot: Float
    heading: Int32
    frames_since_reversal: Float

    arrival: Annotated[Array, np.float64, MAX_CELLS]  # of the first hostile ghost
    to_food: Annotated[Array, np.float32, MAX_CELLS]
    to_pill: Annotated[Array, np.float32, MAX_CELLS]
    layers: Annotated[Array, np.float64, LAYERS, MAX_CELLS]
    tree: RouteTree
    best_routes: Annotated[Sequence[BestRoute], BestRoute, 4]  # by the way that they start
    map: InfluenceMap


# One decision: paint the layers, write each safe route's value on the map, and steer by the map.

SHORTEST_PRESS = 2  # frames that a reversal may take to show


@kernel
def decide(agents: Records[InfluenceState], games: Records[Game], worlds: Records[World]) -> int:
    agent = agents[0]
    game = games[0]
    world = worlds[0]
    maze = world.mazes[game.maze]
    _remember(agent, game)
    clear(agent.map, maze.cell_count)
    here = maze.cell_at[game.pacman.y, game.pacman.x]
    if here == NO_CELL or game.phase > Phase.EATING:
        return NONE
    _paint(agent, game, world, here)
    haste = agent.scent_haste * _paint_scent(agent, game, maze)
    for way in range(4):
        if allows(maze.exits[game.pacman.y, game.pacman.x], way):
            _write_routes(agent, game, world, way, haste)
    agent.map.tie_break = NONE
    for way in range(4):
        if allows(agent.map.rows, way):
            agent.map.sticks[way] = _stick_to_begin(agent, game, maze, way)
    return steer(agent.map)


@inlined
def _remember(agent: InfluenceState, game: Game) -> None:
    held = max(frames_between(agent.clock, game.clock), 0)
    agent.frames_held = held
    agent.frames_since_dot += held
    agent.frames_since_reversal += held
    if game.dots_left != agent.dots_left or game.phase != Phase.PLAY:
        agent.frames_since_dot = 0
    if game.pacman.heading == opposite(agent.heading):
        agent.frames_since_reversal = 0
    agent.clock = game.clock
    agent.dots_left = game.dots_left
    agent.heading = game.pacman.heading


@inlined
def _stick_to_begin(agent: InfluenceState, game: Game, maze: Maze, way: int) -> int:
    """Return where to hold the joystick so as to take that way's best route."""
    pacman = game.pacman
    route = agent.best_routes[way]
    here = maze.cell_at[pacman.y, pacman.x]
    on_a_cell = pacman.x == maze.cell_x[here] and pacman.y == maze.cell_y[here]
    if route.turn == NONE or route.turn == way or on_a_cell:
        return way
    if way == pacman.heading:
        return route.turn  # the game doesn't buffer turns, so hold it before the junction
    # Turning back this close to the junction would carry her past it again, for ever.
    too_close = route.first_time < max(agent.frames_held, SHORTEST_PRESS)
    return pacman.heading if too_close and _is_safe_to_go_on(agent, pacman.heading) else way


@inlined
def _is_safe_to_go_on(agent: InfluenceState, heading: int) -> bool:
    for way in range(4):
        onward = allows(agent.map.rows, way) and way != opposite(heading)
        if onward and agent.best_routes[way].escape_time > 2 * agent.escape_time:
            return True
    return False


# The layers of the map that don't depend on her route: what each cell is worth, and when ghosts can be there.

LAP_FRAMES = 80  # that a ghost takes round the pen, roughly
LAP_UNDER_WAY = 0.25  # the share of its present lap that is taken to be left
COMMITTED = 2 * TICK  # frames for which even a ghost that isn't chasing goes straight on
USUAL_FRUIT = 1000  # points, of the one that `fruit_weight` prices
HUNTING_SHARE = 0.75  # of a pill's blue time: a ghost any further from the pill can't be caught


@kernel
def _paint(agent: InfluenceState, game: Game, world: World, here: int) -> None:
    """Paint the dots, pills, prey and fruit, and the ghosts' arrival times."""
    maze = world.mazes[game.maze]
    for cell in range(maze.cell_count):
        agent.arrival[cell] = NEVER
        for layer in range(LAYERS):
            agent.layers[layer, cell] = 0.0
    _paint_dots(agent, game, maze)
    _paint_pills(agent, game, world, maze)
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        if ghost.edible and is_roaming(ghost):
            _paint_prey(agent, game, maze, ghost, here)
        _paint_arrival(agent, game, world, index)
    if game.fruit.present:
        worth = agent.fruit_weight * (fruit_points(game, world) / USUAL_FRUIT) ** 0.5
        agent.layers[Layer.FRUIT.value, game.fruit.toward] += worth / 2
        agent.layers[Layer.FRUIT.value, nearest_cell(maze, game.fruit.x, game.fruit.y)] += worth / 2


@inlined
def dot_urgency(agent: InfluenceState) -> float:
    """Return the factor on the dots' pull. It grows from 1 while she eats none, so that she can't stall."""
    return 1 + agent.frames_since_dot / agent.patience


@inlined
def _paint_dots(agent: InfluenceState, game: Game, maze: Maze) -> None:
    for cell in range(maze.cell_count):
        if has_dot(game, cell) and not maze.is_pill[cell]:
            beside = 0
            for way in range(4):
                other = maze.neighbour[cell, way]
                beside += other != NO_CELL and has_dot(game, other)
            agent.layers[Layer.DOTS.value, cell] = dot_urgency(agent) * (1 + agent.dot_stray * (beside == 0))


@inlined
def _paint_pills(agent: InfluenceState, game: Game, world: World, maze: Maze) -> None:
    """Paint each pill, which repels her until enough ghosts are near it, and then attracts her."""
    reach = min(agent.pill_range, pill_ticks(game, world) * TICK * HUNTING_SHARE)
    wanted = agent.pill_crowd * game.ghost_count / GHOST_COUNT - (dot_urgency(agent) - 1)
    for index in range(maze.pill_count):
        pill = maze.pills[index]
        if not has_dot(game, pill):
            continue
        crowd = 0.0
        for other in range(game.ghost_count):
            ghost = game.ghosts[other]
            if is_roaming(ghost) and not ghost.edible:
                crowd += 1 / (1 + (maze.travel[pill, _cell_of(maze, ghost)] / reach) ** 2)
        agent.layers[Layer.PILLS.value, pill] = agent.pill_weight * (crowd - wanted)


@inlined
def _cell_of(maze: Maze, ghost: Ghost) -> int:
    cell = maze.cell_at[ghost.y, ghost.x]
    return maze.door if cell == NO_CELL else cell


@inlined
def _paint_prey(agent: InfluenceState, game: Game, maze: Maze, ghost: Ghost, here: int) -> None:
    cell = _cell_of(maze, ghost)
    chase = maze.travel[here, cell]
    ahead = maze.ahead[ghost.y, ghost.x, ghost.heading]
    if ahead != NO_CELL:
        if maze.onward[ahead, ghost.heading, here] > maze.travel[ahead, here]:
            chase *= agent.prey_flight
        if cell == here:
            cell = ahead
    if chase + agent.prey_margin < game.blue_ticks * TICK:
        agent.layers[Layer.PREY.value, cell] += agent.prey_weight * (1 + game.ghosts_eaten)


@inlined
def _paint_arrival(agent: InfluenceState, game: Game, world: World, index: int) -> None:
    """Lower each cell's `arrival` to the soonest that this ghost can be there and be hostile."""
    maze = world.mazes[game.maze]
    ghost = game.ghosts[index]
    if is_eyes(ghost):
        return
    pace = ghost_pace(game, world, index)
    blue = max(game.blue_ticks * TICK - TICK - agent.prey_margin, 0.0) if ghost.edible else 0.0
    ahead = maze.ahead[ghost.y, ghost.x, ghost.heading]
    if not is_roaming(ghost) or ahead == NO_CELL:  # it comes by way of the pen's door
        laps = laps_left(ghost) + LAP_UNDER_WAY if ghost.mode == Mode.PEN else 0.0
        out_after = laps * LAP_FRAMES + abs(ghost.y - maze.cell_y[maze.door])
        for cell in range(maze.cell_count):
            time = out_after + pace * maze.travel[maze.door, cell]
            agent.arrival[cell] = min(agent.arrival[cell], max(time, blue))
        return

    detour = 1.0 if ghost.mode == Mode.CHASE else agent.danger_idle
    lost_while_blue = blue * (1 - pace / blue_pace(game, world))
    lead = maze.ahead_frames[ghost.y, ghost.x, ghost.heading]
    onward = maze.onward[ahead, ghost.heading]
    for cell in range(maze.cell_count):
        time = pace * (lead + onward[cell])
        time += max(time - COMMITTED, 0) * (detour - 1)
        agent.arrival[cell] = min(agent.arrival[cell], max(time + lost_while_blue, blue))

    # Unless she is following it, the cell that it has just left is shut too, or she would run into it head on.
    back = opposite(ghost.heading)
    behind = maze.ahead[ghost.y, ghost.x, back]
    if behind != NO_CELL:
        pacman = game.pacman
        same_edge = maze.ahead[pacman.y, pacman.x, back] == behind
        nearer = maze.ahead_frames[pacman.y, pacman.x, back] < maze.ahead_frames[ghost.y, ghost.x, back]
        if not (same_edge and nearer):
            agent.arrival[behind] = min(agent.arrival[behind], blue)


@kernel
def _paint_scent(agent: InfluenceState, game: Game, maze: Maze) -> float:
    """Paint a slope down from the nearest food, felt past any ghost. Return its fall in a frame of travel."""
    to_food = agent.to_food[: maze.cell_count]
    to_pill = agent.to_pill[: maze.cell_count]
    to_food[:] = to_pill[:] = NEVER
    for cell in range(maze.cell_count):
        if agent.layers[Layer.PREY.value, cell] + agent.layers[Layer.FRUIT.value, cell] > 0:
            _spread(to_food, maze, cell)
    hunting = to_food[0] < NEVER
    for cell in range(maze.cell_count):
        if has_dot(game, cell) and maze.is_pill[cell]:
            _spread(to_pill, maze, cell)
        elif has_dot(game, cell) and not hunting:
            _spread(to_food, maze, cell)
    if to_food[0] == NEVER:
        to_food = to_pill
    pull = agent.scent_weight * dot_urgency(agent)
    lure = 0.0  # toward the pills, with the ghosts in tow
    for index in range(game.ghost_count):
        if game.ghosts[index].mode == Mode.CHASE and to_pill[0] < NEVER:
            lure += agent.scent_lure
    for cell in range(maze.cell_count):
        agent.layers[Layer.SCENT.value, cell] = -pull * to_food[cell] - lure * to_pill[cell]
    return pull + lure


@inlined
def _spread(nearest: Array, maze: Maze, source: int) -> None:
    """Lower each cell's travel time in `nearest` to that from `source`."""
    travel = maze.travel[source]
    for cell in range(len(nearest)):
        nearest[cell] = travel[cell] if travel[cell] < nearest[cell] else nearest[cell]


# The routes: a flood through the cells that she can reach before any ghost, with each route's value put on the map.

CHEWING_FRAMES = 2.5  # lost to a dot
RESOLVE_FRAMES = 30  # in which the bonus for keeping to a new direction falls to a third
TRAPPED = -1e4  # below the value of any safe route


@kernel
def _write_routes(agent: InfluenceState, game: Game, world: World, way: int, haste: float) -> None:
    """Write the map's row for one way. `haste` is what the scent loses with each frame along a route."""
    maze = world.mazes[game.maze]
    influence = agent.map
    best = agent.best_routes[way]
    first, best.first_time = _first_cell(game, maze, way)
    influence.rows |= 1 << way
    for cause in range(MAX_CAUSES):
        influence.causes[way, first, cause] = 0.0
    momentum = _momentum(agent, game, way)
    influence.causes[way, first, MOMENTUM] = momentum

    margin = world.reach + agent.danger_margin
    if agent.arrival[first] - best.first_time < margin:
        danger = TRAPPED + agent.arrival[first] - best.first_time  # the later she is caught, the better
        influence.causes[way, first, Layer.DANGER.value] = danger
        influence.values[way, first] = danger + momentum
        best.turn = NONE
        best.escape_time = 0.0
        return

    _plant(agent.tree, maze, way, first, best.first_time)
    count = _flood(agent, game, maze, way, margin, haste)
    _back_up(agent, way, count)


@inlined
def _first_cell(game: Game, maze: Maze, way: int) -> tuple[int, float]:
    """Return the next cell that way, and her time to it."""
    x, y = game.pacman.x, game.pacman.y
    if maze.ahead_frames[y, x, way] > 0:
        return maze.ahead[y, x, way], float(maze.ahead_frames[y, x, way])
    here = maze.cell_at[y, x]
    return maze.neighbour[here, way], float(maze.edge_frames[here, way])


@inlined
def _momentum(agent: InfluenceState, game: Game, way: int) -> float:
    if way == opposite(game.pacman.heading):
        return 0.0
    return agent.momentum + agent.resolve * math.exp(-agent.frames_since_reversal / RESOLVE_FRAMES)


@inlined
def _plant(tree: RouteTree, maze: Maze, way: int, first: int, time: float) -> None:
    for cell in range(maze.cell_count):
        tree.time[cell] = NEVER
    tree.time[maze.neighbour[first, opposite(way)]] = 0  # the way back belongs to another row
    tree.queue[0] = first
    tree.parent[first] = first
    tree.time[first] = time
    tree.turn[first] = NONE
    tree.gain[first] = 0.0
    tree.best_scent[first] = -np.inf
    tree.pill_time[first] = 0.0


@inlined
def _flood(agent: InfluenceState, game: Game, maze: Maze, way: int, margin: float, haste: float) -> int:
    """Flood, breadth first, the cells where she has `margin` over every ghost. Return how many there are."""
    tree = agent.tree
    taken = 0
    added = 1
    while taken < added:
        cell = tree.queue[taken]
        taken += 1
        time = tree.time[cell]
        if has_dot(game, cell):
            time += CHEWING_FRAMES
            tree.pill_time[cell] += agent.escape_pill * maze.is_pill[cell]
        _value_route(agent, way, cell, margin, haste)
        for turn in range(4):
            other = maze.neighbour[cell, turn]
            then = time + maze.edge_frames[cell, turn]
            if other != NO_CELL and tree.time[other] == NEVER and agent.arrival[other] - then >= margin:
                _branch(tree, cell, other, turn, then)
                tree.queue[added] = other
                added += 1
    return added


@inlined
def _branch(tree: RouteTree, parent: int, cell: int, turn: int, time: float) -> None:
    tree.parent[cell] = parent
    tree.time[cell] = time
    tree.gain[cell] = tree.gain[parent]
    tree.best_scent[cell] = tree.best_scent[parent]
    tree.pill_time[cell] = tree.pill_time[parent]
    tree.turn[cell] = turn if parent == tree.queue[0] else tree.turn[parent]


@inlined
def _value_route(agent: InfluenceState, way: int, cell: int, margin: float, haste: float) -> None:
    """Write the entry of the route that ends at `cell`."""
    tree = agent.tree
    causes = agent.map.causes
    parent = tree.parent[cell]
    time = tree.time[cell]
    spare = (agent.arrival[cell] - time - margin) / agent.danger_range
    agent.layers[Layer.DANGER.value, cell] = -agent.danger_weight / (1 + spare * spare)

    remoteness = 1 + time / agent.horizon
    discount = 1 / remoteness
    worth = 0.0
    for layer in range(SUMMED_LAYERS):
        worth += agent.layers[layer, cell]
        causes[way, cell, layer] = causes[way, parent, layer] + discount * agent.layers[layer, cell]
    causes[way, cell, USER_LAYER] = causes[way, parent, USER_LAYER] + discount * agent.map.layer[cell]
    tree.gain[cell] += (worth + agent.map.layer[cell]) / remoteness

    scent = max(tree.best_scent[cell], agent.layers[Layer.SCENT.value, cell] - haste * time)
    tree.best_scent[cell] = scent
    # Counting safe cells instead would make every junction look better from just beyond it.
    escape = -agent.escape_weight * math.exp(-(agent.arrival[cell] + tree.pill_time[cell]) / agent.escape_time)
    agent.layers[Layer.ESCAPE.value, cell] = escape

    momentum = causes[way, parent, MOMENTUM]
    causes[way, cell, Layer.SCENT.value] = scent
    causes[way, cell, Layer.ESCAPE.value] = escape
    causes[way, cell, MOMENTUM] = momentum
    agent.map.values[way, cell] = tree.gain[cell] + scent + escape + momentum


@inlined
def _back_up(agent: InfluenceState, way: int, count: int) -> None:
    """Find the best route, and give each cell the entry of the best route that goes through it."""
    tree = agent.tree
    values = agent.map.values
    end = tree.queue[0]
    if count > 1:
        values[way, end] = NO_PLAN  # a route that can go on must say how it leaves its first cell
    for index in range(1, count):
        if values[way, tree.queue[index]] > values[way, end]:
            end = tree.queue[index]
    agent.best_routes[way].turn = tree.turn[end]
    agent.best_routes[way].escape_time = agent.arrival[end] + tree.pill_time[end]
    for index in range(count - 1, 0, -1):
        cell = tree.queue[index]
        if values[way, cell] > values[way, tree.parent[cell]]:
            copy_entry(agent.map, way, cell, tree.parent[cell])


# The agent, as Python sees it.

# A cell that no route reaches is one that a ghost gets to first.
LEGEND = Legend((*(layer.name.lower() for layer in Layer), "momentum", LAYER), fall=4.0, fall_cause="danger")


class Influence(MapAgent, name="influence", state=InfluenceState, decide=decide):
    version = 1

    def layers(self, state: GameState) -> dict[str, np.ndarray]:
        """Return each layer's value at each cell, as the last decision used them."""
        layers = self.states[0].layers[:, : state.layout.cell_count].copy()
        return {layer.name.lower(): layers[layer] for layer in Layer}

    def _maps(self) -> Sequence[InfluenceMap]:
        return [self.states[0].map]

    def _deciding_map(self) -> tuple[InfluenceMap, Legend]:
        return self.states[0].map, LEGEND
