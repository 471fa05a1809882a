"""Finds the fruit's route, and how far along that it is, from where it is seen."""

import numpy as np

from ...game.maze import Maze, nearest_cell
from ...game.state import Game
from ...simulator.atari.fruit import put_fruit
from ...simulator.atari.fruit_routes import LENGTHS, PLACES, ROUTES, X, Y
from ...support.kernel import kernel


@kernel
def see_fruit(game: Game, maze: Maze, x: int, y: int, moves: int) -> None:
    """Puts the fruit at a pixel, `moves` after it was last seen, at the route and step nearest to those predicted."""
    fruit = game.fruit
    due = fruit.atari.moves + moves if fruit.present else 0
    best = (0, 0)
    least = np.inf
    for route in range(ROUTES):
        for made in range(LENGTHS[game.maze, route]):
            place = PLACES[game.maze, route, made]
            misfit = abs(np.int64(place[X]) - x) + abs(np.int64(place[Y]) - y)
            if misfit < least:
                misfit += np.sqrt(abs(made - due)) / 4 + (route != fruit.atari.route) / 8
                if misfit < least:
                    best = (route, made)
                    least = misfit
    put_fruit(game, maze, best[0], best[1])
    fruit.x, fruit.y = x, y
    fruit.toward = nearest_cell(maze, x - 1, y + 1)
