"""Standard output, which carries a command's results and nothing else."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

from ..game.errors import InputError
from ..play.provenance import versions
from ..support.progress import PlainConsole

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

# Exit codes
BROKEN_PIPE = 1
BAD_INPUT = 2
INTERRUPTED = 130


class _Results(PlainConsole):
    def print(self, *objects: Any, **options: Any) -> None:
        try:
            super().print(*objects, **options)
        except OSError as error:
            self._discard_the_rest()
            raise InputError(f"Can't write the results: {error.strerror}. Send them somewhere else.") from None

    def on_broken_pipe(self) -> None:
        """The reader has had enough, as `head` soon has. That needs no message."""
        self._discard_the_rest()
        sys.exit(BROKEN_PIPE)

    def _discard_the_rest(self) -> None:
        """Python would otherwise try to write it again as it exits."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


results = _Results()


def divert_file_descriptor() -> None:
    """Moves `sys.stdout` to a descriptor of its own, and points the usual one at standard error, for good.

    Worker processes and C libraries write to the usual one, so what a plug-in prints there can't spoil the results.
    """
    usual = sys.stdout
    if usual is None or usual is not sys.__stdout__ or sys.__stderr__ is None:  # closed, or another program's
        return
    # A sign that the terminal's encoding lacks is not worth a result.
    sys.stdout = os.fdopen(os.dup(usual.fileno()), "w", encoding=usual.encoding, errors="replace")
    os.dup2(sys.__stderr__.fileno(), usual.fileno())


@contextmanager
def only_results_on_stdout() -> Iterator[None]:
    """Within the block, a plain `print`, such as a plug-in's, goes to standard error."""
    results.file = sys.stdout
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        results.file = None  # pyright: ignore[reportAttributeAccessIssue]


def print_json(result: dict[str, Any]) -> None:
    results.print(json.dumps(result | {"versions": versions()}, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], unbroken: bool = False) -> None:
    """The first column is aligned to the left, and the others, which hold figures, to the right.

    An `unbroken` table is as wide as its cells, even if the terminal is not.
    """
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, title in enumerate(header):
        table.add_column(title, justify="right" if index else "left")
    for row in rows:
        table.add_row(*(f"{value:,}" if isinstance(value, int) else str(value) for value in row))
    if unbroken:
        table.width = results.measure(table, options=results.options.update_width(sys.maxsize)).maximum
    results.print(table, soft_wrap=False, crop=not unbroken)
