"""The thesis's test of navigation: one ghost moves a tile an iteration, after a target that stands still."""

import numpy as np

from ...game.arcade import TILE, ArcadeWorld
from ...game.direction import NONE
from ...game.maze import Maze
from ...game.platforms import world_named
from ...game.state import Game, Mode
from ...play.teams import make_team
from ...simulator.arcade.annealing import ITERATIONS
from ...simulator.arcade.steering import RED
from ...simulator.arcade.team import Team, manhattan
from ...simulator.arcade.teamplay import choose
from ...simulator.rules import new_game
from ...support.kernel import kernel
from ...support.record import Array, Records
from .study import Study

NEVER_ARRIVED = ITERATIONS + 1
QUICK_PAIRS = 3000
DISTANCE_LABEL = "Manhattan distance"


class Chase:
    """Chases on the game's first maze. A pair is a row of two cells: the ghost's start, and the target.

    The keywords that describe a ghost are the settings of a team file.
    """

    def __init__(self, study: Study) -> None:
        self._state = new_game(world_named(study.game, study.maze), study.seeds(1)[0])
        self.maze: Maze = self._state.layout
        self.pairs = np.argwhere(~np.eye(self.maze.cell_count, dtype=bool))  # of any two different cells
        if study.quick:
            self.pairs = study.rng().permutation(self.pairs)[:QUICK_PAIRS]

    def arrivals(self, pairs: Array, trials: int, **ghost: str) -> np.ndarray:
        """The iteration at which the ghost arrives, or NEVER_ARRIVED, by trial and pair."""
        arrivals = np.full((trials, len(pairs)), NEVER_ARRIVED)
        no_distances = np.zeros((0, ITERATIONS + 1), np.int64)
        for of_trial in arrivals:
            self._run(pairs, ghost, True, of_trial, no_distances)
        return arrivals

    def distances(self, pairs: Array, *, stop_on_arrival: bool, **ghost: str) -> np.ndarray:
        """The ghost's Manhattan distance from the target, by pair and iteration."""
        distances = np.zeros((len(pairs), ITERATIONS + 1), np.int64)
        self._run(pairs, ghost, stop_on_arrival, np.full(len(pairs), NEVER_ARRIVED), distances)
        return distances

    def tile_of(self, cells: Array) -> tuple[Array, Array]:
        """The column and row of a cell, or of each in an array."""
        return self.maze.cell_x[cells] // TILE, self.maze.cell_y[cells] // TILE

    def _run(self, pairs: Array, ghost: dict[str, str], stop: bool, arrivals: Array, distances: Array) -> None:
        state = self._state
        _chase(state.games, state.worlds, make_team(ghost), np.ascontiguousarray(pairs), stop, arrivals, distances)


@kernel
def _chase(
    games: Records[Game],
    worlds: Records[ArcadeWorld],
    teams: Records[Team],
    pairs: Array,
    stop_on_arrival: bool,
    arrivals: Array,
    distances: Array,
) -> None:
    """Fills in `arrivals`, and `distances` unless that is empty. Red is the ghost, and she is the target."""
    game = games[0]
    maze = worlds[0].mazes[0]
    ghost = game.ghosts[RED]
    ghost.mode = Mode.CHASE
    for pair in range(len(pairs)):
        cell = pairs[pair, 0]
        target = pairs[pair, 1]
        game.pacman.x, game.pacman.y = maze.cell_x[target], maze.cell_y[target]
        teams[0].members[RED].iteration = 0
        for iteration in range(ITERATIONS + 1):
            if len(distances):
                distances[pair, iteration] = manhattan(maze, cell, target)
            if cell == target:
                arrivals[pair] = min(arrivals[pair], iteration)
                if stop_on_arrival:
                    break
            ghost.x, ghost.y = maze.cell_x[cell], maze.cell_y[cell]
            way = choose(game, worlds[0], teams[0], RED)
            if way != NONE:
                cell = maze.neighbour[cell, way]
                ghost.heading = way
