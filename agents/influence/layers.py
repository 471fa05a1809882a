"""The layers of the map that don't depend on her route: what each cell is worth, and when ghosts can be there."""

from ...game.direction import opposite
from ...game.maze import NEVER, NO_CELL, Maze, nearest_cell
from ...game.state import TICK, Game, Ghost, Mode, has_dot, is_eyes, is_roaming, laps_left
from ...game.world import GHOST_COUNT, World
from ...simulator.rules import blue_pace, fruit_points, ghost_pace, pill_ticks
from ...support.kernel import inlined, kernel
from ...support.record import Array
from ..ghost_timing import GhostModel, is_on_course, time_ghost
from .state import LAYERS, InfluenceState, Layer

LAP_FRAMES = 80  # round the pen, roughly
LAP_UNDER_WAY = 0.25  # what is taken to be left of it
USUAL_FRUIT = 1000  # points, of the one that `fruit_weight` prices
HUNTING_SHARE = 0.75  # of a pill's blue time: a ghost any further from the pill can't be caught


@kernel
def paint(agent: InfluenceState, game: Game, world: World, here: int) -> None:
    """The dots, pills, prey and fruit, and the ghosts' arrival times."""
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
    """Scales the dots' pull. It grows from 1 while she eats none, so that she can't stall."""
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
    """A pill repels her until enough ghosts are near it, and then attracts her."""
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
    maze = world.mazes[game.maze]
    ghost = game.ghosts[index]
    if is_eyes(ghost):
        return
    laps = laps_left(ghost) + LAP_UNDER_WAY if ghost.mode == Mode.PEN else 0.0
    blue = max(game.blue_ticks * TICK - TICK - agent.prey_margin, 0.0) if ghost.edible else 0.0
    model = GhostModel(
        pace=ghost_pace(game, world, index),
        blue_pace=blue_pace(game, world),
        harmless_for=blue,
        out_after=laps * LAP_FRAMES + abs(ghost.y - maze.cell_y[maze.door]),
        turns_back_after=NEVER,
        detour=1.0 if ghost.mode == Mode.CHASE else agent.danger_idle,
    )
    time_ghost(agent.arrival, maze, ghost, model)
    if not is_on_course(maze, ghost):
        return

    # The cell that it has just left is shut too, or she would run into it head on. Unless she is following it.
    back = opposite(ghost.heading)
    behind = maze.ahead[ghost.y, ghost.x, back]
    if behind != NO_CELL:
        pacman = game.pacman
        same_edge = maze.ahead[pacman.y, pacman.x, back] == behind
        nearer = maze.ahead_frames[pacman.y, pacman.x, back] < maze.ahead_frames[ghost.y, ghost.x, back]
        if not (same_edge and nearer):
            agent.arrival[behind] = min(agent.arrival[behind], blue)


@kernel
def paint_scent(agent: InfluenceState, game: Game, maze: Maze) -> float:
    """A slope down from the nearest food, felt past any ghost. Returns its fall in a frame of travel."""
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
