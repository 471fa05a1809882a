"""Pauses begin and end when the picture says so, never by the rules: copies of the game time them differently."""

from ....game.arcade import TILE, ArcadeWorld
from ....game.platform_state import OWN_COUNTERS
from ....game.points import FIRST_GHOST_POINTS
from ....game.state import Mode, Phase, is_roaming
from ....game.world import GHOST_COUNT
from ....simulator.arcade.pen import home_x
from ....simulator.arcade.rules import frighten, start_life
from ....simulator.arcade.steering import RED
from ....simulator.arcade.timers import (
    DYING_FRAMES,
    EARLY,
    EATING_FRAMES,
    LEVEL_CHANGE_FRAMES,
    READY_FRAMES,
    pause,
    pause_left,
)
from ....support.kernel import inlined, kernel
from .belief import ArcadeBelief, gap
from .looks import EYES
from .observation import ABSENT, READY, SEEN, ArcadeObservation, ArcadeSighting
from .sprites import FAINT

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
