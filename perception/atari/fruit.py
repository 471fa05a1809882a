"""Finds the fruit's route, and how far along that it is, from where it is seen."""

import numpy as np

from ...game.maze import Maze, nearest_cell
from ...game.state import Game
from ...simulator.atari.fruit import put_fruit
from ...simulator.atari.fruit_routes import LENGTHS, PLACES, ROUTES, X, Y
from ...support.kernel import kernel


@kernel
def see_fruit(game: Game, maze: Maze, x: int, y: int, moves: int) -> None:
    """Put it at a pixel, some `moves` after it was last seen. Of the places that fit, the nearest to that due wins."""
    fruit = game.fruit
    due = fruit.atari.moves + moves if fruit.present else 0
    best, least = (0, 0), np.inf
    for route in range(ROUTES):
        for made in range(LENGTHS[game.maze, route]):
            place = PLACES[game.maze, route, made]
            misfit = abs(np.int64(place[X]) - x) + abs(np.int64(place[Y]) - y)
            if misfit < least:
                misfit += np.sqrt(abs(made - due)) / 4 + (route != fruit.atari.route) / 8
                if misfit < least:
                    best, least = (route, made), misfit
    put_fruit(game, maze, best[0], best[1])
    fruit.x, fruit.y, fruit.toward = x, y, nearest_cell(maze, x - 1, y + 1)
