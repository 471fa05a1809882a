"""A platform of your own. From this folder: wakka play --game ring:RING --launch simulator --agent influence

The maze is one ring of dots. One ghost goes round it clockwise, at half her speed.
"""

from types import SimpleNamespace

from wakka.game.direction import DOWN, LEFT, RIGHT, UP, allows, only_way, step_x, step_y
from wakka.game.maze import DOOR, DOT, START, Cell, Geometry, lay_out, onward_exits
from wakka.game.platforms import Platform
from wakka.game.state import Game, Mode, Phase, has_dot, take_dot
from wakka.game.world import World, built_once
from wakka.simulator.rules import add_rules
from wakka.support.kernel import kernel
from wakka.support.record import Int16, Records

SIDE = 10  # cells
TILE = 8  # pixels


class RingWorld(World):
    dot_points: Int16  # a world's fields choose its rules, so it needs one of its own


@built_once
def ring_world() -> Records[RingWorld]:
    worlds = RingWorld.zeros()
    world = worlds[0]
    world.dot_points = 10
    world.last_level = 99
    world.tile_width = world.tile_height = TILE
    world.reach = TILE / 2
    headings = [way for way in (RIGHT, DOWN, LEFT, UP) for _ in range(SIDE)]
    cells = []
    x, y = TILE, TILE
    for index, way in enumerate(headings):
        cells.append(Cell(x, y, {0: START, 2 * SIDE: DOOR}.get(index, DOT)))
        x, y = x + TILE * step_x(way), y + TILE * step_y(way)
    edges = [(index, way, (index + 1) % len(cells)) for index, way in enumerate(headings)]
    lay_out(world.mazes[0], cells, edges, Geometry(speed_across=1.0, speed_upright=1.0, left=0, width=256))
    return worlds


@kernel
def start(game: Game, world: RingWorld, ghost_count: int) -> None:
    game.ghost_count = 1
    game.lives = 1
    start_level(game, world, 1)


@kernel
def start_level(game: Game, world: RingWorld, level: int) -> None:
    maze = world.mazes[0]
    game.level = level
    game.phase = Phase.PLAY
    game.dots[:] = maze.dots
    game.dots_left = maze.dot_count
    game.pacman.x, game.pacman.y = maze.cell_x[maze.start], maze.cell_y[maze.start]
    game.pacman.heading = RIGHT
    for ghost in game.ghosts:
        ghost.x, ghost.y = maze.cell_x[maze.door], maze.cell_y[maze.door]
        ghost.heading = DOWN
        ghost.mode = Mode.CHASE


@kernel
def step(game: Game, world: RingWorld, stick: int) -> None:
    game.clock += 1
    if game.phase == Phase.LEVEL_CHANGE:
        start_level(game, world, game.level + 1)
    elif game.phase == Phase.PLAY:
        _move_pacman(game, world, stick)
        _move_ghost(game, world)


@kernel
def _move_pacman(game: Game, world: RingWorld, stick: int) -> None:
    maze = world.mazes[0]
    her = game.pacman
    if allows(maze.exits[her.y, her.x], stick):
        her.heading = stick
    if allows(maze.exits[her.y, her.x], her.heading):
        her.x, her.y = her.x + step_x(her.heading), her.y + step_y(her.heading)
    if has_dot(game, maze.cell_at[her.y, her.x]):
        take_dot(game, maze.cell_at[her.y, her.x])
        game.score += world.dot_points
    if game.dots_left == 0:
        game.phase = Phase.LEVEL_CHANGE


@kernel
def _move_ghost(game: Game, world: RingWorld) -> None:
    ghost = game.ghosts[0]
    if game.clock % 2:
        ghost.heading = only_way(onward_exits(world.mazes[0].exits[ghost.y, ghost.x], ghost.heading))
        ghost.x, ghost.y = ghost.x + step_x(ghost.heading), ghost.y + step_y(ghost.heading)
    if abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y) < world.reach:
        game.phase = Phase.OVER
        game.lives = 0


add_rules(
    RingWorld,
    SimpleNamespace(
        start=start,
        start_level=start_level,
        step=step,
        pill_ticks=kernel(lambda game, world: 0),
        pacman_pace=kernel(lambda game, world: 1.0),
        ghost_pace=kernel(lambda game, world, index: 2.0),
        blue_pace=kernel(lambda game, world: 2.0),
        stray=kernel(lambda game, world, index, hunting: None),
    ),
)
RING = Platform("ring", rules_version=1, world_builder=ring_world)
