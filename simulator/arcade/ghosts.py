"""The board's own ghosts: which way each one turns, how it moves through the maze, and when it leaves the pen."""

from ...game.arcade import MAX_TILES, MIDDLE, TILE, TUNNEL, ArcadeWorld
from ...game.direction import DOWN, LEFT, NONE, RIGHT, UP, allows, is_horizontal, only_way, opposite, step_x, step_y
from ...game.maze import MAX_PIXELS, NEVER, Maze, onward_exits
from ...game.state import OWN_COUNTERS, Game, Ghost, Mode, PacMan, is_eyes, is_roaming, obey
from ...game.world import GHOST_COUNT
from ...support.kernel import inlined, kernel
from ..dice import roll
from .levels import (
    GHOST_PATTERNS,
    LAST_SLOW_LEVEL,
    Gait,
    elroy_of_level,
    end_pill,
    idle_limit_of_level,
    pen_limit_of_level,
    reversals_of_level,
    speed_row,
)
from .motion import hastened, on_centre, quickest_way, rotate, stride, through_tunnel, tile_of, to_centre

# Which way the board's ghosts choose: each one's target, and the turn toward it, a tile ahead.

ORANGE, CYAN, PINK, RED = range(GHOST_COUNT)
SHY_TILES = 8  # orange makes for its corner when it is this near her


@inlined
def next_centre(ghost: Ghost, world: ArcadeWorld) -> tuple[int, int]:
    """Return the x and y of the tile's centre that a ghost reaches next, or is on."""
    across, down = step_x(ghost.heading), step_y(ghost.heading)
    x = ghost.x + across * ((across * (MIDDLE - ghost.x)) & (TILE - 1))
    return through_tunnel(x, world), (ghost.y + down * ((down * (MIDDLE - ghost.y)) & (TILE - 1))) & (MAX_PIXELS - 1)


@inlined
def choices(ghost: Ghost, world: ArcadeWorld, maze: Maze) -> int:
    """Return the ways that a ghost may take from its next centre, one bit each. There is always one."""
    x, y = next_centre(ghost, world)
    exits = maze.exits[y, x]
    heading = ghost.heading
    chosen_at = x - TILE * step_x(heading)
    in_tunnel = is_horizontal(heading) and not TILE < chosen_at < world.width - TILE and world.hides_tunnels
    return 1 << heading if exits == 0 or (in_tunnel and allows(exits, heading)) else onward_exits(exits, heading)


@kernel
def classic_turn(game: Game, world: ArcadeWorld, maze: Maze, index: int) -> int:
    """Return the way that the board's ghost takes from its next centre."""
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
    """Return the way that ends nearest to the tile at this offset. On the board, ties go up, left, down, right."""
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
    """Return the tile, as column and row, that a ghost steers for unless it is blue."""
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
    """Draw one of the exits, evenly. There must be at least one."""
    skip = roll(game, (exits & 1) + ((exits >> 1) & 1) + ((exits >> 2) & 1) + ((exits >> 3) & 1))
    for way in range(4):
        skip -= (exits >> way) & 1
        if skip < 0:
            return way
    return NONE


@inlined
def hunting_turn(game: Game, world: ArcadeWorld, ghost: Ghost, ways: int) -> int:
    """Return the one of `ways` that has the shortest route to her. The board's ghosts are not so clever."""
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


# How the board's ghosts move through the maze: their speeds, their reversals, the opening and Elroy.

TUNNEL_CODE = ord(TUNNEL)


@inlined
def wave_mode(game: Game, index: int) -> Mode:
    """Return a hostile ghost's mode in this wave. In the opening, red and pink draw their targets at random."""
    if game.arcade.wave_clock >= reversals_of_level(game.level)[0] or (index == RED and game.arcade.elroy):
        return Mode.CHASE
    return Mode.WANDER if index >= PINK else Mode.SCATTER


@inlined
def run_waves(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """Advance the wave clock by a frame, and turn the ghosts back when a wave ends."""
    if game.ghosts[ORANGE].mode != Mode.PEN and not world.equal_speeds:
        game.arcade.elroy = elroy_of_level(game.level, maze.dot_count - game.dots_left)
        if game.arcade.elroy and is_roaming(game.ghosts[RED]):
            game.ghosts[RED].mode = Mode.CHASE
    if game.blue_ticks:
        return
    game.arcade.wave_clock += 1
    first, second = reversals_of_level(game.level)
    if game.arcade.wave_clock == first or (game.arcade.wave_clock & 0xFFFF) == second:  # the board's clock wraps
        for index in range(GHOST_COUNT):
            ghost = game.ghosts[index]
            ghost.arcade.reversing = True
            if is_roaming(ghost):
                ghost.mode = Mode.CHASE


@inlined
def is_in_tunnel(game: Game, world: ArcadeWorld, actor: PacMan | Ghost) -> bool:
    column, row = tile_of(actor)
    return world.tiles[game.maze, row, column & (MAX_TILES - 1)] == TUNNEL_CODE


@inlined
def gait_of(game: Game, world: ArcadeWorld, index: int) -> int:
    ghost = game.ghosts[index]
    if game.level <= LAST_SLOW_LEVEL and not world.equal_speeds and is_in_tunnel(game, world, ghost):
        return Gait.TUNNEL.value
    return Gait.BLUE.value if ghost.edible else hostile_gait(game, index)


@inlined
def hostile_gait(game: Game, index: int) -> int:
    """Return a ghost's step pattern when it is neither blue nor in a tunnel."""
    if index != RED or game.arcade.elroy == 0:
        return Gait.PLAIN.value
    return Gait.ELROY.value if game.arcade.elroy == 1 else Gait.ELROY_2.value


@inlined
def steps_due(game: Game, world: ArcadeWorld, index: int) -> int:
    """Give a ghost its half frame. Return the steps that it has to take through the maze."""
    ghost = game.ghosts[index]
    if not is_roaming(ghost):
        return int(is_eyes(ghost))
    gait = gait_of(game, world, index)
    if not rotate(GHOST_PATTERNS[speed_row(game, world), gait], ghost.arcade.rotations, gait):
        return 0
    return hastened(game.arcade.dynamics, index)


@inlined
def is_chasing(ghost: Ghost) -> bool:
    return ghost.mode == Mode.CHASE and not ghost.edible


@inlined
def move_ghost(game: Game, world: ArcadeWorld, maze: Maze, index: int) -> None:
    """Move a ghost a step through the maze. On a centre it takes the turn that it chose a tile before."""
    ghost = game.ghosts[index]
    late = game.arcade.dynamics.late
    if late and is_chasing(ghost) and to_centre(ghost) == TILE - late:
        ghost.arcade.turn = classic_turn(game, world, maze, index)
    if on_centre(ghost):
        way = opposite(ghost.heading) if ghost.arcade.reversing else ghost.arcade.turn
        if not allows(maze.exits[ghost.y, ghost.x], way):
            way = classic_turn(game, world, maze, index)
        if ghost.order and not ghost.arcade.reversing:
            way = obey(ghost, onward_exits(maze.exits[ghost.y, ghost.x], ghost.heading), way)
        ghost.heading = way
        ghost.arcade.turn = NONE
        ghost.arcade.reversing = False
    stride(ghost, world)
    if ghost.mode != Mode.EYES or ghost.y != maze.cell_y[maze.door]:
        return
    if ghost.x == world.pen_x or (world.custom and ghost.x == maze.cell_x[maze.door]):
        ghost.mode = Mode.ENTERING
        ghost.heading = DOWN


@inlined
def is_choosing(game: Game, index: int) -> bool:
    ghost = game.ghosts[index]
    return ghost.arcade.turn == NONE and (is_roaming(ghost) or ghost.mode == Mode.EYES)


@inlined
def choose_turns(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """Choose each ghost's next turn by where everyone stands at the frame's end, as the board does."""
    for index in range(game.ghost_count):
        if is_choosing(game, index):
            game.ghosts[index].arcade.turn = classic_turn(game, world, maze, index)


# The pen: who waits in it, what frees them, and the ways in and out.

SHARED_LIMITS = (32, 17, 7)  # dots after a death, for orange, cyan and pink
NOBODY = -1


@inlined
def home_x(world: ArcadeWorld, index: int) -> int:
    return world.pen_x + 2 * TILE * world.roomy * (int(index == ORANGE) - int(index == CYAN))


@inlined
def place_ghosts(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """Put the ghosts where a life or a level starts."""
    game.arcade.wave_clock = game.arcade.idle = game.arcade.elroy = 0
    game.arcade.pen_rests = True
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        ghost.x, ghost.y = home_x(world, index), world.pen_y
        ghost.heading = DOWN if index == PINK else UP
        ghost.mode = Mode.PEN
        ghost.edible = False
        ghost.arcade.reversing = False
        for gait in range(Gait.ELROY_2.value + 1):
            ghost.arcade.rotations[gait] = 0
    _come_out(game, maze, RED)


@inlined
def _come_out(game: Game, maze: Maze, index: int) -> None:
    ghost = game.ghosts[index]
    ghost.y = maze.cell_y[maze.door]
    ghost.heading = LEFT
    ghost.mode = wave_mode(game, index)
    ghost.arcade.turn = NONE


@inlined
def _next_to_leave(game: Game) -> int:
    for index in range(min(PINK, game.ghost_count - 1), -1, -1):
        if game.ghosts[index].mode == Mode.PEN:
            return index
    return NOBODY


@inlined
def count_dot(game: Game) -> None:
    game.arcade.idle = 0
    if game.arcade.shared_dots != OWN_COUNTERS:
        game.arcade.shared_dots += 1
    elif _next_to_leave(game) != NOBODY:
        counter = game.ghosts[_next_to_leave(game)].arcade
        counter.dots = min(counter.dots + 1, 127)


@inlined
def run_no_dot_timer(game: Game) -> None:
    """Advance the timer that frees the next ghost when she eats no dot. It runs even in a catch's freeze."""
    game.arcade.idle += 1
    if game.arcade.idle >= idle_limit_of_level(game.level):
        game.arcade.idle = 0
        if _next_to_leave(game) != NOBODY:
            game.ghosts[_next_to_leave(game)].mode = Mode.LEAVING


@inlined
def run_pen(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """Advance the ghosts in the pen by a frame of play."""
    run_no_dot_timer(game)
    for index in range(game.ghost_count):
        if Mode.PEN <= game.ghosts[index].mode <= Mode.LEAVING:
            _wait_or_leave(game, world, maze, index)
    game.arcade.pen_rests = not game.arcade.pen_rests


@kernel
def _wait_or_leave(game: Game, world: ArcadeWorld, maze: Maze, index: int) -> None:
    ghost = game.ghosts[index]
    if ghost.mode == Mode.PEN and _is_freed(game, index):
        ghost.mode = Mode.LEAVING
    if game.arcade.pen_rests:
        return
    if ghost.mode == Mode.PEN:
        if world.roomy:
            if (ghost.y - world.pen_y) * (1 if ghost.heading == DOWN else -1) >= MIDDLE:
                ghost.heading = opposite(ghost.heading)
            stride(ghost, world)
        return
    ghost.heading = RIGHT if ghost.x < world.pen_x else LEFT if ghost.x > world.pen_x else UP
    stride(ghost, world)
    if ghost.x == world.pen_x and ghost.y <= maze.cell_y[maze.door]:
        _come_out(game, maze, index)


@inlined
def _is_freed(game: Game, index: int) -> bool:
    if index == RED:
        return True
    if game.arcade.shared_dots == OWN_COUNTERS:
        return game.ghosts[index].arcade.dots >= pen_limit_of_level(game.level, index)
    if game.arcade.shared_dots != SHARED_LIMITS[index]:
        return False
    if index == ORANGE:
        game.arcade.shared_dots = OWN_COUNTERS
    return index != ORANGE


@kernel
def enter_pen(game: Game, world: ArcadeWorld, index: int) -> None:
    """Move eyes a step into the pen: down to the floor, and along to their own side, where they come alive."""
    ghost = game.ghosts[index]
    floor = world.pen_y + MIDDLE * world.roomy
    home = home_x(world, index)
    if ghost.y < floor or ghost.x != home:
        ghost.heading = DOWN if ghost.y < floor else RIGHT if ghost.x < home else LEFT
        stride(ghost, world)
    if ghost.y >= floor and ghost.x == home:
        ghost.mode = Mode.LEAVING if index == RED else Mode.PEN
        ghost.heading = UP
        if not _any_blue_or_eyes(game):
            end_pill(game)


@inlined
def _any_blue_or_eyes(game: Game) -> bool:
    for index in range(game.ghost_count):
        if game.ghosts[index].edible or is_eyes(game.ghosts[index]):
            return True
    return False
