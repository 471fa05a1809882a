"""The `paper` agent: Wirth and Gallagher's influence map (2008), as they published it."""

import math
from typing import Annotated, Any

import numpy as np

from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.maze import DOT_WORDS, MAX_CELLS, NO_CELL, Maze
from ..game.state import Game, Ghost, has_dot, is_roaming
from ..game.world import World
from ..support.kernel import inlined, kernel
from ..support.record import Array, Bool, Float, Int8, Record, Records
from .agent import CompiledAgent, Thoughts
from .parameters import tunable

# The paper doesn't say what a distance of 0 gives. Half a tile keeps the nearest thing the strongest.
LEAST_DISTANCE = 0.5
CAUSES = ("dots", "prey", "danger")
DOTS, PREY, DANGER = range(len(CAUSES))


class PaperState(Record):
    p_dots: Float = tunable(5, 0, 100, "Pull of each dot left, times the dots eaten", whole=True)
    p_run: Float = tunable(100, 0, 100, "Push of each hostile ghost, times the dots left", whole=True)
    p_chase: Float = tunable(50, 0, 100, "Pull of each edible ghost", whole=True)

    by_path: Bool
    # The sum over dots is most of the work, and changes only when one is eaten.
    maze: Int8
    dots: Annotated[Array, np.uint64, DOT_WORDS]
    pull: Annotated[Array, np.float64, MAX_CELLS]  # the sum of 1 / distance over those dots; 0 until it is needed


@inlined
def _distance(agent: PaperState, world: World, maze: Maze, cell: int, x: int, y: int) -> float:
    if agent.by_path:  # in tiles, taking her speed as a pixel a frame, which in the arcade it is
        return max(maze.travel[cell, maze.cell_at[y, x]] / world.tile_width, LEAST_DISTANCE)
    across = (maze.cell_x[cell] - x) / world.tile_width
    upright = (maze.cell_y[cell] - y) / world.tile_height
    return max(math.sqrt(across * across + upright * upright), LEAST_DISTANCE)


@inlined
def _notice_dots(agent: PaperState, game: Game) -> None:
    """Forget the dots' sums if the dots have changed."""
    changed = agent.maze != game.maze
    agent.maze = game.maze
    for word in range(DOT_WORDS):
        changed |= agent.dots[word] != game.dots[word]
        agent.dots[word] = game.dots[word]
    for cell in range(MAX_CELLS if changed else 0):
        agent.pull[cell] = 0.0


@inlined
def _dots_influence(agent: PaperState, game: Game, world: World, cell: int) -> float:
    maze = world.mazes[game.maze]
    if agent.pull[cell] == 0:
        pull = 0.0
        for dot in range(maze.cell_count):
            if has_dot(game, dot):
                pull += 1 / _distance(agent, world, maze, cell, maze.cell_x[dot], maze.cell_y[dot])
        agent.pull[cell] = pull
    eaten = maze.dot_count - game.dots_left
    return agent.p_dots * eaten * agent.pull[cell]


@inlined
def _ghost_influence(agent: PaperState, game: Game, world: World, cell: int, ghost: Ghost) -> float:
    if not is_roaming(ghost):
        return 0.0
    weight = agent.p_chase if ghost.edible else -agent.p_run * game.dots_left
    return weight / _distance(agent, world, world.mazes[game.maze], cell, ghost.x, ghost.y)


@kernel
def influence_at(agent: PaperState, game: Game, world: World, cell: int) -> float:
    total = _dots_influence(agent, game, world, cell)
    for index in range(game.ghost_count):
        total += _ghost_influence(agent, game, world, cell, game.ghosts[index])
    return total


@kernel
def decide(agents: Records[PaperState], games: Records[Game], worlds: Records[World]) -> int:
    """Return the way to the neighbouring tile of highest influence. Ties go to her heading, then clockwise."""
    game = games[0]
    maze = worlds[0].mazes[game.maze]
    here = maze.cell_at[game.pacman.y, game.pacman.x]
    best = game.pacman.heading
    highest = -np.inf
    if here == NO_CELL:
        return best
    _notice_dots(agents[0], game)
    for turn in range(4):
        way = (game.pacman.heading + turn) % 4
        if maze.neighbour[here, way] != NO_CELL:
            value = influence_at(agents[0], game, worlds[0], maze.neighbour[here, way])
            if value > highest:
                best = way
                highest = value
    return best


@kernel
def _whole_map(agents: Records[PaperState], games: Records[Game], worlds: Records[World]) -> np.ndarray:
    """Return each of `CAUSES` at each cell."""
    agent = agents[0]
    game = games[0]
    world = worlds[0]
    values = np.zeros((len(CAUSES), world.mazes[game.maze].cell_count))
    _notice_dots(agent, game)
    for cell in range(values.shape[1]):
        values[DOTS, cell] = _dots_influence(agent, game, world, cell)
        for index in range(game.ghost_count):
            ghost = game.ghosts[index]
            values[PREY if ghost.edible else DANGER, cell] += _ghost_influence(agent, game, world, cell, ghost)
    return values


class Paper(CompiledAgent, name="paper", state=PaperState, decide=decide):
    version = 1

    def thoughts(self, state: GameState) -> Thoughts:
        values = _whole_map(self.states, state.games, state.worlds)
        causes: dict[str, Any] = dict(zip(CAUSES, values, strict=True))
        choice = Direction(decide(self.states, state.games, state.worlds))
        x, y = state.pacman
        here = state.layout.cell_at[y, x]
        neighbours = {} if here == NO_CELL else state.graph.neighbours(here)
        moves = {
            way: {name: float(cause[neighbours[way]]) for name, cause in causes.items()}
            for way in sorted(neighbours, key=lambda way: way != choice)  # the choice goes first, as it wins any tie
        }
        return Thoughts(values.sum(axis=0), causes=causes, moves=moves, choice=choice)


class PathPaper(Paper, name="paper", state=PaperState, decide=decide):
    """The same equation over distances along the corridors, which the paper predicts would play better."""

    version = Paper.version

    def __init__(self, **params: float) -> None:
        super().__init__(**params)
        self.states[0].by_path = True
