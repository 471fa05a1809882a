"""Games as arrays for a network. They show only what a player could see, and mean the same from any source."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ..game.direction import NONE, Direction, step_x, step_y
from ..game.errors import InputError
from ..game.maze import MAX_CELLS, MAX_PIXELS, NO_CELL, Maze, nearest_cell
from ..game.state import Game, Phase, has_dot, is_eyes, is_roaming
from ..game.world import GHOST_COUNT, MAZE_COUNT, World
from ..support.kernel import inlined, kernel
from ..support.record import Array, Record, Records

# The `objects` observation: where everything is, and how near by each way out of Ms. Pac-Man's next cell.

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
        for survey, maze in zip(self._surveys, worlds[0].mazes, strict=True):
            count = maze.cell_count
            edible = np.unpackbits(maze.dots.astype("<u8").view(np.uint8), bitorder="little")
            dots = np.flatnonzero(edible > maze.is_pill)
            survey.dots[:count] = NO_CELL
            for way in range(4):
                cells = np.flatnonzero(maze.neighbour[:count, way] != NO_CELL)
                frames = maze.edge_frames[cells, way, None] + maze.onward[maze.neighbour[cells, way], way, :count]
                survey.nearness[cells, :count, way] = HALF_NEAR / (HALF_NEAR + frames)
                survey.dots[cells, way, : len(dots)] = dots[np.argsort(frames[:, dots], kind="stable")]

    def __call__(self, games: Records[Game]) -> NDArray[np.float32]:
        """Return a new array, with a row for each game."""
        seen: Array = np.zeros((len(games), *self.shape), self.dtype)
        _observe(np.frombuffer(seen, Seen.dtype), games, self._worlds, self._surveys)  # pyright: ignore[reportArgumentType]
        return seen


@kernel
def _observe(seen: Records[Seen], games: Records[Game], worlds: Records[World], surveys: Records[Survey]) -> None:
    for index, game in enumerate(games):
        _note_places(seen[index], game, worlds[0].mazes[game.maze])
        _note_ways(seen[index], game, worlds[0].mazes[game.maze], surveys[game.maze])


@inlined
def _note_places(seen: Seen, game: Game, maze: Maze) -> None:
    _place(seen.pacman, game.pacman.x, game.pacman.y, game.pacman.heading)
    for index in range(game.ghost_count):
        ghost, shown = game.ghosts[index], seen.ghosts[index]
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
    """Fill in the distances along each way. They are from the cell ahead, since a turn is held before its junction."""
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


# The `grid` observation: planes of 0 and 1, with a square for each cell of the maze.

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
        """Return a new array, with the planes of each game."""
        planes = np.zeros((len(games), *self.shape), self.dtype)
        planes[:, CORRIDORS] = self._corridors[np.asarray(games)["maze"]]
        _mark(planes, games, self._worlds, self._row_at, self._column_at)
        return planes


def _squares(cells: Iterable[Array]) -> list[int]:
    """Return the middle of each square along one axis: where any maze has a cell, and the outer walls."""
    middles = np.unique(np.concatenate(list(cells))).tolist()
    side = middles[1] - middles[0]
    return [middles[0] - side, *middles, middles[-1] + side]


def _nearest(middles: list[int]) -> NDArray[np.intp]:
    """Return the square of each pixel. Those left of the screen come last, where a negative index finds them."""
    pixels = np.r_[:MAX_PIXELS, -MAX_PIXELS:0]
    return abs(pixels[:, None] - middles).argmin(1)


@kernel
def _mark(planes: Array, games: Records[Game], worlds: Records[World], row_at: Array, column_at: Array) -> None:
    for index, game in enumerate(games):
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


# The nine actions of `ALE/MsPacman-v5`, in its order.
_NAMES = ("NONE", "UP", "RIGHT", "LEFT", "DOWN", "UP_RIGHT", "UP_LEFT", "DOWN_RIGHT", "DOWN_LEFT")
ACTION_DIRECTIONS = tuple(Direction[name] for name in _NAMES)

Observer = Objects | Grid
OBSERVERS: dict[str, type[Observer]] = {"objects": Objects, "grid": Grid}
OBS_TYPES = (*OBSERVERS, "ram", "pixels")  # with an emulator's own

# Shared, as their tables take megabytes. Each holds on to its world, so no other can come to have that id.
_made: dict[tuple[str, int], Observer] = {}


def make_observer(obs_type: str, worlds: Records[Any]) -> Observer:
    if obs_type not in OBSERVERS:
        raise InputError(f"There is no obs_type called {obs_type!r}. Choose from {', '.join(OBSERVERS)}.")
    if (key := (obs_type, id(worlds))) not in _made:
        _made[key] = OBSERVERS[obs_type](worlds)
    return _made[key]
