"""Many games, and what the standard protocol reports of them."""

import statistics
from collections.abc import Sequence
from typing import Any

from ..agents.registry import blaming_plug_ins
from ..game.errors import InputError
from ..play.loop import play_game
from ..play.outcome import Ending, Outcome
from ..play.setup import Setup, Versions, versions_of
from .provenance import provenance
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


def check_versions(setup: Setup, versions: Versions) -> None:
    """For every task, since workers can join a cluster at any time."""
    if versions_of(setup) != versions:
        raise InputError("A worker has other rules or code. Install the same wakka and agent on all, and restart them.")


@blaming_plug_ins()
def play_checked(number: int, setup: Setup, versions: Versions, seed: int) -> tuple[int, Outcome]:
    """A task for any worker. `number` says whose game it was."""
    check_versions(setup, versions)
    return number, play_game(setup, seed)


def compared(names: Sequence[str], setups: Sequence[Setup], played: Sequence[tuple[int, Outcome]]) -> dict[str, Any]:
    """As JSON values, over the seeds that all have finished. Each agent but the first has its lead over that one."""
    games = [{game.seed: game for number, game in played if number == own} for own in range(len(setups))]
    seeds = sorted(set(games[0]).intersection(*games))
    agents = [
        {"name": name, "lead": None} | summarise([own[seed] for seed in seeds]) | provenance(setup, seeds)
        for name, setup, own in zip(names, setups, games, strict=True)
    ]
    for agent in agents[1:]:
        leads = [score - first for score, first in zip(agent["scores"], agents[0]["scores"], strict=True)]
        agent["lead"] = {
            "difference": statistics.fmean(leads) if leads else None,
            "ci95": ci95(leads),
            "differences": leads,
        }
    pair = agents[1]["lead"] | {"first": agents[0], "second": agents[1]} if len(agents) == 2 else {}
    return pair | {"agents": agents, "seeds": seeds, "protocol": agents[0]["protocol"]}
