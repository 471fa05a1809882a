"""Infers the fruit's heading, which neither RAM nor a picture gives."""

from ...game.direction import DOWN, LEFT, RIGHT, UP, is_horizontal
from ...game.kernel import kernel
from ...game.maze import Maze
from ...game.state import Fruit
from ...simulator.atari.fruit import BOUNCE, cell_under, enter_fruit


@kernel
def see_fruit(fruit: Fruit, maze: Maze, x: int, y: int) -> None:
    """Put the fruit at a pixel, heading the way that it has really gone."""
    if not fruit.present:
        enter_fruit(fruit, maze, x, y)
    elif x != fruit.x:
        fruit.heading = RIGHT if x > fruit.x else LEFT
    elif abs(y - fruit.y) > 2:  # more than a bounce
        fruit.heading = DOWN if y > fruit.y else UP
    elif is_horizontal(fruit.heading) and y != fruit.y:
        fruit.heading = UP if y - fruit.y <= BOUNCE[UP, fruit.atari.bounce] else DOWN
    fruit.x, fruit.y = x, y
    fruit.toward = cell_under(fruit, maze)
