"""What results are written as: tables in CSV, Markdown, LaTeX or HTML, plots, and pages that need no other file.

In every format a cell stays text, whatever a user put in it.
"""

import base64
import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from ..support.files import (
    FileKind,
    starts_with,
    write_text,
)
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


class Table(NamedTuple):
    """The first column names the row, and is set to the left. `cli.output.print_table(*table)` prints one."""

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
        """It needs no package."""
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

    def as_html(self) -> str:
        rows = [_html_row("th", self.header), *(_html_row("td", row) for row in self.rows)]
        return "\n".join(["<table>", *rows, "</table>"])


def html_text(text: str) -> str:
    return escape(printable(text))


def _one_line(cell: object) -> str:
    text = f"{cell:,}" if isinstance(cell, int) else str(cell)
    return " ".join(printable(text).split())


def _csv_cell(cell: object) -> object:
    """Spreadsheets run text that starts like a formula, unless a quote leads it."""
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


def _html_row(tag: str, cells: Iterable[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(_one_line(cell))}</{tag}>" for cell in cells) + "</tr>"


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
# A page ends with the checksums of its attachments, since nothing in a CSV file says who wrote it.
CHECKSUMS = re.compile(rb"<!-- attachments (.*) -->")
CHECKSUM = re.compile(rb'"([\w .-]+)": (\d{1,10})')


def new_plot(panels: int = 1, columns: int = 0) -> tuple["Figure", list[Any]]:
    """A figure and its axes: side by side, or in rows of `columns`. It needs no display."""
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


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


class Page:
    """An HTML report, built from the top down. All text is escaped."""

    def __init__(self, title: str) -> None:
        self.attachments: dict[str, bytes] = {}
        self._title = html_text(title)
        self._parts = [f"<h1>{self._title}</h1>"]

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(f"<h{level}>{html_text(text)}</h{level}>")

    def text(self, text: str) -> None:
        self._parts.append(f"<p>{html_text(text)}</p>")

    def embed(self, html: str, data: object) -> None:
        """Adds markup of our own. Its script finds `data` as JSON in the element whose id is "data"."""
        inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        self._parts.append(f'<script id="data" type="application/json">{inert}</script>\n{html}')

    def table(self, table: Table) -> None:
        self._parts.append(table.as_html())

    def plot(self, figure: "Figure", description: str, attach_as: str = "") -> None:
        picture = png_of(figure)
        self._parts.append(f'<img alt="{html_text(description)}" src="{_data_url("image/png", picture)}">')
        if attach_as:
            self.attachments[attach_as] = picture

    def attach(self, name: str, content: Table | dict[str, Any]) -> None:
        """Adds a file to go beside the page: a table as CSV, or a dictionary as JSON."""
        text = content.as_csv() if isinstance(content, Table) else json.dumps(content, indent=1) + "\n"
        self.attachments[name] = text.encode()

    def as_html(self) -> str:
        checksums = {name: crc32(content) for name, content in self.attachments.items()}
        head = f"{OPENING}<title>{self._title}</title><style>{STYLE}</style>{FITS_PHONES}"
        return "\n".join([head, *self._parts, f"<!-- attachments {json.dumps(checksums)} -->", "</html>\n"])

    def write(self, path: Path) -> None:
        write_text(path, self.as_html(), PAGE_FILE)
