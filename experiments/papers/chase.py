"""The thesis's test of navigation, in which one ghost chases a still target, and its heuristics compared by it.

The ghost moves one tile in each iteration.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...evaluation.documents import Table, new_plot
from ...game.arcade import TILE, ArcadeWorld
from ...game.direction import NONE
from ...game.maze import Maze
from ...game.platforms import world_named
from ...game.state import Game, Mode
from ...play.teams import make_team
from ...simulator.arcade.ghosts import RED
from ...simulator.arcade.team import Team, manhattan
from ...simulator.arcade.teamplay import ITERATIONS, choose
from ...simulator.rules import new_game
from ...support.kernel import kernel
from ...support.progress import tracked
from ...support.record import Array, Records
from .study import Claim, Study, StudyResults, mean_of, mean_share, table_of

NEVER_ARRIVED = ITERATIONS + 1
QUICK_PAIRS = 3000
DISTANCE_LABEL = "Manhattan distance"


class Chase:
    """The chase, on the game's first maze. A pair is a row of two cells: the ghost's start, and the target.

    The keywords that describe a ghost are the settings of a team file.
    """

    def __init__(self, study: Study) -> None:
        self._state = new_game(world_named(study.game, study.maze), study.seeds(1)[0])
        self.maze: Maze = self._state.layout
        self.pairs = np.argwhere(~np.eye(self.maze.cell_count, dtype=bool))  # of any two different cells
        if study.quick:
            self.pairs = study.rng().permutation(self.pairs)[:QUICK_PAIRS]

    def arrivals(self, pairs: Array, trials: int, **ghost: str) -> np.ndarray:
        """Return the iteration at which the ghost arrives, or NEVER_ARRIVED, by trial and pair."""
        chases = (self.distances(pairs, stop_on_arrival=True, **ghost) for _ in range(trials))
        return np.array([np.count_nonzero(distances, axis=1) for distances in chases])

    def distances(self, pairs: Array, *, stop_on_arrival: bool, **ghost: str) -> np.ndarray:
        """Return the ghost's Manhattan distance from the target, by pair and iteration."""
        distances = np.zeros((len(pairs), ITERATIONS + 1), np.int8)  # no two tiles of a maze are over 62 apart
        state = self._state
        _chase(state.games, state.worlds, make_team(ghost), np.ascontiguousarray(pairs), stop_on_arrival, distances)
        return distances

    def tile_of(self, cells: Array) -> tuple[Array, Array]:
        """Return the column and row of a cell, or of each in an array."""
        return self.maze.cell_x[cells] // TILE, self.maze.cell_y[cells] // TILE


@kernel
def _chase(
    games: Records[Game],
    worlds: Records[ArcadeWorld],
    teams: Records[Team],
    pairs: Array,
    stops: bool,
    distances: Array,
) -> None:
    """Fill in `distances`, up to the arrival if the ghost `stops`. Red is the ghost, and Ms. Pac-Man the target."""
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
            distances[pair, iteration] = manhattan(maze, cell, target)
            if cell == target and stops:
                break
            ghost.x, ghost.y = maze.cell_x[cell], maze.cell_y[cell]
            way = choose(game, worlds[0], teams[0], RED)
            if way != NONE:
                cell = maze.neighbour[cell, way]
                ghost.heading = way


EVERY_PAIR = "every pair"
SHARE_LIMITS = (0, 1.02)  # of a plot's axis, with room for a line at 1


class Arrivals:
    """The arrivals of several ghosts at their targets. `times` and `arrived` are by ghost, then by trial and pair."""

    def __init__(self, chase: Chase, trials: int, ghosts: Mapping[str, Mapping[str, str]]) -> None:
        """Run the chases. `ghosts` holds each one's settings, by name."""
        self._chase = chase
        self.times = {
            name: chase.arrivals(chase.pairs, trials, **settings)
            for name, settings in tracked(ghosts.items(), len(ghosts), "Ghosts")
        }
        self.arrived = {name: times < NEVER_ARRIVED for name, times in self.times.items()}

    def figures(self) -> dict[str, Any]:
        shares = {name: arrived.mean() for name, arrived in self.arrived.items()}
        return {"pairs": len(self._chase.pairs), "arrived": shares}

    def summary(self, groups: Mapping[str, Array]) -> Table:
        """Return a row for each ghost in each named group of pairs. A group has a flag for every pair."""
        rows = []
        for group, chosen in groups.items():
            for name in self.times:
                times = self.times[name][:, chosen]
                arrived = self.arrived[name][:, chosen]
                share = mean_share(arrived.mean(axis=1)).shown(".1%")
                iterations = mean_of(_trial_means(times, arrived)).shown(".1f") if arrived.any() else "none"
                rows.append((group, int(chosen.sum()), name, share, iterations))
        return Table(("Pairs", "Count", "Ghost", "Arrive", "Iterations, if it does"), rows)

    def by_pair(self) -> Table:
        starts, targets = self._chase.pairs.T
        columns = [*self._chase.tile_of(starts), *self._chase.tile_of(targets)]
        places = dict(zip(("start_x", "start_y", "target_x", "target_y"), columns, strict=True))
        times = {f"{name}_iterations": times.mean(axis=0).round(1) for name, times in self.times.items()}
        return table_of(places | times)

    def draw(self, panel: Any) -> None:
        """Plot the share that have arrived, by iteration."""
        for name, times in self.times.items():
            counts = np.bincount(times.ravel(), minlength=NEVER_ARRIVED)[:NEVER_ARRIVED]
            panel.plot(counts.cumsum() / times.size, label=name)
        panel.set(xlabel="iteration", ylabel="share that have arrived", ylim=SHARE_LIMITS)
        panel.legend(loc="upper center", ncols=2)


def _trial_means(values: Array, chosen: Array) -> Array:
    """Return each trial's mean over its chosen pairs, or 0 if it has none."""
    return (values * chosen).sum(axis=1) / np.maximum(chosen.sum(axis=1), 1)


# The thesis's heuristics for proposing a move, compared over every start and target of the maze.

HEURISTICS = ("memoryless", "memory-based", "both", "random")


def heuristics(study: Study) -> StudyResults:
    chase = Chase(study)
    trials = study.repeats(full=5, quick=3)
    arrivals = Arrivals(chase, trials, {name: {"proposal": name, "acceptance": "always"} for name in HEURISTICS})

    saved = arrivals.times["memoryless"] - arrivals.times["memory-based"]
    both_arrive = arrivals.arrived["memoryless"] & arrivals.arrived["memory-based"]
    savings = {
        f"Iterations saved, counting a failure as {NEVER_ARRIVED}": saved.mean(axis=1),
        "Iterations saved where both arrive": _trial_means(saved, both_arrive),
    }
    claims = [
        Claim("Memory-based arrives sooner", measure, mean_of(values), "+.1f", low=0)
        for measure, values in savings.items()
    ]

    figure, (panel,) = new_plot()
    arrivals.draw(panel)
    method = (
        f"One ghost that takes every proposal chases a still target for up to {ITERATIONS} iterations, "
        f"{trials} times over {len(chase.pairs):,} pairs of start and target."
    )
    return StudyResults(
        study,
        method,
        claims,
        arrivals.figures(),
        plots={"heuristics": figure},
        data={"pairs": arrivals.by_pair()},
        summaries={"arrivals": arrivals.summary({EVERY_PAIR: np.ones(len(chase.pairs), bool)})},
    )
