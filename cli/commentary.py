"""The terminal as a spectator: a line of status during a game, and its outcome however it ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.live import Live

from ..evaluation.provenance import provenance
from ..play.loop import Match, Spectator
from ..play.outcome import Outcome, Untrustworthy
from ..support.progress import notes
from .output import print_json, results
from .tables import print_handling

STATUS_EVERY = 120  # frames
LOG_EVERY = 6000  # where the line can't be rewritten


@contextmanager
def commentary(json: bool, check: Callable[[Outcome], None] | None = None, **about: str) -> Iterator[Spectator]:
    """`check` may refuse the outcome before it is printed."""
    every, followed = STATUS_EVERY if notes.is_terminal else LOG_EVERY, None

    def follow(match: Match) -> None:
        nonlocal followed
        followed = match
        if match.frames % every == 0 and (state := match.emulator.state):  # in real time there is none to spare
            line = (
                f"frame {match.frames:,}  level {state.level}  score {state.score:,}  "
                f"lives {state.lives}  dots left {state.dots_left}"
            )
            if notes.is_terminal:
                live.update(line, refresh=True)
            else:
                notes.print(line)

    try:
        with Live(console=notes, transient=True, auto_refresh=False, redirect_stdout=False) as live:
            yield follow
    except Untrustworthy:
        followed = None
        raise
    finally:
        if followed and check:
            check(followed.outcome())
        if followed:
            _print(followed, json, about)


def _print(match: Match, json: bool, about: dict[str, str]) -> None:
    game, nobody = match.outcome(), {} if match.player else {"agent": None}
    if json:
        print_json(provenance(match.setup, [match.seed]) | nobody | about | game.as_dict())
    else:
        results.print(f"Score {game.score:,}; levels cleared {game.levels}; {game.frames:,} frames; {game.ending}.")
        print_handling({"Game": game.handling})
