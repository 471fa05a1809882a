"""Notes and progress bars on standard error. They stay quiet unless the command line is running."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

Item = TypeVar("Item")

# Without markup, so that users' file names and agents' names stay text.
notes = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True, quiet=True)


@contextmanager
def progress(what: str, total: int | None) -> Iterator[Callable[..., None]]:
    """Yields what to call as each part finishes. It can also be told how many are done, and of how many."""
    columns = TextColumn(what, markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=notes, transient=True, redirect_stdout=False, disable=not notes.is_terminal) as bar:
        task = bar.add_task(what, total=total)
        yield lambda done=None, total=None: bar.update(task, advance=1, completed=done, total=total)


def tracked(items: Iterable[Item], total: int, what: str = "Games") -> Iterator[Item]:
    with progress(what, total) as advance:
        for item in items:
            yield item
            advance()
