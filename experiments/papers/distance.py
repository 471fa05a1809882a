"""The influence-map paper's closing prediction: that path distance would play better than Euclidean."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...evaluation.documents import Table, new_plot
from ...game.world import FRAME_RATE
from ...play.compiled_loop import OSCILLATION_FRAMES
from ...play.setup import Setup
from .searches import AGENT, P_CHASE, where_played
from .study import Claim, Study, StudyResults, mean_of, shown, start_match

AGENTS = {"Euclidean": AGENT, "path": "wakka.agents.paper:PathPaper"}  # by the distance that each uses
P_DOTS_TRIED = (1, 2, 3, 5, 8, 12, 20, 35, 60)
P_RUN = 100
GAMES_PER_TUNING_GAME = 5
FRAMES_A_MINUTE = 60 * FRAME_RATE
HISTOGRAM_BINS = 30


class Measures(NamedTuple):
    """Of some games, each an array with an entry for every seed."""

    score: np.ndarray
    oscillations_a_minute: np.ndarray
    game_over: np.ndarray  # or else it met the frame limit


def distance(study: Study) -> StudyResults:
    """Each distance gets its own best p_dots, and the two then meet on new seeds."""
    count = study.repeats(full=1000, quick=60)
    tuning_seeds = study.seeds(max(count // GAMES_PER_TUNING_GAME, 2))
    seeds = study.seeds(count, after=len(tuning_seeds))
    tried = {name: _play(study, name, P_DOTS_TRIED, tuning_seeds) for name in AGENTS}
    chosen = {name: P_DOTS_TRIED[np.argmax([each.score.mean() for each in tried[name]])] for name in AGENTS}
    played = {name: _play(study, name, [chosen[name]], seeds)[0] for name in AGENTS}

    gain = mean_of(played["path"].score - played["Euclidean"].score)
    oscillations = mean_of(played["Euclidean"].oscillations_a_minute)
    claims = [
        Claim("Path distance would score more", "Path minus Euclidean", gain, "+,.0f", low=0),
        Claim("She sometimes oscillates", "Oscillations a minute, Euclidean", oscillations, ".1f", low=0),
    ]
    figures = {
        name.lower(): {
            "p_dots": chosen[name],
            "mean": measures.score.mean(),
            "oscillations_a_minute": measures.oscillations_a_minute.mean(),
        }
        for name, measures in played.items()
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
        data={"games": _games_table(played, seeds)},
        summaries={"distances": _summary(played, chosen)},
    )


def measure_game(setup: Setup, seed: int) -> list[Any]:
    """Plays a game, and returns its value of each of the `Measures`."""
    match = start_match(setup, seed)
    match.play(setup.max_frames)
    oscillations_a_minute = int(match.history.oscillations) * FRAMES_A_MINUTE / match.frames
    return [match.state.score, oscillations_a_minute, not match.state.lives]


def _play(study: Study, name: str, p_dots_values: Sequence[int], seeds: range) -> list[Measures]:
    """The measures of that distance's agent at each value of p_dots."""
    setups = [
        study.conditions().setup(agent=AGENTS[name], params={"p_dots": p_dots, "p_run": P_RUN, "p_chase": P_CHASE})
        for p_dots in p_dots_values
    ]
    played = study.game_log().play_all(setups, seeds, f"Games by {name} distance", measure_game)
    return [Measures(*map(np.array, zip(*games, strict=True))) for games in played]


def _summary(played: dict[str, Measures], chosen: dict[str, int]) -> Table:
    rows = []
    for name, measures in played.items():
        score = shown(mean_of(measures.score))
        oscillations = shown(mean_of(measures.oscillations_a_minute), ".1f")
        rows.append((name, chosen[name], score, oscillations, int((~measures.game_over).sum())))
    return Table(("Distance", "p_dots", "Score", "Oscillations a minute", "At the frame limit"), rows)


def _games_table(played: dict[str, Measures], seeds: range) -> Table:
    rows = [
        (name, *game)
        for name, measures in played.items()
        for game in zip(seeds, *(column.tolist() for column in measures), strict=True)
    ]
    return Table(("distance", "seed", *Measures._fields), rows)


def _plot(tried: dict[str, list[Measures]], played: dict[str, Measures]) -> Any:
    figure, (curves, scores, oscillations) = new_plot(3)
    for name, by_p_dots in tried.items():
        means, lows, highs = np.array([mean_of(measures.score) for measures in by_p_dots]).T
        curves.semilogx(P_DOTS_TRIED, means, "o-", label=name)
        curves.fill_between(P_DOTS_TRIED, lows, highs, alpha=0.2)
    curves.set(xlabel=f"p_dots, at p_run = {P_RUN}", ylabel="mean score")
    curves.legend()
    for panel, field in ((scores, "score"), (oscillations, "oscillations_a_minute")):
        values = [getattr(measures, field) for measures in played.values()]
        panel.hist(values, HISTOGRAM_BINS, histtype="stepfilled", alpha=0.55, label=list(played))
        panel.set(xlabel=field.replace("_", " "), ylabel="games")
    return figure
