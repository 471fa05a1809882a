"""The dots, the score, the lives and the level; and how to take up a game from its middle."""

from ....game.atari import CENTRE
from ....game.maze import Maze
from ....game.points import ROLL_OVER
from ....game.state import Phase, has_dot, put_dot, take_dot
from ....game.world import GHOST_COUNT, World
from ....simulator.atari.rules import LATE_LEVEL, OPENING_TICKS, maze_of_level, start_level
from ....support.kernel import inlined, kernel
from .belief import Belief, Reading, gap
from .clock import FIRST_SLIP_RATE, left_pills_lit
from .observation import EMPTY, LIT, UNKNOWN, Observation
from .phases import NEARLY_CLEAR, begin_life, pause

STEADY = 3  # frames for which a surprising number must read the same
MAX_GAIN = 7000  # points from one observation to the next
DOT_GONE, PILL_GONE, DOT_BACK = 3, 4, 6  # frames of disagreement that change a belief
REFILLED = 40  # so many more dots than believed mean a fresh maze
LONG_AGO = 1 << 10  # frames


@inlined
def _read(reading: Reading, value: int) -> bool:
    """Takes in one reading of a number, and returns whether it has been steady."""
    reading.streak = min(reading.streak + 1, STEADY) if value == reading.value else 1
    reading.value = value
    return value != UNKNOWN and reading.streak == STEADY


@kernel
def see_score(belief: Belief, shown: int) -> int:
    """Returns the points just gained, or -1 if the score went back to 0."""
    steady = _read(belief.shown_score, shown)
    last = belief.score % ROLL_OVER
    gain = (shown - last) % ROLL_OVER
    if shown != UNKNOWN and gain <= MAX_GAIN:
        belief.score += gain
        return gain
    if steady:
        belief.score += shown - last
    return -1 if steady and shown == 0 else 0


@kernel
def see_fresh_start(belief: Belief, world: World, seen: Observation) -> bool:
    """Whether this frame began a life or a level. If it fits neither that nor the belief, `joined` is cleared."""
    game = belief.game
    steady = _read(belief.shown_lives, seen.spare_lives)
    if seen.maze != game.maze or seen.lit_count > game.dots_left + REFILLED:
        cleared = game.phase == Phase.LEVEL_CHANGE or game.dots_left <= NEARLY_CLEAR
        belief.joined = cleared and game.phase != Phase.OVER and seen.maze == maze_of_level(game.level + 1)
        if not belief.joined:
            return False
        start_level(game, world, game.level + 1)
    elif game.phase == Phase.OVER:
        belief.joined = not (steady and seen.spare_lives > 0)
        return False
    elif seen.spare_lives + 1 < game.lives and (steady or game.phase == Phase.DYING):
        game.lives = seen.spare_lives + 1
    else:
        if steady:
            game.lives = seen.spare_lives + 1
        return False
    begin_life(belief, world.mazes[game.maze])
    return True


@kernel
def join(belief: Belief, world: World, seen: Observation) -> None:
    """Start from this frame alone, as if a life were beginning: sprites seen elsewhere soon put that right."""
    game = belief.game
    maze = world.mazes[seen.maze]
    shown = belief.score % ROLL_OVER if seen.score == UNKNOWN else seen.score
    same_game = 0 < belief.score % ROLL_OVER <= shown
    belief.score = shown + (belief.score - belief.score % ROLL_OVER if same_game else 0)
    start_level(game, world, game.level if same_game and seen.maze == game.maze else _guess_level(seen))
    game.lives = seen.spare_lives + 1
    game.ghost_count = GHOST_COUNT if seen.ghost_count == UNKNOWN else seen.ghost_count
    begin_life(belief, maze)
    if shown == 0:
        pause(game, Phase.INTRO, OPENING_TICKS)
    for cell in range(maze.cell_count):
        belief.disagreement[cell] = 0
        under_her = seen.pacman.seen and gap(seen.pacman.x, seen.pacman.y, maze.cell_x[cell], maze.cell_y[cell]) < 4
        if has_dot(game, cell) and not maze.is_pill[cell] and (seen.cells[cell] == EMPTY or under_her):
            take_dot(game, cell)
    belief.clock_costs[:] = 0.0
    belief.slip_rate = FIRST_SLIP_RATE
    belief.joined = True
    belief.stick = UNKNOWN
    belief.ahead = 0
    game.score = belief.score


@inlined
def _guess_level(seen: Observation) -> int:
    """Infers the level from the fruit. A fruit that doesn't go with the maze is a late level's random one."""
    if seen.fruit_kind == UNKNOWN:
        return 2 * seen.maze + 1
    if maze_of_level(seen.fruit_kind + 1) == seen.maze:
        return seen.fruit_kind + 1
    return 2 * seen.maze + 1 if seen.maze < 2 else LATE_LEVEL + (seen.maze == 2)


@kernel
def see_dots(belief: Belief, maze: Maze, seen: Observation) -> None:
    """Corrects the believed dots by the picture. The rules take each first, as her sprite hides it when eaten."""
    game = belief.game
    for cell in range(maze.cell_count):
        shown = seen.cells[cell]
        there = has_dot(game, cell)
        dark = maze.is_pill[cell] and (maze.cell_x[cell] < CENTRE) != left_pills_lit(game.clock)
        if shown == UNKNOWN or (shown == EMPTY and dark) or not _starts_with_dot(maze, cell):
            continue
        belief.disagreement[cell] = 0 if there == (shown == LIT) else belief.disagreement[cell] + 1
        if belief.disagreement[cell] < (DOT_BACK if not there else PILL_GONE if maze.is_pill[cell] else DOT_GONE):
            continue
        belief.disagreement[cell] = 0
        if not there:
            put_dot(game, cell)
            game.dots_left += 1
        else:
            take_dot(game, cell)


@inlined
def _starts_with_dot(maze: Maze, cell: int) -> bool:
    return has_dot(maze, cell)  # pyright: ignore[reportArgumentType]
