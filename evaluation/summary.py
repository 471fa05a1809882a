"""Results: what is reported of an agent's games, and of several agents' on the same seeds. All are JSON values."""

import statistics
from collections.abc import Iterable, Sequence
from typing import Any

from ..play.outcome import Ending, Outcome
from ..play.setup import Setup
from .provenance import provenance
from .statistics import ci95

Summary = dict[str, Any]


def result_of(setup: Setup, outcomes: Iterable[Outcome], planned: int) -> Summary:
    """The standard protocol's figures, and how to repeat the games. `planned` is how many were to be played.

    A void game, which a starved machine spoilt, is listed under "games" and "void_games" but counts for nothing.
    """
    played = list(outcomes)
    counted = [game for game in played if not _why_void(game)]
    scores = [game.score for game in counted]
    return {
        "mean": statistics.fmean(scores) if scores else None,
        "ci95": ci95(scores),
        "no_interval": _why_no_interval(setup, counted),
        "median": statistics.median(scores) if scores else None,
        "range": [min(scores), max(scores)] if scores else None,
        "reached_frame_limit": sum(game.ending == Ending.FRAME_LIMIT for game in counted),
        "games_played": len(played),
        "games_planned": planned,
        "scores": scores,
        "games": [game.as_dict() for game in played],
        "void_games": [{"seed": game.seed, "reason": _why_void(game)} for game in played if _why_void(game)],
    } | provenance(setup, (game.seed for game in counted))


def comparison_of(
    names: Sequence[str], setups: Sequence[Setup], outcomes: Sequence[Iterable[Outcome]], planned: int
) -> Summary:
    """Each agent's result over the seeds that all have finished. Each but the first has its lead over the first."""
    by_seed = [{game.seed: game for game in games if not _why_void(game)} for games in outcomes]
    seeds = sorted(set(by_seed[0]).intersection(*by_seed))
    agents = [
        {"name": name, "lead": None} | result_of(setup, [games[seed] for seed in seeds], planned)
        for name, setup, games in zip(names, setups, by_seed, strict=True)
    ]
    first, *others = agents
    for agent in others:
        agent["lead"] = _lead(agent["scores"], first["scores"])
    # Where the agents' conditions differ, only their own results give them.
    shared = {
        name: value if all(agent["protocol"][name] == value for agent in others) else None
        for name, value in first["protocol"].items()
    }
    comparison = {"agents": agents, "seeds": seeds, "protocol": shared}
    comparison |= {"games_played": len(seeds), "games_planned": planned}
    if len(others) == 1:
        comparison |= others[0]["lead"] | {"first": first, "second": others[0]}
    return comparison


def _lead(scores: Sequence[int], first_scores: Sequence[int]) -> Summary:
    differences = [score - first for score, first in zip(scores, first_scores, strict=True)]
    reason = _too_few(differences) or "the difference was the same on every seed"
    return {
        "difference": statistics.fmean(differences) if differences else None,
        "ci95": ci95(differences),
        "no_interval": None if ci95(differences) else reason,
        "differences": differences,
    }


def _why_void(game: Outcome) -> str | None:
    return game.handling.get("void")


def _why_no_interval(setup: Setup, games: Sequence[Outcome]) -> str | None:
    scores = [game.score for game in games]
    if ci95(scores):
        return None
    if reason := _too_few(scores):
        return reason
    if setup.sticky:
        return f"all {len(games):,} games made the same score"
    return f"all {len(games):,} games made the same score, as without sticky actions every seed can be the same game"


def _too_few(values: Sequence[int]) -> str | None:
    return {0: "no game counts", 1: "there is only one game"}.get(len(values))
