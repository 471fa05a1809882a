"""The terminal as a spectator: a line of status during a game, and its outcome however it ends."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.live import Live

from ..play.loop import Match, Spectator
from ..play.outcome import Outcome
from .output import notes, print_json, results
from .tables import print_handling

STATUS_EVERY = 120  # frames
LOG_EVERY = 6000  # where the line can't be rewritten


@contextmanager
def status_line() -> Iterator[Spectator]:
    every = STATUS_EVERY if notes.is_terminal else LOG_EVERY
    with Live(console=notes, transient=True, auto_refresh=False, redirect_stdout=False) as live:

        def report(match: Match) -> None:
            if match.frames % every == 0 and match.referee:  # in real time there is none to spare
                state = match.state
                line = (
                    f"frame {match.frames:,}  level {state.level}  score {state.score:,}  "
                    f"lives {state.lives}  dots left {state.dots_left}"
                )
                if notes.is_terminal:
                    live.update(line, refresh=True)
                else:
                    notes.print(line)

        yield report


@contextmanager
def commentary(json: bool, **about: str) -> Iterator[Spectator]:
    last: list[Match] = []

    def follow(match: Match) -> None:
        last[:] = [match]
        report(match)

    try:
        with status_line() as report:
            yield follow
    finally:
        for match in last:
            print_outcome(match.outcome(), json, **about)


def print_outcome(game: Outcome, json: bool, **about: str) -> None:
    if json:
        print_json(about | game.as_dict())
    else:
        results.print(f"Score {game.score:,}; levels cleared {game.levels}; {game.frames:,} frames; {game.ending}.")
        print_handling({"Game": game.handling})
