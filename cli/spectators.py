"""Who watches a game from the command line: the terminal, a window and a video."""

from contextlib import ExitStack
from pathlib import Path

from rich.live import Live

from ..play.loop import Moment, Outcome, Spectator
from ..play.viewer.audience import open_audience
from .output import notes

STATUS_EVERY = 120  # frames
LOG_EVERY = 6000  # where the line can't be rewritten


def seat_spectators(stack: ExitStack, watch: bool, video: Path | None, video_from: int) -> list[Spectator]:
    spectators: list[Spectator] = []
    if watch or video:
        spectators.append(stack.enter_context(open_audience(watch, video, video_from)))
    live = stack.enter_context(Live(console=notes, transient=True, auto_refresh=False, redirect_stdout=False))
    every = STATUS_EVERY if notes.is_terminal else LOG_EVERY

    def report(moment: Moment) -> None:
        if moment.referee.frames % every == 0:
            state = moment.referee.state
            line = (
                f"frame {moment.referee.frames:,}  level {state.level}  score {state.score:,}  "
                f"lives {state.lives}  dots left {state.dots_left}"
            )
            if notes.is_terminal:
                live.update(line, refresh=True)
            else:
                notes.print(line)

    return [*spectators, report]


def describe(outcome: Outcome) -> str:
    return f"Score {outcome.score:,}; levels cleared {outcome.levels}; {outcome.frames:,} frames; {outcome.ending}."
