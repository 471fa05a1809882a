"""Standard output, which carries a command's results and nothing else."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table as Grid

from ..evaluation.documents import Heading, Part, Table, WideTable, cell_text
from ..game.errors import InputError
from ..play.provenance import versions
from ..support.progress import PlainConsole, notes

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
        """Exit without a message, since the reader has had enough, as `head` soon has."""
        self._discard_the_rest()
        sys.exit(BROKEN_PIPE)

    def _discard_the_rest(self) -> None:
        """Discard what is still buffered, which Python would try to write again as it exits."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


results = _Results()


def divert_file_descriptor() -> None:
    """Move `sys.stdout` to a descriptor of its own, and point the usual one at standard error, for good.

    Worker processes and C libraries write to the usual one, so what a plug-in prints there can't spoil the results.
    """
    usual = sys.stdout
    if usual is None or usual is not sys.__stdout__ or sys.__stderr__ is None:  # closed, or another program's
        return
    # A character that the terminal's encoding lacks must not cost the user a result.
    sys.stdout = os.fdopen(os.dup(usual.fileno()), "w", encoding=usual.encoding, errors="replace")
    os.dup2(sys.__stderr__.fileno(), usual.fileno())


@contextmanager
def only_results_on_stdout() -> Iterator[None]:
    """Send any plain `print` in the block, such as a plug-in's, to standard error."""
    results.file = sys.stdout
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        results.file = None  # pyright: ignore[reportAttributeAccessIssue]


@contextmanager
def resumable(parts: str, folder: Path) -> Iterator[None]:
    """After Ctrl-C in the block, tell the user that the run's finished `parts` are kept."""
    try:
        yield
    except KeyboardInterrupt:
        notes.print(f"Stopped. The finished {parts} are in {folder}, and the same command carries on from them.")
        raise typer.Exit(INTERRUPTED) from None


def show(as_json: bool, result: dict[str, Any], parts: Iterable[Part]) -> None:
    """Print a command's result: as one JSON object, or as a document's parts with blank lines between them."""
    if as_json:
        results.print(json.dumps(result | {"versions": versions()}, allow_nan=False))
        return
    printable = (part for part in parts if part and isinstance(part, str | Heading | Table))
    for number, part in enumerate(printable):
        if number:
            results.print()
        if isinstance(part, Table):
            _print_table(part)
        else:
            results.print(part.text if isinstance(part, Heading) else part)


def _print_table(table: Table) -> None:
    grid = Grid(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, title in enumerate(table.header):
        grid.add_column(title, justify="right" if index else "left")
    for row in table.rows:
        grid.add_row(*map(cell_text, row))
    if is_wide := isinstance(table, WideTable):
        grid.width = results.measure(grid, options=results.options.update_width(sys.maxsize)).maximum
    results.print(grid, soft_wrap=False, crop=not is_wide)
