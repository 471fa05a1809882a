"""Which way a ghost turns."""

import numpy as np

from ...game.direction import DOWN, LEFT, RIGHT, UP, allows, opposite
from ...game.maze import Maze, onward_exits
from ...game.state import Game, Ghost, Mode, obey
from ...support.kernel import inlined
from ..dice import roll

# Clockwise from the top left. The lower two are a row above the maze's own corners.
CORNER_X = np.array([18, 158, 158, 18])
CORNER_Y = np.array([2, 2, 146, 146])
DOOR_X, DOOR_Y = 88, 50

# A wanderer heads for one of these offsets at each junction: always sideways, mostly right and down.
# The ROM draws by its clock. The dice draw here, so that no agent foresees the choice.
WHIM_X = np.array([9, 9, 9, 9, 9, -9, -9, -9])
WHIM_Y = np.array([-1, 1, 1, 1, 1, 1, -1, -1])


@inlined
def choose_turn(game: Game, maze: Maze, ghost: Ghost) -> int:
    exits = onward_exits(maze.exits[ghost.y, ghost.x], ghost.heading)
    if (exits & (exits - 1)) == 0:
        return (exits >> 1) - (exits >> 3)  # the only way on
    if ghost.mode == Mode.CHASE:
        x, y = int(game.pacman.x), int(game.pacman.y)
    elif ghost.mode == Mode.SCATTER:
        x, y = CORNER_X[ghost.atari.corner], CORNER_Y[ghost.atari.corner]
    elif ghost.mode == Mode.WANDER:
        whim = roll(game, len(WHIM_X))
        x, y = ghost.x + WHIM_X[whim], ghost.y + WHIM_Y[whim]
    else:
        x, y = DOOR_X, DOOR_Y
    way = toward(exits, x - ghost.x, y - ghost.y, game.clock)
    return obey(ghost, exits, way) if ghost.order else way


@inlined
def toward(exits: int, dx: int, dy: int, clock: int) -> int:
    """The exit that best closes an offset: its longer axis in tiles, its shorter, then their opposites."""
    across = RIGHT if dx >= 0 else LEFT
    upright = DOWN if dy > 0 or (dy == 0 and (clock & 2) == 0) else UP
    first, second = (across, upright) if 3 * abs(dx) > 2 * abs(dy) else (upright, across)
    if allows(exits, first):
        return first
    if allows(exits, second):
        return second
    return opposite(second) if allows(exits, opposite(second)) else opposite(first)
