"""A comparison as a figure: a bar for each mean, with its 95% interval."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..game.errors import InputError
from ..support.files import FileKind, starts_with, whole
from ..support.progress import printable
from .report import DOTS_AN_INCH, PANEL_HEIGHT, new_plot
from .score_tables import is_stopped
from .statistics import estimate
from .summary import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNATURE = "Scores plotted by wakka"
SIGNED_AS = {".png": "Software", ".svg": "Creator", ".pdf": "Creator"}  # each format's field for it
PLOT = FileKind("plot of scores", starts_with(rb"(\x89PNG|<\?xml|%PDF).*" + SIGNATURE.encode()))

BARS_HEIGHT = 0.8  # of one row's bars together, where rows are 1 apart
INCHES_A_BAR = 0.1
MOST_INCHES = 100
LONGEST_NAME = 40  # characters

Bars = Mapping[tuple[str, str], Sequence[float]]  # by row and by series, the values whose mean a bar shows


def plot_kind(path: Path) -> FileKind:
    if path.suffix.lower() not in SIGNED_AS:
        raise InputError(f"Can't tell what kind of figure {path} is. End its name in .png, .svg or .pdf.")
    return PLOT


def write_plot(path: Path, comparison: Summary) -> None:
    """Draws the agents from the best down, with a colour for each team, in the order of the teams' ranks."""
    results = [result for result in comparison["agents"] if result["scores"]]
    if not results:
        return
    if "teams" in comparison:
        agents, teams = ([entry["name"] for entry in comparison[side]] for side in ("ranking", "teams"))
        results.sort(key=lambda result: (agents.index(result["name"]), teams.index(result["ghosts"])))
    forfeited = {result["name"] for result in results if any(each["by"] == "agent" for each in result["forfeits"])}
    forfeited |= {result["ghosts"] for result in results if any(each["by"] != "agent" for each in result["forfeits"])}

    def label(name: str) -> str:
        return f"{name} (forfeits)" if name in forfeited else name

    bars = {(label(each["name"]), label(each["ghosts"]) * ("teams" in comparison)): each["scores"] for each in results}
    where = " in the simulator" if all(result["protocol"]["simulated"] for result in results) else ""
    figure = plot_bars({f"mean score{where}, with its 95% interval": bars})
    with whole(path, PLOT, stopped=lambda: is_stopped(comparison["agents"])) as draft:
        figure.savefig(draft, dpi=DOTS_AN_INCH, metadata={SIGNED_AS[path.suffix.lower()]: SIGNATURE})


def plot_bars(panels: Mapping[str, Bars]) -> "Figure":
    """Draws a panel for each quantity, with a group of bars in each row, and a colour for each series."""
    from matplotlib import colormaps, rc_context

    first = next(iter(panels.values()))
    rows, series = (list(dict.fromkeys(names)) for names in zip(*first, strict=True))
    colours = colormaps["tab10" if len(series) <= 10 else "tab20"]
    height = BARS_HEIGHT / len(series)
    with rc_context({"text.parse_math": False}):  # a name stays text
        figure, axes = new_plot(len(panels))
        figure.set_figheight(min(max(PANEL_HEIGHT, 1 + INCHES_A_BAR * len(rows) * (len(series) + 1)), MOST_INCHES))
        keys = {}
        for panel, (quantity, bars) in zip(axes, panels.items(), strict=True):
            for (row, name), values in bars.items():
                mean, low, _ = estimate(values)
                place = series.index(name)
                middle = rows.index(row) - BARS_HEIGHT / 2 + (place + 0.5) * height
                colour = colours(place % colours.N)
                keys[name] = panel.barh(middle, mean, height, xerr=mean - low, color=colour, error_kw={"lw": 0.7})
            panel.set_yticks(range(len(rows)), map(_shown, rows))
            panel.set(xlabel=quantity, xlim=0, ylim=(len(rows) - 0.5, -0.5))
        if any(series):
            figure.legend(keys.values(), list(map(_shown, keys)), loc="outside upper center", ncols=3)
    return figure


def _shown(name: str) -> str:
    return printable(name)[-LONGEST_NAME:]
