"""The thesis's maze navigation: one ghost, a tile an iteration, after a target that stands still."""

from typing import Any

import numpy as np

from ...game.arcade import ArcadeWorld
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


class Chase:
    """On the first maze. Pairs are rows of (start, target) cells."""

    def __init__(self, study: Study) -> None:
        self._state = new_game(world_named(study.game, study.maze), study.seeds(1)[0])
        self.maze: Maze = self._state.layout
        self.pairs = np.argwhere(~np.eye(self.maze.cell_count, dtype=bool))
        if study.quick:
            self.pairs = study.dice().permutation(self.pairs)[:3000]

    def arrivals(self, pairs: Array, trials: int, **ghost: str) -> np.ndarray:
        """The iteration at which it arrives, or NEVER_ARRIVED, by trial and pair."""
        return np.array([self._run(pairs, ghost, 0, True)[0] for _ in range(trials)])

    def distances(self, pairs: Array, stop: bool, **ghost: str) -> np.ndarray:
        """Its Manhattan distance, by pair and iteration. Unless told to `stop`, it goes on after arriving."""
        return self._run(pairs, ghost, len(pairs), stop)[1]

    def _run(self, pairs: Array, ghost: dict[str, str], traced: int, stop: bool) -> tuple[Array, Array]:
        arrivals, traces = np.full(len(pairs), NEVER_ARRIVED), np.zeros((traced, ITERATIONS + 1), np.int64)
        state = self._state
        _chase(state.games, state.worlds, make_team(ghost), np.ascontiguousarray(pairs), stop, arrivals, traces)
        return arrivals, traces


def draw_band(panel: Any, distances: Array, label: str) -> None:
    mean, deviation = distances.mean(0), distances.std(0)
    panel.plot(mean, label=label)
    panel.fill_between(range(len(mean)), (mean - deviation).clip(0), mean + deviation, alpha=0.18)
    panel.set(xlabel="iteration", ylabel="Manhattan distance")


@kernel
def _chase(
    games: Records[Game],
    worlds: Records[ArcadeWorld],
    teams: Records[Team],
    pairs: Array,
    stop: bool,
    arrivals: Array,
    traces: Array,
) -> None:
    game, maze = games[0], worlds[0].mazes[0]
    ghost = game.ghosts[RED]
    ghost.mode = Mode.CHASE
    for pair in range(len(pairs)):
        cell, goal = pairs[pair, 0], pairs[pair, 1]
        game.pacman.x, game.pacman.y, teams[0].members[RED].iteration = maze.cell_x[goal], maze.cell_y[goal], 0
        for iteration in range(ITERATIONS + 1):
            if len(traces):
                traces[pair, iteration] = manhattan(maze, cell, goal)
            if cell == goal:
                arrivals[pair] = min(arrivals[pair], iteration)
                if stop:
                    break
            ghost.x, ghost.y = maze.cell_x[cell], maze.cell_y[cell]
            way = choose(game, worlds[0], teams[0], RED)
            if way != NONE:
                cell, ghost.heading = maze.neighbour[cell, way], way
