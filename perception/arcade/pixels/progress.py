"""The dots, the score and the level; and how to take up a game from its middle."""

from ....game.arcade import ArcadeWorld
from ....game.maze import NO_CELL, Maze
from ....game.platform_state import OWN_COUNTERS
from ....game.points import ROLL_OVER
from ....game.state import Game, Mode, Phase, has_dot, put_dot, take_dot
from ....game.world import GHOST_COUNT
from ....simulator.arcade.levels import maze_of_level, reversals_of_level
from ....simulator.arcade.pen import count_dot
from ....simulator.arcade.rules import start_level
from ....simulator.arcade.steering import RED
from ....support.kernel import inlined, kernel
from .belief import ArcadeBelief
from .level import forget_clues, likeliest_level
from .observation import ABSENT, EMPTY, LIT, UNKNOWN, ArcadeObservation

MAX_GAIN = 10_000  # points from one observation to the next
BLINK = 10  # frames for which pills are dark
MOST_DISAGREEING = 20  # so many cells that differ from the belief mean another level, or another game
LONGEST_DRAWING = 30  # frames. The board takes about five
LONG_AGO = 1 << 20  # frames


@kernel
def is_being_drawn(belief: ArcadeBelief, world: ArcadeWorld, seen: ArcadeObservation, frames: int) -> bool:
    """Whether to pass over this picture. The board draws the maze for each life over several frames, and dots last."""
    game = belief.game
    belief.drawing *= game.phase != Phase.PLAY
    if not belief.joined or _gain(belief, seen) > MAX_GAIN or not _is_at_odds(game, world, seen):
        return False
    if seen.lit_count == 0:
        return True
    if game.phase == Phase.PLAY or _is_full(world, seen):
        return False
    belief.drawing += frames
    return belief.drawing <= LONGEST_DRAWING


@kernel
def see_progress(belief: ArcadeBelief, world: ArcadeWorld, seen: ArcadeObservation) -> int:
    """Notices a new level, or a picture that has nothing to do with the last. Returns the points just gained."""
    game = belief.game
    gain = _gain(belief, seen)
    if not belief.joined or gain > MAX_GAIN:
        _join(belief, world, seen)
        return 0
    belief.score += gain
    if _is_at_odds(game, world, seen):
        if game.dots_left > MOST_DISAGREEING or not _is_full(world, seen):
            _join(belief, world, seen)
        else:
            belief.level_known &= seen.maze == maze_of_level(game.level + 1)
            _begin_level(belief, world, seen, game.level + 1)
    return gain


@inlined
def _gain(belief: ArcadeBelief, seen: ArcadeObservation) -> int:
    return 0 if seen.score == UNKNOWN else (seen.score - belief.score) % ROLL_OVER


@inlined
def _is_full(world: ArcadeWorld, seen: ArcadeObservation) -> bool:
    return seen.lit_count >= world.mazes[seen.maze].dot_count - MOST_DISAGREEING


@inlined
def _is_at_odds(game: Game, world: ArcadeWorld, seen: ArcadeObservation) -> bool:
    """Whether the maze or its dots are too unlike the belief for this to be the same level."""
    count = 0
    for cell in range(world.mazes[game.maze].cell_count):
        count += seen.cells[cell] == (EMPTY if has_dot(game, cell) else LIT)
    return seen.maze != game.maze or count > MOST_DISAGREEING


@kernel
def _begin_level(belief: ArcadeBelief, world: ArcadeWorld, seen: ArcadeObservation, level: int) -> None:
    forget_clues(belief.clues, level)
    belief.game.level = level
    start_level(belief.game, world, likeliest_level(belief, seen))
    belief.disagreement[:] = 0
    belief.since_dot = belief.since_points = belief.since_pill = LONG_AGO
    belief.still = 0
    belief.flashed = False
    belief.tracking = False
    belief.last_pacman.status = ABSENT
    for index in range(GHOST_COUNT):
        belief.last_ghosts[index].status = ABSENT


@kernel
def _join(belief: ArcadeBelief, world: ArcadeWorld, seen: ArcadeObservation) -> None:
    """Start from this frame alone, as if long into a life. If one is just beginning, the sprites will say so."""
    game = belief.game
    maze = world.mazes[seen.maze]
    same_game = belief.joined and belief.score % ROLL_OVER <= seen.score
    if seen.score != UNKNOWN:
        belief.score = seen.score + (belief.score - belief.score % ROLL_OVER if same_game else 0)
    belief.joined = True
    belief.level_known = False
    game.ghost_count = GHOST_COUNT
    _begin_level(belief, world, seen, game.level if same_game else 1)
    game.phase = Phase.PLAY
    game.arcade.shared_dots = OWN_COUNTERS
    game.arcade.wave_clock = reversals_of_level(game.level)[1]
    game.ghosts[RED].mode = Mode.CHASE
    for cell in range(maze.cell_count):
        if has_dot(game, cell) and seen.cells[cell] != LIT and not _likely_there(maze, seen, cell):
            take_dot(game, cell)


@inlined
def _likely_there(maze: Maze, seen: ArcadeObservation, cell: int) -> bool:
    """Guesses whether a covered dot or a dark pill is there, from the dots beside it."""
    if seen.cells[cell] == EMPTY and (_pills_lit(maze, seen) or not maze.is_pill[cell]):
        return False
    lit = False
    for way in range(4):
        other = maze.neighbour[cell, way]
        lit |= other != NO_CELL and seen.cells[other] == LIT
    return lit


@inlined
def _pills_lit(maze: Maze, seen: ArcadeObservation) -> bool:
    """Whether the pills are lit in this frame. They all blink together."""
    lit = False
    for pill in range(maze.pill_count):
        lit |= seen.cells[maze.pills[pill]] == LIT
    return lit


@kernel
def see_dots(belief: ArcadeBelief, maze: Maze, seen: ArcadeObservation) -> None:
    """Corrects the believed dots wherever the picture has disagreed for three frames."""
    game = belief.game
    pills_lit = _pills_lit(maze, seen)
    for cell in range(maze.cell_count):
        shown = seen.cells[cell]
        there = has_dot(game, cell)
        if shown == UNKNOWN:
            continue
        weight = 1 if there and maze.is_pill[cell] and not pills_lit else BLINK
        belief.disagreement[cell] = 0 if there == (shown == LIT) else belief.disagreement[cell] + weight
        if belief.disagreement[cell] >= 3 * BLINK:
            belief.disagreement[cell] = 0
            if there:
                take_dot(game, cell)
                count_dot(game)
            else:
                put_dot(game, cell)
                game.dots_left += 1
