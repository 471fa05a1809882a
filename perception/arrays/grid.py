"""The `grid` observation: planes of 0 and 1, with a square for each cell of the maze."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ...game.maze import MAX_PIXELS
from ...game.state import Game, has_dot, is_eyes
from ...game.world import World
from ...support.kernel import kernel
from ...support.record import Array, Records

CORRIDORS, DOTS, PILLS, FRUIT, PACMAN, PREY, DANGER = range(7)


class Grid:
    dtype = np.uint8
    low, high = 0, 1

    def __init__(self, worlds: Records[World]) -> None:
        mazes = worlds[0].mazes
        columns = _squares(maze.cell_x[: maze.cell_count] for maze in mazes)
        rows = _squares(maze.cell_y[: maze.cell_count] for maze in mazes)
        self.shape = DANGER + 1, len(rows), len(columns)
        self._worlds = worlds
        self._corridors = np.array([maze.exits[np.ix_(rows, columns)] != 0 for maze in mazes], np.uint8)
        self._row_at, self._column_at = _nearest(rows), _nearest(columns)

    def __call__(self, games: Records[Game]) -> NDArray[np.uint8]:
        """A new array, with the planes of each game."""
        planes = np.zeros((len(games), *self.shape), self.dtype)
        planes[:, CORRIDORS] = self._corridors[np.asarray(games)["maze"]]
        _mark(planes, games, self._worlds, self._row_at, self._column_at)
        return planes


def _squares(cells: Iterable[Array]) -> list[int]:
    """Along one axis, the pixel at the middle of each square: where any maze has a cell, and the outer walls."""
    middles = np.unique(np.concatenate(list(cells))).tolist()
    side = middles[1] - middles[0]
    return [middles[0] - side, *middles, middles[-1] + side]


def _nearest(middles: list[int]) -> NDArray[np.intp]:
    """The square of each pixel. Those left of the screen come last, where a negative index finds them."""
    pixels = np.r_[:MAX_PIXELS, -MAX_PIXELS:0]
    return abs(pixels[:, None] - middles).argmin(1)


@kernel
def _mark(planes: Array, games: Records[Game], worlds: Records[World], row_at: Array, column_at: Array) -> None:
    for index in range(len(games)):
        game = games[index]
        maze = worlds[0].mazes[game.maze]
        for cell in range(maze.cell_count):
            plane = PILLS if maze.is_pill[cell] else DOTS
            planes[index, plane, row_at[maze.cell_y[cell]], column_at[maze.cell_x[cell]]] = has_dot(game, cell)
        planes[index, FRUIT, row_at[game.fruit.y], column_at[game.fruit.x]] = game.fruit.present
        planes[index, PACMAN, row_at[game.pacman.y], column_at[game.pacman.x]] = 1
        for number in range(game.ghost_count):
            ghost = game.ghosts[number]
            if not is_eyes(ghost):
                planes[index, PREY if ghost.edible else DANGER, row_at[ghost.y], column_at[ghost.x]] = 1
