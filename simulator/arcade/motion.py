"""Speeds, and how she and the fruit move: a pixel at a stride, none to two strides a frame."""

from ...game.arcade import MIDDLE, MOUTHS, TILE, ArcadeWorld
from ...game.direction import (
    DOWN,
    DOWN_RIGHT,
    LEFT,
    NONE,
    RIGHT,
    UP,
    UP_LEFT,
    UP_RIGHT,
    allows,
    step_x,
    step_y,
)
from ...game.kernel import inlined, kernel
from ...game.maze import NEVER, Maze, onward_exits
from ...game.state import Fruit, Game, Ghost, PacMan
from ..dice import roll

# Speeds are pixels in 32 frames. The arcade's full speed is 40.
EVEN_SPEED = 32  # everyone's, under the thesis's rules
FRUIT_SPEED = 16
CORNERING = 3  # pixels from a tile's centre within which she can take its turn
FRUIT_STAY, FRUIT_LIMIT = 40, 100  # cells: when it makes for a tunnel, and when it is gone even without one


@inlined
def gear(game: Game) -> int:
    """Everyone speeds up at levels 2 and 5."""
    return int(game.level >= 2) + int(game.level >= 5)


@inlined
def strides(game: Game, speed: int) -> int:
    beat = game.clock & 31
    return (speed * (beat + 1) >> 5) - (speed * beat >> 5)


@inlined
def on_centre(actor: PacMan | Ghost | Fruit) -> bool:
    return actor.x % TILE == MIDDLE and actor.y % TILE == MIDDLE


@inlined
def stride(actor: PacMan | Ghost | Fruit, world: ArcadeWorld) -> None:
    x = actor.x + step_x(actor.heading)
    actor.x = world.width - 1 if x < 0 else 0 if x == world.width else x
    actor.y += step_y(actor.heading)


@inlined
def quickest_way(maze: Maze, cell: int, exits: int, goal: int) -> int:
    best, least = NONE, NEVER
    for way in range(4):
        if allows(exits, way) and maze.travel[goal, maze.neighbour[cell, way]] < least:
            best, least = way, maze.travel[goal, maze.neighbour[cell, way]]
    return best


@inlined
def move_pacman(game: Game, world: ArcadeWorld, maze: Maze, stick: int) -> None:
    pacman = game.pacman
    if pacman.chewing:
        pacman.chewing -= 1
        return
    if stick > NONE:
        # A diagonal means its sideways half, unless she is already going that way.
        sideways = RIGHT if stick == UP_RIGHT or stick == DOWN_RIGHT else LEFT
        stick = sideways if sideways != pacman.heading else UP if stick == UP_RIGHT or stick == UP_LEFT else DOWN
    speed = EVEN_SPEED if world.thesis else min(32 + 4 * gear(game) + (4 - 2 * gear(game)) * (game.blue_ticks > 0), 40)
    for _ in range(strides(game, speed)):
        if allows(maze.exits[pacman.y, pacman.x], stick):
            pacman.heading = stick
        elif not world.thesis:
            x, y = pacman.x // TILE * TILE + MIDDLE, pacman.y // TILE * TILE + MIDDLE
            if allows(maze.exits[y, x], stick) and abs(x - pacman.x) + abs(y - pacman.y) <= CORNERING:
                pacman.x, pacman.y, pacman.heading = x, y, stick
        if allows(maze.exits[pacman.y, pacman.x], pacman.heading):
            stride(pacman, world)


@inlined
def release_fruit(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    fruit, mouth = game.fruit, world.mouths[game.maze, roll(game, MOUTHS)]
    fruit.present, fruit.legs, fruit.toward = True, 0, mouth
    fruit.x, fruit.y = maze.cell_x[mouth], maze.cell_y[mouth]
    fruit.heading = RIGHT if fruit.x < TILE else LEFT


@kernel
def move_fruit(game: Game, world: ArcadeWorld, maze: Maze) -> None:
    """In by a tunnel, round the pen, and out by a tunnel."""
    fruit = game.fruit
    if on_centre(fruit):
        leaving = fruit.legs >= FRUIT_STAY
        goal = world.mouths[game.maze, game.level % MOUTHS] if leaving else maze.door
        if (leaving and fruit.toward == goal) or fruit.legs == FRUIT_LIMIT:
            fruit.present = False
            return
        fruit.heading = quickest_way(
            maze, fruit.toward, onward_exits(maze.exits[fruit.y, fruit.x], fruit.heading), goal
        )
        fruit.toward = maze.neighbour[fruit.toward, fruit.heading]
        fruit.legs += 1
    stride(fruit, world)
