"""What every experiment is made of: a `Study` with its options, the claims that it tests, and its results."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ...agents.registry import is_built_in, make_agent
from ...evaluation.documents import Document, Heading, Part, Plot, Table
from ...evaluation.games import FIRST_TUNING_SEED
from ...evaluation.run_folder import GameLog
from ...evaluation.statistics import Estimate, estimate
from ...evaluation.workers import Workers
from ...game.arcade import Drawing
from ...game.platforms import ATARI, MAX_FRAMES, world_named
from ...play.loop import CompiledMatch
from ...play.provenance import versions
from ...play.setup import Setup
from ...play.simulated import Conditions
from ...simulator.rules import new_game

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROM = "rom"  # given as a study's game: the 2600's cartridge, rather than a simulator

Value = TypeVar("Value")
Columns = dict[str, np.ndarray]  # by measure, its value in each game


@dataclass(frozen=True)
class Study:
    """One run of an experiment, with the options that the command was given."""

    name: str  # the experiment's
    out: Path
    seed: int = 0
    quick: bool = False
    game: str = ""  # the experiment's own, unless given
    maze: Drawing | None = None
    games: int = 0  # games or trials of each case; 0 for the experiment's own number
    teams: Sequence[str] = ()  # to add to the tournament
    workers: Workers = field(default_factory=lambda: Workers(1))

    def sized(self, *, full: Value, quick: Value) -> Value:
        return quick if self.quick else full

    def repeats(self, *, full: int, quick: int) -> int:
        """Return how many games or trials each case gets."""
        return self.games or self.sized(full=full, quick=quick)

    def seeds(self, count: int, after: int = 0) -> range:
        """Return `count` of the study's seeds. To get new ones, pass over the first `after`."""
        first = FIRST_TUNING_SEED + self.seed + after
        return range(first, first + count)

    def rng(self) -> np.random.Generator:
        """Return a new generator, which starts alike each time."""
        return np.random.default_rng(self.seed)

    def conditions(self, max_frames: int = MAX_FRAMES) -> Conditions:
        game = ATARI.name if self.game == ROM else self.game
        return Conditions(game, max_frames, maze=self.maze)

    def game_log(self) -> GameLog:
        """Return the log that plays games on the study's workers, and keeps each in its folder for a later run."""
        return GameLog(self.out / f"{self.name}-games.jsonl", self.workers)

    def measure(self, setups: Sequence[Setup], seeds: range, label: str, play: Callable[..., Any]) -> list[Columns]:
        """Return each setup's measures on these seeds. `play(setup, seed)` returns one game's, as a dictionary."""
        played = self.game_log().play_all(setups, seeds, label, play)
        return [{name: np.array([game[name] for game in games]) for name in games[0]} for games in played]


def start_match(setup: Setup, seed: int) -> CompiledMatch:
    """Start a simulated game that is played some frames at a time, to measure more than its outcome holds."""
    agent = make_agent(setup.agent, setup.params)
    assert is_built_in(agent)
    return CompiledMatch(agent, new_game(world_named(setup.game, setup.maze), seed), setup)


def table_of(*parts: Mapping[str, ArrayLike]) -> Table:
    """Make a table from columns by name, with each part's rows below the last's. A single value fills its column."""
    blocks = ([column.tolist() for column in np.broadcast_arrays(*part.values())] for part in parts)
    return Table(list(parts[0]), [row for columns in blocks for row in zip(*columns, strict=True)])


# Published claims, the estimates that test them, and their verdicts.

HOLDS = "holds"
FAILS = "does not hold"
UNCLEAR = "unclear"
VERDICTS = "A claim holds if its whole 95% interval meets the test, fails if none of it does, and is otherwise unclear."

NORMAL_95 = 1.96  # standard deviations either side of the mean that hold 95%


class Claim(NamedTuple):
    """A published claim, and our test of it. It holds if the measure lies between `low` and `high`."""

    published: str
    measure: str
    value: Estimate
    style: str = ",.0f"  # the format of its numbers
    low: float = -math.inf
    high: float = math.inf

    @property
    def verdict(self) -> str:
        if self.value.low > self.low and self.value.high < self.high:
            return HOLDS
        if self.value.high <= self.low or self.value.low >= self.high:
            return FAILS
        return UNCLEAR

    def row(self) -> list[str]:
        bounds = {"over": self.low, "under": self.high}
        test = ", ".join(f"{word} {bound:{self.style}}" for word, bound in bounds.items() if math.isfinite(bound))
        return [self.published, self.measure, test, self.value.shown(self.style), self.verdict]


def mean_of(values: ArrayLike) -> Estimate:
    return estimate(np.asarray(values, float).tolist())


def mean_share(shares: ArrayLike) -> Estimate:
    """Return the mean of some shares, with its interval cut off at 0 and 1."""
    return Estimate(*np.clip(mean_of(shares), 0, 1).tolist())


def exactly(value: float) -> Estimate:
    """Return an estimate without uncertainty."""
    return Estimate(float(value), float(value), float(value))


def share_of(flags: ArrayLike) -> Estimate:
    """Return the share of flags that are true, with Wilson's interval, which still has a width when all agree."""
    count = np.size(flags)
    share = float(np.mean(np.asarray(flags)))
    pull = NORMAL_95**2 / count  # toward a half
    middle = (share + pull / 2) / (1 + pull)
    half_width = math.sqrt(pull * share * (1 - share) + (pull / 2) ** 2) / (1 + pull)
    return Estimate(share, max(middle - half_width, 0.0), min(middle + half_width, 1.0))


FORMAT = 1  # of figures.json
CLAIMS_FILE = "claims.csv"
FIGURES_FILE = "figures.json"
COMMON_FILES = (CLAIMS_FILE, FIGURES_FILE)
QUICK_NOTE = "This was a quick run, too small to settle the claims."


@dataclass
class StudyResults:
    """The findings of an experiment, as a document and as JSON. Plots and tables are keyed by their files' stems."""

    study: Study
    method: str
    claims: list[Claim]
    figures: dict[str, Any]  # JSON values
    plots: dict[str, "Figure"]
    data: dict[str, Table]  # written only as CSV files
    summaries: dict[str, Table] = field(default_factory=dict)  # shown in the report as well

    def as_dict(self) -> dict[str, Any]:
        study = self.study
        claims = [
            {"claim": claim.published, "measure": claim.measure, "verdict": claim.verdict, **claim.value._asdict()}
            for claim in self.claims
        ]
        return {
            "format": FORMAT,
            "experiment": study.name,
            "seed": study.seed,
            "quick": study.quick,
            "protocol": {"game": study.game, "maze": study.maze and list(study.maze), "method": self.method},
            "versions": versions(),
            **self.figures,
            "claims": claims,
        }

    def document(self) -> Document:
        claims = Table(("Claim", "Measure", "Test", "Ours (95%)", "Verdict"), [claim.row() for claim in self.claims])
        notes = [QUICK_NOTE] if self.study.quick else []
        parts: list[Part] = [f"{self.method} Seed {self.study.seed}.", *notes, claims, VERDICTS]
        for name, table in self.summaries.items():
            parts += Heading(name.capitalize()), table
        plots = {f"{name}.png": Plot(figure, name) for name, figure in self.plots.items()}
        tables = {f"{name}.csv": table for name, table in (self.summaries | self.data).items()}
        files = plots | tables | {CLAIMS_FILE: claims, FIGURES_FILE: self.as_dict()}
        return Document(f"wakka experiment {self.study.name}", parts, list(plots.values()), files)


def draw_bands(panel: Any, courses: Columns, kind: str, quantity: str, every: int = 1) -> list[dict[str, Any]]:
    """Plot each course as a band of one standard deviation round its mean, and return the numbers for `table_of`.

    A course has a row for each trial, and a column for each `every` iterations. `kind` heads the column of names.
    """
    bands = []
    for name, values in courses.items():
        iterations, mean, deviation = every * np.arange(values.shape[1]), values.mean(axis=0), values.std(axis=0)
        panel.plot(iterations, mean, label=name)
        panel.fill_between(iterations, (mean - deviation).clip(0), mean + deviation, alpha=0.2)
        bands.append({kind: name, "iteration": iterations, "mean": mean.round(3), "deviation": deviation.round(3)})
    panel.set(xlabel="iteration", ylabel=quantity)
    return bands
