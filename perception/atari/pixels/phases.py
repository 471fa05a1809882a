"""Checks the believed phase against the screen: who is moving, who is missing, and what the score did."""

import numpy as np

from ....game.maze import Maze
from ....game.points import FRUIT_POINTS
from ....game.state import TICK, Game, Mode, Phase, is_eyes
from ....game.world import GHOST_COUNT
from ....simulator.atari.ghosts import PEN_BOTTOM
from ....simulator.atari.rules import (
    DYING_TICKS,
    EATING_TICKS,
    LEVEL_CHANGE_TICKS,
    start_life,
)
from ....simulator.atari.steering import DOOR_X
from ....support.kernel import inlined, kernel
from .belief import FEAST, Belief, explain_feast, explain_ghost, gap
from .observation import Observation, Sighting
from .particles import nearest_particle
from .plans import expect_scatter
from .trails import restart_trail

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
def begin_life(belief: Belief, maze: Maze) -> None:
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
            begin_life(belief, maze)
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
