"""Which way the board's ghosts choose: each one's target, and the turn toward it, a tile ahead."""

from ...game.arcade import MIDDLE, TILE, ArcadeWorld
from ...game.direction import NONE, UP, allows, is_horizontal, only_way, step_x, step_y
from ...game.maze import MAX_PIXELS, NEVER, Maze, onward_exits
from ...game.state import Game, Ghost, Mode
from ...game.world import GHOST_COUNT
from ...support.kernel import inlined, kernel
from ..dice import roll
from .motion import quickest_way, through_tunnel, tile_of

ORANGE, CYAN, PINK, RED = range(GHOST_COUNT)
SHY_TILES = 8  # orange makes for its corner when it is this near her


@inlined
def next_centre(ghost: Ghost, world: ArcadeWorld) -> tuple[int, int]:
    """The x and y of the tile's centre that it reaches next, or is on."""
    across, down = step_x(ghost.heading), step_y(ghost.heading)
    x = ghost.x + across * ((across * (MIDDLE - ghost.x)) & (TILE - 1))
    return through_tunnel(x, world), (ghost.y + down * ((down * (MIDDLE - ghost.y)) & (TILE - 1))) & (MAX_PIXELS - 1)


@inlined
def choices(ghost: Ghost, world: ArcadeWorld, maze: Maze) -> int:
    """The ways that it may take from its next centre, one bit each. There is always one."""
    x, y = next_centre(ghost, world)
    exits = maze.exits[y, x]
    heading = ghost.heading
    chosen_at = x - TILE * step_x(heading)
    in_tunnel = is_horizontal(heading) and not TILE < chosen_at < world.width - TILE and world.hides_tunnels
    return 1 << heading if exits == 0 or (in_tunnel and allows(exits, heading)) else onward_exits(exits, heading)


@kernel
def classic_turn(game: Game, world: ArcadeWorld, maze: Maze, index: int) -> int:
    """The way that the board's ghost takes from its next centre."""
    ghost = game.ghosts[index]
    ways = choices(ghost, world, maze)
    (x, y) = next_centre(ghost, world)
    if ghost.mode == Mode.EYES and world.custom and x == maze.cell_x[maze.cell_at[y, x]]:
        # Steering by sight, they might never get home in a user's maze.
        return quickest_way(maze, maze.cell_at[y, x], maze.exits[y, x], maze.door)
    if (ways & (ways - 1)) == 0:
        return only_way(ways)
    if ghost.edible:
        way = roll(game, 4)
        while not allows(ways, way):
            way = (way + 1) & 3  # clockwise, so that exits are not equally likely
        return way
    column, row = target(game, world, index)
    return nearest_way(ways, column - (x >> 3), row - (y >> 3), False)


@inlined
def nearest_way(ways: int, across: int, down: int, clockwise: bool) -> int:
    """The one of `ways` that ends nearest to a tile so far off. On the board, ties go up, left, down, right."""
    best = NONE
    least = 1 << 30
    for turn in range(4):
        way = turn if clockwise else -turn & 3
        distance = (across - step_x(way)) ** 2 + (down - step_y(way)) ** 2
        if allows(ways, way) and distance < least:
            best = way
            least = distance
    return best


@inlined
def target(game: Game, world: ArcadeWorld, index: int) -> tuple[int, int]:
    """The tile, as column and row, that a ghost steers for unless it is blue."""
    ghost = game.ghosts[index]
    heading = game.pacman.heading
    if ghost.mode == Mode.EYES:
        return (world.pen_x - 1) >> 3, world.mazes[game.maze].cell_y[world.mazes[game.maze].door] >> 3
    column, row = tile_of(game.pacman)
    x, y = next_centre(game.ghosts[RED] if index == CYAN else ghost, world)
    shy = index == ORANGE and ((x >> 3) - column) ** 2 + ((y >> 3) - row) ** 2 < SHY_TILES**2
    if ghost.mode != Mode.CHASE or shy:
        corner = 2 + roll(game, 4) if index >= PINK else index
        return world.corners[game.maze, corner, 0], world.corners[game.maze, corner, 1]
    # The board's overflow makes "ahead" up and to the left when she faces up.
    across, upright = step_x(heading) - int(heading == UP), step_y(heading)
    if index == PINK:
        return column + 4 * across, row + 4 * upright
    if index == CYAN:
        if game.ghosts[RED].mode == Mode.LEAVING:  # red's tile is the pen's middle until he is out
            x, y = world.pen_x - 1, world.pen_y
        return 2 * (column + 2 * across) - (x >> 3), 2 * (row + 2 * upright) - (y >> 3)
    return column, row


@kernel
def random_way(game: Game, exits: int) -> int:
    """One of the exits, drawn evenly. There must be at least one."""
    skip = roll(game, (exits & 1) + ((exits >> 1) & 1) + ((exits >> 2) & 1) + ((exits >> 3) & 1))
    for way in range(4):
        skip -= (exits >> way) & 1
        if skip < 0:
            return way
    return NONE


@inlined
def hunting_turn(game: Game, world: ArcadeWorld, ghost: Ghost, ways: int) -> int:
    """Of its `choices`, the one with the shortest route to her. The board's ghosts are not so clever."""
    maze = world.mazes[game.maze]
    (x, y) = next_centre(ghost, world)
    best = ghost.arcade.turn
    least = NEVER
    cell = maze.cell_at[y, x]
    her = maze.cell_at[game.pacman.y, game.pacman.x]
    for way in range(4):
        if allows(ways, way) and maze.onward[maze.neighbour[cell, way], way, her] < least:
            best = way
            least = maze.onward[maze.neighbour[cell, way], way, her]
    return best
