"""Takes out a steady error of a pixel, such as a television filter's smear gives to every sprite.

Along a corridor it can't be told from motion, but across one it shows, since actors keep to their tracks.
"""

from ....game.maze import Maze
from ....game.world import GHOST_COUNT
from ....simulator.atari.pacman import through_tunnel
from ....support.kernel import inlined, kernel
from .belief import Belief
from .observation import Observation, Sighting
from .trails import snap

MEMORY = 32  # sightings
ACROSS, UPRIGHT = 0b1010, 0b0101  # the exits of a straight corridor


@kernel
def straighten(belief: Belief, maze: Maze, seen: Observation) -> None:
    """Move the sprites in `seen` back by the error, and learn from what is left of it."""
    _straighten(belief, maze, seen.pacman)
    for index in range(GHOST_COUNT):
        _straighten(belief, maze, seen.ghosts[index])
        _straighten(belief, maze, seen.blues[index])


@kernel
def _straighten(belief: Belief, maze: Maze, sprite: Sighting) -> None:
    if not sprite.seen:
        return
    dx, dy = round(belief.skew_x), round(belief.skew_y)
    sprite.x, sprite.y = through_tunnel(sprite.x - dx), sprite.y - dy
    x, y = snap(maze, sprite.x, sprite.y, sprite.x, sprite.y, True)
    if maze.exits[y, x] == UPRIGHT:
        belief.skew_x = _blend(belief.skew_x, dx + sprite.x - x)
    elif maze.exits[y, x] == ACROSS:
        belief.skew_y = _blend(belief.skew_y, dy + sprite.y - y)


@inlined
def _blend(skew: float, error: int) -> float:
    return skew + (max(-1, min(error, 1)) - skew) / MEMORY
