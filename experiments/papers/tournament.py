"""The thesis's claims about its teams, tested by playing every built-in agent against every team."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...agents.registry import BUILT_IN
from ...evaluation.documents import Table
from ...evaluation.score_documents import plot_bars
from ...game.state import TICK
from ...game.world import FRAME_RATE
from ...play.outcome import Ending
from ...play.setup import Setup
from ...play.teams import TEAMS
from .study import Claim, Columns, Study, StudyResults, exactly, mean_of, mean_share, start_match, table_of
from .team_measures import DEFINITIONS, TacticCounts, count_tactics, decision_bytes, decision_times

LOOKAHEAD_STRENGTH = 0.5  # below its default, as its games take nearly all of the time
AGENT_PARAMS = {"lookahead": {"strength": LOOKAHEAD_STRENGTH}}
TACTICS = ("flanked", "blocked")

# What the claims that compare mSA with the ant colony allow.
FLANKING_SHORTFALL = 0.05  # in the share of pressed ticks
SCORE_EXCESS = 0.1  # as a share of her score against the ants
FAR_LESS_TIME = 50  # as a factor

PLOTS = {
    "tournament": {"score": "score", "survival": "survival (seconds a life)"},
    "tactics": {"flanked": "share flanked", "blocked": "share blocked"},
}

Results = dict[tuple[str, str], Columns]  # by team and agent
Times = dict[str, np.ndarray]  # by team: nanoseconds a decision, in each timed run


def tournament(study: Study) -> StudyResults:
    teams = list(dict.fromkeys([*TEAMS, *study.teams]))
    seeds = study.seeds(study.repeats(full=20, quick=2))
    max_frames = study.sized(full=12_000, quick=1800)
    conditions = study.conditions(max_frames)
    setups = {
        (team, agent): replace(conditions, ghosts=team).setup(agent=agent, params=AGENT_PARAMS.get(agent, {}))
        for agent in BUILT_IN
        for team in teams
    }
    results = dict(zip(setups, study.measure(list(setups.values()), seeds, "Games", measure_tactics), strict=True))
    times = decision_times(study, teams)
    method = (
        f"Each team meets each agent on the same {len(seeds)} seeds, in the game {study.game}, to game over or "
        f"{max_frames:,} frames. lookahead plays at strength {LOOKAHEAD_STRENGTH}, and no agent is told which team it "
        f"faces. Survival is a game's length over the lives that she began, so at the limit it ranks by deaths. "
        f"{DEFINITIONS} "
        "Decision times are processor time over the same positions, and are the only figures that the seed doesn't fix."
    )
    games = table_of(*({"team": team, "agent": agent} | results[team, agent] for team, agent in sorted(results)))
    return StudyResults(
        study,
        method,
        _claims(results, times),
        _figures(results, times),
        plots={
            name: plot_bars(
                {label: {pair: _values(results, field, *pair) for pair in results} for field, label in axes.items()}
            )
            for name, axes in PLOTS.items()
        },
        data={"games": games},
        summaries={"pairings": _pairings_table(results), "teams": _teams_table(results, times)},
    )


def measure_tactics(setup: Setup, seed: int) -> dict[str, Any]:
    """Play a game, and return its measures. The last three count ticks."""
    match = start_match(setup, seed)
    counts = TacticCounts.zeros()
    while match.play(TICK):
        count_tactics(counts, match.state.games, match.state.worlds)
    game = match.outcome(seed)
    lives_begun = sum(level.deaths for level in game.accounts) + bool(match.state.lives)
    survival = round(game.frames / lives_begun / FRAME_RATE, 1)
    measures = {"seed": seed, "score": game.score, "survival": survival, "frames": game.frames}
    ticks = {name: int(getattr(counts[0], name)) for name in ("pressed", *TACTICS)}
    return measures | {"game_over": game.ending == Ending.GAME_OVER} | ticks


def _values(results: Results, field: str, team: str, agent: str | None = None) -> Any:
    """Return a measure of a team's games against one agent, or all. A tactic is a share of the pressed ticks."""
    chosen = [results[team, name] for name in ([agent] if agent else BUILT_IN)]
    return np.concatenate([games[field] / (games["pressed"].clip(1) if field in TACTICS else 1) for games in chosen])


def _claims(results: Results, times: Times) -> list[Claim]:
    def compared(published: str, field: str, team: str, other: str, **test: float) -> Claim:
        difference = mean_of(_values(results, field, team) - _values(results, field, other))
        style = "+.1%" if field in TACTICS else "+,.0f"
        return Claim(published, f"{field.capitalize()}: {team} less {other}", difference, style, **test)

    score_margin = SCORE_EXCESS * _values(results, "score", "ant-colony").mean()
    time_ratio = mean_of(times["ant-colony"] / times["msa"])
    memory_ratio = exactly(decision_bytes("ant-colony") / decision_bytes("msa"))  # pyright: ignore[reportOptionalOperand, reportOperatorIssue]
    return [
        compared("mSA ghosts flank more than vSA ghosts", "flanked", "flanking", "vsa", low=0),
        compared("The ε offset makes ghosts block", "blocked", "blocking", "flanking", low=0),
        compared("Flanking lowers her score", "score", "flanking", "vsa", high=0),
        compared("Blocking lowers her score", "score", "blocking", "flanking", high=0),
        compared("A pincer lowers her score", "score", "pincer", "flanking", high=0),
        compared("mSA flanks as the ant colony does", "flanked", "msa", "ant-colony", low=-FLANKING_SHORTFALL),
        compared("mSA matches the ant colony", "score", "msa", "ant-colony", high=score_margin),
        Claim("mSA takes far less time", "A decision: ant-colony over msa", time_ratio, low=FAR_LESS_TIME),
        Claim("mSA takes less memory", "A decision: ant-colony over msa", memory_ratio, low=1),
    ]


def _figures(results: Results, times: Times) -> dict[str, Any]:
    def of_team(team: str) -> dict[str, Any]:
        by_agent = {
            field: {agent: results[team, agent][field].mean() for agent in BUILT_IN}
            for field in ("score", "survival", "frames")
        }
        tactics = {tactic: _values(results, tactic, team).mean() for tactic in TACTICS}
        return {**by_agent, **tactics, "decision_ns": times[team].mean(), "decision_bytes": decision_bytes(team)}

    return {
        "teams": {team: of_team(team) for team in times},
        "ant_colony_over_msa": times["ant-colony"].mean() / times["msa"].mean(),
    }


def _pairings_table(results: Results) -> Table:
    rows = []
    for pair, games in results.items():
        means = mean_of(games["score"]).shown(), mean_of(games["survival"]).shown(), round(games["frames"].mean())
        rows.append((*pair, *means, int((~games["game_over"]).sum())))
    return Table(("Team", "Agent", "Score", "Survival (s a life)", "Frames", "At the frame limit"), rows)


def _teams_table(results: Results, times: Times) -> Table:
    rows = []
    for team in times:
        shares = [mean_share(_values(results, tactic, team)).shown(".1%") for tactic in TACTICS]
        rows.append((team, *shares, mean_of(times[team]).shown(), decision_bytes(team) or ""))
    return Table(("Team", "Flanked", "Blocked", "Decision (ns)", "Decision (bytes)"), rows)
