"""The thesis's claims about its teams, tested on a comparison of every agent against every team."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from ...agents.registry import BUILT_IN
from ...evaluation.documents import Table
from ...evaluation.entries import Entry
from ...evaluation.score_documents import plot_bars
from ...evaluation.scoring import compare
from ...evaluation.summary import Summary
from ...game.state import TICK
from ...game.world import FRAME_RATE
from ...play.outcome import Ending, Outcome
from ...play.setup import Setup
from ...play.teams import TEAMS
from .study import Claim, Study, StudyResults, exactly, mean_of, mean_share, shown, start_match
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
GAME_COLUMNS = ("seed", "score", "survival", "frames", "game_over", "pressed", *TACTICS)  # the last three count ticks

Results = Sequence[Summary]  # one for each agent against each team
Times = dict[str, np.ndarray]  # by team: nanoseconds a decision, in each timed run


def tournament(study: Study) -> StudyResults:
    teams = list(dict.fromkeys([*TEAMS, *study.teams]))
    seeds = study.seeds(study.repeats(full=20, quick=2))
    max_frames = study.sized(full=12_000, quick=1800)
    conditions = study.conditions(max_frames)
    agents = [Entry.of(name, conditions.setup(agent=name, params=AGENT_PARAMS.get(name, {}))) for name in BUILT_IN]
    ghosts = [Entry.of(team, replace(conditions, ghosts=team).setup()) for team in teams]
    with compare(agents, ghosts, seeds, partial(_play_all, study)) as comparison:
        results = comparison["agents"]
    times = decision_times(study, teams)
    method = (
        f"Each team meets each agent on the same {len(seeds)} seeds, in the game {study.game}, to game over or "
        f"{max_frames:,} frames. lookahead plays at strength {LOOKAHEAD_STRENGTH}, and no agent is told which team it "
        f"faces. Survival is a game's length over the lives that she began, so at the limit it ranks by deaths. "
        f"{DEFINITIONS} "
        "Decision times are processor time over the same positions, and are the only figures that the seed doesn't fix."
    )
    games = [(*_names(each), *map(game.get, GAME_COLUMNS)) for each in results for game in each["games"]]
    return StudyResults(
        study,
        method,
        _claims(results, times),
        _figures(results, times),
        plots={
            name: plot_bars(
                {label: {_names(each): _values([each], field) for each in results} for field, label in axes.items()}
            )
            for name, axes in PLOTS.items()
        },
        data={"games": Table(("team", "agent", *GAME_COLUMNS), sorted(games))},
        summaries={"pairings": _pairings_table(results), "teams": _teams_table(results, times)},
    )


def play_measured(setup: Setup, seed: int) -> dict[str, Any]:
    """Plays a game, and returns its outcome's fields as JSON values, with the ghosts' tactics as its `handling`."""
    match = start_match(setup, seed)
    all_counts = TacticCounts.zeros()
    while match.play(TICK):
        count_tactics(all_counts, match.state.games, match.state.worlds)
    game = match.outcome(seed)
    lives_begun = sum(level.deaths for level in game.accounts) + bool(match.state.lives)
    measures = {name: int(getattr(all_counts[0], name)) for name in ("pressed", *TACTICS)}
    survival = round(game.frames / lives_begun / FRAME_RATE, 1)
    handling = measures | {"survival": survival, "game_over": game.ending == Ending.GAME_OVER}
    return asdict(replace(game, accounts=[], handling=handling))


@contextmanager
def _play_all(study: Study, setups: Sequence[Setup], seeds: Sequence[int]) -> Iterator[list[list[Outcome]]]:
    """Keeps each game in the study's folder, so that a stopped run can carry on."""
    played = study.game_log().play_all(setups, seeds, "Games", play_measured)
    yield [[Outcome(**game) for game in games] for games in played]


def _names(result: Summary) -> tuple[str, str]:
    return result["ghosts"], result["name"]


def _values(results: Results, field: str, team: str | None = None) -> Any:
    """A field of all games, or of one team's, in order of agent and seed. A tactic is a share of the pressed ticks."""
    games = [game for each in results if team in (None, each["ghosts"]) for game in each["games"]]
    return np.array([game[field] / (max(game["pressed"], 1) if field in TACTICS else 1) for game in games])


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
            field: {each["name"]: _values([each], field).mean() for each in results if each["ghosts"] == team}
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
    for each in results:
        score, survival = (shown(mean_of(_values([each], field))) for field in ("score", "survival"))
        rows.append(
            (*_names(each), score, survival, round(_values([each], "frames").mean()), each["reached_frame_limit"])
        )
    return Table(("Team", "Agent", "Score", "Survival (s a life)", "Frames", "At the frame limit"), rows)


def _teams_table(results: Results, times: Times) -> Table:
    rows = []
    for team in times:
        shares = [shown(mean_share(_values(results, tactic, team)), ".1%") for tactic in TACTICS]
        rows.append((team, *shares, shown(mean_of(times[team])), decision_bytes(team) or ""))
    return Table(("Team", "Flanked", "Blocked", "Decision (ns)", "Decision (bytes)"), rows)
