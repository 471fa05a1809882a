"""Results to standard output, progress to standard error."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

from ..evaluation.provenance import versions
from ..game.errors import InputError
from ..support.progress import PlainConsole

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

BAD_INPUT, INTERRUPTED = 2, 130  # exit codes


class _Results(PlainConsole):
    def print(self, *objects: Any, **options: Any) -> None:
        try:
            super().print(*objects, **options)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
            raise InputError(f"Can't write the results: {error.strerror}. Send them somewhere else.") from None


results = _Results()


def print_json(result: dict[str, Any]) -> None:
    results.print(json.dumps(result | {"versions": versions()}, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, title in enumerate(header):
        table.add_column(title, justify="right" if index else "left")
    for row in rows:
        table.add_row(*(f"{value:,}" if isinstance(value, int) else str(value) for value in row))
    results.print(table, soft_wrap=False)
