"""Many games, and what the standard protocol reports of them."""

import statistics
from collections.abc import Sequence
from typing import Any

from .loop import play_game
from .outcome import Ending, Outcome
from .setup import Setup
from .statistics import ci95


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """As JSON values."""
    scores = [outcome.score for outcome in outcomes]
    games = {"scores": scores, "games": [outcome.as_dict() for outcome in outcomes]}
    if not scores:
        return {"mean": None, "ci95": None} | games
    return {
        "mean": statistics.fmean(scores),
        "ci95": ci95(scores),
        "median": statistics.median(scores),
        "range": [min(scores), max(scores)],
        "reached_frame_limit": sum(outcome.ending == Ending.FRAME_LIMIT for outcome in outcomes),
    } | games


def play_pair(first: Setup, second: Setup, seed: int) -> tuple[Outcome, Outcome]:
    return play_game(first, seed), play_game(second, seed)


def summarise_pairs(pairs: Sequence[tuple[Outcome, Outcome]]) -> dict[str, Any]:
    """The second's lead over the first."""
    pairs = sorted(pairs, key=lambda pair: pair[0].seed)
    differences = [other.score - one.score for one, other in pairs]
    return {
        "difference": statistics.fmean(differences) if pairs else None,
        "ci95": ci95(differences),
        "differences": differences,
        "first": summarise([one for one, _ in pairs]),
        "second": summarise([other for _, other in pairs]),
    }
