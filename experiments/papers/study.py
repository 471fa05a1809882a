"""What every experiment is given and gives back, and how a claim is judged."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ...evaluation.provenance import versions
from ...evaluation.report import Page, Table, write_csv
from ...evaluation.statistics import Estimate, estimate
from ...game.arcade import Drawing
from ...support.files import whole, write_text
from ...tuning.search import FIRST_SEED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = 1
HOLDS, FAILS, UNCLEAR = "holds", "does not hold", "unclear"
VERDICTS = "A claim holds if its whole 95% interval meets the test, fails if none of it does, and is otherwise unclear."
QUICK = "This was a quick run, too small to settle the claims."

Size = TypeVar("Size")


@dataclass(frozen=True)
class Study:
    name: str
    out: Path
    seed: int = 0
    quick: bool = False
    game: str = ""  # the experiment's own, unless given
    maze: Drawing | None = None
    games: int = 0  # games or trials of each case; 0 for the experiment's own number
    teams: Sequence[str] = ()
    jobs: int = 0
    progress: Callable[..., object] = lambda *_: None  # is told how many parts are done, and of how many

    def sized(self, full: Size, quick: Size) -> Size:
        return quick if self.quick else full

    def repeats(self, full: int, quick: int) -> int:
        return self.games or self.sized(full, quick)

    def seeds(self, count: int, after: int = 0) -> range:
        return range(FIRST_SEED + self.seed + after, FIRST_SEED + self.seed + after + count)

    def dice(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


class Claim(NamedTuple):
    """It holds if the measure lies between `low` and `high`."""

    published: str
    measure: str
    value: Estimate
    style: str = ",.0f"
    low: float = -math.inf
    high: float = math.inf

    @property
    def verdict(self) -> str:
        if self.value.low > self.low and self.value.high < self.high:
            return HOLDS
        return FAILS if self.value.high <= self.low or self.value.low >= self.high else UNCLEAR

    def row(self) -> list[str]:
        ends = (("over", self.low), ("under", self.high))
        test = ", ".join(f"{word} {end:{self.style}}" for word, end in ends if math.isfinite(end))
        return [self.published, self.measure, test, shown(self.value, self.style), self.verdict]


@dataclass
class Findings:
    method: str
    claims: list[Claim]
    figures: dict[str, Any]  # JSON values
    plots: dict[str, "Figure"]
    data: dict[str, Table]  # for CSV files only
    summaries: dict[str, Table] = field(default_factory=dict)  # for the report as well
    game: str = ""  # the one that was played, which a study may leave to the experiment

    def claims_table(self) -> Table:
        return Table(("Claim", "Measure", "Test", "Ours (95%)", "Verdict"), [claim.row() for claim in self.claims])

    def as_dict(self, study: Study) -> dict[str, Any]:
        claims = [
            {"claim": each.published, "measure": each.measure, "verdict": each.verdict} | each.value._asdict()
            for each in self.claims
        ]
        setting = {"experiment": study.name, "seed": study.seed, "quick": study.quick}
        protocol = {"game": self.game, "maze": study.maze and list(study.maze), "method": self.method}
        setting |= {"protocol": protocol, "versions": versions()}
        return {"format": FORMAT} | setting | self.figures | {"claims": claims}


def mean_of(values: ArrayLike) -> Estimate:
    return estimate(np.asarray(values, float).tolist())


def mean_share(shares: ArrayLike) -> Estimate:
    return Estimate(*np.clip(mean_of(shares), 0, 1).tolist())


def exactly(value: float) -> Estimate:
    return Estimate(float(value), float(value), float(value))


def share_of(flags: ArrayLike) -> Estimate:
    """With Wilson's interval, which still has a width when all agree."""
    count, share, z = np.size(flags), float(np.mean(np.asarray(flags))), 1.96
    middle = (share + z * z / (2 * count)) / (1 + z * z / count)
    half = z * math.sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2) / (1 + z * z / count)
    return Estimate(share, max(middle - half, 0.0), min(middle + half, 1.0))


def shown(value: Estimate, style: str = ",.0f") -> str:
    mean, low, high = (f"{each:{style}}" for each in value)
    return mean if low == high else f"{mean} ({low} to {high})"


def publish(study: Study, findings: Findings) -> None:
    page = Page(f"wakka experiment {study.name}")
    page.text(f"{findings.method} Seed {study.seed}.")
    if study.quick:
        page.text(QUICK)
    page.table(findings.claims_table())
    page.text(VERDICTS)
    for name, table in findings.summaries.items():
        page.heading(name.capitalize())
        page.table(table)
    for name, figure in findings.plots.items():
        page.plot(figure, name)
        with whole(study.out / f"{name}.png") as draft:
            figure.savefig(draft, dpi=110)
    for name, table in ({"claims": findings.claims_table()} | findings.summaries | findings.data).items():
        write_csv(study.out / f"{name}.csv", table)
    page.write(study.out / "report.html")
    write_text(study.out / "figures.json", json.dumps(findings.as_dict(study), indent=1) + "\n")
