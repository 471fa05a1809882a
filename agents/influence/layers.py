"""The layers of the map that don't depend on her route: what each cell is worth, and when ghosts can be there."""

from ...game.direction import opposite
from ...game.maze import NEVER, NO_CELL, Maze, nearest_cell
from ...game.state import TICK, Game, Ghost, Mode, has_dot, is_roaming, laps_left
from ...game.world import GHOST_COUNT, World
from ...simulator.rules import fruit_points, pill_ticks
from ...support.kernel import inlined, kernel
from ...support.record import Array
from .mind import LAYERS, InfluenceMind, Layer

LAP_FRAMES = 80  # round the pen, roughly


@kernel
def paint(mind: InfluenceMind, game: Game, world: World, here: int) -> None:
    maze = world.mazes[game.maze]
    for cell in range(maze.cell_count):
        mind.arrival[cell] = NEVER
        for layer in range(LAYERS):
            mind.layers[layer, cell] = 0.0
    _paint_dots(mind, game, maze)
    _paint_pills(mind, game, world, maze)
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        if ghost.edible and is_roaming(ghost):
            _paint_prey(mind, game, maze, ghost, here)
        _time_ghost(mind, game, world, ghost, world.ghost_pace[index])
    if game.fruit.present:
        worth = mind.fruit_weight * (fruit_points(game, world) / 1000) ** 0.5
        mind.layers[Layer.FRUIT.value, game.fruit.toward] += worth / 2
        mind.layers[Layer.FRUIT.value, nearest_cell(maze, game.fruit.x, game.fruit.y)] += worth / 2


@inlined
def appetite(mind: InfluenceMind) -> float:
    return 1 + mind.hunger / mind.patience


@inlined
def _paint_dots(mind: InfluenceMind, game: Game, maze: Maze) -> None:
    for cell in range(maze.cell_count):
        if has_dot(game, cell) and not maze.is_pill[cell]:
            beside = 0
            for way in range(4):
                other = maze.neighbour[cell, way]
                beside += other != NO_CELL and has_dot(game, other)
            mind.layers[Layer.DOTS.value, cell] = appetite(mind) * (1 + mind.dot_stray * (beside == 0))


@inlined
def _paint_pills(mind: InfluenceMind, game: Game, world: World, maze: Maze) -> None:
    # With little blue time, only ghosts that are very near can be caught.
    reach = min(mind.pill_range, pill_ticks(game, world) * TICK * 0.75)
    wanted = mind.pill_crowd * game.ghost_count / GHOST_COUNT - (appetite(mind) - 1)
    for index in range(maze.pill_count):
        pill = maze.pills[index]
        if not has_dot(game, pill):
            continue
        crowd = 0.0
        for other in range(game.ghost_count):
            ghost = game.ghosts[other]
            if is_roaming(ghost) and not ghost.edible:
                crowd += 1 / (1 + (maze.travel[pill, cell_of(maze, ghost)] / reach) ** 2)
        mind.layers[Layer.PILLS.value, pill] = mind.pill_weight * (crowd - wanted)


@inlined
def cell_of(maze: Maze, ghost: Ghost) -> int:
    cell = maze.cell_at[ghost.y, ghost.x]
    return maze.door if cell == NO_CELL else cell


@inlined
def _paint_prey(mind: InfluenceMind, game: Game, maze: Maze, ghost: Ghost, here: int) -> None:
    cell = cell_of(maze, ghost)
    chase = maze.travel[here, cell]
    ahead = maze.ahead[ghost.y, ghost.x, ghost.heading]
    if ahead != NO_CELL:
        if maze.onward[ahead, ghost.heading, here] > maze.travel[ahead, here]:
            chase *= mind.prey_flight
        if cell == here:
            cell = ahead
    if chase + mind.prey_margin < game.blue_ticks * TICK:
        mind.layers[Layer.PREY.value, cell] += mind.prey_weight * (1 + game.ghosts_eaten)


@inlined
def _time_ghost(mind: InfluenceMind, game: Game, world: World, ghost: Ghost, pace: float) -> None:
    """Lower each cell's arrival time to this ghost's, if it would be hostile by then."""
    maze = world.mazes[game.maze]
    blue = max(game.blue_ticks * TICK - TICK - mind.prey_margin, 0.0) if ghost.edible else 0.0
    ahead = maze.ahead[ghost.y, ghost.x, ghost.heading]
    if not is_roaming(ghost) or ahead == NO_CELL:
        if ghost.mode <= Mode.LEAVING:
            laps = laps_left(ghost) + 0.25 if ghost.mode == Mode.PEN else 0
            out = laps * LAP_FRAMES + abs(ghost.y - maze.cell_y[maze.door])
            for cell in range(maze.cell_count):
                mind.arrival[cell] = min(mind.arrival[cell], max(out + pace * maze.travel[maze.door, cell], blue))
        return

    lead = maze.ahead_frames[ghost.y, ghost.x, ghost.heading]
    head_start = blue * (1 - pace / world.blue_pace)
    slowing = 1.0 if ghost.mode == Mode.CHASE else mind.danger_idle
    for cell in range(maze.cell_count):
        time = pace * (lead + maze.onward[ahead, ghost.heading, cell])
        time += max(time - 2 * TICK, 0) * (slowing - 1)
        mind.arrival[cell] = min(mind.arrival[cell], max(time + head_start, blue))

    # The cell that it has just left is shut too, or she would run into it head on. Unless she is following it.
    back = opposite(ghost.heading)
    behind = maze.ahead[ghost.y, ghost.x, back]
    if behind != NO_CELL:
        pacman = game.pacman
        following = maze.ahead[pacman.y, pacman.x, back] == behind and (
            maze.ahead_frames[pacman.y, pacman.x, back] < maze.ahead_frames[ghost.y, ghost.x, back]
        )
        if not following:
            mind.arrival[behind] = min(mind.arrival[behind], blue)


@kernel
def paint_scent(mind: InfluenceMind, game: Game, maze: Maze) -> float:
    """A slope down from the nearest food, felt past any ghost. Returns its fall in a frame of travel."""
    to_food, to_pill = mind.to_food[: maze.cell_count], mind.to_pill[: maze.cell_count]
    to_food[:] = to_pill[:] = NEVER
    for cell in range(maze.cell_count):
        if mind.layers[Layer.PREY.value, cell] + mind.layers[Layer.FRUIT.value, cell] > 0:
            _spread(to_food, maze, cell)
    hunting = to_food[0] < NEVER
    for cell in range(maze.cell_count):
        if has_dot(game, cell) and maze.is_pill[cell]:
            _spread(to_pill, maze, cell)
        elif has_dot(game, cell) and not hunting:
            _spread(to_food, maze, cell)
    if to_food[0] == NEVER:
        to_food = to_pill
    pull, lure = mind.scent_weight * appetite(mind), 0.0
    for index in range(game.ghost_count):
        if game.ghosts[index].mode == Mode.CHASE and to_pill[0] < NEVER:
            lure += mind.scent_lure
    for cell in range(maze.cell_count):
        mind.layers[Layer.SCENT.value, cell] = -pull * to_food[cell] - lure * to_pill[cell]
    return pull + lure


@inlined
def _spread(nearest: Array, maze: Maze, source: int) -> None:
    travel = maze.travel[source]
    for cell in range(len(nearest)):
        nearest[cell] = travel[cell] if travel[cell] < nearest[cell] else nearest[cell]
