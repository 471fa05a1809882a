"""`StudyResults`: what an experiment found, as a page and as JSON."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...evaluation.provenance import versions
from ...evaluation.report import Page
from ...evaluation.table import Table
from .claims import VERDICTS, Claim
from .study import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT = 1  # of figures.json
CLAIMS_FILE = "claims.csv"
FIGURES_FILE = "figures.json"
COMMON_FILES = (CLAIMS_FILE, FIGURES_FILE)
QUICK_NOTE = "This was a quick run, too small to settle the claims."


@dataclass
class StudyResults:
    """Plots and tables are keyed by their files' stems."""

    study: Study
    method: str
    claims: list[Claim]
    figures: dict[str, Any]  # JSON values
    plots: dict[str, "Figure"]
    data: dict[str, Table]  # written only as CSV files
    summaries: dict[str, Table] = field(default_factory=dict)  # shown in the report as well

    def claims_table(self) -> Table:
        return Table(("Claim", "Measure", "Test", "Ours (95%)", "Verdict"), [claim.row() for claim in self.claims])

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

    def page(self) -> Page:
        page = Page(f"wakka experiment {self.study.name}")
        page.text(f"{self.method} Seed {self.study.seed}.")
        if self.study.quick:
            page.text(QUICK_NOTE)
        page.table(self.claims_table())
        page.text(VERDICTS)
        for name, table in self.summaries.items():
            page.heading(name.capitalize())
            page.table(table)
        for name, figure in self.plots.items():
            page.plot(figure, name, attach_as=f"{name}.png")
        for name, table in (self.summaries | self.data).items():
            page.attach(f"{name}.csv", table)
        page.attach(CLAIMS_FILE, self.claims_table())
        page.attach(FIGURES_FILE, self.as_dict())
        return page
