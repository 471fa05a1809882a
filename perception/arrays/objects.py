"""The `objects` observation: where everything is, and how near it lies along each way out of her next cell."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ...game.direction import NONE, step_x, step_y
from ...game.maze import MAX_CELLS, MAX_PIXELS, NO_CELL, Maze, nearest_cell
from ...game.state import Game, Phase, has_dot, is_eyes, is_roaming
from ...game.world import GHOST_COUNT, MAZE_COUNT, World
from ...support.kernel import inlined, kernel
from ...support.record import Array, Record, Records

Number = Annotated[float, np.float32]
Four = Annotated[Array, np.float32, 4]

HALF_NEAR = 30  # frames of her travel at which nearness falls from 1 to a half
FULL_BLUE_TICKS, FULL_LIVES, FULL_LEVEL = 64, 4, 32  # the counts that read as 1


class Actor(Record):
    x: Number
    y: Number
    across: Number  # its heading
    down: Number


class SeenGhost(Record):
    actor: Actor
    dangerous: Number
    edible: Number


class Seen(Record):
    """One observation, by name. docs/environments.md gives its indices, which trained policies depend on."""

    pacman: Actor
    ghosts: Annotated[Sequence[SeenGhost], SeenGhost, GHOST_COUNT]
    fruit_x: Number
    fruit_y: Number
    fruit_present: Number
    pills: Four
    playing: Number
    blue_time: Number
    lives: Number
    level: Number
    maze: Number
    dots_left: Number
    # By way: up, right, down, left.
    open: Four
    near_dot: Four
    near_pill: Four
    near_danger: Four
    near_prey: Four
    near_fruit: Four


class Survey(Record):
    """A maze's distances, laid out so that an observation reads few lines of memory."""

    nearness: Annotated[Array, np.float32, MAX_CELLS, MAX_CELLS, 4]  # [cell, goal, first way]; 0 through a wall
    dots: Annotated[Array, np.int16, MAX_CELLS, 4, MAX_CELLS]  # [cell, first way]: the nearest first, then NO_CELL


class Objects:
    shape = (Seen.dtype.itemsize // 4,)
    dtype = np.float32
    low, high = -1, 1

    def __init__(self, worlds: Records[World]) -> None:
        self._worlds = worlds
        self._surveys = Survey.zeros(MAZE_COUNT)
        for index in range(MAZE_COUNT):
            _survey(self._surveys[index], worlds[0].mazes[index])

    def __call__(self, games: Records[Game]) -> NDArray[np.float32]:
        """A new array, with a row for each game."""
        seen: Array = np.zeros((len(games), *self.shape), self.dtype)
        _observe(np.frombuffer(seen, Seen.dtype), games, self._worlds, self._surveys)  # pyright: ignore[reportArgumentType]
        return seen


def _survey(survey: Survey, maze: Maze) -> None:
    count = maze.cell_count
    edible = np.unpackbits(maze.dots.astype("<u8").view(np.uint8), bitorder="little")
    dots = np.flatnonzero(edible > maze.is_pill)
    for way in range(4):
        cells = np.flatnonzero(maze.neighbour[:count, way] != NO_CELL)
        frames = maze.edge_frames[cells, way, None] + maze.onward[maze.neighbour[cells, way], way, :count]
        survey.nearness[cells, :count, way] = HALF_NEAR / (HALF_NEAR + frames)
        survey.dots[:count, way] = NO_CELL
        survey.dots[cells, way, : len(dots)] = dots[np.argsort(frames[:, dots], kind="stable")]


@kernel
def _observe(seen: Records[Seen], games: Records[Game], worlds: Records[World], surveys: Records[Survey]) -> None:
    for index in range(len(games)):
        game = games[index]
        maze = worlds[0].mazes[game.maze]
        _note_places(seen[index], game, maze)
        _note_ways(seen[index], game, maze, surveys[game.maze])


@inlined
def _note_places(seen: Seen, game: Game, maze: Maze) -> None:
    _place(seen.pacman, game.pacman.x, game.pacman.y, game.pacman.heading)
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        shown = seen.ghosts[index]
        _place(shown.actor, ghost.x, ghost.y, ghost.heading if is_roaming(ghost) else NONE)
        shown.dangerous = not ghost.edible and not is_eyes(ghost)
        shown.edible = ghost.edible
    if game.fruit.present:
        seen.fruit_x, seen.fruit_y = game.fruit.x / MAX_PIXELS, game.fruit.y / MAX_PIXELS
        seen.fruit_present = 1
    for index in range(min(maze.pill_count, 4)):
        seen.pills[index] = has_dot(game, maze.pills[index])
    seen.playing = game.phase == Phase.PLAY
    seen.blue_time = min(game.blue_ticks / FULL_BLUE_TICKS, 1)
    seen.lives = min(game.lives / FULL_LIVES, 1)
    seen.level = min(game.level / FULL_LEVEL, 1)
    seen.maze = game.maze / MAZE_COUNT
    seen.dots_left = game.dots_left / maze.dot_count


@inlined
def _place(actor: Actor, x: int, y: int, heading: int) -> None:
    actor.x, actor.y = x / MAX_PIXELS, y / MAX_PIXELS
    actor.across, actor.down = step_x(heading), step_y(heading)


@inlined
def _note_ways(seen: Seen, game: Game, maze: Maze, survey: Survey) -> None:
    """Fills in the distances along each way. They are from the cell ahead, since a turn is held before its junction."""
    pacman = game.pacman
    cell = maze.ahead[pacman.y, pacman.x, pacman.heading]
    if cell == NO_CELL:
        cell = nearest_cell(maze, pacman.x, pacman.y)
    for way in range(4):
        seen.open[way] = maze.neighbour[cell, way] != NO_CELL
        for rank in range(MAX_CELLS):
            dot = survey.dots[cell, way, rank]
            if dot == NO_CELL:
                break
            if has_dot(game, dot):
                seen.near_dot[way] = survey.nearness[cell, dot, way]
                break
    for index in range(maze.pill_count):
        if has_dot(game, maze.pills[index]):
            _note_nearness(seen.near_pill, survey, cell, maze.pills[index], pacman.heading)
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        if not is_eyes(ghost):
            nearest = seen.near_prey if ghost.edible else seen.near_danger
            _note_nearness(nearest, survey, cell, maze.cell_at[ghost.y, ghost.x], pacman.heading)
    if game.fruit.present:
        _note_nearness(seen.near_fruit, survey, cell, maze.cell_at[game.fruit.y, game.fruit.x], pacman.heading)


@inlined
def _note_nearness(nearest: Array, survey: Survey, cell: int, goal: int, heading: int) -> None:
    if goal == cell:
        nearest[heading] = 1
    elif goal != NO_CELL:
        for way in range(4):
            nearest[way] = max(nearest[way], survey.nearness[cell, goal, way])
