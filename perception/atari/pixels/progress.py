"""Follows how far a 2600 game has come, from its pictures: the score, dots, lives and level, and each pause."""

import numpy as np

from ....game.atari import CENTRE
from ....game.maze import Maze
from ....game.state import TICK, Game, Mode, Phase, has_dot, is_eyes, put_dot, take_dot
from ....game.world import FRUIT_POINTS, GHOST_COUNT, ROLL_OVER, World
from ....simulator.atari.ghosts import DOOR_X, PEN_BOTTOM
from ....simulator.atari.rules import (
    DYING_TICKS,
    EATING_TICKS,
    LATE_LEVEL,
    LEVEL_CHANGE_TICKS,
    OPENING_TICKS,
    maze_of_level,
    start_level,
    start_life,
)
from ....support.kernel import inlined, kernel
from .belief import (
    EMPTY,
    FEAST,
    LIT,
    UNKNOWN,
    Belief,
    Observation,
    Reading,
    Sighting,
    explain_feast,
    explain_ghost,
    gap,
)
from .clock import FIRST_SLIP_RATE, left_pills_lit
from .ghost_plans import expect_scatter
from .ghosts import restart_trail
from .particles import nearest_particle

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
    _begin_life(belief, world.mazes[game.maze])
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
    _begin_life(belief, maze)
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


# Checks the believed phase against the screen: who is moving, who is missing, and what the score did.

MOVED = 2  # pixels; one may be blur
SETTLING = 3  # frames into a pause in which sprites may still be catching up
NEARLY_CLEAR = 20  # dots
FROZEN = 8  # frames in which a ghost in play always moves
VANISHED = 24  # frames in which some ghost is always drawn
VANISH_TICKS = 4  # the ghosts are gone before so few ticks of her dying are left
BITE = 12  # pixels within which a ghost or the fruit can explain a pause


@inlined
def pause(game: Game, phase: Phase, ticks: int) -> None:
    """Begin a pause that the screen shows a frame ahead of `game`, so that frame mustn't count."""
    game.phase = phase
    game.wait = ticks + ((game.clock + 1) % TICK == 0)


@kernel
def _begin_life(belief: Belief, maze: Maze) -> None:
    game = belief.game
    start_life(game, maze)
    pause(game, Phase.INTRO, game.wait)
    belief.called_off = 0.0
    belief.phase = Phase.INTRO
    belief.phase_age = SETTLING
    belief.still = 0
    belief.ghostless = 0
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        trail = belief.trails[index]
        restart_trail(trail, ghost)
        expect_scatter(trail)
        trail.nameless = False
        trail.restarted = True
        _mark(belief.marks[index], ghost.x, ghost.y)
    _mark(belief.marks[GHOST_COUNT], game.pacman.x, game.pacman.y)


@inlined
def _mark(mark: Sighting, x: int, y: int) -> None:
    mark.seen = True
    mark.x, mark.y = x, y


@kernel
def see_phase(belief: Belief, maze: Maze, seen: Observation, frames: int) -> None:
    game = belief.game
    _watch_motion(belief, seen, frames)
    if game.phase == Phase.OVER:
        return
    if seen.white_walls:
        # Dots are believed gone only after several frames, so no single frame clears a level.
        if game.phase != Phase.LEVEL_CHANGE and game.dots_left <= NEARLY_CLEAR:
            pause(game, Phase.LEVEL_CHANGE, LEVEL_CHANGE_TICKS - 2)
    elif belief.still == 0:
        game.phase = Phase.PLAY
        game.wait = 0
    elif game.phase == Phase.DYING:
        if belief.ghostless == 0:
            game.wait = max(game.wait, VANISH_TICKS)
    elif min(belief.ghostless, belief.still) >= VANISHED and seen.pacman.seen:
        pause(game, Phase.DYING, 2)
    elif game.phase == Phase.PLAY and belief.still >= FROZEN:
        if _at_start(belief, maze):
            _begin_life(belief, maze)
        elif _is_near_hostile_ghost(game):
            pause(game, Phase.DYING, DYING_TICKS - 1)


@kernel
def _watch_motion(belief: Belief, seen: Observation, frames: int) -> None:
    phase = belief.game.phase
    belief.phase_age = belief.phase_age + frames if phase == belief.phase else 0
    belief.still = belief.still + max(frames, 1) if phase == belief.phase else 1
    belief.phase = phase
    belief.ghostless = 0 if seen.blues[0].seen else belief.ghostless + frames
    for index in range(GHOST_COUNT + 1):
        sprite = seen.ghosts[index] if index < GHOST_COUNT else seen.pacman
        mark = belief.marks[index]
        if sprite.seen and index < GHOST_COUNT:
            belief.ghostless = 0
        if phase != Phase.PLAY and belief.phase_age < SETTLING:
            mark.seen = False
        elif sprite.seen and not mark.seen:
            _mark(mark, sprite.x, sprite.y)
        elif sprite.seen and max(gap(sprite.x, 0, mark.x, 0), abs(sprite.y - mark.y)) >= MOVED:
            _mark(mark, sprite.x, sprite.y)
            belief.still = 0


@inlined
def _at_start(belief: Belief, maze: Maze) -> bool:
    pacman = belief.game.pacman
    orange = belief.marks[0]
    away = gap(pacman.x, pacman.y, maze.cell_x[maze.start], maze.cell_y[maze.start])
    return orange.seen and max(away, gap(orange.x, orange.y, DOOR_X, PEN_BOTTOM)) <= MOVED


@inlined
def _is_near_hostile_ghost(game: Game) -> bool:
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        if gap(ghost.x, ghost.y, game.pacman.x, game.pacman.y) < BITE and not (ghost.edible or is_eyes(ghost)):
            return True
    return False


@kernel
def see_unforeseen_points(belief: Belief, points: int) -> None:
    """The score leapt, and the rules didn't foresee it: she ate the fruit or a ghost."""
    game = belief.game
    fruit = game.fruit
    index, miss = _likeliest_prey(belief)
    worth = FRUIT_POINTS[fruit.kind]
    fruit_fits = worth <= points < worth + FEAST
    fruit_is_near = fruit.present and gap(fruit.x, fruit.y, game.pacman.x, game.pacman.y) <= BITE + 4
    if index < 0 or (fruit_fits and (fruit_is_near or miss > BITE)):
        fruit.present = False
        explain_feast(belief, game)
    else:
        nearest = nearest_particle(belief, index, game.pacman.x, game.pacman.y)[0]
        game.ghosts[index] = belief.particles.games[nearest].ghosts[index]
        ghost = game.ghosts[index]
        ghost.edible = False
        ghost.atari.corner = 0
        ghost.atari.count = 0
        ghost.mode = Mode.EYES if ghost.mode != Mode.PEN else Mode.PEN
        explain_ghost(belief, game)
    pause(game, Phase.EATING, EATING_TICKS)


@inlined
def _likeliest_prey(belief: Belief) -> tuple[int, float]:
    """The blue ghost that is likeliest to be where she is, or -1, and how far it seems to be."""
    game = belief.game
    prey = -1
    least = np.inf
    for index in range(game.ghost_count - 1, -1, -1):
        miss = nearest_particle(belief, index, game.pacman.x, game.pacman.y)[1]
        if game.ghosts[index].edible and miss < least:
            prey = index
            least = miss
    return prey, least
