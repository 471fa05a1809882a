"""The pen: who waits in it, what frees them, and the ways in and out."""

from ...game.arcade import MIDDLE, TILE, ArcadeWorld
from ...game.direction import DOWN, LEFT, NONE, RIGHT, UP, opposite
from ...game.maze import Maze
from ...game.platform_state import OWN_COUNTERS
from ...game.state import Game, Mode, is_eyes
from ...game.world import GHOST_COUNT
from ...support.kernel import inlined, kernel
from .ghosts import wave_mode
from .levels import Gait, idle_limit_of_level, pen_limit_of_level
from .motion import stride
from .steering import CYAN, ORANGE, PINK, RED
from .timers import end_pill

SHARED_LIMITS = (32, 17, 7)  # dots after a death, for orange, cyan and pink
NOBODY = -1


@inlined
def home_x(world: ArcadeWorld, index: int) -> int:
    return world.pen_x + 2 * TILE * world.roomy * (int(index == ORANGE) - int(index == CYAN))


@inlined
def place_ghosts(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """Puts the ghosts where a life or a level starts."""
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
    """Advances the timer that frees the next ghost when she eats no dot. It runs even in a catch's freeze."""
    game.arcade.idle += 1
    if game.arcade.idle >= idle_limit_of_level(game.level):
        game.arcade.idle = 0
        if _next_to_leave(game) != NOBODY:
            game.ghosts[_next_to_leave(game)].mode = Mode.LEAVING


@inlined
def run_pen(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """Advances the ghosts in the pen by a frame of play."""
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
    """One step of eyes: down to the floor, along to their own side, and alive again."""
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
