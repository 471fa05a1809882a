"""Wirth and Gallagher's influence map (2008), as they published it."""

import math
from typing import Annotated

import numpy as np

from ..game.game_state import GameState
from ..game.maze import DOT_WORDS, MAX_CELLS, NO_CELL, Maze
from ..game.state import Game, has_dot, is_roaming
from ..game.world import World
from ..support.kernel import inlined, kernel
from ..support.record import Array, Bool, Float, Int8, Record, Records
from .agent import CompiledAgent, Thoughts
from .parameters import tunable

# The paper doesn't say what a distance of 0 gives. Half a tile keeps the nearest thing the strongest.
LEAST_DISTANCE = 0.5


class PaperMind(Record):
    p_dots: Float = tunable(5, 0, 100, "Pull of each dot left, times the dots eaten", whole=True)
    p_run: Float = tunable(100, 0, 100, "Push of each hostile ghost, times the dots left", whole=True)
    p_chase: Float = tunable(50, 0, 100, "Pull of each edible ghost", whole=True)

    by_path: Bool
    # The sum over dots is most of the work, and changes only when one is eaten.
    maze: Int8
    dots: Annotated[Array, np.uint64, DOT_WORDS]
    pull: Annotated[Array, np.float64, MAX_CELLS]  # the sum of 1 / distance over those dots; 0 until it is needed


@inlined
def _distance(mind: PaperMind, world: World, maze: Maze, cell: int, x: int, y: int) -> float:
    if mind.by_path:  # in tiles, taking her speed as a pixel a frame, which in the arcade it is
        return max(maze.travel[cell, maze.cell_at[y, x]] / world.tile_width, LEAST_DISTANCE)
    across, upright = (maze.cell_x[cell] - x) / world.tile_width, (maze.cell_y[cell] - y) / world.tile_height
    return max(math.sqrt(across * across + upright * upright), LEAST_DISTANCE)


@inlined
def _notice_dots(mind: PaperMind, game: Game) -> None:
    changed, mind.maze = mind.maze != game.maze, game.maze
    for word in range(DOT_WORDS):
        changed |= mind.dots[word] != game.dots[word]
        mind.dots[word] = game.dots[word]
    for cell in range(MAX_CELLS if changed else 0):
        mind.pull[cell] = 0.0


@kernel
def influence_at(mind: PaperMind, game: Game, world: World, cell: int) -> float:
    maze = world.mazes[game.maze]
    if mind.pull[cell] == 0:
        pull = 0.0
        for dot in range(maze.cell_count):
            if has_dot(game, dot):
                pull += 1 / _distance(mind, world, maze, cell, maze.cell_x[dot], maze.cell_y[dot])
        mind.pull[cell] = pull
    left, eaten = game.dots_left, maze.dot_count - game.dots_left
    total = mind.p_dots * eaten * mind.pull[cell]
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        if is_roaming(ghost):
            weight = mind.p_chase if ghost.edible else -mind.p_run * left
            total += weight / _distance(mind, world, maze, cell, ghost.x, ghost.y)
    return total


@kernel
def decide(minds: Records[PaperMind], games: Records[Game], worlds: Records[World]) -> int:
    """Toward the neighbouring tile of highest influence. Ties go to her heading, then clockwise from it."""
    game = games[0]
    maze = worlds[0].mazes[game.maze]
    here = maze.cell_at[game.pacman.y, game.pacman.x]
    best, highest = game.pacman.heading, -np.inf
    if here == NO_CELL:
        return best
    _notice_dots(minds[0], game)
    for turn in range(4):
        way = game.pacman.heading + turn & 3
        if maze.neighbour[here, way] != NO_CELL:
            value = influence_at(minds[0], game, worlds[0], maze.neighbour[here, way])
            if value > highest:
                best, highest = way, value
    return best


@kernel
def _whole_map(minds: Records[PaperMind], games: Records[Game], worlds: Records[World]) -> np.ndarray:
    values = np.empty(worlds[0].mazes[games[0].maze].cell_count)
    _notice_dots(minds[0], games[0])
    for cell in range(len(values)):
        values[cell] = influence_at(minds[0], games[0], worlds[0], cell)
    return values


class Paper(CompiledAgent, name="paper", mind=PaperMind, decide=decide):
    version = 1

    def thoughts(self, state: GameState) -> Thoughts:
        values = _whole_map(self.minds, state.games, state.worlds)
        return Thoughts(values - np.median(values))


class PathPaper(Paper, name="paper", mind=PaperMind, decide=decide):
    """The same equation over distances along the corridors, which the paper predicts would play better."""

    version = Paper.version

    def __init__(self, **params: float) -> None:
        super().__init__(**params)
        self.minds[0].by_path = True
