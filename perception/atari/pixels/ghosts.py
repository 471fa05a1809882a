"""Data association: which ghost each sprite is, whether it is edible, and for how long."""

from ....game.maze import Maze
from ....game.state import Game, Ghost, has_dot, is_eyes, take_dot
from ....game.world import GHOST_COUNT
from ....simulator.atari.ghosts import frighten
from ....simulator.atari.rules import blue_ticks_of_level
from ....support.kernel import inlined, kernel
from .art import EYES
from .belief import Belief, gap, swap
from .observation import Observation, Sighting
from .particles import frighten_particles, nearest_particle, swap_particles
from .plans import expect_scatter
from .trails import restart_trail, see_ghost

FLASH_TICKS = 14  # below this, blue ghosts are white for two ticks in four
PILL_REACH = 16  # pixels
NOT_EDIBLE = 6  # pixels' worth of doubt that a blue sprite is a ghost that wasn't thought to be blue
OTHER_SHAPE = 24  # and that eyes are a ghost that wasn't thought to be eaten, or the reverse
STALE = 32  # frames unseen after which a ghost may be twice as far from where it is believed to be


@kernel
def see_ghosts(belief: Belief, maze: Maze, seen: Observation) -> None:
    game = belief.game
    named = 0
    for index in range(game.ghost_count):
        sprite = seen.ghosts[index]
        if sprite.seen:
            _identify_by_colour(belief, index, sprite)
            game.ghosts[index].edible = belief.trails[index].nameless = False
            see_ghost(belief, maze, index, sprite.x, sprite.y, sprite.shape == EYES)
            named |= 1 << index
    if seen.blues[0].seen:
        if game.blue_ticks == 0:
            see_pill_eaten(belief, maze)
        _see_blue_time(game, seen.flashing)
        _see_blues(belief, maze, seen, named)


@kernel
def _identify_by_colour(belief: Belief, index: int, sprite: Sighting) -> None:
    """Identifies a ghost that shows its colour again. If another was thought to be there, the two are swapped."""
    ghosts = belief.game.ghosts
    trails = belief.trails
    if not trails[index].nameless:
        return
    nearest = index
    least = _misfit(ghosts[index], sprite) - 2
    for other in range(belief.game.ghost_count):
        distance = _misfit(ghosts[other], sprite)
        if trails[other].nameless and distance < least:
            nearest = other
            least = distance
    if nearest != index:
        swap(ghosts, index, nearest)
        swap(trails, index, nearest)
        swap_particles(belief.particles, index, nearest)


@inlined
def _misfit(ghost: Ghost, sprite: Sighting) -> int:
    return gap(ghost.x, ghost.y, sprite.x, sprite.y) + OTHER_SHAPE * (is_eyes(ghost) != (sprite.shape == EYES))


@kernel
def _see_blues(belief: Belief, maze: Maze, seen: Observation, taken: int) -> None:
    """Pair blue sprites with ghosts, the closest pair first."""
    game = belief.game
    paired = 0
    for _ in range(GHOST_COUNT):
        best_blue = best = -1
        least = 1e9
        for blue in range(GHOST_COUNT):
            sprite = seen.blues[blue]
            for index in range(game.ghost_count):
                if sprite.seen and not (paired >> blue) & 1 and not (taken >> index) & 1:
                    ghost = game.ghosts[index]
                    cost = nearest_particle(belief, index, sprite.x, sprite.y)[1] + (0 if ghost.edible else NOT_EDIBLE)
                    cost /= 1 + belief.trails[index].unseen / STALE
                    if cost < least:
                        best_blue = blue
                        best = index
                        least = cost
        if best < 0:
            return
        paired = paired | (1 << best_blue)
        taken = taken | (1 << best)
        sprite = seen.blues[best_blue]
        game.ghosts[best].edible = belief.trails[best].nameless = True
        see_ghost(belief, maze, best, sprite.x, sprite.y, False)


@kernel
def _see_blue_time(game: Game, flashing: bool) -> None:
    if game.blue_ticks == 0:
        game.blue_ticks = 1 if flashing else 2  # the least that fits, since more could be fatal
    ticks = game.blue_ticks
    if flashing and ticks >= FLASH_TICKS:
        game.blue_ticks = FLASH_TICKS - 1
    elif ticks < FLASH_TICKS and flashing != ((ticks & 2) == 0):
        game.blue_ticks += 1 if ticks & 1 else -1


@kernel
def see_pill_eaten(belief: Belief, maze: Maze) -> None:
    """Takes in evidence that she ate a pill. One that is still believed to be near her is taken as eaten."""
    game = belief.game
    for index in range(maze.pill_count):
        pill = maze.pills[index]
        if (
            has_dot(game, pill)
            and gap(maze.cell_x[pill], maze.cell_y[pill], game.pacman.x, game.pacman.y) <= PILL_REACH
        ):
            take_dot(game, pill)
            game.blue_ticks = blue_ticks_of_level(game.level)
            game.ghosts_eaten = GHOST_COUNT - game.ghost_count
            frighten(game)
            frighten_particles(belief)
            for ghost in range(GHOST_COUNT):
                restart_trail(belief.trails[ghost], game.ghosts[ghost])
                expect_scatter(belief.trails[ghost])
