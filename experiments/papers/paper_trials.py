"""What the influence-map paper's experiments share: its agent's trials at many parameters, and its wedge."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...agents.parameters import Params
from ...evaluation.statistics import Estimate
from ...evaluation.table import Table
from ...game.platforms import MAX_FRAMES
from ...play.setup import Setup
from ...tuning import Search, Trial
from ...tuning.run import open_search
from ...tuning.tune import finish_with_progress
from .study import ROM, Study

AGENT = "paper"
PARAMETERS = ("p_dots", "p_run", "p_chase")
MAX_PARAMETER = 100
P_CHASE = 50  # where the paper holds it fixed

# The paper's best points lie between two lines through the origin. These are their slopes: p_dots over p_run.
WEDGE = (1 / 20, 3 / 10)  # of its top 10%
CORE = (1 / 10, 1 / 5)  # of its top 1%
WEDGE_SHARE = 0.1
CORE_SHARE = 0.01
ON_THE_LINE = 1e-9  # allows for the slopes' rounding

RESAMPLES = 400
PERCENTILES_95 = (2.5, 97.5)


class Sweep(NamedTuple):
    """Trials as columns, with a row for each point of the parameters."""

    p_dots: np.ndarray
    p_run: np.ndarray
    p_chase: np.ndarray
    scores: np.ndarray  # has a column for each seed

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Sweep":
        params = {name: np.array([trial.params[name] for trial in trials]) for name in PARAMETERS}
        return cls(**params, scores=np.array([trial.scores for trial in trials]))

    @property
    def means(self) -> np.ndarray:
        return self.scores.mean(axis=1)

    def best(self, share: float) -> np.ndarray:
        """The rows of that share of the points with the highest means: at least one."""
        count = max(round(share * len(self.scores)), 1)
        return np.argsort(-self.means, kind="stable")[:count]

    def between(self, slopes: tuple[float, float]) -> np.ndarray:
        """Whether each point lies between two lines, or on one."""
        lower, upper = (slope * self.p_run for slope in slopes)
        return (self.p_dots >= lower - ON_THE_LINE) & (self.p_dots <= upper + ON_THE_LINE)

    def bootstrap(self, measure: Callable[["Sweep"], Any], study: Study, points_too: bool = False) -> Estimate:
        """A measure with its bootstrap interval. All points play the same seeds, so it is the seeds that are drawn.

        `points_too` is for points that were themselves drawn at random.
        """
        rng = study.rng()
        points, seeds = self.scores.shape
        values = []
        for _ in range(RESAMPLES):
            resampled = self._replace(scores=self.scores[:, rng.integers(seeds, size=seeds)])
            rows = rng.integers(points, size=points) if points_too else slice(None)
            values.append(measure(Sweep(*(column[rows] for column in resampled))))
        low, high = np.percentile(values, PERCENTILES_95).tolist()
        return Estimate(float(measure(self)), low, high)

    def table(self) -> Table:
        columns = {name: getattr(self, name) for name in PARAMETERS} | {
            "mean": self.means.round(1),
            "deviation": self.scores.std(axis=1, ddof=1).round(1),
            "best_game": self.scores.max(axis=1),
        }
        return Table(list(columns), list(zip(*(column.tolist() for column in columns.values()), strict=True)))


def where_played(study: Study) -> str:
    """A phrase for the account of an experiment's method."""
    if study.game == ROM:
        return "on the 2600's ROM, by the standard protocol"
    return f"in the simulated game {study.game}, to game over or {MAX_FRAMES:,} frames"


def run_trials(study: Study, method: str, **options: Any) -> tuple[list[Trial], dict[str, Any]]:
    """Runs a `Search` with these options in the study's folder. Returns its trials, and figures on their speed."""
    games = study.repeats(full=40, quick=10)
    search = Search(AGENT, method, games=games, seed=study.seed, conditions=study.conditions(), **options)
    folder = study.out / (f"{study.name}-quick-trials" if study.quick else f"{study.name}-trials")
    with open_search(search, folder, study.workers, current_only=True) as run:
        resumed = bool(run.journal.trials)
        began = time.monotonic()
        trials = finish_with_progress(run)
        seconds = time.monotonic() - began
    total = len(trials) * games
    return trials, {"games": total, "games_a_second": None if resumed else round(total / seconds, 1)}


def play_points(study: Study, points: Sequence[Params], seeds: range, label: str) -> list[Trial]:
    """A trial of the paper's agent at each point, in the simulator or on the ROM as the study's game says."""
    setup_of = Setup if study.game == ROM else study.conditions().setup
    setups = [setup_of(agent=AGENT, params=params) for params in points]
    scores = study.game_log().play_all(setups, seeds, label)
    return [Trial(number, params, tuple(scores[number])) for number, params in enumerate(points)]


def draw_wedge(panel: Any) -> None:
    """Draws the paper's lines, on axes of p_run across and p_dots up."""
    for (lower, upper), style, label in ((WEDGE, "--", "the paper's top 10%"), (CORE, "-", "the paper's top 1%")):
        p_run = np.array([MAX_PARAMETER, 0, MAX_PARAMETER])  # in along one line, and out along the other
        panel.plot(p_run, p_run * [lower, 0, upper], style, color="crimson", lw=1.2, label=label)
    panel.set(xlabel="p_run", ylabel="p_dots")
