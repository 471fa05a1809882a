"""One frame of the 2600's game: pauses, eating, scoring, lives and levels."""

import numpy as np

from ...game.direction import DOWN, LEFT, UP
from ...game.maze import DOT_WORDS, Maze
from ...game.state import TICK, Game, Mode, Phase, award, has_dot, is_eyes, take_dot
from ...game.world import DOT_POINTS, FIRST_GHOST_POINTS, FRUIT_POINTS, GHOST_COUNT, LIVES, PILL_POINTS, World
from ...support.kernel import inlined, kernel
from ..dice import roll
from .fruit import FRUIT_AFTER_DOTS, move_fruit, release_fruit
from .ghosts import call_off_chase, frighten, move_ghosts, place_ghosts
from .pacman import CHEWING, move_pacman

LATE_LEVEL = 8  # from here the fruit is drawn at random and blue time is at its shortest
BANANA = 6  # the last fruit, and twice as likely as any other in that draw
TOUCHING = 4  # pixels, both axes added
BLUE_BEAT = 2  # the frame of each tick on which blue time runs down
CLOCK_AT_LOAD = 71  # ALE has run this many frames by the time it hands over the game

# The time that a ghost takes over a stretch, divided by hers: for orange, cyan, pink and red, and for any blue one.
GHOST_PACES = np.array([1.42, 1.28, 1.17, 1.08])
BLUE_PACE = 2.0

# How far above or below a pill she can be and touch it head on, as her mouth opens and shuts.
PILL_ABOVE = np.array([8, 7, 7, 9, 9, 8, 8, 8])
PILL_BELOW = np.array([5, 2, 2, 4, 4, 6, 6, 5])

# How long each pause lasts, in ticks.
OPENING_TICKS = 34
READY_TICKS = 15
EATING_TICKS = 3
DYING_TICKS = 10
LEVEL_CHANGE_TICKS = 17


@kernel
def start(game: Game, world: World, ghost_count: int) -> None:
    """Set up a new game, as it is after loading the ROM. The caller seeds `game.dice`."""
    game.ghost_count = ghost_count
    game.lives = LIVES
    game.score = 0
    game.clock = CLOCK_AT_LOAD
    start_level(game, world, 1)
    game.wait = OPENING_TICKS


@kernel
def start_level(game: Game, world: World, level: int) -> None:
    game.level = level
    game.maze = maze_of_level(level)
    game.fruit.kind = level - 1 if level < LATE_LEVEL else min(roll(game, 8), BANANA)
    maze = world.mazes[game.maze]
    game.dots_left = maze.dot_count
    for word in range(DOT_WORDS):
        game.dots[word] = maze.dots[word]
    start_life(game, maze)


@kernel
def start_life(game: Game, maze: Maze) -> None:
    pacman = game.pacman
    pacman.x, pacman.y = maze.cell_x[maze.start], maze.cell_y[maze.start]
    pacman.heading = LEFT
    pacman.chewing = 0
    place_ghosts(game)
    game.fruit.present = False
    game.blue_ticks = game.ghosts_eaten = 0
    _pause(game, Phase.INTRO, READY_TICKS)


@inlined
def maze_of_level(level: int) -> int:
    return (level - 1) // 2 if level <= 8 else 3 - level % 2


@inlined
def blue_ticks_of_level(level: int) -> int:
    return 70 - 8 * level if level < LATE_LEVEL else 8


@inlined
def pill_ticks(game: Game, world: World) -> int:
    return blue_ticks_of_level(game.level)


@inlined
def pacman_pace(game: Game, world: World) -> float:
    return 1.0


@inlined
def ghost_pace(game: Game, world: World, index: int) -> float:
    return GHOST_PACES[index]


@inlined
def blue_pace(game: Game, world: World) -> float:
    return BLUE_PACE


@inlined
def stray(game: Game, world: World, index: int, hunting: bool) -> None:
    if game.ghosts[index].mode <= Mode.CHASE:
        game.ghosts[index].mode = Mode.CHASE if hunting else Mode.WANDER


@inlined
def step(game: Game, world: World, stick: int) -> None:
    """Advance one frame, with the joystick at `stick`."""
    game.clock += 1
    if game.phase != Phase.PLAY:
        _sit_out(game, world)
        if game.phase != Phase.PLAY:
            return
    maze = world.mazes[game.maze]
    if game.clock & 1:
        move_ghosts(game, maze)
        return
    # The ROM finds pills by what touched in the last picture, so before she moves.
    if game.pacman.x <= 18 or game.pacman.x >= 158:
        _eat_pill(game, maze)
    move_pacman(game.pacman, maze, stick, game.clock)
    if game.fruit.present:
        _meet_fruit(game, maze)
    _eat_dot(game, maze)
    if game.dots_left == 0:
        _pause(game, Phase.LEVEL_CHANGE, LEVEL_CHANGE_TICKS)
    else:
        _meet_ghosts(game)
    run_down_blue(game)
    call_off_chase(game)


@inlined
def _pause(game: Game, phase: Phase, ticks: int) -> None:
    game.phase = phase
    game.wait = ticks


@kernel
def _sit_out(game: Game, world: World) -> None:
    if game.phase == Phase.DYING and game.wait == 0:
        game.lives -= 1
        start_life(game, world.mazes[game.maze])
    elif game.phase != Phase.OVER and game.clock % TICK == 0:
        game.wait -= 1
        if game.wait > 0:
            return
        if game.phase == Phase.LEVEL_CHANGE:
            start_level(game, world, game.level + 1)
        elif game.phase != Phase.DYING:
            game.phase = Phase.PLAY
        elif game.lives == 1:
            game.phase = Phase.OVER
            game.lives = 0


@inlined
def _eat_dot(game: Game, maze: Maze) -> None:
    pacman = game.pacman
    cell = maze.cell_at[pacman.y, pacman.x]
    if not has_dot(game, cell) or maze.is_pill[cell]:
        return
    if -2 <= pacman.x - maze.cell_x[cell] <= 1 and -4 <= pacman.y - maze.cell_y[cell] <= 0:
        pacman.chewing = CHEWING
        _swallow(game, maze, cell, DOT_POINTS)


@kernel
def _eat_pill(game: Game, maze: Maze) -> None:
    """Eat the pill under her, if it is lit. Pills blink, the left pair and then the right."""
    left_lit = ((game.clock - 9) & 15) < 8
    mouth = (game.clock >> 1) & 7
    above = PILL_ABOVE[mouth] if game.pacman.heading == DOWN else 10 - left_lit
    below = PILL_BELOW[mouth] if game.pacman.heading == UP else 5 + left_lit
    for index in range(maze.pill_count):
        cell = maze.pills[index]
        near = game.pacman.x == maze.cell_x[cell] and -above <= game.pacman.y - maze.cell_y[cell] <= below
        if near and left_lit == (game.pacman.x < 88) and has_dot(game, cell):
            _swallow(game, maze, cell, PILL_POINTS)
            game.blue_ticks = blue_ticks_of_level(game.level)
            game.ghosts_eaten = GHOST_COUNT - game.ghost_count
            frighten(game)


@kernel
def _swallow(game: Game, maze: Maze, cell: int, points: int) -> None:
    take_dot(game, cell)
    award(game, points)
    if maze.dot_count - game.dots_left in FRUIT_AFTER_DOTS and not game.fruit.present:
        release_fruit(game, maze)


@inlined
def _meet_fruit(game: Game, maze: Maze) -> None:
    fruit = game.fruit
    if (game.clock & 3) == 0:
        move_fruit(game, maze)
    if fruit.present and -4 <= fruit.x - game.pacman.x <= 5 and -4 <= fruit.y - game.pacman.y <= 5:
        fruit.present = False
        award(game, FRUIT_POINTS[fruit.kind])
        _pause(game, Phase.EATING, EATING_TICKS)


@inlined
def _meet_ghosts(game: Game) -> None:
    for index in range(game.ghost_count - 1, -1, -1):
        ghost = game.ghosts[index]
        if abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y) > TOUCHING or is_eyes(ghost):
            continue
        if not ghost.edible:
            _pause(game, Phase.DYING, DYING_TICKS)
            return
        ghost.edible = False
        ghost.mode = Mode.EYES
        ghost.atari.corner = 0
        ghost.atari.count = 0
        award(game, FIRST_GHOST_POINTS << game.ghosts_eaten)
        game.ghosts_eaten += 1
        if game.ghosts_eaten == GHOST_COUNT:
            end_blue(game)
        _pause(game, Phase.EATING, EATING_TICKS)
        return


@inlined
def run_down_blue(game: Game) -> None:
    if game.blue_ticks and game.clock % TICK == BLUE_BEAT and game.phase == Phase.PLAY:
        game.blue_ticks -= 1
        if game.blue_ticks == 0:
            end_blue(game)


@inlined
def end_blue(game: Game) -> None:
    game.blue_ticks = game.ghosts_eaten = 0
    for index in range(GHOST_COUNT):
        game.ghosts[index].edible = False
