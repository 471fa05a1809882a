"""`Document`: a result as paragraphs, tables and plots, for a terminal or for a page that needs no other file.

A table can also be written by itself, as CSV, Markdown or LaTeX. In every format, text from a user stays text.
"""

import base64
import csv
import io
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..support.files import FileKind, starts_with, write_text
from ..support.progress import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMULA_STARTS = ("=", "+", "-", "@")
MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$]")
LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "*": "{*}"}  # at the start of a row, these would be options of the line break before it
)

PANEL_WIDTH = 5.0  # inches
PANEL_HEIGHT = 3.8
LEAST_PLOT_WIDTH = 7.0
DOTS_AN_INCH = 110

OPENING = '<!doctype html><html lang="en">\n<meta charset="utf-8">'
FITS_PHONES = '<meta name="viewport" content="width=device-width, initial-scale=1">'
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 62em; margin: 2em auto;
       padding: 0 1em }
table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
th, td { padding: .15em .7em; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left }
img { max-width: 100% }
"""
PAGE_FILE = FileKind("report", starts_with(f"{OPENING}<title>[^<]*</title><style>{re.escape(STYLE)}".encode()))


class Table(NamedTuple):
    """A table whose first column names the rows and is set to the left. The others are set to the right."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def as_csv(self) -> str:
        text = io.StringIO()
        csv.writer(text).writerows(map(_csv_cell, row) for row in (self.header, *self.rows))
        return text.getvalue()

    def as_markdown(self, caption: str) -> str:
        rule = "|---|" + "---:|" * (len(self.header) - 1)
        lines = [_markdown_row(self.header), rule, *map(_markdown_row, self.rows), "", _markdown_text(caption)]
        return "\n".join(lines) + "\n"

    def as_latex(self, caption: str) -> str:
        """Return LaTeX that needs no package."""
        alignments = "l" + "r" * (len(self.header) - 1)
        lines = [
            r"\begin{table*}",
            r"\centering\small",
            rf"\caption{{{_latex_text(caption)}}}",
            rf"\begin{{tabular}}{{{alignments}}}",
            r"\hline",
            _latex_row(self.header),
            r"\hline",
            *map(_latex_row, self.rows),
            r"\hline",
            r"\end{tabular}",
            r"\end{table*}",
        ]
        return "\n".join(lines) + "\n"


class WideTable(Table):
    """A table that a terminal prints at its full width, without wrapping or shortening any cell."""


class Heading(NamedTuple):
    text: str


@dataclass
class Plot:
    figure: "Figure"
    description: str  # for readers who can't see it

    @cached_property
    def png(self) -> bytes:
        return png_of(self.figure)


class Markup(NamedTuple):
    """HTML of wakka's own. Its script finds `data` as JSON in the element whose id is "data"."""

    html: str
    data: object


Part = str | Heading | Table | Plot | Markup  # a str is a paragraph. A terminal leaves out plots and markup


class Document(NamedTuple):
    """A result for people to read. A terminal prints its `parts`, and a page has the title and the appendix too."""

    title: str
    parts: Sequence[Part]
    appendix: Sequence[Part] = ()
    files: Mapping[str, Table | Plot | dict[str, Any]] = {}  # that go beside the page, by name

    def as_html(self, ending: str = "") -> str:
        title = _html_text(self.title)
        head = f"{OPENING}<title>{title}</title><style>{STYLE}</style>{FITS_PHONES}"
        return "\n".join([head, f"<h1>{title}</h1>", *map(_html, (*self.parts, *self.appendix)), ending, "</html>\n"])

    def write(self, path: Path) -> None:
        """Write the page by itself. `ReportFolder.write` also writes its files."""
        write_text(path, self.as_html(), PAGE_FILE)


def file_content(content: Table | Plot | dict[str, Any]) -> bytes:
    """Return a table as CSV, a dictionary as JSON, or a plot as PNG."""
    if isinstance(content, Table):
        return content.as_csv().encode()
    if isinstance(content, dict):
        return (json.dumps(content, indent=1) + "\n").encode()
    return content.png


def cell_text(cell: object) -> str:
    return f"{cell:,}" if isinstance(cell, int) else str(cell)


def _one_line(cell: object) -> str:
    return " ".join(printable(cell_text(cell)).split())


def _csv_cell(cell: object) -> object:
    """Put a quote before text that starts like a formula, which a spreadsheet would otherwise run."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def _markdown_text(cell: object) -> str:
    return MARKDOWN_SIGNS.sub(r"\\\g<0>", _one_line(cell))


def _markdown_row(cells: Iterable[object]) -> str:
    return f"| {' | '.join(map(_markdown_text, cells))} |"


def _latex_text(cell: object) -> str:
    return _one_line(cell).translate(LATEX_SIGNS)


def _latex_row(cells: Iterable[object]) -> str:
    return " & ".join(map(_latex_text, cells)) + r" \\"


def _html_text(text: object) -> str:
    return escape(_one_line(text))


def _html_row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_html_text(cell)}</{tag}>" for cell in cells) + "</tr>"


def _html(part: Part) -> str:
    match part:
        case Heading(text):
            return f"<h2>{_html_text(text)}</h2>"
        case Table(header, rows):
            return "\n".join(["<table>", _html_row("th", header), *(_html_row("td", row) for row in rows), "</table>"])
        case Plot():
            picture = base64.b64encode(part.png).decode()
            return f'<img alt="{_html_text(part.description)}" src="data:image/png;base64,{picture}">'
        case Markup(html, data):
            inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
            return f'<script id="data" type="application/json">{inert}</script>\n{html}'
    return "\n".join(f"<p>{_html_text(line)}</p>" for line in part.splitlines())


def new_plot(panels: int = 1, columns: int = 0) -> tuple["Figure", list[Any]]:
    """Return a figure that needs no display, and its panels: side by side, or in rows of `columns`."""
    from matplotlib.figure import Figure

    columns = min(columns or panels, panels)
    rows = math.ceil(panels / columns)
    figure = Figure(figsize=(max(PANEL_WIDTH * columns, LEAST_PLOT_WIDTH), PANEL_HEIGHT * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, number) for number in range(1, panels + 1)]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
        panel.set_axisbelow(True)
    return figure, axes


def png_of(figure: "Figure") -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=DOTS_AN_INCH)
    return picture.getvalue()
