"""The influence-map paper's closing prediction: that path distance would play better than Euclidean."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...evaluation.documents import Table, new_plot
from ...game.world import FRAME_RATE
from ...play.compiled_loop import OSCILLATION_FRAMES
from ...play.setup import Setup
from .searches import AGENT, P_CHASE, where_played
from .study import Claim, Columns, Study, StudyResults, mean_of, start_match, table_of

AGENTS = {"Euclidean": AGENT, "path": "wakka.agents.paper:PathPaper"}  # by the distance that each uses
P_DOTS_TRIED = (1, 2, 3, 5, 8, 12, 20, 35, 60)
P_RUN = 100
GAMES_PER_TUNING_GAME = 5
FRAMES_A_MINUTE = 60 * FRAME_RATE
HISTOGRAM_BINS = 30
OSCILLATIONS = "oscillations_a_minute"


def distance(study: Study) -> StudyResults:
    """Give each distance its own best p_dots, and then compare the two on new seeds."""
    count = study.repeats(full=1000, quick=60)
    tuning_seeds = study.seeds(max(count // GAMES_PER_TUNING_GAME, 2))
    seeds = study.seeds(count, after=len(tuning_seeds))
    tried = {name: _play(study, name, P_DOTS_TRIED, tuning_seeds) for name in AGENTS}
    chosen = {name: P_DOTS_TRIED[np.argmax([each["score"].mean() for each in tried[name]])] for name in AGENTS}
    played = {name: _play(study, name, [chosen[name]], seeds)[0] for name in AGENTS}

    gain = mean_of(played["path"]["score"] - played["Euclidean"]["score"])
    oscillations = mean_of(played["Euclidean"][OSCILLATIONS])
    claims = [
        Claim("Path distance would score more", "Path minus Euclidean", gain, "+,.0f", low=0),
        Claim("She sometimes oscillates", "Oscillations a minute, Euclidean", oscillations, ".1f", low=0),
    ]
    figures = {
        name.lower(): {"p_dots": chosen[name], "mean": games["score"].mean(), OSCILLATIONS: games[OSCILLATIONS].mean()}
        for name, games in played.items()
    }
    method = (
        f"Each distance's p_dots is chosen on {len(tuning_seeds):,} seeds; both then play {count:,} others "
        f"{where_played(study)}. An oscillation is a turn back within {OSCILLATION_FRAMES} frames of the last."
    )
    return StudyResults(
        study,
        method,
        claims,
        figures,
        plots={"distance": _plot(tried, played)},
        data={"games": table_of(*({"distance": name, "seed": seeds} | games for name, games in played.items()))},
        summaries={"distances": _summary(played, chosen)},
    )


def measure_oscillations(setup: Setup, seed: int) -> dict[str, Any]:
    match = start_match(setup, seed)
    match.play(setup.max_frames)
    rate = int(match.history.oscillations) * FRAMES_A_MINUTE / match.frames
    return {"score": match.state.score, OSCILLATIONS: rate, "game_over": not match.state.lives}


def _play(study: Study, name: str, p_dots_values: Sequence[int], seeds: range) -> list[Columns]:
    """Measure that distance's agent at each value of p_dots."""
    setups = [
        study.conditions().setup(agent=AGENTS[name], params={"p_dots": p_dots, "p_run": P_RUN, "p_chase": P_CHASE})
        for p_dots in p_dots_values
    ]
    return study.measure(setups, seeds, f"Games by {name} distance", measure_oscillations)


def _summary(played: dict[str, Columns], chosen: dict[str, int]) -> Table:
    rows = []
    for name, games in played.items():
        means = mean_of(games["score"]).shown(), mean_of(games[OSCILLATIONS]).shown(".1f")
        rows.append((name, chosen[name], *means, int((~games["game_over"]).sum())))
    return Table(("Distance", "p_dots", "Score", "Oscillations a minute", "At the frame limit"), rows)


def _plot(tried: dict[str, list[Columns]], played: dict[str, Columns]) -> Any:
    figure, (curves, scores, oscillations) = new_plot(3)
    for name, by_p_dots in tried.items():
        means, lows, highs = np.array([mean_of(games["score"]) for games in by_p_dots]).T
        curves.semilogx(P_DOTS_TRIED, means, "o-", label=name)
        curves.fill_between(P_DOTS_TRIED, lows, highs, alpha=0.2)
    curves.set(xlabel=f"p_dots, at p_run = {P_RUN}", ylabel="mean score")
    curves.legend()
    for panel, field in ((scores, "score"), (oscillations, OSCILLATIONS)):
        values = [games[field] for games in played.values()]
        panel.hist(values, HISTOGRAM_BINS, histtype="stepfilled", alpha=0.55, label=list(played))
        panel.set(xlabel=field.replace("_", " "), ylabel="games")
    return figure
