"""One frame of the arcade-style game: pauses, eating, scoring, lives and levels."""

from ...game.arcade import ArcadeWorld
from ...game.direction import LEFT, opposite
from ...game.kernel import inlined, kernel
from ...game.maze import DOT_WORDS, Maze
from ...game.points import BONUS_LIFE_SCORE, DOT_POINTS, FIRST_GHOST_POINTS, FRUIT_POINTS, LIVES, PILL_POINTS
from ...game.state import TICK, Fruit, Game, Ghost, Mode, Phase, has_dot, is_eyes, is_roaming, take_dot
from ...game.world import GHOST_COUNT
from ..atari.rules import TOUCHING
from ..dice import roll
from .ghosts import ghost_strides, move_ghost, place_ghosts, run_waves
from .motion import FRUIT_SPEED, move_fruit, move_pacman, release_fruit, strides

BLUE_SECONDS = (6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1, 0)  # by level; the last holds from then on
FIRST_FRUIT, SECOND_FRUIT = 64, 176  # dots eaten
DOT_CHEWING, PILL_CHEWING = 1, 3  # frames
READY_TICKS, EATING_TICKS, DYING_TICKS, LEVEL_CHANGE_TICKS = 15, 4, 12, 14


@inlined
def maze_of_level(level: int) -> int:
    return 0 if level <= 2 else 1 if level <= 5 else 2 + (level - 6) // 4 % 2


@inlined
def pill_ticks(game: Game, world: ArcadeWorld) -> int:
    return BLUE_SECONDS[min(game.level, len(BLUE_SECONDS)) - 1] * 60 // TICK


@inlined
def start(game: Game, world: ArcadeWorld, ghost_count: int) -> None:
    """Set up a new game. The caller seeds `game.dice`."""
    game.ghost_count, game.lives, game.score, game.clock, game.level = ghost_count, LIVES, 0, 0, 0
    game.phase = Phase.LEVEL_CHANGE
    resume(game, world)


@kernel
def resume(game: Game, world: ArcadeWorld) -> None:
    """Go on to whatever follows the present pause."""
    if game.phase == Phase.LEVEL_CHANGE:
        game.level += 1
        game.maze = maze_of_level(game.level)
        game.fruit.kind = game.level - 1 if game.level <= len(FRUIT_POINTS) else roll(game, len(FRUIT_POINTS))
        game.dots_left = world.mazes[game.maze].dot_count
        for word in range(DOT_WORDS):
            game.dots[word] = world.mazes[game.maze].dots[word]
    elif game.phase == Phase.DYING:
        game.lives -= 1
    else:
        game.phase = Phase.PLAY
        return
    if game.lives == 0:
        game.phase = Phase.OVER
        return
    maze, pacman = world.mazes[game.maze], game.pacman
    pacman.x, pacman.y, pacman.heading, pacman.chewing = maze.cell_x[maze.start], maze.cell_y[maze.start], LEFT, 0
    place_ghosts(game, world, maze)
    game.fruit.present, game.blue_ticks, game.ghosts_eaten = False, 0, 0
    game.phase, game.wait = Phase.INTRO, READY_TICKS


@kernel
def step(game: Game, world: ArcadeWorld, stick: int) -> None:
    """Advance one frame, with the joystick at `stick` and the classic ghosts."""
    if open_frame(game, world, stick):
        run_waves(game)
        for index in range(game.ghost_count):
            for _ in range(ghost_strides(game, world, index)):
                move_ghost(game, world, world.mazes[game.maze], index)
        meet_ghosts(game, world)


@inlined
def open_frame(game: Game, world: ArcadeWorld, stick: int) -> bool:
    """All that happens before the ghosts move. Returns whether they do."""
    game.clock += 1
    ticking = game.clock % TICK == 0
    if game.phase != Phase.PLAY:
        if ticking and game.phase != Phase.OVER:
            game.wait -= 1
            if game.wait <= 0:
                resume(game, world)
        return False
    if ticking and game.blue_ticks:
        game.blue_ticks -= 1
        if game.blue_ticks == 0:
            for index in range(GHOST_COUNT):
                game.ghosts[index].edible = False
    maze = world.mazes[game.maze]
    move_pacman(game, world, maze, stick)
    cell = maze.cell_at[game.pacman.y, game.pacman.x]
    if has_dot(game, cell):
        _eat(game, world, maze, cell)
    if game.fruit.present:
        if _touches(game, world, game.fruit):
            game.fruit.present = False
            _score(game, FRUIT_POINTS[game.fruit.kind])
        elif strides(game, FRUIT_SPEED):
            move_fruit(game, world, maze)
    return game.phase == Phase.PLAY


@kernel
def _eat(game: Game, world: ArcadeWorld, maze: Maze, cell: int) -> None:
    take_dot(game, cell)
    _score(game, PILL_POINTS if maze.is_pill[cell] else DOT_POINTS)
    if maze.is_pill[cell]:
        game.blue_ticks, game.ghosts_eaten = pill_ticks(game, world), 0
        for index in range(GHOST_COUNT):
            ghost = game.ghosts[index]
            ghost.edible = game.blue_ticks > 0 and not is_eyes(ghost)
            if is_roaming(ghost):
                ghost.heading = opposite(ghost.heading)
    if not world.thesis:
        game.pacman.chewing = PILL_CHEWING if maze.is_pill[cell] else DOT_CHEWING
        eaten = maze.dot_count - game.dots_left
        if (eaten == FIRST_FRUIT or eaten == SECOND_FRUIT) and not game.fruit.present:
            release_fruit(game, world, maze)
    if game.dots_left == 0:
        game.phase, game.wait = Phase.LEVEL_CHANGE, LEVEL_CHANGE_TICKS


@inlined
def meet_ghosts(game: Game, world: ArcadeWorld) -> None:
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        if _touches(game, world, ghost) and is_roaming(ghost):
            if ghost.edible:
                ghost.edible, ghost.mode = False, Mode.EYES
                _score(game, FIRST_GHOST_POINTS << game.ghosts_eaten)
                game.ghosts_eaten += 1
                game.phase, game.wait = Phase.EATING, EATING_TICKS
            else:
                game.phase, game.wait = Phase.DYING, DYING_TICKS
            return


@inlined
def _touches(game: Game, world: ArcadeWorld, other: Ghost | Fruit) -> bool:
    across = abs(other.x - game.pacman.x)
    return min(across, world.width - across) + abs(other.y - game.pacman.y) <= TOUCHING


@inlined
def _score(game: Game, points: int) -> None:
    game.score += points
    game.lives += game.score - points < BONUS_LIFE_SCORE <= game.score
