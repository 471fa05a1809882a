"""The influence-map paper's closing prediction: that path distance would play better than Euclidean."""

from typing import NamedTuple

import numpy as np

from ...agents.paper import Paper, PathPaper
from ...evaluation.report import Table, new_plot
from ...game.platforms import world_named
from ...play.compiled import CompiledMatch
from ...simulator.rules import new_game
from .study import Claim, Findings, Study, mean_of, shown
from .trials import P_CHASE, conditions_of, describe

AGENTS = {"Euclidean": Paper, "path": PathPaper}
P_DOTS, P_RUN = (1, 2, 3, 5, 8, 12, 20, 35, 60), 100
MINUTE = 3600  # frames


class Games(NamedTuple):
    scores: np.ndarray
    oscillations: np.ndarray  # a minute
    over: np.ndarray


def distance(study: Study) -> Findings:
    """Each distance gets its own best p_dots, and the two then meet on new seeds."""
    count = study.repeats(1000, 60)
    choosing = study.seeds(max(count // 5, 2))
    seeds = study.seeds(count, after=len(choosing))
    figure, (curves, spread, dithering) = new_plot(3)
    chosen, played = {}, {}
    for done, name in enumerate(AGENTS):
        study.progress(done, len(AGENTS))
        means, lows, highs = np.transpose([mean_of(_play(study, name, each, choosing).scores) for each in P_DOTS])
        chosen[name] = P_DOTS[means.argmax()]
        played[name] = _play(study, name, chosen[name], seeds)
        curves.semilogx(P_DOTS, means, "o-", label=name)
        curves.fill_between(P_DOTS, lows, highs, alpha=0.2)
    curves.set(xlabel=f"p_dots, at p_run = {P_RUN}", ylabel="mean score")
    for panel, column, label in ((spread, 0, "score"), (dithering, 1, "oscillations a minute")):
        panel.hist(
            [games[column] for games in played.values()], 30, histtype="stepfilled", alpha=0.55, label=list(AGENTS)
        )
        panel.set(xlabel=label, ylabel="games")
    curves.legend()

    straight, path = played.values()
    claims = [
        Claim(
            "Path distance would score more",
            "Path minus Euclidean",
            mean_of(path.scores - straight.scores),
            "+,.0f",
            low=0,
        ),
        Claim(
            "She sometimes oscillates", "Oscillations a minute, Euclidean", mean_of(straight.oscillations), ".1f", low=0
        ),
    ]
    summary = [
        (
            name,
            chosen[name],
            shown(mean_of(games.scores)),
            shown(mean_of(games.oscillations), ".1f"),
            int((~games.over).sum()),
        )
        for name, games in played.items()
    ]
    rows = [
        (name, *game)
        for name, games in played.items()
        for game in zip(seeds, *(each.tolist() for each in games), strict=True)
    ]
    figures = {
        name.lower(): {
            "p_dots": chosen[name],
            "mean": games.scores.mean(),
            "oscillations_a_minute": games.oscillations.mean(),
        }
        for name, games in played.items()
    }
    method = (
        f"Each distance's p_dots is chosen on {len(choosing):,} seeds; both then play {count:,} others "
        f"{describe(study)}. An oscillation is a turn back within 16 frames of the last."
    )
    return Findings(
        method,
        claims,
        figures,
        {"distance": figure},
        {"games": Table(("distance", "seed", "score", "oscillations_a_minute", "game_over"), rows)},
        {"distances": Table(("Distance", "p_dots", "Score", "Oscillations a minute", "At the frame limit"), summary)},
    )


def _play(study: Study, name: str, p_dots: int, seeds: range) -> Games:
    conditions, games = conditions_of(study), []
    for seed in seeds:
        agent = AGENTS[name](p_dots=p_dots, p_run=P_RUN, p_chase=P_CHASE)
        match = CompiledMatch(agent, new_game(world_named(study.game, study.maze), seed), conditions)
        match.play(conditions.max_frames)
        result = match.outcome()
        games.append((result.score, match.history.oscillations * MINUTE / result.frames, not match.state.lives))
    return Games(*map(np.array, zip(*games, strict=True)))
