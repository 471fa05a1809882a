"""Follows how far a 2600 game has come, from its pictures: the score, dots, lives and level, and each pause."""

import numpy as np

from ....game.maze import Maze
from ....game.state import TICK, Game, Mode, Phase, has_dot, is_eyes, take_dot
from ....game.world import FRUIT_POINTS, GHOST_COUNT, PRIZE_UNIT, ROLL_OVER, World
from ....simulator.atari import rules
from ....simulator.atari.ghosts import DOOR_X, PEN_BOTTOM
from ....support.kernel import inlined, kernel
from ...pixels import EMPTY, LIT, UNKNOWN, debounce_dot, join_score, score_gain, starts_with_dot
from .belief import Belief, Observation, Placed, Reading, Sighting, apart, explain_prize, gap
from .clock import FIRST_SLIP_RATE, is_dark_pill
from .ghost_plans import restart_trail
from .particles import draw_particles, nearest_particle

STEADY = 3  # frames for which a surprising number must read the same
MAX_GAIN = 7000  # points from one observation to the next
DOT_GONE, PILL_GONE, DOT_BACK = 3, 4, 6  # frames of disagreement that change a belief
REFILLED = 40  # this many more dots than believed mean a fresh maze
NEARLY_CLEAR = 20  # dots
MOVED = 2  # pixels; one may be blur
SETTLING = 3  # frames into a pause in which sprites may still be catching up
FROZEN = 8  # frames in which a ghost in play always moves
VANISHED = 24  # frames in which some ghost is always drawn
VANISH_TICKS = 4  # the ghosts are gone before so few ticks of a death are left
BITE = 12  # pixels within which a ghost or the fruit can explain a pause


@inlined
def _debounce(reading: Reading, value: int) -> bool:
    """Take in one reading of a number, and tell whether it has been steady."""
    reading.streak = min(reading.streak + 1, STEADY) if value == reading.value else 1
    reading.value = value
    return value != UNKNOWN and reading.streak == STEADY


@kernel
def see_score(belief: Belief, seen: Observation) -> int:
    """Return the points just gained, or -1 if the score went back to 0."""
    steady = _debounce(belief.shown_score, seen.score)
    gain = score_gain(belief, seen)
    if gain <= MAX_GAIN:
        belief.score += gain
        return gain
    if steady:
        belief.score += seen.score - belief.score % ROLL_OVER
    return -1 if steady and seen.score == 0 else 0


@kernel
def join(belief: Belief, world: World, seen: Observation) -> None:
    """Start from this frame alone, as if a life were beginning: sprites seen elsewhere soon put that right."""
    game = belief.game
    maze = world.mazes[seen.maze]
    if join_score(belief, seen) and seen.maze == game.maze:
        level = game.level
    elif seen.fruit_kind != UNKNOWN and rules.maze_of_level(seen.fruit_kind + 1) == seen.maze:
        level = seen.fruit_kind + 1
    elif seen.fruit_kind != UNKNOWN and seen.maze >= 2:  # a late level's fruit is random
        level = rules.LATE_LEVEL + (seen.maze == 2)
    else:
        level = 2 * seen.maze + 1
    rules.start_level(game, world, level)
    game.lives = seen.spare_lives + 1
    game.ghost_count = GHOST_COUNT if seen.ghost_count == UNKNOWN else seen.ghost_count
    game.score = belief.score
    _begin_life(belief, maze)
    if belief.score == 0:
        _pause(game, Phase.INTRO, rules.OPENING_TICKS)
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
    draw_particles(belief)


@kernel
def see_fresh_start(belief: Belief, world: World, seen: Observation) -> bool:
    """Tell whether this frame began a life or a level. If it fits neither that nor the belief, clear `joined`."""
    game = belief.game
    steady = _debounce(belief.shown_lives, seen.spare_lives)
    fresh = False
    if seen.maze != game.maze or seen.lit_count > game.dots_left + REFILLED:
        cleared = game.phase == Phase.LEVEL_CHANGE or game.dots_left <= NEARLY_CLEAR
        fresh = cleared and game.phase != Phase.OVER and seen.maze == rules.maze_of_level(game.level + 1)
        belief.joined = fresh
        if fresh:
            rules.start_level(game, world, game.level + 1)
    elif game.phase == Phase.OVER:
        belief.joined = not (steady and seen.spare_lives > 0)
    else:
        fresh = seen.spare_lives + 1 < game.lives and (steady or game.phase == Phase.DYING)
        if fresh or steady:
            game.lives = seen.spare_lives + 1
    if fresh:
        _begin_life(belief, world.mazes[game.maze])
    return fresh


@kernel
def _begin_life(belief: Belief, maze: Maze) -> None:
    game = belief.game
    rules.start_life(game, maze)
    _pause(game, Phase.INTRO, game.wait)
    belief.called_off = 0.0
    belief.phase = Phase.INTRO
    belief.phase_age = SETTLING
    belief.still = belief.ghostless = 0
    for index, trail in enumerate(belief.trails):
        restart_trail(trail, game.ghosts[index])
        trail.nameless = False
        trail.restarted = True
        _mark(belief.marks[index], game.ghosts[index])
    _mark(belief.marks[GHOST_COUNT], game.pacman)


@inlined
def _pause(game: Game, phase: Phase, ticks: int) -> None:
    """Begin a pause that the screen shows a frame ahead of `game`, so that frame mustn't count."""
    game.phase = phase
    game.wait = ticks + ((game.clock + 1) % TICK == 0)


@inlined
def _mark(mark: Sighting, place: Placed) -> None:
    mark.seen = True
    mark.x, mark.y = place.x, place.y


@kernel
def see_phase(belief: Belief, maze: Maze, seen: Observation, frames: int) -> None:
    """Correct the believed phase by who is moving, who is missing, and whether the walls flash."""
    game = belief.game
    _watch_motion(belief, seen, frames)
    if game.phase == Phase.OVER:
        return
    if seen.white_walls:
        # Dots are believed gone only after several frames, so no single frame clears a level.
        if game.phase != Phase.LEVEL_CHANGE and game.dots_left <= NEARLY_CLEAR:
            _pause(game, Phase.LEVEL_CHANGE, rules.LEVEL_CHANGE_TICKS - 2)
    elif belief.still == 0:
        game.phase = Phase.PLAY
        game.wait = 0
    elif game.phase == Phase.DYING:
        if belief.ghostless == 0:
            game.wait = max(game.wait, VANISH_TICKS)
    elif min(belief.ghostless, belief.still) >= VANISHED and seen.pacman.seen:
        _pause(game, Phase.DYING, 2)
    elif game.phase == Phase.PLAY and belief.still >= FROZEN:
        orange = belief.marks[0]
        at_start = gap(game.pacman.x, game.pacman.y, maze.cell_x[maze.start], maze.cell_y[maze.start]) <= MOVED
        if at_start and orange.seen and gap(orange.x, orange.y, DOOR_X, PEN_BOTTOM) <= MOVED:
            _begin_life(belief, maze)
            return
        for ghost in game.ghosts[: game.ghost_count]:
            if apart(ghost, game.pacman) < BITE and not (ghost.edible or is_eyes(ghost)):
                _pause(game, Phase.DYING, rules.DYING_TICKS - 1)


@kernel
def _watch_motion(belief: Belief, seen: Observation, frames: int) -> None:
    """Count the frames since the phase began, since anyone moved, and since a ghost was seen."""
    phase = belief.game.phase
    belief.phase_age = belief.phase_age + frames if phase == belief.phase else 0
    belief.still = belief.still + max(frames, 1) if phase == belief.phase else 1
    belief.phase = phase
    belief.ghostless = 0 if seen.blues[0].seen else belief.ghostless + frames
    for index, mark in enumerate(belief.marks):
        sprite = seen.ghosts[index] if index < GHOST_COUNT else seen.pacman
        if sprite.seen and index < GHOST_COUNT:
            belief.ghostless = 0
        if phase != Phase.PLAY and belief.phase_age < SETTLING:
            mark.seen = False
        elif sprite.seen and not mark.seen:
            _mark(mark, sprite)
        elif sprite.seen and max(gap(sprite.x, 0, mark.x, 0), abs(sprite.y - mark.y)) >= MOVED:
            _mark(mark, sprite)
            belief.still = 0


@kernel
def see_dots(belief: Belief, maze: Maze, seen: Observation) -> None:
    """Correct the believed dots by the picture. The rules take each first, as Ms. Pac-Man hides it when she eats it."""
    for cell in range(maze.cell_count):
        shown = seen.cells[cell]
        telling = shown == LIT or (shown == EMPTY and not is_dark_pill(maze, cell, belief.game.clock))
        if telling and starts_with_dot(maze, cell):
            patience = DOT_BACK if shown == LIT else PILL_GONE if maze.is_pill[cell] else DOT_GONE
            debounce_dot(belief, cell, shown == LIT, 1, patience)


@kernel
def see_unforeseen_prize(belief: Belief, points: int) -> None:
    """Explain a leap in the score that the rules didn't foresee: she ate the fruit, or the likeliest blue ghost."""
    game = belief.game
    prey = -1
    least = np.inf
    for index in range(game.ghost_count - 1, -1, -1):
        miss = nearest_particle(belief, index, game.pacman)[1]
        if game.ghosts[index].edible and miss < least:
            prey = index
            least = miss
    fruit_fits = 0 <= points - FRUIT_POINTS[game.fruit.kind] < PRIZE_UNIT
    fruit_is_near = game.fruit.present and apart(game.fruit, game.pacman) <= BITE + 4
    is_ghost = prey >= 0 and not (fruit_fits and (fruit_is_near or least > BITE))
    if is_ghost:
        game.ghosts[prey] = belief.particles[nearest_particle(belief, prey, game.pacman)[0]].ghosts[prey]
        ghost = game.ghosts[prey]
        ghost.edible = False
        ghost.atari.corner = ghost.atari.count = 0
        ghost.mode = Mode.EYES if ghost.mode != Mode.PEN else Mode.PEN
    else:
        game.fruit.present = False
    explain_prize(belief, game, is_ghost)
    _pause(game, Phase.EATING, rules.EATING_TICKS)
