"""Plays the paper's agent at many parameters, through the tuner, and resumes where a run was stopped."""

import itertools
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...evaluation.cores import across_cores
from ...evaluation.report import Table
from ...evaluation.statistics import Estimate
from ...evaluation.workers import scores_of
from ...play.setup import Setup, versions_of
from ...tuning import Search, Trial, run_search
from ...tuning.journal import TRIALS, Journal, claimed
from .study import Study

AGENT, GAMES = "paper", 40
P_CHASE = 50
WEDGE, CORE = (1 / 20, 3 / 10), (1 / 10, 1 / 5)  # p_dots over p_run, for the paper's top 10% and 1%
RESAMPLES = 400


class Sweep(NamedTuple):
    """One row a point."""

    p_dots: np.ndarray
    p_run: np.ndarray
    p_chase: np.ndarray
    scores: np.ndarray  # one column a seed

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Sweep":
        params = (np.array([trial.params[name] for trial in trials]) for name in cls._fields[:3])
        return cls(*params, np.array([trial.scores for trial in trials]))  # pyright: ignore[reportCallIssue]

    @property
    def means(self) -> np.ndarray:
        return self.scores.mean(1)

    def best(self, share: float) -> np.ndarray:
        return np.argsort(-self.means, kind="stable")[: max(round(share * len(self.scores)), 1)]

    def between(self, lines: tuple[float, float]) -> np.ndarray:
        return (self.p_dots >= lines[0] * self.p_run - 1e-9) & (self.p_dots <= lines[1] * self.p_run + 1e-9)

    def resampled(self, measure: Callable[["Sweep"], Any], study: Study, points_too: bool = False) -> Estimate:
        """A bootstrap interval. All points play the same seeds, so it is the seeds that are drawn again."""
        dice, (points, seeds), values = study.dice(), self.scores.shape, []
        for _ in range(RESAMPLES):
            sweep = self._replace(scores=self.scores[:, dice.integers(seeds, size=seeds)])
            rows = dice.integers(points, size=points) if points_too else slice(None)
            values.append(measure(Sweep(*(column[rows] for column in sweep))))
        low, high = np.percentile(values, (2.5, 97.5)).tolist()
        return Estimate(float(measure(self)), low, high)

    def table(self) -> Table:
        columns = (*self[:3], self.means.round(1), self.scores.std(1, ddof=1).round(1), self.scores.max(1))
        rows = list(zip(*(column.tolist() for column in columns), strict=True))
        return Table((*self._fields[:3], "mean", "deviation", "best_game"), rows)


def conditions_of(study: Study) -> Setup:
    """The arcade's joystick never sticks."""
    return Setup() if study.game == "atari" else Setup(study.game, sticky=0.0, maze=study.maze)


def describe(study: Study) -> str:
    if study.game == "rom":
        return "on the 2600's ROM, by the standard protocol"
    return f"in the simulated game {study.game}, to game over or {Setup().max_frames:,} frames"


def search(study: Study, method: str, **plan: Any) -> tuple[list[Trial], dict[str, Any]]:
    """The trials, and figures on how long they took."""
    games = study.repeats(GAMES, 10)
    wanted = Search(AGENT, method, games=games, seed=study.seed, conditions=conditions_of(study), **plan)
    total, done, began = wanted.plan().trials, itertools.count(1), time.monotonic()
    resumed = (_folder(study) / TRIALS).exists()
    trials = run_search(wanted, _folder(study), study.jobs, finished=lambda _: study.progress(next(done), total))
    seconds = time.monotonic() - began
    speed = {"games": total * games, "games_a_second": None if resumed else round(total * games / seconds, 1)}
    return trials, speed


def search_rom(study: Study, p_dots: Sequence[int], p_run: Sequence[int]) -> tuple[list[Trial], dict[str, Any]]:
    seeds = study.seeds(study.repeats(10, 2))
    points = [{"p_dots": dots, "p_run": run, "p_chase": P_CHASE} for dots in p_dots for run in p_run]
    versions = versions_of(Setup(agent=AGENT))
    with claimed(_folder(study), {"game": "rom", "points": points, "seeds": list(seeds)}, versions):
        journal = Journal(_folder(study) / TRIALS, list(points[0]), seeds)
        journal.note_versions(versions, going_on=len(journal.trials) < len(points))
        for number, params in enumerate(points):
            if number not in journal.trials:
                scores = scores_of(partial(across_cores, jobs=study.jobs), Setup(agent=AGENT, params={**params}), seeds)
                journal.add(Trial(number, {**params}, tuple(scores)))
            study.progress(number + 1, len(points))
    return journal.in_order(), {"games": len(points) * len(seeds)}


def draw_lines(panel: Any) -> None:
    """The paper's wedge, on axes of p_run across and p_dots up."""
    for lines, style, label in ((WEDGE, "--", "the paper's top 10%"), (CORE, "-", "the paper's top 1%")):
        panel.plot([100, 0, 100], [100 * lines[0], 0, 100 * lines[1]], style, color="crimson", lw=1.2, label=label)
    panel.set(xlabel="p_run", ylabel="p_dots")


def _folder(study: Study) -> Path:
    return study.out / f"{study.name}{'-quick' * study.quick}-trials"
