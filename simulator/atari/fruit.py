"""The fruit: in by a tunnel, clockwise round the pen, and out by a tunnel, at a move every four frames."""

from ...game.maze import Maze
from ...game.state import Game
from ...support.kernel import inlined
from ..dice import roll
from .fruit_routes import CORRIDOR_X, CORRIDOR_Y, FORK, HEADING, LENGTHS, PLACES, WAYS, X, Y

FRUIT_AFTER_DOTS = (50, 100)
LEG = 8  # moves from one cell to the next


@inlined
def release_fruit(game: Game, maze: Maze) -> None:
    put_fruit(game, maze, WAYS * roll(game, WAYS), 0)
    game.fruit.atari.moves = -1  # its first move only brings it into view


@inlined
def move_fruit(game: Game, maze: Maze) -> None:
    """Advances the fruit by one move. It draws at each fork, so that no state tells which way it will leave."""
    route = int(game.fruit.atari.route)
    moves = game.fruit.atari.moves
    if PLACES[game.maze, route, moves, FORK] and roll(game, WAYS - route % WAYS):
        route += 1
    if moves + 1 < LENGTHS[game.maze, route]:
        put_fruit(game, maze, route, moves + 1)
    else:
        game.fruit.present = False


@inlined
def put_fruit(game: Game, maze: Maze, route: int, moves: int) -> None:
    fruit = game.fruit
    place = PLACES[game.maze, route, moves]
    fruit.present = True
    fruit.atari.route = route
    fruit.atari.moves = moves
    fruit.legs = moves // LEG
    fruit.x, fruit.y = place[X], place[Y]
    fruit.heading = place[HEADING]
    fruit.toward = maze.cell_at[place[CORRIDOR_Y], place[CORRIDOR_X]]
