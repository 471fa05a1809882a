"""One frame of the arcade game: pauses, eating, collisions, scoring, lives and levels."""

from ...game.arcade import MIDDLE, TILE, ArcadeWorld
from ...game.direction import LEFT
from ...game.maze import DOT_WORDS, NO_CELL, Maze
from ...game.state import HER, OWN_COUNTERS, TICK, Game, Mode, Phase, award, has_dot, is_eyes, is_roaming, take_dot
from ...game.world import DOT_POINTS, FIRST_GHOST_POINTS, FRUIT_POINTS, GHOST_COUNT, LIVES, PILL_POINTS
from ...support.kernel import inlined, kernel
from .fruit import FRUIT_AFTER_DOTS, draw_kind, move_fruit, release_fruit, run_fruit_timer, take_fruit
from .ghosts import (
    choices,
    choose_turns,
    classic_turn,
    count_dot,
    enter_pen,
    hostile_gait,
    hunting_turn,
    is_choosing,
    move_ghost,
    place_ghosts,
    random_way,
    run_no_dot_timer,
    run_pen,
    run_waves,
    steps_due,
)
from .levels import (
    DYING_FRAMES,
    EATING_FRAMES,
    GHOST_SPEEDS,
    HER_SPEEDS,
    LEVEL_CHANGE_FRAMES,
    OPENING_FRAMES,
    READY_FRAMES,
    Gait,
    blue_time,
    end_pill,
    maze_of_level,
    pause,
    pause_left,
    pill_frames,
    set_blue_time,
    speed_row,
    to_beat,
)
from .motion import move_pacman, speed_share, tile_of

DOT_CHEWING, PILL_CHEWING = 2, 7  # half frames
NEAR = 3  # pixels on each axis, within which she catches a fruit, or on a pill meets a ghost


@inlined
def pill_ticks(game: Game, world: ArcadeWorld) -> int:
    return pill_frames(game) // TICK


@inlined
def pacman_pace(game: Game, world: ArcadeWorld) -> float:
    return HER_SPEEDS[0, 0] / _her_speed(game, world)


@inlined
def ghost_pace(game: Game, world: ArcadeWorld, index: int) -> float:
    speed = GHOST_SPEEDS[speed_row(game, world), hostile_gait(game, index)]
    return _her_speed(game, world) / (speed * speed_share(game.arcade.dynamics, index))


@inlined
def blue_pace(game: Game, world: ArcadeWorld) -> float:
    return _her_speed(game, world) / GHOST_SPEEDS[speed_row(game, world), Gait.BLUE.value]


@inlined
def _her_speed(game: Game, world: ArcadeWorld) -> float:
    return HER_SPEEDS[speed_row(game, world), 0] * speed_share(game.arcade.dynamics, HER)


@kernel
def stray(game: Game, world: ArcadeWorld, index: int, hunting: bool) -> None:
    ghost = game.ghosts[index]
    ways = choices(ghost, world, world.mazes[game.maze])
    if ways & (ways - 1) and is_roaming(ghost) and not ghost.edible:
        ghost.arcade.turn = hunting_turn(game, world, ghost, ways) if hunting else random_way(game, ways)


@inlined
def start(game: Game, world: ArcadeWorld, ghost_count: int) -> None:
    """Set up a new game. The caller seeds `game.dice`."""
    game.ghost_count = ghost_count
    game.lives = LIVES
    game.score = 0
    game.clock = 0
    start_level(game, world, 1)
    pause(game, Phase.INTRO, OPENING_FRAMES)


@kernel
def start_level(game: Game, world: ArcadeWorld, level: int) -> None:
    game.level = level
    game.maze = maze_of_level(level)
    draw_kind(game)
    game.dots_left = world.mazes[game.maze].dot_count
    for word in range(DOT_WORDS):
        game.dots[word] = world.mazes[game.maze].dots[word]
    start_life(game, world)
    game.arcade.shared_dots = OWN_COUNTERS
    for index in range(GHOST_COUNT):
        game.ghosts[index].arcade.dots = 0


@kernel
def start_life(game: Game, world: ArcadeWorld) -> None:
    """Put everyone back at the start, as after a death."""
    maze = world.mazes[game.maze]
    pacman = game.pacman
    pacman.x, pacman.y = world.start_x, maze.cell_y[maze.start]
    pacman.heading = LEFT
    pacman.chewing = int(not world.equal_speeds)  # the board clears this timer to 0, which means a half frame
    pacman.arcade.rotations[0] = pacman.arcade.rotations[1] = 0
    place_ghosts(game, world, maze)
    game.fruit.present = False
    game.fruit.arcade.points_frames = 0
    game.ghosts_eaten = 0
    game.arcade.shared_dots = 0
    set_blue_time(game, 0)
    pause(game, Phase.INTRO, to_beat(game, world, READY_FRAMES))


@kernel
def step(game: Game, world: ArcadeWorld, stick: int) -> None:
    """Advance one frame, with the joystick at `stick` and the classic ghosts."""
    if not open_frame(game, world):
        return
    maze = world.mazes[game.maze]
    for _ in range(2):
        if not open_half(game, world, maze, stick):
            return
        for index in range(game.ghost_count):
            for _ in range(steps_due(game, world, index)):
                step_ghost(game, world, maze, index)
        close_half(game, world, maze)
    close_frame(game, world, maze)
    choose_turns(game, world, maze)


@inlined
def open_frame(game: Game, world: ArcadeWorld) -> bool:
    """Count down any pause. Return whether the frame is one of play."""
    game.clock += 1
    run_fruit_timer(game, 1)
    if game.phase == Phase.PLAY:
        return True
    if game.phase != Phase.OVER:
        _sit_out(game, world)
    return False


@kernel
def _sit_out(game: Game, world: ArcadeWorld) -> None:
    maze = world.mazes[game.maze]
    if game.phase == Phase.EATING:
        for index in range(game.ghost_count):
            for _ in range(2):
                if is_eyes(game.ghosts[index]) and index != game.arcade.caught:
                    step_ghost(game, world, maze, index)
        run_no_dot_timer(game)
        choose_turns(game, world, maze)
    pause(game, game.phase, max(pause_left(game) - 1, 0))  # pyright: ignore[reportArgumentType]
    if game.wait:
        return
    if game.phase == Phase.LEVEL_CHANGE:
        start_level(game, world, game.level + 1)
    elif game.phase != Phase.DYING:
        game.phase = Phase.PLAY
    elif game.lives > 1:
        game.lives -= 1
        start_life(game, world)
    else:
        game.phase = Phase.OVER
        game.lives = 0


@inlined
def open_half(game: Game, world: ArcadeWorld, maze: Maze, stick: int) -> bool:
    """Play half a frame up to the ghosts' move. Return whether they do move."""
    for index in range(game.ghost_count):
        if touches(game, index):
            _meet(game, world, index)
            return False
    was_at = game.pacman.x, game.pacman.y
    if move_pacman(game, world, maze, stick) and not _is_in_mouth(world, was_at[0]):
        if game.fruit.present and (game.pacman.x, game.pacman.y) != was_at:
            _catch_fruit(game, world)
        x = game.pacman.x
        cell = maze.cell_at[game.pacman.y, game.pacman.x]
        # Off the screen, her cell is the tunnel's nearer mouth, which she has yet to reach.
        if cell != NO_CELL and has_dot(game, cell) and -MIDDLE < x - maze.cell_x[cell] <= MIDDLE:
            _eat(game, world, maze, cell)
    return game.phase == Phase.PLAY


@inlined
def _is_in_mouth(world: ArcadeWorld, x: int) -> bool:
    """Tell whether a step from here is in a tunnel, where it eats nothing. A user's maze may have dots at its edge."""
    return not TILE < x <= world.width - TILE and world.hides_tunnels and not world.custom


@inlined
def step_ghost(game: Game, world: ArcadeWorld, maze: Maze, index: int) -> None:
    if game.ghosts[index].mode == Mode.ENTERING:
        enter_pen(game, world, index)
    else:
        move_ghost(game, world, maze, index)


@inlined
def close_half(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """Count down the pill, after the ghosts have moved."""
    if game.blue_ticks:
        set_blue_time(game, blue_time(game) - 1)
        if game.blue_ticks == 0:
            _recover(game, world, maze)


@kernel
def _recover(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """End the pill. A ghost that has just left a centre was blue then, so it still chooses at random."""
    for index in range(game.ghost_count):
        if game.ghosts[index].edible and is_choosing(game, index):
            game.ghosts[index].arcade.turn = classic_turn(game, world, maze, index)
    end_pill(game)


@inlined
def close_frame(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    run_pen(game, world, maze)
    run_waves(game, world, maze)
    if game.fruit.present:
        move_fruit(game, world)


@inlined
def _catch_fruit(game: Game, world: ArcadeWorld) -> None:
    """Catch any fruit in reach. The board looks only after her steps, so fruit passes through her at a wall."""
    fruit = game.fruit
    if -NEAR <= fruit.x - game.pacman.x < NEAR and -NEAR <= game.pacman.y - fruit.y < NEAR:
        take_fruit(game, world)
        award(game, FRUIT_POINTS[fruit.kind])


@inlined
def touches(game: Game, index: int) -> bool:
    """Tell whether a ghost shares her tile. So two that swap tiles in one half frame pass through each other."""
    ghost = game.ghosts[index]
    pacman = game.pacman
    grazes = game.blue_ticks > 0 and 0 <= pacman.x - ghost.x <= NEAR and 0 <= ghost.y - pacman.y <= NEAR
    if grazes and ghost.mode == Mode.LEAVING:
        return True
    return (grazes or tile_of(ghost) == tile_of(pacman)) and is_roaming(ghost)


@kernel
def _meet(game: Game, world: ArcadeWorld, index: int) -> None:
    ghost = game.ghosts[index]
    if ghost.edible:
        ghost.edible = False
        ghost.mode = Mode.EYES
        game.arcade.caught = index
        award(game, FIRST_GHOST_POINTS << game.ghosts_eaten)
        game.ghosts_eaten += 1
        pause(game, Phase.EATING, to_beat(game, world, EATING_FRAMES))
        run_no_dot_timer(game)  # for this frame, which ends here
    else:
        pause(game, Phase.DYING, DYING_FRAMES)


@kernel
def _eat(game: Game, world: ArcadeWorld, maze: Maze, cell: int) -> None:
    take_dot(game, cell)
    count_dot(game)
    award(game, PILL_POINTS if maze.is_pill[cell] else DOT_POINTS)
    if maze.is_pill[cell]:
        frighten(game)
    if not world.equal_speeds:
        game.pacman.chewing = PILL_CHEWING if maze.is_pill[cell] else DOT_CHEWING
    if world.has_fruit and (maze.dot_count - game.dots_left) in FRUIT_AFTER_DOTS and not game.fruit.present:
        release_fruit(game, world)
    if game.dots_left == 0:
        pause(game, Phase.LEVEL_CHANGE, to_beat(game, world, LEVEL_CHANGE_FRAMES))
        close_half(game, world, maze)  # for this half frame, which ends here


@inlined
def frighten(game: Game) -> None:
    """Apply a pill. It turns every ghost back, eyes too. With no blue time, it lasts for half a frame."""
    set_blue_time(game, max(2 * pill_frames(game), 1))
    game.ghosts_eaten = 0
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        ghost.edible = not is_eyes(ghost)
        ghost.arcade.reversing = True
