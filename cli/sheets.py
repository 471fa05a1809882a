"""Scores as a table for a paper: CSV, Markdown or LaTeX, by the file's suffix."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..evaluation.report import Table, write_csv
from ..game.errors import InputError
from ..support.files import check_writable, write_text

Result = dict[str, Any]  # one agent's, as `wakka eval --json` prints it, with a "name"
SheetsOption = Annotated[
    list[Path] | None,
    Option("--table", metavar="FILE", help="Also write the scores as .csv, .md or .tex. Repeat it for several."),
]

GAME_COLUMNS = ("seed", "score", "levels", "frames", "ending")
LATEX_SIGNS = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX_SIGNS |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
LATEX_SIGNS |= {sign: f"\\{sign}" for sign in "&%$#_{}"}


def check_sheet(path: Path) -> None:
    if path.suffix.lower() not in (".csv", *WRITERS):
        raise InputError(f"Can't tell what kind of table {path} is. End its name in .csv, .md or .tex.")
    check_writable(path)


def write_sheet(path: Path, results: Sequence[Result]) -> None:
    """A CSV file has a row for each game, to compute on. The others have one for each agent, to be read."""
    if path.suffix.lower() in WRITERS:
        write_text(path, WRITERS[path.suffix.lower()](summary_table(results), _caption(results[0])))
        return
    rows = [(each["name"], *(game[name] for name in GAME_COLUMNS)) for each in results for game in each["games"]]
    write_csv(path, Table(("agent", *GAME_COLUMNS), rows))


def summary_table(results: Sequence[Result]) -> Table:
    header = ["Agent", "Games", "Mean", "95% interval", "Median", "Range", "At frame limit"]
    rows = [
        [
            *(each["name"], len(each["scores"]), f"{each['mean']:,.0f}", span(each["ci95"]), f"{each['median']:,.0f}"),
            *(span(each["range"]), each["reached_frame_limit"]),
        ]
        for each in results
    ]
    if len(results) > 1:
        header += ["Lead over the first", "Its 95% interval"]
        for row, each in zip(rows, results, strict=True):
            lead = each["lead"]
            row += [f"{lead['difference']:+,.0f}", span(lead["ci95"], "+")] if lead else ["", ""]
    return Table(header, rows)


def span(ends: Sequence[float] | None, sign: str = "") -> str:
    return " to ".join(f"{end:{sign},.0f}" for end in ends) if ends else "none"


def _caption(result: Result) -> str:
    protocol, versions, seeds = result["protocol"], result["versions"], result["seeds"]
    sticky = "unknown" if protocol["sticky"] is None else protocol["sticky"]
    unbroken = seeds[-1] - seeds[0] == len(seeds) - 1
    late = f", {protocol['delay']} frames late" + ("" if protocol["compensate"] else " without compensation")
    limits = [
        f"{protocol[key]:,} {what}"
        for key, what in (("max_frames", "frames"), ("max_score", "points"))
        if protocol[key]
    ]
    return (
        f"Ms. Pac-Man ({protocol['game']}, on {protocol['emulator']}), mode {protocol['mode']}, "
        f"from {protocol['source']}{late if protocol['delay'] else ''}; sticky actions {sticky}; "
        f"frame skip {protocol['frame_skip']}; {'at most ' + ' or '.join(limits) if limits else 'no limit'}; "
        f"seeds {f'{seeds[0]} to {seeds[-1]}' if unbroken else ', '.join(map(str, seeds))}. "
        f"wakka {versions['wakka']}, ale-py {versions['ale_py']}, rules {versions['rules'][protocol['game']]}."
    )


def _markdown(table: Table, caption: str) -> str:
    def row(cells: Sequence[object]) -> str:
        texts = (re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(str(cell).split())) for cell in cells)
        return f"| {' | '.join(texts)} |"

    rule = "|---|" + "---:|" * (len(table.header) - 1)
    return "\n".join([row(table.header), rule, *map(row, table.rows), "", caption, ""])


def _latex(table: Table, caption: str) -> str:
    def text(cell: object) -> str:
        return " ".join(str(cell).split()).translate(str.maketrans(LATEX_SIGNS))

    header, *rows = (" & ".join(map(text, cells)) + r" \\" for cells in (table.header, *table.rows))
    tabular = [
        rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        r"\hline",
        header,
        r"\hline",
        *rows,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(
        [r"\begin{table*}", r"\centering\small", rf"\caption{{{text(caption)}}}", *tabular, r"\end{table*}", ""]
    )


WRITERS: dict[str, Callable[[Table, str], str]] = {".md": _markdown, ".tex": _latex}
