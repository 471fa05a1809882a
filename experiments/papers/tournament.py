"""What the thesis couldn't do: every team of ghosts against every agent, on the same seeds."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...agents.registry import BUILT_IN
from ...evaluation.cores import across_cores
from ...evaluation.report import Table, new_plot
from ...evaluation.statistics import Estimate
from ...game.platforms import world_named
from ...game.state import TICK
from ...play.compiled import CompiledMatch
from ...play.setup import Setup
from ...play.teams import TEAMS
from ...simulator.rules import new_game
from .study import Claim, Findings, Study, exactly, mean_of, mean_share, shown
from .tactics import DEFINITIONS, Tally, count_tactics, decision_bytes, decision_times, positions

STRENGTH = 0.5  # of the look-ahead, which takes nearly all the time


class Bout(NamedTuple):
    team: str
    agent: str
    seed: int
    score: int
    survival: float  # seconds of play, over all her lives
    frames: int  # pauses included
    game_over: bool  # or else it met the frame limit
    pressed: int  # ticks
    flanked: int
    blocked: int


def play_bout(agent: str, seed: int, conditions: Setup) -> Bout:
    player = BUILT_IN[agent](**({"strength": STRENGTH} if agent == "lookahead" else {}))
    match, tallies = (
        CompiledMatch(player, new_game(world_named(conditions.game, conditions.maze), seed), conditions),
        Tally.zeros(),
    )
    while match.play(TICK):
        count_tactics(tallies, match.state.games, match.state.worlds)
    result, tally = match.outcome(), tallies[0]
    counts = int(tally.pressed), int(tally.flanked), int(tally.blocked)
    return Bout(
        conditions.ghosts,
        agent,
        seed,
        result.score,
        round(int(tally.alive) * TICK / 60, 1),
        result.frames,
        not match.state.lives,
        *counts,
    )


class Results:
    def __init__(self, bouts: list[Bout]) -> None:
        self.bouts = sorted(bouts)

    def of(self, team: str, field: str, agent: str | None = None) -> np.ndarray:
        """In the same order of agent and seed for every team."""
        bouts = [bout for bout in self.bouts if bout.team == team and agent in (None, bout.agent)]
        values = np.array([getattr(bout, field) for bout in bouts], float)
        return values / [max(bout.pressed, 1) for bout in bouts] if field in ("flanked", "blocked") else values

    def lead(self, field: str, team: str, other: str) -> Estimate:
        return mean_of(self.of(team, field) - self.of(other, field))


def tournament(study: Study) -> Findings:
    teams = list(dict.fromkeys([*TEAMS, *study.teams]))
    seeds, frames = study.seeds(study.repeats(20, 2)), study.sized(12_000, 1800)
    conditions = Setup(study.game, frames, sticky=0.0, maze=study.maze)
    calls = [(agent, seed, replace(conditions, ghosts=team)) for seed in seeds for team in teams for agent in BUILT_IN]
    bouts = []
    for bout in across_cores(play_bout, calls, study.jobs):
        bouts.append(bout)
        study.progress(len(bouts), len(calls))
    results, worlds = Results(bouts), world_named(study.game, study.maze)
    moments = positions(worlds, study.seeds(10))
    times = {team: np.array(decision_times(team, moments, worlds, 5, study.sized(0.2, 0.04))) for team in teams}

    pairings = [
        (
            team,
            agent,
            *(shown(mean_of(results.of(team, field, agent))) for field in ("score", "survival")),
            round(results.of(team, "frames", agent).mean()),
            int((results.of(team, "game_over", agent) == 0).sum()),
        )
        for agent in BUILT_IN
        for team in teams
    ]
    conduct = [
        (
            team,
            *(shown(mean_share(results.of(team, field)), ".1%") for field in ("flanked", "blocked")),
            shown(mean_of(times[team])),
            decision_bytes(team),
        )
        for team in teams
    ]
    summaries = {
        "pairings": Table(("Team", "Agent", "Score", "Survival (s)", "Frames", "At the frame limit"), pairings),
        "teams": Table(("Team", "Flanked", "Blocked", "Decision (ns)", "Decision (bytes)"), conduct),
    }
    figures = {
        "teams": {
            team: {
                field: {agent: results.of(team, field, agent).mean() for agent in BUILT_IN}
                for field in ("score", "survival", "frames")
            }
            | {field: results.of(team, field).mean() for field in ("flanked", "blocked")}
            | {"decision_ns": times[team].mean(), "decision_bytes": decision_bytes(team)}
            for team in teams
        },
        "ant_colony_over_msa": times["ant-colony"].mean() / times["msa"].mean(),
    }
    method = (
        f"Each team meets each agent on the same {len(seeds)} seeds, in the game {study.game}, to game over or "
        f"{frames:,} frames. lookahead plays at strength {STRENGTH}, and no agent is told which team it faces. "
        f"{DEFINITIONS} "
        "Decision times are processor time over the same positions, and are the only figures that the seed doesn't fix."
    )
    plots = {
        "tournament": _bars(results, teams, ("score", "survival")),
        "tactics": _bars(results, teams, ("flanked", "blocked")),
    }
    return Findings(
        method, _claims(results, times), figures, plots, {"games": Table(Bout._fields, results.bouts)}, summaries
    )


def _claims(results: Results, times: dict[str, np.ndarray]) -> list[Claim]:
    def compared(claim: str, field: str, team: str, other: str, **test: float) -> Claim:
        style = "+,.0f" if field == "score" else "+.1%"
        return Claim(
            claim, f"{field.capitalize()}: {team} less {other}", results.lead(field, team, other), style, **test
        )

    margin = 0.1 * results.of("ant-colony", "score").mean()
    memory = exactly(decision_bytes("ant-colony") / decision_bytes("msa"))
    return [
        compared("mSA ghosts flank more than vSA ghosts", "flanked", "flanking", "vsa", low=0),
        compared("The ε offset makes ghosts block", "blocked", "blocking", "flanking", low=0),
        compared("Flanking lowers her score", "score", "flanking", "vsa", high=0),
        compared("Blocking lowers her score", "score", "blocking", "flanking", high=0),
        compared("A pincer lowers her score", "score", "pincer", "flanking", high=0),
        compared("mSA flanks as the ant colony does", "flanked", "msa", "ant-colony", low=-0.05),
        compared("mSA matches the ant colony", "score", "msa", "ant-colony", high=margin),
        Claim(
            "mSA takes far less time",
            "A decision: ant-colony over msa",
            mean_of(times["ant-colony"] / times["msa"]),
            low=50,
        ),
        Claim("mSA takes less memory", "A decision: ant-colony over msa", memory, low=1),
    ]


def _bars(results: Results, teams: list[str], fields: tuple[str, str]) -> Any:
    figure, panels = new_plot(2)
    labels = {"survival": "survival (seconds of play)", "flanked": "share flanked", "blocked": "share blocked"}
    for panel, field in zip(panels, fields, strict=True):
        for place, agent in enumerate(BUILT_IN):
            means, lows, _ = np.transpose([mean_of(results.of(team, field, agent)) for team in teams])
            rows = np.arange(len(teams)) + 0.8 * ((place + 0.5) / len(BUILT_IN) - 0.5)
            panel.barh(rows, means, 0.8 / len(BUILT_IN), xerr=means - lows, error_kw={"lw": 0.7}, label=agent)
        panel.set_yticks(range(len(teams)), teams, parse_math=False)
        panel.set(xlabel=labels.get(field, field), xlim=0, ylim=(len(teams) - 0.5, -0.5))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(BUILT_IN))
    return figure
