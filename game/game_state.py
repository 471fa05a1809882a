"""`GameState` and its maze's `Graph`: a game as plain Python values, for agents and users."""

import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..support.kernel import kernel
from ..support.record import Records
from .direction import Direction, allows, only_way, opposite
from .maze import NO_CELL, Maze, onward_exits
from .state import GHOST_NAMES, TICK, Game, Mode, Phase, is_roaming, is_won
from .world import World, recipe_of


class Graph:
    """A maze's cells and the distances between them, for agents written in plain Python.

    Cells are numbered from 0, as in `Thoughts.influence`. The arrays are read-only, since all states share them.
    """

    places: NDArray[np.int64]  # [cell]: its (x, y)
    distances: NDArray[np.float64]  # [cell, goal]: the frames that she needs, at her speed on level 1

    def __init__(self, maze: Maze) -> None:
        count = maze.cell_count
        self.places = np.column_stack((maze.cell_x[:count], maze.cell_y[:count])).astype(np.int64)
        self.distances = maze.travel[:count, :count].astype(np.float64)
        self.places.setflags(write=False)
        self.distances.setflags(write=False)
        self._neighbours = [
            {Direction(way): neighbour for way, neighbour in enumerate(row) if neighbour != NO_CELL}
            for row in maze.neighbour[:count].tolist()
        ]

    def cell(self, x: float, y: float) -> int:
        """Return the nearest cell in a straight line. The point may be anywhere, even in the pen."""
        return int(np.hypot(self.places[:, 0] - x, self.places[:, 1] - y).argmin())

    def neighbours(self, cell: int) -> dict[Direction, int]:
        """Return the next cell in each open direction, tunnels included."""
        return dict(self._neighbours[cell])


_graphs: dict[tuple[int, int], Graph] = {}  # by a world's id, as arrays can't be hashed, and a maze's number


def _graph_of(worlds: Records[Any], maze: int) -> Graph:
    """Return the graph of one of a world's mazes. It is built once, and kept for as long as the world is."""
    key = id(worlds), maze
    if key not in _graphs:
        _graphs[key] = Graph(worlds[0].mazes[maze])
        weakref.finalize(worlds, _graphs.pop, key, None)
    return _graphs[key]


Point = tuple[int, int]


class GhostState(NamedTuple):
    name: str
    x: int
    y: int
    heading: Direction
    mode: Mode
    edible: bool


class GameState:
    """One moment of a game. Kernels take `games` and `worlds`; the properties are for everyone else."""

    __slots__ = ("games", "worlds")

    def __init__(self, games: Records[Game], worlds: Records[Any]) -> None:
        self.games = games
        self.worlds = worlds

    def copy(self) -> "GameState":
        return GameState(self.games.copy(), self.worlds)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (bytearray(self.games.tobytes()), recipe_of(self.worlds))

    @property
    def game(self) -> Game:
        return self.games[0]

    @property
    def layout(self) -> Maze:
        """The current maze's tables, as kernels use them."""
        return self.worlds[0].mazes[self.maze]

    @property
    def graph(self) -> Graph:
        """The current maze's cells, their neighbours and the distances between them."""
        return _graph_of(self.worlds, self.maze)

    @property
    def maze(self) -> int:
        return int(self.game.maze)

    @property
    def level(self) -> int:
        return int(self.game.level)

    @property
    def levels_cleared(self) -> int:
        return self.level - 1 + (self.phase == Phase.LEVEL_CHANGE)

    @property
    def is_won(self) -> bool:
        """Whether she has just cleared the last level of a game that has one."""
        return _is_won(self.games, self.worlds)

    @property
    def phase(self) -> Phase:
        return Phase(self.game.phase)

    @property
    def score(self) -> int:
        return int(self.game.score)

    @property
    def lives(self) -> int:
        return int(self.game.lives)

    @property
    def dots_left(self) -> int:
        return int(self.game.dots_left)

    @property
    def blue_frames(self) -> int:
        """The frames for which the ghosts stay blue, to within a tick."""
        return int(self.game.blue_ticks) * TICK

    @property
    def pacman(self) -> Point:
        pacman = self.game.pacman
        return int(pacman.x), int(pacman.y)

    @property
    def heading(self) -> Direction:
        return Direction(self.game.pacman.heading)

    @property
    def exits(self) -> list[Direction]:
        """The ways that she can go from where she is."""
        x, y = self.pacman
        return [Direction(way) for way in range(4) if (self.layout.exits[y, x] >> way) & 1]

    @property
    def ghosts(self) -> list[GhostState]:
        """The ghosts that are in the game, in the order orange, cyan, pink, red."""
        ghosts = [
            GhostState(name, int(g.x), int(g.y), Direction(g.heading), Mode(g.mode), bool(g.edible))
            for name, g in zip(GHOST_NAMES, self.game.ghosts, strict=True)
        ]
        return ghosts[: self.game.ghost_count]

    @property
    def ways(self) -> dict[str, list[Direction]]:
        """The ways that each ghost may take at its next junction, by its name. Eyes and those in the pen have none."""
        names = GHOST_NAMES[: self.game.ghost_count]
        bits = {name: _next_ways(self.games, self.worlds, index) for index, name in enumerate(names)}
        return {name: [Direction(way) for way in range(4) if (ways >> way) & 1] for name, ways in bits.items()}

    @property
    def fruit(self) -> Point | None:
        fruit = self.game.fruit
        return (int(fruit.x), int(fruit.y)) if fruit.present else None

    @property
    def dots(self) -> list[Point]:
        """The places of the dots that are left, without the pills."""
        return self._places(pills=False)

    @property
    def pills(self) -> list[Point]:
        return self._places(pills=True)

    def _places(self, pills: bool) -> list[Point]:
        maze = self.layout
        left = np.unpackbits(self.game.dots.astype("<u8").view(np.uint8), bitorder="little").astype(bool)
        cells = left & (maze.is_pill == pills)
        return list(zip(maze.cell_x[cells].tolist(), maze.cell_y[cells].tolist(), strict=True))

    def as_dict(self) -> dict[str, Any]:
        """Return the state as plain JSON values."""
        fruit = self.fruit
        return {
            "maze": self.maze,
            "level": self.level,
            "levels_cleared": self.levels_cleared,
            "phase": self.phase.name.lower(),
            "pacman": list(self.pacman),
            "heading": self.heading.name.lower(),
            "exits": [way.name.lower() for way in self.exits],
            "ghosts": [
                ghost._asdict() | {"heading": ghost.heading.name.lower(), "mode": ghost.mode.name.lower()}
                for ghost in self.ghosts
            ],
            "blue_frames": self.blue_frames,
            "dots_left": self.dots_left,
            "dots": [list(dot) for dot in self.dots],
            "pills": [list(pill) for pill in self.pills],
            "fruit": list(fruit) if fruit else None,
            "score": self.score,
            "lives": self.lives,
        }


@kernel
def _is_won(games: Records[Game], worlds: Records[World]) -> bool:
    return is_won(games[0], worlds[0])


@kernel
def _next_ways(games: Records[Game], worlds: Records[World], index: int) -> int:
    """Follow a ghost's corridor to a junction, and return its ways from there, one bit each."""
    ghost = games[0].ghosts[index]
    maze = worlds[0].mazes[games[0].maze]
    heading = int(ghost.heading)
    cell = maze.ahead[ghost.y, ghost.x, heading]
    if cell == NO_CELL or not is_roaming(ghost):
        return 0
    for passed in range(maze.cell_count):
        exits = maze.exits[maze.cell_y[cell], maze.cell_x[cell]]
        ways = onward_exits(exits, heading)
        if passed == 0 and ghost.arcade.reversing and allows(exits, opposite(heading)):
            ways = 1 << opposite(heading)
        if ways & (ways - 1):
            return ways
        heading = only_way(ways)
        cell = maze.neighbour[cell, heading]
    return 0


def _rebuilt(games: bytearray, recipe: Callable[[], Records[Any]]) -> GameState:
    return GameState(np.frombuffer(games, Game.dtype), recipe())  # pyright: ignore[reportArgumentType]
