"""Notes and progress bars on standard error. They stay quiet unless the command line is running."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, RenderableColumn, TextColumn, TimeElapsedColumn
from rich.text import Text

Item = TypeVar("Item")

AT_ONCE = 0.2  # seconds: parts that finish so soon were done in an earlier run, and say nothing of the pace
LOG_EVERY = 30  # seconds between lines, where a bar can't be redrawn
CONTROL_CHARACTERS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160)) if chr(code) != "\n"}
UNDECODABLE_BYTES = {0xDC00 + byte: f"\\x{byte:02x}" for byte in range(128, 256)}  # as Python holds them in a name
ESCAPES = CONTROL_CHARACTERS | UNDECODABLE_BYTES


def printable(text: str) -> str:
    """The text with its control characters and undecodable bytes spelt out, as in `\\x1b`."""
    return text.translate(ESCAPES)


class PlainConsole(Console):
    """Users' file names, keys and agents' names stay text: neither markup nor a command to the terminal."""

    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, highlight=False, emoji=False, soft_wrap=True, **options)

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(printable(text), **options)


notes = PlainConsole(stderr=True, quiet=True)


class Pace:
    """How far a job has come, and how long it has left. `most` is a forecast, in seconds, until a part is done."""

    def __init__(self, total: int | None, most: float | None) -> None:
        self.total, self.done, self._most = total, 0, most
        self._began = self._last = monotonic()
        self._untimed = 0

    def note(self, done: int | None, total: int | None) -> None:
        self.done, self.total, self._last = self.done + 1 if done is None else done, total or self.total, monotonic()
        if self._last - self._began < AT_ONCE:
            self._untimed = self.done

    def __rich__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        count = f"{self.done:,} of {self.total:,}, " if self.total else ""
        if self.total and self.done > self._untimed:
            rest = (self._last - self._began) / (self.done - self._untimed) * (self.total - self.done)
            return f"{count}about {duration(self._last + rest - monotonic())} left"
        if self._most:
            return f"{count}up to about {duration(self._began + self._most - monotonic())} left"
        return f"{count}timing the first"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} h"


@contextmanager
def progress(what: str, total: int | None, most: float | None = None) -> Iterator[Callable[..., None]]:
    """Yields what to call as each part finishes. It can also be told how many are done, and of how many."""
    pace, logged = Pace(total, most), monotonic()
    columns = TextColumn(what, markup=False), BarColumn(), TimeElapsedColumn(), RenderableColumn(pace)

    def advance(done: int | None = None, total: int | None = None) -> None:
        nonlocal logged
        pace.note(done, total)
        bar.update(task, completed=pace.done, total=total)
        if not notes.is_terminal and monotonic() - logged > LOG_EVERY and pace.done != pace.total:
            notes.print(f"{what}: {pace}.")
            logged = monotonic()

    if most and not notes.is_terminal:
        notes.print(f"{what}: {pace}.")
    with Progress(*columns, console=notes, transient=True, redirect_stdout=False, disable=not notes.is_terminal) as bar:
        task = bar.add_task(what, total=total)
        yield advance


def tracked(items: Iterable[Item], total: int, what: str = "Games", most: float | None = None) -> Iterator[Item]:
    with progress(what, total, most) as advance:
        for item in items:
            yield item
            advance()
