"""Follows how far an arcade game has come, from its pictures: the score, the dots, the level, and each pause."""

from ....game.arcade import TILE, ArcadeWorld
from ....game.maze import NO_CELL, Maze
from ....game.state import OWN_COUNTERS, Mode, Phase, has_dot, is_roaming, take_dot
from ....game.world import FIRST_GHOST_POINTS, FRUIT_POINTS, GHOST_COUNT
from ....simulator.arcade import levels
from ....simulator.arcade.ghosts import RED, count_dot, home_x
from ....simulator.arcade.levels import maze_of_level, pause, pause_left
from ....simulator.arcade.rules import frighten, start_level, start_life
from ....support.kernel import inlined, kernel
from ....support.vectors import count_bits
from ...pixels import EMPTY, LIT, UNKNOWN, debounce_dot, join_score, score_gain
from .belief import ABSENT, READY, SEEN, Belief, Observation, Sighting, apart
from .looks import EYES
from .scanner import MOST_FRUIT
from .sprites import FAINT

MAX_GAIN = 10_000  # points from one observation to the next
BLINK = 10  # frames for which pills are dark
STEADY = 3  # frames of disagreement that change the belief in a dot
MOST_DISAGREEING = 20  # cells that differ from the belief. More mean another level, or another game
LONGEST_DRAWING = 30  # frames. The board takes about five to draw the maze for each life, and draws the dots last
LONG_AGO = 1 << 20  # frames


@kernel
def see_progress(belief: Belief, world: ArcadeWorld, seen: Observation, frames: int) -> int:
    """Notice a new level or another game. Return the points just gained, or UNKNOWN for a maze that is half drawn."""
    game = belief.game
    gain = score_gain(belief, seen)
    belief.drawing *= game.phase != Phase.PLAY
    if not belief.joined or gain > MAX_GAIN:
        _join(belief, world, seen)
        return 0
    disagreeing = 0
    for cell in range(world.mazes[game.maze].cell_count):
        disagreeing += seen.cells[cell] == (EMPTY if has_dot(game, cell) else LIT)
    at_odds = seen.maze != game.maze or disagreeing > MOST_DISAGREEING
    full = seen.lit_count >= world.mazes[seen.maze].dot_count - MOST_DISAGREEING
    if at_odds and seen.lit_count == 0:
        return UNKNOWN
    if at_odds and not full and game.phase != Phase.PLAY:
        belief.drawing += frames
        if belief.drawing <= LONGEST_DRAWING:
            return UNKNOWN
    belief.score += gain
    if at_odds and full and game.dots_left <= MOST_DISAGREEING:
        belief.level_known &= seen.maze == maze_of_level(game.level + 1)
        _begin_level(belief, world, seen, game.level + 1)
    elif at_odds:
        _join(belief, world, seen)
    return gain


@kernel
def _begin_level(belief: Belief, world: ArcadeWorld, seen: Observation, level: int) -> None:
    clues = belief.clues
    clues.counted = belief.game.level = level
    clues.pixels = clues.frames = 0
    clues.blue_frames = clues.fruit_kind = UNKNOWN
    start_level(belief.game, world, likeliest_level(belief, world, seen))
    belief.disagreement[:] = 0
    belief.since_dot = belief.since_points = belief.since_pill = LONG_AGO
    belief.still = 0
    belief.flashed = belief.tracking = False
    belief.last_pacman.status = ABSENT
    for last in belief.last_ghosts:
        last.status = ABSENT


@kernel
def _join(belief: Belief, world: ArcadeWorld, seen: Observation) -> None:
    """Start from this frame alone, as if long into a life. If one is just beginning, the sprites will say so."""
    game = belief.game
    maze = world.mazes[seen.maze]
    belief.joined = True
    belief.level_known = False
    game.ghost_count = GHOST_COUNT
    _begin_level(belief, world, seen, game.level if join_score(belief, seen) else 1)
    game.phase = Phase.PLAY
    game.arcade.shared_dots = OWN_COUNTERS
    game.arcade.wave_clock = levels.reversals_of_level(game.level)[1]
    game.ghosts[RED].mode = Mode.CHASE
    for cell in range(maze.cell_count):
        # A covered dot or a dark pill is taken to be there if a dot beside it is.
        unsure = seen.cells[cell] == UNKNOWN or (maze.is_pill[cell] and not _pills_lit(maze, seen))
        there = seen.cells[cell] == LIT
        for other in maze.neighbour[cell]:
            there |= unsure and other != NO_CELL and seen.cells[other] == LIT
        if has_dot(game, cell) and not there:
            take_dot(game, cell)


@inlined
def _pills_lit(maze: Maze, seen: Observation) -> bool:
    """Tell whether the pills are lit in this frame. They all blink together."""
    for pill in range(maze.pill_count):
        if seen.cells[maze.pills[pill]] == LIT:
            return True
    return False


@kernel
def see_dots(belief: Belief, maze: Maze, seen: Observation) -> None:
    """Correct the believed dots by the picture. While all pills are dark, a whole blink counts as one frame."""
    dark = not _pills_lit(maze, seen)
    for cell in range(maze.cell_count):
        weight = 1 if dark and maze.is_pill[cell] else BLINK
        if seen.cells[cell] != UNKNOWN and debounce_dot(belief, cell, seen.cells[cell] == LIT, weight, STEADY * BLINK):
            count_dot(belief.game)


# Which level it is. The row of fruit tells the first six; later ones are counted, or inferred from how they play.

LAST_NEW_LEVEL = 37  # from here on, every level is like an earlier one
SECOND_COLOURS = 14  # the first level on which a maze returns in other colours; from 6, they change every 8 levels
LEAST_FRAMES = 100  # over which her speed is believed. Levels differ in it by two pixels in 16 frames
BLUE_SLACK = 20  # frames. Levels differ in their blue time by 60


@kernel
def likeliest_level(belief: Belief, world: ArcadeWorld, seen: Observation) -> int:
    """Return the level that the fewest clues speak against. Among equals, it is the nearest to the count of levels."""
    clues = belief.clues
    best = belief.game.level
    if 0 < seen.fruit_icons < MOST_FRUIT and maze_of_level(seen.fruit_icons) == seen.maze:
        belief.level_known = True
        return seen.fruit_icons
    if belief.level_known:
        return max(best, seen.fruit_icons)  # the seventh fruit may be drawn after the maze
    least = 1e9
    for level in range(1, max(best, LAST_NEW_LEVEL) + 1):
        belief.trial.level = level
        speed = count_bits(levels.HER_PATTERNS[levels.speed_row(belief.trial, world), 0])  # pixels in 16 frames
        blue_error = abs(clues.blue_frames - levels.blue_frames_of_level(level))
        recoloured = level >= SECOND_COLOURS and (level - 6) % 16 >= 8
        misfit = 2.0 * (clues.frames >= LEAST_FRAMES and abs(16 * clues.pixels / clues.frames - speed) > 1)
        misfit += clues.blue_frames != UNKNOWN and blue_error > BLUE_SLACK
        misfit += level <= len(FRUIT_POINTS) and clues.fruit_kind != UNKNOWN and clues.fruit_kind != level - 1
        misfit += seen.fruit_icons == MOST_FRUIT and level < MOST_FRUIT
        misfit += 0.5 * (recoloured != (seen.first_level >= SECOND_COLOURS))
        misfit += abs(level - clues.counted) / 1000
        if maze_of_level(level) == seen.maze and misfit < least:
            best = level
            least = misfit
    return best


# Pauses begin and end when the picture says so, never by the rules: copies of the game time them differently.

STILL = 4  # frames; in play, some ghost moves more often than this
TOUCHING = 12  # pixels
# No picture shows the board's beat, so Ms. Pac-Man must be ready for the earliest end of each pause.
SHORTEST_CATCH = levels.EATING_FRAMES - levels.EARLY
SHORTEST_READY = levels.READY_FRAMES - levels.EARLY - 5  # its timer runs while the maze is drawn


@inlined
def anyone_moved(belief: Belief, seen: Observation) -> bool:
    """Tell whether play has gone on. Eyes don't count, as a catch doesn't freeze them, and nor does her dying."""
    moved = belief.game.phase != Phase.DYING and _has_moved(seen.pacman, belief.last_pacman)
    for index in range(GHOST_COUNT):
        found, last = seen.ghosts[index], belief.last_ghosts[index]
        moved |= min(found.fit, last.fit) >= FAINT and max(found.look, last.look) < EYES and _has_moved(found, last)
    return moved


@inlined
def _has_moved(found: Sighting, last: Sighting) -> bool:
    return found.status == last.status == SEEN and apart(found, last) > 0


@kernel
def see_start(belief: Belief, world: ArcadeWorld, seen: Observation) -> bool:
    """Tell whether a life is about to begin: READY! is up, or everyone stands where they start."""
    game = belief.game
    maze = world.mazes[game.maze]
    placed = seen.pacman.status == SEEN and seen.pacman.x == world.start_x and seen.pacman.y == maze.cell_y[maze.start]
    for index, found in enumerate(seen.ghosts):
        y = maze.cell_y[maze.door] if index == RED else world.pen_y
        placed &= found.status == SEEN and found.x == home_x(world, index) and found.y == y
    if not placed and seen.banner != READY:
        return False
    left = pause_left(game) if game.phase == Phase.INTRO else SHORTEST_READY
    start_life(game, world)
    pause(game, Phase.INTRO, min(left, SHORTEST_READY))
    if game.dots_left == maze.dot_count:
        game.arcade.shared_dots = OWN_COUNTERS
    return True


@kernel
def see_catch(belief: Belief, seen: Observation, gain: int) -> None:
    """Detect a catch: she vanishes, and the nearest blue ghost becomes its points, until she is back."""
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
    if not fresh and not (game.phase == Phase.EATING and scored and pause_left(game) < levels.EATING_FRAMES // 2):
        return
    caught = UNKNOWN
    least = 2 * TILE
    unseen_pill = scored and found.status == ABSENT and game.blue_ticks == 0
    for index, ghost in enumerate(game.ghosts):
        edible = ghost.edible or belief.before.ghosts[index].edible or unseen_pill
        if edible and is_roaming(ghost) and apart(ghost, game.pacman) < least:
            caught = index
            least = apart(ghost, game.pacman)
    if caught != UNKNOWN:
        if unseen_pill and not belief.before.blue_ticks:
            frighten(game)
        game.ghosts[caught].edible = belief.before.ghosts[caught].edible = False
        game.ghosts[caught].mode = Mode.EYES
        game.arcade.caught = caught
        game.ghosts_eaten = min(game.ghosts_eaten + 1, GHOST_COUNT)
        pause(game, Phase.EATING, SHORTEST_CATCH)


@kernel
def see_stop(belief: Belief, seen: Observation) -> None:
    """Detect a death or a level's end: everything stands still, and then the ghosts vanish."""
    game = belief.game
    absent = shown = touching = 0
    for index, ghost in enumerate(game.ghosts):
        absent += seen.ghosts[index].status == ABSENT
        shown += seen.ghosts[index].fit >= FAINT
        touching += is_roaming(ghost) and not ghost.edible and apart(ghost, game.pacman) < TOUCHING
    if game.phase != Phase.LEVEL_CHANGE and (seen.white_walls or game.dots_left == 0):
        pause(game, Phase.LEVEL_CHANGE, levels.LEVEL_CHANGE_FRAMES)
    elif game.phase == Phase.PLAY and ((absent > 1 and not shown) or (touching and belief.still >= STILL)):
        pause(game, Phase.DYING, levels.DYING_FRAMES)
