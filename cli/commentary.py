"""The terminal as a spectator: a line of status during a game, and its outcome however it ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.live import Live

from ..evaluation.provenance import provenance
from ..play.loop import TOUCHED, Match, Spectator
from ..play.outcome import Outcome, Untrustworthy
from ..play.protocol import Protocol, few_searches
from ..support.progress import notes
from .output import print_json, results
from .tables import print_handling

# Frames between two lines of status: in a terminal, where each replaces the last, and in a log.
STATUS_EVERY = 120
LOG_EVERY = 6000


@contextmanager
def commentary(json: bool, check: Callable[[Outcome], None] | None = None, **about: str) -> Iterator[Spectator]:
    """Yields the spectator. `check` may refuse the outcome before it is printed, and `about` is added to its JSON."""
    every = STATUS_EVERY if notes.is_terminal else LOG_EVERY
    followed: Match | None = None

    def follow(match: Match) -> None:
        nonlocal followed
        followed = match
        if match.frames % every or match.emulator.real_time:  # printing could cost a real-time game a frame
            return
        if notes.is_terminal:
            live.update(_status(match), refresh=True)
        else:
            notes.print(_status(match))

    try:
        with Live(console=notes, transient=True, auto_refresh=False, redirect_stdout=False) as live:
            yield follow
    except Untrustworthy:
        followed = None
        raise
    finally:
        if followed and check:
            check(followed.outcome())
        if followed and json:
            _print_json(followed, about)
        elif followed:
            _print_text(followed)


def _status(match: Match) -> str:
    state = match.state
    return (
        f"frame {match.frames:,}  level {state.level}  score {state.score:,}  "
        f"lives {state.lives}  dots left {state.dots_left}"
    )


def _print_json(match: Match, about: dict[str, str]) -> None:
    result = provenance(match.protocol, [match.seed]) | {"player": match.played_by}
    print_json(result | about | match.outcome().as_dict())


def _print_text(match: Match) -> None:
    game = match.outcome()
    if player := game.handling.get("player") or match.emulator.earlier_player:
        results.print(f"Played by {player}.")
    if (reason := game.handling.get("void")) and reason != TOUCHED:
        results.print(f"Void: {reason}")
    results.print(f"Score {game.score:,}; levels cleared {game.levels}; {game.frames:,} frames; {game.ending}.")
    for remark in _remarks(match.protocol):
        results.print(remark)
    print_handling({"Game": game.handling})


def _remarks(protocol: Protocol) -> Iterator[str]:
    """Yields whatever a reader of the score would not suspect."""
    if few := few_searches(protocol.search_share):
        yield f"The agent {few}."
    if protocol.speed not in (None, 1):
        yield f"The emulator ran at {protocol.speed:.0%} of the game's speed."
    if protocol.jumps:
        yield f"A saved state was loaded at frame {' and '.join(f'{last:,}' for _, last in protocol.jumps)}."
    if protocol.retry_from is not None:
        yield f"From frame {protocol.retry_from:,} it is a retry{', in the simulator' if protocol.simulated else ''}."
