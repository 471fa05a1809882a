"""How the board's ghosts move through the maze: their speeds, their reversals, the opening and Elroy."""

from ...game.arcade import MAX_TILES, TILE, TUNNEL, ArcadeWorld
from ...game.direction import DOWN, NONE, allows, opposite
from ...game.maze import Maze, onward_exits
from ...game.state import Game, Ghost, Mode, PacMan, is_eyes, is_roaming, obey
from ...game.world import GHOST_COUNT
from ...support.kernel import inlined
from .levels import GHOST_PATTERNS, LAST_SLOW_LEVEL, Gait, elroy_of_level, reversals_of_level, speed_row
from .motion import hastened, on_centre, rotate, stride, tile_of, to_centre
from .steering import ORANGE, PINK, RED, classic_turn

TUNNEL_CODE = ord(TUNNEL)


@inlined
def wave_mode(game: Game, index: int) -> Mode:
    """A hostile ghost's mode, by the wave. In the opening, red and pink draw their targets at random."""
    if game.arcade.wave_clock >= reversals_of_level(game.level)[0] or (index == RED and game.arcade.elroy):
        return Mode.CHASE
    return Mode.WANDER if index >= PINK else Mode.SCATTER


@inlined
def run_waves(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """Advances the wave clock by a frame, and turns the ghosts back when a wave ends."""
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
    """A ghost's step pattern when it is neither blue nor in a tunnel."""
    if index != RED or game.arcade.elroy == 0:
        return Gait.PLAIN.value
    return Gait.ELROY.value if game.arcade.elroy == 1 else Gait.ELROY_2.value


@inlined
def steps_due(game: Game, world: ArcadeWorld, index: int) -> int:
    """Give a ghost its half frame. Returns the steps that it has to take through the maze."""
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
    """One step of a ghost in the maze. On a centre it takes the turn that it chose a tile before."""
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
    """Chooses each ghost's next turn by where everyone stands at the frame's end, as the board does."""
    for index in range(game.ghost_count):
        if is_choosing(game, index):
            game.ghosts[index].arcade.turn = classic_turn(game, world, maze, index)
