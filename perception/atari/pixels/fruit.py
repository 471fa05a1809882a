"""Follows the fruit, counting its moves so as to know how far along its route it is."""

from ....game.maze import Maze
from ....game.state import Game, Phase
from ....simulator.atari.fruit import move_fruit
from ....support.kernel import inlined, kernel
from ..fruit import see_fruit
from .art import SPRITE_HEIGHT
from .belief import Belief
from .observation import Observation

# Frames unseen. On her rows the fruit takes turns with her, so with frame skip it may be missed for long.
GONE = 12
GONE_BESIDE_HER = 120


@inlined
def fruit_moves(game: Game) -> bool:
    """Whether the fruit moved in the frame just played."""
    return game.fruit.present and game.phase == Phase.PLAY and (game.clock & 3) == 0


@kernel
def follow_fruit(belief: Belief, maze: Maze, seen: Observation, frames: int) -> None:
    game = belief.game
    sprite = seen.fruit
    moves = int(belief.fruit_moves)
    fruit = game.fruit
    if not sprite.seen or belief.feasted:  # just eaten, it is still drawn for a frame
        belief.fruitless = belief.fruitless + frames if fruit.present else 0
        beside_her = frames > 1 and abs(fruit.y - game.pacman.y) <= 2 * SPRITE_HEIGHT
        fruit.present &= belief.fruitless <= (GONE_BESIDE_HER if beside_her else GONE)
        return
    belief.fruitless = belief.fruit_moves = 0
    if moves or not fruit.present:
        see_fruit(game, maze, sprite.x, max(sprite.y, 0), moves)


@kernel
def catch_up_fruit(game: Game, maze: Maze, moves: int) -> None:
    for _ in range(moves):
        if game.fruit.present:
            move_fruit(game, maze)
