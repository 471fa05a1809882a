"""Notes and progress bars on standard error. They stay quiet unless the command line is running."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, RenderableColumn, TextColumn, TimeElapsedColumn
from rich.text import Text

Item = TypeVar("Item")

LOG_SECONDS = 30  # between lines, where a bar can't be redrawn
MINUTE = 60
HOUR = 60 * MINUTE

CONTROL_CHARACTERS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160)) if chr(code) != "\n"}
UNDECODABLE_BYTES = {0xDC00 + byte: f"\\x{byte:02x}" for byte in range(128, 256)}  # as Python holds them in a name
ESCAPES = CONTROL_CHARACTERS | UNDECODABLE_BYTES


def printable(text: str) -> str:
    """Return the text with its control characters and undecodable bytes spelt out, as in `\\x1b`."""
    return text.translate(ESCAPES)


class PlainConsole(Console):
    """A console that prints users' names and keys as text, never as markup or as commands to the terminal."""

    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, highlight=False, emoji=False, soft_wrap=True, **options)

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(printable(text), **options)


notes = PlainConsole(stderr=True, quiet=True)


class TimeLeft:
    """A job's count of finished parts, and its time left: by a forecast at first, and then by the pace so far.

    Rich's own column looks back only 30 seconds, and one game can take many minutes.
    """

    def __init__(self, total: int | None, most_seconds: float | None, resumed: int) -> None:
        self.total = total
        self.done = resumed
        self._most_seconds = most_seconds
        self._began = monotonic()
        self._last_advance = self._began
        self._resumed = resumed  # these say nothing of the pace

    def advance(self, done: int | None, total: int | None) -> None:
        self.done = self.done + 1 if done is None else done
        self.total = total or self.total
        self._last_advance = monotonic()

    def __rich__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        count = f"{self.done:,} of {self.total:,}, " if self.total else ""
        if self.total and self.done > self._resumed:
            seconds_a_part = (self._last_advance - self._began) / (self.done - self._resumed)
            end = self._last_advance + seconds_a_part * (self.total - self.done)
            return f"{count}about {_duration(end - monotonic())} left"
        if self._most_seconds:
            end = self._began + self._most_seconds
            return f"{count}up to about {_duration(end - monotonic())} left"
        return f"{count}timing the first"


def _duration(seconds: float) -> str:
    if seconds < 1.5 * MINUTE:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 1.5 * HOUR:
        return f"{seconds / MINUTE:.0f} min"
    return f"{seconds / HOUR:,.1f} h"


@contextmanager
def progress(
    what: str, total: int | None, most: float | None = None, resumed: int = 0
) -> Iterator[Callable[..., None]]:
    """Show a bar, or without a terminal a line now and then. `most` is a forecast of the most seconds it can take.

    `resumed` is the number of parts that an earlier run did.
    Yield a function to call as each part finishes. It may be given the number of parts done, and their total.
    """
    time_left = TimeLeft(total, most, resumed)
    last_logged = monotonic()
    columns = TextColumn(what, markup=False), BarColumn(), TimeElapsedColumn(), RenderableColumn(time_left)

    def advance(done: int | None = None, total: int | None = None) -> None:
        nonlocal last_logged
        time_left.advance(done, total)
        bar.update(task, completed=time_left.done, total=total)
        line_due = monotonic() - last_logged > LOG_SECONDS and time_left.done != time_left.total
        if line_due and not notes.is_terminal:
            notes.print(f"{what}: {time_left}.")
            last_logged = monotonic()

    if most and not notes.is_terminal:
        notes.print(f"{what}: {time_left}.")
    with Progress(*columns, console=notes, transient=True, redirect_stdout=False, disable=not notes.is_terminal) as bar:
        task = bar.add_task(what, total=total, completed=resumed)
        yield advance


def tracked(items: Iterable[Item], total: int, what: str) -> Iterator[Item]:
    """Yield the items, with a bar that advances as each is dealt with."""
    with progress(what, total) as advance:
        for item in items:
            yield item
            advance()
