"""Pictures of a search: its progress, and score against each parameter."""

import math
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..support.files import whole
from .journal import Trial
from .search import best_of

COLUMNS = 4
SCORE = "Mean simulated score"


def plot_progress(path: Path, trials: Sequence[Trial]) -> None:
    figure, (panel,) = _panels(1, 7, 4)
    numbers, means = [trial.number for trial in trials], [trial.mean for trial in trials]
    panel.scatter(numbers, means, s=12, alpha=0.6, label="Trial")
    panel.step(numbers, list(accumulate(means, max)), where="post", color="tab:red", label="Best so far")
    panel.set(xlabel="Trial", ylabel=SCORE)
    panel.locator_params("x", integer=True)
    panel.legend()
    _save(figure, path)


def plot_parameters(path: Path, trials: Sequence[Trial], names: Sequence[str]) -> None:
    figure, panels = _panels(len(names), 3.4, 2.6)
    best, numbers, means = best_of(trials), [trial.number for trial in trials], [trial.mean for trial in trials]
    for panel, name in zip(panels, names, strict=True):
        panel.scatter([trial.params[name] for trial in trials], means, c=numbers, s=12, alpha=0.8)
        panel.scatter(best.params[name], best.mean, s=110, marker="*", color="tab:red")
        panel.set_xlabel(name, parse_math=False)
    figure.supylabel(SCORE, size="medium")
    figure.colorbar(panels[0].collections[0], ax=panels, label="Trial (the star is the best)", aspect=40)
    _save(figure, path)


def _panels(count: int, width: float, height: float) -> tuple[Any, list[Any]]:
    from matplotlib.figure import Figure

    rows, columns = math.ceil(count / COLUMNS), min(count, COLUMNS)
    figure = Figure(figsize=(1 + width * columns, height * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.yaxis.set_major_formatter("{x:,.0f}")
    return figure, panels


def _save(figure: Any, path: Path) -> None:
    with whole(path) as draft:
        figure.savefig(draft, dpi=100)
