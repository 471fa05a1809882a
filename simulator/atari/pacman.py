"""How Ms. Pac-Man moves on the 2600: on even frames, by one or two steps of a pixel."""

from ...game.atari import LEFT_EDGE, WIDTH
from ...game.direction import (
    DOWN,
    DOWN_RIGHT,
    LEFT,
    NONE,
    RIGHT,
    UP,
    UP_LEFT,
    UP_RIGHT,
    allows,
    is_horizontal,
    step_x,
    step_y,
)
from ...game.maze import Maze
from ...game.state import PacMan
from ...support.kernel import inlined

CHEWING = 2  # pixels that a dot costs her


@inlined
def move_pacman(pacman: PacMan, maze: Maze, stick: int, clock: int) -> None:
    _turn(pacman, maze, stick)
    if (clock & 3) != 0:
        twice = not is_horizontal(pacman.heading)
    elif pacman.chewing:
        pacman.chewing -= 1
        twice = False
    else:
        twice = True
    _advance(pacman, maze)
    if twice:
        _turn(pacman, maze, stick)
        _advance(pacman, maze)


@inlined
def _turn(pacman: PacMan, maze: Maze, stick: int) -> None:
    wanted = stick
    if stick > NONE:
        # A diagonal means its sideways half, unless she is already going that way.
        wanted = RIGHT if stick == UP_RIGHT or stick == DOWN_RIGHT else LEFT
        if wanted == pacman.heading:
            wanted = UP if stick == UP_RIGHT or stick == UP_LEFT else DOWN
    if allows(maze.exits[pacman.y, pacman.x], wanted):
        pacman.heading = wanted


@inlined
def _advance(pacman: PacMan, maze: Maze) -> None:
    if allows(maze.exits[pacman.y, pacman.x], pacman.heading):
        pacman.x = through_tunnel(pacman.x + step_x(pacman.heading))
        pacman.y += step_y(pacman.heading)


@inlined
def through_tunnel(x: int) -> int:
    if x < LEFT_EDGE:
        return x + WIDTH
    return x - WIDTH if x >= LEFT_EDGE + WIDTH else x
