"""Results: what is reported of an agent's games, and of several agents' on the same seeds. All are JSON values."""

import math
import statistics
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ..play.outcome import Ending, Outcome, Protocol
from ..play.provenance import protocol_of, provenance
from ..play.setup import Setup
from .statistics import ci95, unpaired_ci95

FORMAT = 1

Summary = dict[str, Any]


def result_of(promised: Setup | Protocol, outcomes: Iterable[Outcome], planned: int) -> Summary:
    """Return the standard protocol's figures, and how to repeat the games. `planned` is how many were to be played."""
    games = list(outcomes)
    played = [game.protocol for game in games if game.protocol and not _why_void(game)]
    protocol = Protocol.shared_by(played or [protocol_of(promised) if isinstance(promised, Setup) else promised])
    figures = figures_of(games, planned, protocol.sticky)
    shared = protocol.as_dict()
    for game, entries in zip(games, figures["games"], strict=True):
        if game.protocol:
            own = {name: value for name, value in game.protocol.as_dict().items() if value != shared[name]}
            entries["search_share"] = own.pop("search_share", protocol.search_share)
            entries |= {"protocol": own} if own else {}
    return figures | provenance(protocol, figures["seeds"])


def figures_of(outcomes: Iterable[Outcome], planned: int, sticky: float | None) -> Summary:
    """Return the part of a result that follows from its games.

    A void game, spoilt by too busy a machine, is listed under "games" and "void_games" but counts for nothing.
    """
    played = list(outcomes)
    counted = [game for game in played if not _why_void(game)]
    scores = [game.score for game in counted]
    return {
        "format": FORMAT,
        "mean": statistics.fmean(scores) if scores else None,
        "ci95": ci95(scores),
        "no_interval": _why_no_interval(sticky, counted),
        "median": statistics.median(scores) if scores else None,
        "range": [min(scores), max(scores)] if scores else None,
        "reached_frame_limit": sum(game.ending == Ending.FRAME_LIMIT for game in counted),
        "games_played": len(played),
        "games_planned": planned,
        "scores": scores,
        "games": [game.as_dict() for game in played],
        "void_games": [{"seed": game.seed, "reason": _why_void(game)} for game in played if _why_void(game)],
        "forfeits": [
            {"seed": game.seed, "reason": str(game.handling.get("forfeit")), "by": _side_at_fault(game)}
            for game in counted
            if game.ending == Ending.FORFEIT
        ],
        "seeds": [game.seed for game in counted],
    }


def comparison_of(results: Sequence[Summary]) -> Summary:
    """Return several results together, each with its lead over the first. Each needs its "name" and its "ghosts".

    If a name has results against several teams, each team has its own first, and both sides are ranked.
    """
    agents: list[Summary] = [result | {"lead": None} for result in results]
    first, *others = agents
    is_crossed = len({agent["name"] for agent in agents}) < len(agents)
    firsts = {agent["ghosts"]: agent for agent in reversed(agents)}
    for agent in others:
        if (rival := firsts[agent["ghosts"]] if is_crossed else first) is not agent:
            agent["lead"] = _lead(agent, rival)
    # Where the agents' conditions differ, only their own results give them.
    shared = {
        name: value if all(agent["protocol"].get(name) == value for agent in others) else None
        for name, value in first["protocol"].items()
    }
    seeds = _shared([agent["seeds"] for agent in agents])
    comparison = {"format": FORMAT, "agents": agents, "seeds": seeds, "protocol": shared}
    comparison |= {name: min(agent[name] for agent in agents) for name in ("games_played", "games_planned")}
    if is_crossed:
        comparison |= {"ranking": _ranking(agents, "agent"), "teams": _ranking(agents, "ghosts")}
    elif len(others) == 1:
        comparison |= others[0]["lead"] | {"first": first, "second": others[0]}
    return comparison


def scores_by_seed(result: Summary) -> dict[int, int]:
    return dict(zip(result["seeds"], result["scores"], strict=True))


def _ranking(results: Sequence[Summary], side: str) -> list[Summary]:
    """Rank the agents, or the teams, by Ms. Pac-Man's mean score against the opponents that all have met.

    An opponent that forfeits is left out, unless all do, since its games say little of the other side. A team that
    forfeits comes last, since ending a game early would otherwise pay.
    """
    own, other = ("name", "ghosts") if side == "agent" else ("ghosts", "name")
    entries: dict[str, list[Summary]] = defaultdict(list)
    for result in results:
        entries[result[own]].append(result)
    met = set.intersection(*({each[other] for each in rows if each["scores"]} for rows in entries.values()))
    sound = met - {each[other] for each in results if any(game["by"] != side for game in each["forfeits"])}
    ranking = []
    for name, rows in entries.items():
        columns = [scores_by_seed(each) for each in rows if each[other] in (sound or met)]
        means = [statistics.fmean(column[seed] for column in columns) for seed in _shared(columns or [()])]
        forfeits = sum(game["by"] == side for each in rows for game in each["forfeits"])
        mean = statistics.fmean(means) if means else None
        ranking.append({"name": name, "mean": mean, "ci95": ci95(means), "forfeited": forfeits})

    def standing(entry: Summary) -> tuple[bool, float]:
        if entry["mean"] is None:
            return True, math.inf
        return (False, -entry["mean"]) if side == "agent" else (bool(entry["forfeited"]), entry["mean"])

    ranking.sort(key=standing)
    order = list(map(standing, ranking))
    return [{"rank": bisect_left(order, standing(entry)) + 1} | entry for entry in ranking]


def _side_at_fault(game: Outcome) -> str:
    return "ghosts" if game.handling.get("forfeited_by") == "ghosts" else "agent"


def _shared(seeds: Sequence[Iterable[int]]) -> list[int]:
    return sorted(set(seeds[0]).intersection(*seeds))


def _lead(result: Summary, first: Summary) -> Summary:
    """Return the lead, paired on the seeds that both have played. With too few of those, compare the means."""
    scores, first_scores = scores_by_seed(result), scores_by_seed(first)
    differences = [scores[seed] - first_scores[seed] for seed in _shared([scores, first_scores])]
    if len(differences) < 2 and scores and first_scores and scores.keys() != first_scores.keys():
        interval = unpaired_ci95(result["scores"], first["scores"])
        return {
            "difference": result["mean"] - first["mean"],
            "ci95": interval,
            "no_interval": None if interval else result["no_interval"] or first["no_interval"],
            "differences": [],
        }
    reason = _too_few(differences) or "the difference was the same on every seed"
    return {
        "difference": statistics.fmean(differences) if differences else None,
        "ci95": ci95(differences),
        "no_interval": None if ci95(differences) else reason,
        "differences": differences,
    }


def _why_void(game: Outcome) -> str | None:
    return game.handling.get("void")


def _why_no_interval(sticky: float | None, games: Sequence[Outcome]) -> str | None:
    scores = [game.score for game in games]
    if ci95(scores):
        return None
    if reason := _too_few(scores):
        return reason
    if sticky:
        return f"all {len(games):,} games made the same score"
    return f"all {len(games):,} games made the same score, as without sticky actions every seed can be the same game"


def _too_few(values: Sequence[int]) -> str | None:
    return {0: "no game counts", 1: "there is only one game"}.get(len(values))
