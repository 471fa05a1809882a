"""The influence-map paper's two sweeps: random points in three parameters, and a grid in two."""

from typing import Any

import numpy as np

from ...evaluation.report import new_plot
from ...evaluation.statistics import Estimate
from ...tuning import Range, Trial
from .claims import Claim, exactly, mean_of
from .paper_trials import (
    CORE,
    CORE_SHARE,
    P_CHASE,
    PARAMETERS,
    WEDGE,
    WEDGE_SHARE,
    Sweep,
    draw_wedge,
    play_points,
    run_trials,
    where_played,
)
from .results import StudyResults
from .study import ROM, Study

PUBLISHED_BEST_MEAN = 6848
PUBLISHED_BEST_GAME = 19490
SCORE_TOLERANCE = 0.25  # the share by which a score may differ from a published one, as the games are not the same
MOST_POINTS = 0.75  # the share of the best points that two lines must hold, to describe them
SMALL_EFFECT = 0.1  # as a share of the mean score
LEAST_DEVIATION = 1e-9  # for a point whose games all score alike
BEST_GAMES_SHOWN = 50
QUARTILES = (25, 50, 75)


def random_search(study: Study) -> StudyResults:
    trials, speed = run_trials(study, "random", trials=study.sized(full=787, quick=120))
    sweep = Sweep.of(trials)
    claims = [
        Claim(
            "The good points form a wedge",
            f"Top 10% within the grid's outer lines, which hold {sweep.between(WEDGE).mean():.0%} of all points",
            sweep.bootstrap(_best_in_wedge, study, points_too=True),
            ".0%",
            low=0.5,
        ),
        Claim(
            "p_chase hardly matters",
            f"Mean score with p_chase over {P_CHASE}, against the rest",
            sweep.bootstrap(_effect_of_p_chase, study, points_too=True),
            "+.0%",
            low=-SMALL_EFFECT,
            high=SMALL_EFFECT,
        ),
    ]
    return StudyResults(
        study,
        f"{len(trials):,} random points, {_each_playing(sweep, study)}.",
        claims,
        _figures(sweep) | speed,
        plots={"scatter": _plot_scatter(sweep)},
        data={"points": sweep.table()},
    )


def grid(study: Study) -> StudyResults:
    trials, speed = _grid_on_rom(study) if study.game == ROM else _grid_in_simulator(study)
    sweep = Sweep.of(trials)
    return StudyResults(
        study,
        f"A grid of {len(trials):,} points at p_chase = {P_CHASE}, {_each_playing(sweep, study)}.",
        _grid_claims(sweep, study),
        _figures(sweep) | speed,
        plots={"surface": _plot_surface(sweep), "sorted": _plot_sorted(sweep)},
        data={"points": sweep.table()},
    )


def _grid_in_simulator(study: Study) -> tuple[list[Trial], dict[str, Any]]:
    ranges = {
        "p_dots": study.sized(full=Range(1, 62, 1), quick=Range(1, 61, 4)),
        "p_run": study.sized(full=Range(4, 100, 4), quick=Range(4, 100, 12)),
        "p_chase": Range(P_CHASE, P_CHASE),
    }
    return run_trials(study, "grid", ranges=ranges)


def _grid_on_rom(study: Study) -> tuple[list[Trial], dict[str, Any]]:
    """A far coarser grid, since the ROM is slow."""
    points = [
        {"p_dots": p_dots, "p_run": p_run, "p_chase": P_CHASE}
        for p_dots in study.sized(full=(1, 3, 8, 15, 30, 62), quick=(2, 15, 62))
        for p_run in study.sized(full=(20, 60, 100), quick=(40, 100))
    ]
    seeds = study.seeds(study.repeats(full=10, quick=2))
    return play_points(study, points, seeds, "ROM games"), {"games": len(points) * len(seeds)}


def _each_playing(sweep: Sweep, study: Study) -> str:
    return f"each playing the same {sweep.scores.shape[1]} seeds {where_played(study)}"


def _grid_claims(sweep: Sweep, study: Study) -> list[Claim]:
    def near(what: str, published: int, measure: str, value: Estimate) -> Claim:
        margin = SCORE_TOLERANCE * published
        return Claim(f"The {what} is {published:,}", measure, value, low=published - margin, high=published + margin)

    in_wedge = sweep.bootstrap(_best_in_wedge, study)
    in_core = sweep.bootstrap(_best_in_core, study)
    skewness = sweep.bootstrap(_skewness, study)
    correlation = sweep.bootstrap(_correlation_of_mean_and_deviation, study)
    return [
        Claim(
            "The top 10% lie from p_dots = p_run/20 to 3·p_run/10", "Share that do", in_wedge, ".0%", low=MOST_POINTS
        ),
        Claim("The top 1% lie from p_run/10 to p_run/5", "Share that do", in_core, ".0%", low=MOST_POINTS),
        near("best mean", PUBLISHED_BEST_MEAN, "Best point's mean", mean_of(sweep.scores[sweep.means.argmax()])),
        near("best game", PUBLISHED_BEST_GAME, "Best game", exactly(sweep.scores.max())),
        Claim("Scores have a long upper tail", "Mean skewness", skewness, ".2f", low=0),
        Claim("The deviation shrinks as the mean rises", "Their correlation", correlation, ".2f", high=0),
    ]


def _best_in_wedge(sweep: Sweep) -> float:
    return sweep.between(WEDGE)[sweep.best(WEDGE_SHARE)].mean()


def _best_in_core(sweep: Sweep) -> float:
    return sweep.between(CORE)[sweep.best(CORE_SHARE)].mean()


def _effect_of_p_chase(sweep: Sweep) -> float:
    high = sweep.p_chase > P_CHASE
    return (sweep.means[high].mean() - sweep.means[~high].mean()) / max(sweep.means.mean(), 1)


def _skewness(sweep: Sweep) -> float:
    """Of each point's scores, averaged over the points."""
    deviations = sweep.scores.std(axis=1, keepdims=True) + LEAST_DEVIATION
    standard_scores = (sweep.scores - sweep.means[:, None]) / deviations
    return np.mean(standard_scores**3).item()


def _correlation_of_mean_and_deviation(sweep: Sweep) -> float:
    with np.errstate(all="ignore"):  # a maze may give every point the same score
        return np.nan_to_num(np.corrcoef(sweep.means, sweep.scores.std(axis=1))[0, 1])


def _figures(sweep: Sweep) -> dict[str, Any]:
    best = sweep.means.argmax()
    top_tenth = sweep.best(WEDGE_SHARE)
    ratios = sweep.p_dots[top_tenth] / np.maximum(sweep.p_run[top_tenth], 1)
    return {
        "points": len(sweep.scores),
        "best_params": {name: int(getattr(sweep, name)[best]) for name in PARAMETERS},
        "best_mean": float(sweep.means[best]),
        "best_game": int(sweep.scores.max()),
        "top_tenth_ratio_quartiles": np.percentile(ratios, QUARTILES).round(3).tolist(),
    }


def _plot_scatter(sweep: Sweep) -> Any:
    figure, solid, flat = _solid_and_flat_plot()
    solid.scatter(sweep.p_run, sweep.p_chase, sweep.p_dots, c=sweep.means, s=10, depthshade=False)
    solid.set(xlabel="p_run", ylabel="p_chase", zlabel="p_dots")
    figure.colorbar(flat.scatter(sweep.p_run, sweep.p_dots, c=sweep.means, s=14), label="mean score")
    draw_wedge(flat)
    return figure


def _plot_surface(sweep: Sweep) -> Any:
    shape = len(set(sweep.p_dots)), len(set(sweep.p_run))
    p_run, p_dots, means = (column.reshape(shape) for column in (sweep.p_run, sweep.p_dots, sweep.means))
    figure, solid, flat = _solid_and_flat_plot()
    solid.plot_surface(p_dots, p_run, means, cmap="viridis", rstride=1, cstride=1, linewidth=0)
    solid.set(xlabel="p_dots", ylabel="p_run")
    figure.colorbar(flat.pcolormesh(p_run, p_dots, means), label="mean score")
    for share, style in ((WEDGE_SHARE, {"c": "black", "s": 3}), (CORE_SHARE, {"c": "white", "ec": "black"})):
        best = sweep.best(share)
        flat.scatter(sweep.p_run[best], sweep.p_dots[best], label=f"our top {share:.0%}", **style)
    draw_wedge(flat)
    flat.set_ylim(0, sweep.p_dots.max() + 1)
    flat.legend(loc="upper left", fontsize="small")
    return figure


def _plot_sorted(sweep: Sweep) -> Any:
    scores = sweep.scores[np.argsort(sweep.means)]
    maxima = scores.max(axis=1)
    highest = np.argsort(maxima)[-BEST_GAMES_SHOWN:]
    figure, (panel,) = new_plot()
    panel.plot(scores.std(axis=1, ddof=1), ".", ms=2, color="tab:orange", label="standard deviation")
    panel.plot(scores.mean(axis=1), color="tab:blue", label="mean")
    panel.plot(highest, maxima[highest], "+", color="tab:green", label=f"the {len(highest)} highest maxima")
    panel.set(xlabel="points, sorted by mean", ylabel="score", ylim=0)
    panel.legend(loc="upper left")
    return figure


def _solid_and_flat_plot() -> tuple[Any, Any, Any]:
    """A figure, its panel in three dimensions, and its panel in two."""
    figure, (placeholder, flat) = new_plot(2)
    solid: Any = figure.add_subplot(placeholder.get_subplotspec(), projection="3d")
    solid.set_box_aspect(None, zoom=0.9)
    placeholder.remove()
    return figure, solid, flat
