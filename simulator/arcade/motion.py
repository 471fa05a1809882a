"""The arcade's tiles and step patterns, and how Ms. Pac-Man moves."""

from ...game.arcade import MIDDLE, TILE, ArcadeWorld
from ...game.direction import DOWN_RIGHT, LEFT, NONE, RIGHT, UP_RIGHT, allows, is_horizontal, step_x, step_y
from ...game.maze import MAX_PIXELS, NEVER, Maze
from ...game.state import HER, WHOLE_STEP, Dynamics, Game, Ghost, PacMan
from ...support.kernel import inlined
from ...support.record import Array
from .levels import HER_PATTERNS, speed_row

TURNING_SLACK = 1  # pixels from a tile's centre, within which she can turn if she can't cut corners


@inlined
def tile_of(actor: PacMan | Ghost) -> tuple[int, int]:
    """Return an actor's column and row. In a tunnel the columns run on past the screen."""
    return (actor.x - 1) >> 3, actor.y >> 3


@inlined
def on_centre(actor: PacMan | Ghost) -> bool:
    return (actor.x & (TILE - 1)) == MIDDLE and (actor.y & (TILE - 1)) == MIDDLE


@inlined
def to_centre(ghost: Ghost) -> int:
    """Return the pixels to a ghost's next centre, which is 0 on one."""
    return (step_x(ghost.heading) * (MIDDLE - ghost.x) + step_y(ghost.heading) * (MIDDLE - ghost.y)) & (TILE - 1)


@inlined
def through_tunnel(x: int, world: ArcadeWorld) -> int:
    span = world.right + 1 - world.left
    return x + span if x < world.left else x - span if x > world.right else x


@inlined
def stride(actor: PacMan | Ghost, world: ArcadeWorld) -> None:
    actor.x = through_tunnel(actor.x + step_x(actor.heading), world)
    actor.y = (actor.y + step_y(actor.heading)) & (MAX_PIXELS - 1)  # one that was misread may be inside a wall


@inlined
def rotate(pattern: int, rotations: Array, which: int) -> bool:
    """Give a step pattern its half frame. Return whether that is a step."""
    done = rotations[which]
    rotations[which] = (done + 1) & 31
    return ((pattern >> (31 - done)) & 1) == 1


@inlined
def hastened(dynamics: Dynamics, mover: int) -> int:
    """Return the steps that a mover takes for one of the board's. With haste, that is now and then two, or none."""
    if dynamics.haste[mover] == 0:
        return 1
    lead = dynamics.lead[mover] + dynamics.haste[mover]
    extra = int(lead >= WHOLE_STEP) - int(lead <= -WHOLE_STEP)
    dynamics.lead[mover] = lead - extra * WHOLE_STEP
    return 1 + extra


@inlined
def speed_share(dynamics: Dynamics, mover: int) -> float:
    """Return a mover's speed, divided by what it would be on the board."""
    return 1 + dynamics.haste[mover] / WHOLE_STEP


@inlined
def off_centre(pacman: PacMan) -> tuple[int, int]:
    """Return how far she is to the right of her tile's centre, and below it."""
    return ((pacman.x - 1) & (TILE - 1)) + 1 - MIDDLE, (pacman.y & (TILE - 1)) - MIDDLE


@inlined
def quickest_way(maze: Maze, cell: int, exits: int, goal: int) -> int:
    best = NONE
    least = NEVER
    for way in range(4):
        if allows(exits, way) and maze.travel[goal, maze.neighbour[cell, way]] < least:
            best = way
            least = maze.travel[goal, maze.neighbour[cell, way]]
    return best


@inlined
def move_pacman(game: Game, world: ArcadeWorld, maze: Maze, stick: int) -> bool:
    """Advance her by half a frame. Return whether she had a step to take."""
    pacman = game.pacman
    on_pill = int(game.blue_ticks > 0)
    if pacman.chewing:
        pacman.chewing -= 1
        return False
    if not rotate(HER_PATTERNS[speed_row(game, world), on_pill], pacman.arcade.rotations, on_pill):
        return False
    for _ in range(hastened(game.arcade.dynamics, HER)):
        step_pacman(pacman, world, maze, stick, game.arcade.dynamics.square_turns)
    return True


@inlined
def step_pacman(pacman: PacMan, world: ArcadeWorld, maze: Maze, stick: int, square_turns: bool) -> None:
    """Move her a pixel: the stick's way if that is open, or else on. Off the centre line, she also moves toward it."""
    if stick > NONE:
        # The board looks at left, right, up and down in turn, so it never sees a diagonal's upright half.
        stick = RIGHT if stick == UP_RIGHT or stick == DOWN_RIGHT else LEFT
    exits = maze.exits[pacman.y, pacman.x]
    across, down = off_centre(pacman)
    would_cut = abs(down if is_horizontal(stick) else across) > TURNING_SLACK
    if allows(exits, stick) and not (square_turns and would_cut):
        pacman.heading = stick
    heading = pacman.heading
    if allows(exits, heading) or across * step_x(heading) + down * step_y(heading) < 0:
        if is_horizontal(heading):
            pacman.y -= int(down > 0) - int(down < 0)
        else:
            pacman.x -= int(across > 0) - int(across < 0)
        stride(pacman, world)
