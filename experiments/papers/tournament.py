"""Every team of ghosts against every agent, on the same seeds. The thesis judged its teams only by eye."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...agents.registry import BUILT_IN
from ...evaluation.report import new_plot
from ...evaluation.table import Table
from ...game.state import TICK
from ...play.setup import Setup
from ...play.teams import TEAMS
from .claims import Claim, exactly, mean_of, mean_share, shown
from .decision_costs import decision_bytes, decision_times
from .results import StudyResults
from .study import FRAMES_A_SECOND, Study, start_match
from .tactics import DEFINITIONS, TacticCounts, count_tactics

LOOKAHEAD_STRENGTH = 0.5  # below its default, as its games take nearly all of the time
AGENT_PARAMS = {"lookahead": {"strength": LOOKAHEAD_STRENGTH}}
TACTICS = ("flanked", "blocked")

# What the claims that compare mSA with the ant colony allow.
FLANKING_SHORTFALL = 0.05  # in the share of pressed ticks
SCORE_EXCESS = 0.1  # as a share of her score against the ants
FAR_LESS_TIME = 50  # as a factor

AXIS_LABELS = {
    "score": "score",
    "survival": "survival (seconds a life)",
    "flanked": "share flanked",
    "blocked": "share blocked",
}
BARS_HEIGHT = 0.8  # of one team's bars together, where teams are 1 apart

Times = dict[str, np.ndarray]  # by team: nanoseconds a decision, in each timed run


class TournamentGame(NamedTuple):
    team: str
    agent: str
    seed: int
    score: int
    survival: float  # seconds a life
    frames: int  # pauses included
    game_over: bool  # or else it met the frame limit
    pressed: int  # these three count ticks
    flanked: int
    blocked: int


class Standings:
    """All the tournament's games."""

    def __init__(self, teams: list[str], games: list[TournamentGame]) -> None:
        self.teams = teams
        self.games = sorted(games)

    def values(self, field: str, team: str, agent: str | None = None) -> np.ndarray:
        """A field of a team's games, against one agent or all. A tactic is given as a share of the pressed ticks.

        Every team's come in the same order of agent and seed, so two teams' can be compared in pairs.
        """
        games = [game for game in self.games if game.team == team and agent in (None, game.agent)]
        values = np.array([getattr(game, field) for game in games], float)
        if field in TACTICS:
            values /= [max(game.pressed, 1) for game in games]
        return values


def tournament(study: Study) -> StudyResults:
    teams = list(dict.fromkeys([*TEAMS, *study.teams]))
    seeds = study.seeds(study.repeats(full=20, quick=2))
    max_frames = study.sized(full=12_000, quick=1800)
    standings = _play(study, teams, seeds, max_frames)
    times = decision_times(study, teams)
    method = (
        f"Each team meets each agent on the same {len(seeds)} seeds, in the game {study.game}, to game over or "
        f"{max_frames:,} frames. lookahead plays at strength {LOOKAHEAD_STRENGTH}, and no agent is told which team it "
        f"faces. Survival is a game's length over the lives that she began, so at the limit it ranks by deaths. "
        f"{DEFINITIONS} "
        "Decision times are processor time over the same positions, and are the only figures that the seed doesn't fix."
    )
    return StudyResults(
        study,
        method,
        _claims(standings, times),
        _figures(standings, times),
        plots={"tournament": _plot(standings, ("score", "survival")), "tactics": _plot(standings, TACTICS)},
        data={"games": Table(TournamentGame._fields, standings.games)},
        summaries={"pairings": _pairings_table(standings), "teams": _teams_table(standings, times)},
    )


def measure_game(setup: Setup, seed: int) -> dict[str, Any]:
    """Plays a game, and returns the fields of its `TournamentGame` that are measured."""
    match = start_match(setup, seed)
    all_counts = TacticCounts.zeros()
    while match.play(TICK):
        count_tactics(all_counts, match.state.games, match.state.worlds)
    counts = all_counts[0]
    lives_begun = sum(level.deaths for level in match.outcome().accounts) + bool(match.state.lives)
    return {
        "score": match.state.score,
        "survival": round(match.frames / lives_begun / FRAMES_A_SECOND, 1),
        "frames": match.frames,
        "game_over": not match.state.lives,
        "pressed": int(counts.pressed),
        "flanked": int(counts.flanked),
        "blocked": int(counts.blocked),
    }


def _play(study: Study, teams: list[str], seeds: range, max_frames: int) -> Standings:
    setups = [
        replace(study.conditions(max_frames), ghosts=team).setup(agent=agent, params=AGENT_PARAMS.get(agent, {}))
        for team in teams
        for agent in BUILT_IN
    ]
    played = study.game_log().play_all(setups, seeds, "Games", measure_game)
    games = [
        TournamentGame(setup.ghosts, setup.agent, seed, **measured)
        for setup, by_seed in zip(setups, played, strict=True)
        for seed, measured in zip(seeds, by_seed, strict=True)
    ]
    return Standings(teams, games)


def _claims(standings: Standings, times: Times) -> list[Claim]:
    def compared(published: str, field: str, team: str, other: str, **test: float) -> Claim:
        difference = mean_of(standings.values(field, team) - standings.values(field, other))
        style = "+.1%" if field in TACTICS else "+,.0f"
        return Claim(published, f"{field.capitalize()}: {team} less {other}", difference, style, **test)

    score_margin = SCORE_EXCESS * standings.values("score", "ant-colony").mean()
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


def _figures(standings: Standings, times: Times) -> dict[str, Any]:
    def of_team(team: str) -> dict[str, Any]:
        by_agent = {
            field: {agent: standings.values(field, team, agent).mean() for agent in BUILT_IN}
            for field in ("score", "survival", "frames")
        }
        tactics = {tactic: standings.values(tactic, team).mean() for tactic in TACTICS}
        return {**by_agent, **tactics, "decision_ns": times[team].mean(), "decision_bytes": decision_bytes(team)}

    return {
        "teams": {team: of_team(team) for team in standings.teams},
        "ant_colony_over_msa": times["ant-colony"].mean() / times["msa"].mean(),
    }


def _pairings_table(standings: Standings) -> Table:
    rows = []
    for agent in BUILT_IN:
        for team in standings.teams:
            score = shown(mean_of(standings.values("score", team, agent)))
            survival = shown(mean_of(standings.values("survival", team, agent)))
            frames = round(standings.values("frames", team, agent).mean())
            at_limit = int((standings.values("game_over", team, agent) == 0).sum())
            rows.append((team, agent, score, survival, frames, at_limit))
    return Table(("Team", "Agent", "Score", "Survival (s a life)", "Frames", "At the frame limit"), rows)


def _teams_table(standings: Standings, times: Times) -> Table:
    rows = []
    for team in standings.teams:
        shares = [shown(mean_share(standings.values(tactic, team)), ".1%") for tactic in TACTICS]
        rows.append((team, *shares, shown(mean_of(times[team])), decision_bytes(team) or ""))
    return Table(("Team", "Flanked", "Blocked", "Decision (ns)", "Decision (bytes)"), rows)


def _plot(standings: Standings, fields: tuple[str, ...]) -> Any:
    """A panel for each field, with a bar for each team and agent."""
    teams = standings.teams
    bar_height = BARS_HEIGHT / len(BUILT_IN)
    figure, panels = new_plot(len(fields))
    for panel, field in zip(panels, fields, strict=True):
        for place, agent in enumerate(BUILT_IN):
            means, lows, _ = np.array([mean_of(standings.values(field, team, agent)) for team in teams]).T
            centres = np.arange(len(teams)) - BARS_HEIGHT / 2 + (place + 0.5) * bar_height
            panel.barh(centres, means, bar_height, xerr=means - lows, error_kw={"lw": 0.7}, label=agent)
        panel.set_yticks(range(len(teams)), teams, parse_math=False)
        panel.set(xlabel=AXIS_LABELS[field], xlim=0, ylim=(len(teams) - 0.5, -0.5))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(BUILT_IN))
    return figure
