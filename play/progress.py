"""Notes and progress bars on standard error. They stay quiet unless the command line is running."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

Item = TypeVar("Item")

CONTROL_CHARACTERS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160)) if chr(code) != "\n"}


class PlainConsole(Console):
    """Users' file names, keys and agents' names stay text: neither markup nor a command to the terminal."""

    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, highlight=False, emoji=False, soft_wrap=True, **options)

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(text.translate(CONTROL_CHARACTERS), **options)


notes = PlainConsole(stderr=True, quiet=True)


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
