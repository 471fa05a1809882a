"""Follows how far an arcade game has come, from its pictures: the score, the dots, the level, and each pause."""

from ....game.arcade import TILE, ArcadeWorld
from ....game.maze import NO_CELL, Maze
from ....game.state import OWN_COUNTERS, Game, Mode, Phase, has_dot, is_roaming, put_dot, take_dot
from ....game.world import FIRST_GHOST_POINTS, FRUIT_POINTS, GHOST_COUNT, ROLL_OVER
from ....simulator.arcade.ghosts import RED, count_dot, home_x
from ....simulator.arcade.levels import (
    DYING_FRAMES,
    EARLY,
    EATING_FRAMES,
    GHOST_PATTERNS,
    HER_PATTERNS,
    LEVEL_CHANGE_FRAMES,
    READY_FRAMES,
    blue_frames_of_level,
    maze_of_level,
    pause,
    pause_left,
    reversals_of_level,
)
from ....simulator.arcade.rules import frighten, start_level, start_life
from ....support.kernel import inlined, kernel
from .belief import (
    ABSENT,
    EMPTY,
    LIT,
    READY,
    SEEN,
    UNKNOWN,
    ArcadeBelief,
    ArcadeObservation,
    ArcadeSighting,
    Clues,
    Pace,
    gap,
)
from .looks import EYES
from .scanner import MOST_FRUIT
from .sprites import FAINT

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
    _forget_clues(belief.clues, level)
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


# Which level it is. The row of fruit tells the first six; later ones are counted, or inferred from how they play.

LAST_NEW_LEVEL = 37  # from here on, every level is like an earlier one
SECOND_COLOURS = 14  # the first level on which a maze returns in other colours
LEAST_FRAMES = 100  # over which a pace is believed


@inlined
def _forget_clues(clues: Clues, level: int) -> None:
    clues.counted = level
    clues.least_blue_frames = 0
    clues.ghosts.pixels = clues.ghosts.frames = clues.pacman.pixels = clues.pacman.frames = 0
    clues.blue_frames = clues.fruit_kind = UNKNOWN


@kernel
def likeliest_level(belief: ArcadeBelief, seen: ArcadeObservation) -> int:
    """The level that best fits the clues. Among equals, it is the nearest to the count of levels seen."""
    believed = belief.game.level
    if 0 < seen.fruit_icons < MOST_FRUIT and maze_of_level(seen.fruit_icons) == seen.maze:
        belief.level_known = True
        return seen.fruit_icons
    if belief.level_known:
        return max(believed, seen.fruit_icons)  # the seventh fruit may be drawn after the maze
    best = believed
    least = 1e9
    for level in range(1, max(believed, LAST_NEW_LEVEL) + 1):
        misfit = _misfit(belief.clues, seen, level) + abs(level - belief.clues.counted) / 1000
        if maze_of_level(level) == seen.maze and misfit < least:
            best = level
            least = misfit
    return best


@inlined
def _misfit(clues: Clues, seen: ArcadeObservation, level: int) -> float:
    """The count of clues that speak against a level; speeds count double."""
    speed_row = int(level >= 2) + int(level >= 5) + int(level >= 21)
    misfit = 2.0 * (
        _differs(clues.ghosts, GHOST_PATTERNS[speed_row, 0]) + _differs(clues.pacman, HER_PATTERNS[speed_row, 0])
    )
    misfit += clues.blue_frames != UNKNOWN and abs(clues.blue_frames - blue_frames_of_level(level)) > 20
    misfit += clues.least_blue_frames > blue_frames_of_level(level) + 20
    misfit += level <= len(FRUIT_POINTS) and clues.fruit_kind != UNKNOWN and clues.fruit_kind != level - 1
    misfit += seen.fruit_icons == MOST_FRUIT and level < MOST_FRUIT
    recoloured = level >= SECOND_COLOURS and (level - 6) % 16 >= 8
    return misfit + 0.5 * (recoloured != (seen.first_level >= SECOND_COLOURS))


@inlined
def _differs(pace: Pace, pattern: int) -> int:
    """Whether a measured speed rules out a step pattern. Levels differ by two pixels in 16 frames."""
    ones = 0
    for bit in range(32):
        ones += (pattern >> bit) & 1
    return int(pace.frames >= LEAST_FRAMES and abs(16 * pace.pixels / pace.frames - ones) > 1)


# Pauses begin and end when the picture says so, never by the rules: copies of the game time them differently.

STILL = 4  # frames; in play, some ghost moves more often than this
# No picture shows the board's beat, so she is ready for the earliest end of each pause.
SHORTEST_CATCH = EATING_FRAMES - EARLY
SHORTEST_READY = READY_FRAMES - EARLY - 5  # its timer runs while the maze is drawn


@inlined
def has_moved(found: ArcadeSighting, last: ArcadeSighting) -> bool:
    return found.status == SEEN and last.status == SEEN and gap(found.x, found.y, last.x, last.y) > 0


@inlined
def ghosts_moved(belief: ArcadeBelief, seen: ArcadeObservation) -> bool:
    """Whether any ghost has moved. Eyes don't count, since they move on while a catch freezes the rest."""
    moved = False
    for index in range(GHOST_COUNT):
        found = seen.ghosts[index]
        last = belief.last_ghosts[index]
        moved |= min(found.fit, last.fit) >= FAINT and max(found.look, last.look) < EYES and has_moved(found, last)
    return moved


@kernel
def see_start(belief: ArcadeBelief, world: ArcadeWorld, seen: ArcadeObservation) -> bool:
    """Whether a life is about to begin: READY! is up, or everyone stands where they start."""
    game = belief.game
    maze = world.mazes[belief.game.maze]
    placed = _stands(seen.pacman, world.start_x, maze.cell_y[maze.start])
    for index in range(GHOST_COUNT):
        y = maze.cell_y[maze.door] if index == RED else world.pen_y
        placed &= _stands(seen.ghosts[index], home_x(world, index), y)
    if not placed and seen.banner != READY:
        return False
    left = pause_left(game) if game.phase == Phase.INTRO else SHORTEST_READY
    start_life(game, world)
    pause(game, Phase.INTRO, min(left, SHORTEST_READY))
    if game.dots_left == maze.dot_count:
        game.arcade.shared_dots = OWN_COUNTERS
    return True


@inlined
def _stands(found: ArcadeSighting, x: int, y: int) -> bool:
    return found.status == SEEN and found.x == x and found.y == y


@kernel
def see_catch(belief: ArcadeBelief, seen: ArcadeObservation, gain: int) -> None:
    """Detects a catch: she vanishes, and the nearest blue ghost becomes its points, until she is back."""
    game = belief.game
    found = seen.pacman
    scored = max(gain, belief.gain * (game.phase == Phase.PLAY)) >= FIRST_GHOST_POINTS  # the score may be a frame ahead
    belief.gain = gain
    if found.fit >= 2 * FAINT:
        if game.phase == Phase.EATING:
            game.phase = Phase.PLAY
            belief.still = 0
        return
    fresh = game.phase == Phase.PLAY and (scored or found.status == ABSENT)
    if not fresh and not (game.phase == Phase.EATING and scored and pause_left(game) < EATING_FRAMES // 2):
        return
    caught = 0
    least = 2 * TILE
    unseen_pill = scored and found.status == ABSENT and game.blue_ticks == 0
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        distance = gap(ghost.x, ghost.y, game.pacman.x, game.pacman.y)
        if (
            (ghost.edible or belief.before.ghosts[index].edible or unseen_pill)
            and is_roaming(ghost)
            and distance < least
        ):
            caught = index
            least = distance
    if least < 2 * TILE:
        if unseen_pill and not belief.before.blue_ticks:
            frighten(game)
        game.ghosts[caught].edible = belief.before.ghosts[caught].edible = False
        game.ghosts[caught].mode = Mode.EYES
        game.arcade.caught = caught
        game.ghosts_eaten = min(game.ghosts_eaten + 1, GHOST_COUNT)
        pause(game, Phase.EATING, SHORTEST_CATCH)


@kernel
def see_stop(belief: ArcadeBelief, seen: ArcadeObservation) -> None:
    """Detects a death or a level's end: everything stands still, and then the ghosts vanish."""
    game = belief.game
    absent = 0
    shown = 0
    touching = False
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        absent = absent + (seen.ghosts[index].status == ABSENT)
        shown = shown + (seen.ghosts[index].fit >= FAINT)
        touching |= is_roaming(ghost) and not ghost.edible and gap(ghost.x, ghost.y, game.pacman.x, game.pacman.y) < 12
    if game.phase != Phase.LEVEL_CHANGE and (seen.white_walls or game.dots_left == 0):
        pause(game, Phase.LEVEL_CHANGE, LEVEL_CHANGE_FRAMES)
    elif game.phase == Phase.PLAY and ((absent > 1 and shown == 0) or (touching and belief.still >= STILL)):
        pause(game, Phase.DYING, DYING_FRAMES)
