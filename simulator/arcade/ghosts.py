"""The arcade's own ghosts: the pen, the waves of scatter and chase, and each one's target."""

from ...game.arcade import PEN_DEPTH, TILE, TUNNEL, ArcadeWorld
from ...game.direction import DOWN, LEFT, NONE, UP, allows, opposite, step_x, step_y
from ...game.kernel import inlined, kernel
from ...game.maze import Maze, onward_exits
from ...game.state import Game, Ghost, Mode, is_eyes, is_roaming
from ...game.world import GHOST_COUNT
from ..dice import roll
from .motion import EVEN_SPEED, gear, on_centre, quickest_way, stride, strides

ORANGE, CYAN, PINK, RED = range(GHOST_COUNT)
CORNERS = (3, 2, 0, 1)  # clockwise from the top left
LAPS = (6, 3, 0, 0)  # of the pen, at the start of a life
LAP_FRAMES = 80
FIRST_CHASE, SECOND_SCATTER, LAST_WAVE = 7 * 60, 27 * 60, 32 * 60  # frames into a life
EYES_SPEED, PEN_SPEED = 64, 16
SHY_TILES = 8  # orange makes for its corner when it is this near her
TUNNEL_CODE = ord(TUNNEL)


@inlined
def place_ghosts(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    game.wave_clock = 0
    roomy = world.pen_y - maze.cell_y[maze.door] == PEN_DEPTH * TILE and 2 * TILE < world.pen_x < world.width - 2 * TILE
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        ghost.x = world.pen_x + 2 * TILE * roomy * (int(index == ORANGE) - int(index == CYAN))
        ghost.y, ghost.heading, ghost.mode = world.pen_y, UP, Mode.PEN
        ghost.edible, ghost.corner, ghost.count = False, CORNERS[index], LAPS[index]
    red = game.ghosts[RED]
    red.y, red.heading, red.mode = maze.cell_y[maze.door], LEFT, Mode.WANDER


@inlined
def wave_mode(game: Game, index: int) -> Mode:
    """While the others scatter, red and pink turn at random, which is why no pattern beats the game."""
    if FIRST_CHASE <= game.wave_clock < SECOND_SCATTER or game.wave_clock >= LAST_WAVE:
        return Mode.CHASE
    return Mode.WANDER if index >= PINK else Mode.SCATTER


@inlined
def run_waves(game: Game) -> None:
    if game.blue_ticks or game.wave_clock >= LAST_WAVE:
        return
    game.wave_clock += 1
    if game.wave_clock == FIRST_CHASE or game.wave_clock == SECOND_SCATTER or game.wave_clock == LAST_WAVE:
        for index in range(GHOST_COUNT):
            ghost = game.ghosts[index]
            if is_roaming(ghost):
                ghost.mode, ghost.heading = wave_mode(game, index), opposite(ghost.heading)


@inlined
def ghost_strides(game: Game, world: ArcadeWorld, index: int) -> int:
    ghost = game.ghosts[index]
    if not is_roaming(ghost):
        speed = EYES_SPEED if is_eyes(ghost) else PEN_SPEED
    elif world.thesis:
        speed = EVEN_SPEED
    elif world.tiles[game.maze, ghost.y // TILE, ghost.x // TILE] == TUNNEL_CODE:
        speed = 16 + 2 * gear(game)
    elif ghost.edible:
        speed = 20 + 2 * gear(game)
    else:
        speed = 30 + 4 * gear(game)
        if index == RED:  # it speeds up twice as the dots run out
            few = 10 * min(game.level + 1, 6)
            speed += 2 * (game.dots_left <= few) + 2 * (2 * game.dots_left <= few)
    return strides(game, speed)


@inlined
def move_ghost(game: Game, world: ArcadeWorld, maze: Maze, index: int) -> None:
    """One stride."""
    ghost = game.ghosts[index]
    if ghost.mode > Mode.CHASE and ghost.mode != Mode.EYES:
        _cross_pen(game, world, maze, index)
        return
    if on_centre(ghost):
        if ghost.mode == Mode.EYES and maze.cell_at[ghost.y, ghost.x] == maze.door:
            ghost.mode = Mode.ENTERING
            return
        ghost.heading = classic_turn(game, world, maze, index)
    stride(ghost, world)


@kernel
def classic_turn(game: Game, world: ArcadeWorld, maze: Maze, index: int) -> int:
    ghost = game.ghosts[index]
    exits = maze.exits[ghost.y, ghost.x]
    if ghost.mode == Mode.EYES:
        return quickest_way(maze, maze.cell_at[ghost.y, ghost.x], exits, maze.door)
    exits = onward_exits(exits, ghost.heading)
    if ghost.edible or ghost.mode == Mode.WANDER:
        return random_way(game, exits)
    column, row = target(game, world, index)
    best, least = NONE, 1 << 30
    for turn in range(4):
        way = -turn & 3  # ties go up, left, down, right
        across, upright = ghost.x // TILE + step_x(way) - column, ghost.y // TILE + step_y(way) - row
        if allows(exits, way) and across * across + upright * upright < least:
            best, least = way, across * across + upright * upright
    return best


@inlined
def target(game: Game, world: ArcadeWorld, index: int) -> tuple[int, int]:
    """The tile, as column and row, that a scattering or chasing ghost steers for."""
    ghost, heading = game.ghosts[index], game.pacman.heading
    column, row = game.pacman.x // TILE, game.pacman.y // TILE
    shy = index == ORANGE and (ghost.x // TILE - column) ** 2 + (ghost.y // TILE - row) ** 2 < SHY_TILES**2
    if ghost.mode == Mode.SCATTER or shy:
        right, low = ghost.corner == 1 or ghost.corner == 2, ghost.corner >= 2
        return (world.width // TILE - 1) * right, world.height // TILE if low else -3
    # The arcade's overflow makes "ahead" up and to the left when she faces up.
    across, upright = step_x(heading) - int(heading == UP), step_y(heading)
    if index == PINK:
        return column + 4 * across, row + 4 * upright
    if index == CYAN:
        red = game.ghosts[RED]
        return 2 * (column + 2 * across) - red.x // TILE, 2 * (row + 2 * upright) - red.y // TILE
    return column, row


@kernel
def random_way(game: Game, exits: int) -> int:
    """Each of the exits, of which there must be one, is as likely."""
    skip = roll(game, (exits & 1) + (exits >> 1 & 1) + (exits >> 2 & 1) + (exits >> 3 & 1))
    for way in range(4):
        skip -= exits >> way & 1
        if skip < 0:
            return way
    return NONE


@kernel
def _cross_pen(game: Game, world: ArcadeWorld, maze: Maze, index: int) -> None:
    ghost: Ghost = game.ghosts[index]
    if ghost.mode == Mode.PEN:
        if ghost.count == 0:
            ghost.mode = Mode.LEAVING
        elif game.clock % LAP_FRAMES < 32 // PEN_SPEED:  # true for one stride a lap
            ghost.count -= 1
    elif ghost.x != world.pen_x:
        ghost.x += 1 if ghost.x < world.pen_x else -1
    elif ghost.mode == Mode.ENTERING:
        if ghost.y == world.pen_y:
            ghost.mode = Mode.LEAVING
        else:
            ghost.y, ghost.heading = ghost.y + 1, DOWN
    elif ghost.y > maze.cell_y[maze.door]:
        ghost.y, ghost.heading = ghost.y - 1, UP
    else:
        ghost.mode, ghost.heading = wave_mode(game, index), LEFT
