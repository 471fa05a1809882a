"""Checks the believed phase against the screen: who is moving, who is missing, and what the score did."""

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
from .belief import Belief, gap
from .observation import Observation, Sighting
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
        elif _nearest_ghost(game, False) >= 0:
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


@kernel
def _nearest_ghost(game: Game, edible: bool) -> int:
    """The nearest edible ghost, or the nearest dangerous one, if it is close enough to touch her; else -1."""
    nearest = -1
    least = BITE
    for index in range(game.ghost_count - 1, -1, -1):
        ghost = game.ghosts[index]
        distance = gap(ghost.x, ghost.y, game.pacman.x, game.pacman.y)
        if ghost.edible == edible and not is_eyes(ghost) and distance < least:
            nearest = index
            least = distance
    return nearest


@kernel
def see_unforeseen_points(game: Game, points: int) -> None:
    """The score leapt, and the rules didn't foresee it: she ate the fruit or a ghost."""
    fruit = game.fruit
    index = _nearest_ghost(game, True)
    worth = FRUIT_POINTS[fruit.kind]
    near = fruit.present and gap(fruit.x, fruit.y, game.pacman.x, game.pacman.y) <= BITE + 4
    if near and (index < 0 or worth <= points < worth + 100):
        fruit.present = False
    elif index >= 0:
        ghost = game.ghosts[index]
        ghost.edible = False
        ghost.atari.corner = 0
        ghost.atari.count = 0
        ghost.mode = Mode.EYES if ghost.mode != Mode.PEN else Mode.PEN
        game.ghosts_eaten += 1
        if game.ghosts_eaten == GHOST_COUNT:
            game.blue_ticks = game.ghosts_eaten = 0
    else:
        return
    pause(game, Phase.EATING, EATING_TICKS)
