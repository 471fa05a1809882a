"""A table, and its text as CSV, Markdown, LaTeX or HTML. In each, a cell stays text, whatever a user put in it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from ..support.progress import printable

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
