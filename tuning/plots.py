"""Plots of a search: its progress, and score against each parameter."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..evaluation.report import new_plot, png_of
from ..support.files import IN_OWN_FOLDER, whole
from .journal import Trial, best_of

MOST_COLUMNS = 4
SCORE_LABEL = "Mean simulated score"


def plot_progress(path: Path, trials: Sequence[Trial]) -> None:
    numbers = [trial.number for trial in trials]
    means = [trial.mean for trial in trials]
    figure, (panel,) = new_plot()
    panel.scatter(numbers, means, s=12, alpha=0.6, label="Trial")
    panel.step(numbers, list(accumulate(means, max)), where="post", color="tab:red", label="Best so far")
    panel.set(xlabel="Trial", ylabel=SCORE_LABEL)
    panel.locator_params("x", integer=True)
    panel.legend()
    _save(figure, [panel], path)


def plot_parameters(path: Path, trials: Sequence[Trial], names: Sequence[str]) -> None:
    numbers = [trial.number for trial in trials]
    means = [trial.mean for trial in trials]
    best = best_of(trials)
    figure, panels = new_plot(len(names), min(len(names), MOST_COLUMNS))
    for panel, name in zip(panels, names, strict=True):
        panel.scatter([trial.params[name] for trial in trials], means, c=numbers, s=12, alpha=0.8)
        panel.scatter(best.params[name], best.mean, s=110, marker="*", color="tab:red")
        panel.set_xlabel(name, parse_math=False)
    figure.supylabel(SCORE_LABEL, size="medium")
    figure.colorbar(panels[0].collections[0], ax=panels, label="Trial (the star is the best)", aspect=40)
    _save(figure, panels, path)


def _save(figure: Any, panels: Sequence[Any], path: Path) -> None:
    for panel in panels:
        panel.yaxis.set_major_formatter("{x:,.0f}")
    with whole(path, IN_OWN_FOLDER) as draft:
        draft.write_bytes(png_of(figure))
