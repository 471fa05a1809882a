"""What experiments write: CSV files, plots, and one HTML page that needs no other file."""

import base64
import csv
import io
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..support.files import write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 62em; margin: 2em auto;
       padding: 0 1em }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: .15em .7em; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left }
img { max-width: 100% }
"""


class Table(NamedTuple):
    """`cli.output.print_table(*table)` prints one."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def write_csv(path: Path, table: Table) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in (table.header, *table.rows))
    write_text(path, text.getvalue())


def new_plot(panels: int = 1) -> tuple["Figure", list[Any]]:
    """A figure and its axes, side by side. It needs no display."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(max(5.0 * panels, 7.0), 3.8), layout="constrained")
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
        panel.set_axisbelow(True)
    return figure, axes


class Page:
    """An HTML report, built from the top down. All text is escaped."""

    def __init__(self, title: str) -> None:
        self._title = escape(title)
        self._parts = [f"<h1>{self._title}</h1>"]

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{escape(text)}</h2>")

    def text(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")

    def table(self, table: Table) -> None:
        rows = [_row("th", table.header), *(_row("td", row) for row in table.rows)]
        self._parts.append("\n".join(["<table>", *rows, "</table>"]))

    def plot(self, figure: "Figure", description: str) -> None:
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=110)
        data = base64.b64encode(picture.getvalue()).decode()
        self._parts.append(f'<img alt="{escape(description)}" src="data:image/png;base64,{data}">')

    def write(self, path: Path) -> None:
        head = f'<meta charset="utf-8"><title>{self._title}</title><style>{STYLE}</style>'
        write_text(path, "\n".join(['<!doctype html><html lang="en">', head, *self._parts, "</html>\n"]))


def _row(tag: str, cells: Iterable[object]) -> str:
    texts = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells)
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"


def _inert(cell: object) -> object:
    """Spreadsheets run text that starts like a formula, unless a quote leads it."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
