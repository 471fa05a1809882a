"""The influence-map paper's two sweeps: random points in three parameters, and a grid in two."""

from typing import Any

import numpy as np

from ...evaluation.report import new_plot
from ...tuning import Range
from .study import Claim, Findings, Study, exactly, mean_of
from .trials import CORE, P_CHASE, WEDGE, Sweep, describe, draw_lines, search, search_rom

BEST_MEAN, BEST_GAME = 6848, 19490  # published
NEAR = 0.25  # how far a score may be from a published one and still agree with it: the games are not the same
MOST = 0.75  # of the best points, for lines to describe them
BEST_GAMES_SHOWN = 50


def random_search(study: Study) -> Findings:
    trials, speed = search(study, "random", trials=study.sized(787, 120))
    sweep = Sweep.of(trials)

    def in_wedge(sweep: Sweep) -> float:
        return sweep.between(WEDGE)[sweep.best(0.1)].mean()

    def chase_effect(sweep: Sweep) -> float:
        keen = sweep.p_chase > P_CHASE
        return (sweep.means[keen].mean() - sweep.means[~keen].mean()) / max(sweep.means.mean(), 1)

    claims = [
        Claim(
            "The good points form a wedge",
            f"Top 10% within the grid's outer lines, which hold {sweep.between(WEDGE).mean():.0%} of all points",
            sweep.resampled(in_wedge, study, points_too=True),
            ".0%",
            low=0.5,
        ),
        Claim(
            "p_chase hardly matters",
            "Mean score with p_chase over 50, against the rest",
            sweep.resampled(chase_effect, study, points_too=True),
            "+.0%",
            -0.1,
            0.1,
        ),
    ]
    figure, (space, side) = new_plot(2)
    space = _in_three_dimensions(figure, space)
    space.scatter(sweep.p_run, sweep.p_chase, sweep.p_dots, c=sweep.means, s=10, depthshade=False)
    space.set(xlabel="p_run", ylabel="p_chase", zlabel="p_dots")
    figure.colorbar(side.scatter(sweep.p_run, sweep.p_dots, c=sweep.means, s=14), label="mean score")
    draw_lines(side)
    method = f"{len(trials):,} random points, each playing the same {sweep.scores.shape[1]} seeds {describe(study)}."
    return Findings(method, claims, _figures(sweep) | speed, {"scatter": figure}, {"points": sweep.table()})


def grid(study: Study) -> Findings:
    if study.game == "rom":
        trials, speed = search_rom(
            study, *study.sized(((1, 3, 8, 15, 30, 62), (20, 60, 100)), ((2, 15, 62), (40, 100)))
        )
    else:
        p_dots, p_run = study.sized((Range(1, 62, 1), Range(4, 100, 4)), (Range(1, 61, 4), Range(4, 100, 12)))
        ranges = {"p_dots": p_dots, "p_run": p_run, "p_chase": Range(P_CHASE, P_CHASE)}
        trials, speed = search(study, "grid", ranges=ranges)
    sweep = Sweep.of(trials)
    method = (
        f"A grid of {len(trials):,} points at p_chase = {P_CHASE}, "
        f"each playing the same {sweep.scores.shape[1]} seeds {describe(study)}."
    )
    plots = {"surface": _surface(sweep), "sorted": _sorted(sweep)}
    return Findings(method, _grid_claims(sweep, study), _figures(sweep) | speed, plots, {"points": sweep.table()})


def _grid_claims(sweep: Sweep, study: Study) -> list[Claim]:
    def skew(sweep: Sweep) -> float:
        spread = sweep.scores.std(1, keepdims=True) + 1e-9
        return np.mean(((sweep.scores - sweep.means[:, None]) / spread) ** 3).item()

    def correlation(sweep: Sweep) -> float:
        with np.errstate(all="ignore"):  # a maze may give every point the same score
            return np.nan_to_num(np.corrcoef(sweep.means, sweep.scores.std(1))[0, 1])

    def near(published: float) -> dict[str, Any]:
        return {"low": published * (1 - NEAR), "high": published * (1 + NEAR)}

    wedge = sweep.resampled(lambda sweep: sweep.between(WEDGE)[sweep.best(0.1)].mean(), study)
    core = sweep.resampled(lambda sweep: sweep.between(CORE)[sweep.best(0.01)].mean(), study)
    best = mean_of(sweep.scores[sweep.means.argmax()])
    return [
        Claim("The top 10% lie from p_dots = p_run/20 to 3·p_run/10", "Share that do", wedge, ".0%", low=MOST),
        Claim("The top 1% lie from p_run/10 to p_run/5", "Share that do", core, ".0%", low=MOST),
        Claim(f"The best mean is {BEST_MEAN:,}", "Best point's mean", best, **near(BEST_MEAN)),
        Claim(f"The best game is {BEST_GAME:,}", "Best game", exactly(sweep.scores.max()), **near(BEST_GAME)),
        Claim("Scores have a long upper tail", "Mean skewness", sweep.resampled(skew, study), ".2f", low=0),
        Claim(
            "The deviation shrinks as the mean rises",
            "Their correlation",
            sweep.resampled(correlation, study),
            ".2f",
            high=0,
        ),
    ]


def _figures(sweep: Sweep) -> dict[str, Any]:
    best, top = sweep.means.argmax(), sweep.best(0.1)
    ratios = sweep.p_dots[top] / np.maximum(sweep.p_run[top], 1)
    return {
        "points": len(sweep.scores),
        "best_params": {name: int(getattr(sweep, name)[best]) for name in Sweep._fields[:3]},
        "best_mean": float(sweep.means[best]),
        "best_game": int(sweep.scores.max()),
        "top_tenth_ratio_quartiles": np.percentile(ratios, (25, 50, 75)).round(3).tolist(),
    }


def _surface(sweep: Sweep) -> Any:
    figure, (space, plan) = new_plot(2)
    shape = len(set(sweep.p_dots)), len(set(sweep.p_run))
    p_run, p_dots, means = (column.reshape(shape) for column in (sweep.p_run, sweep.p_dots, sweep.means))
    space = _in_three_dimensions(figure, space)
    space.plot_surface(p_dots, p_run, means, cmap="viridis", rstride=1, cstride=1, linewidth=0)
    space.set(xlabel="p_dots", ylabel="p_run")
    figure.colorbar(plan.pcolormesh(p_run, p_dots, means), label="mean score")
    for share, style, label in ((0.1, {"c": "k", "s": 3}, "our top 10%"), (0.01, {"c": "w", "ec": "k"}, "our top 1%")):
        plan.scatter(sweep.p_run[sweep.best(share)], sweep.p_dots[sweep.best(share)], label=label, **style)
    draw_lines(plan)
    plan.set_ylim(0, sweep.p_dots.max() + 1)
    plan.legend(loc="upper left", fontsize="small")
    return figure


def _sorted(sweep: Sweep) -> Any:
    figure, (panel,) = new_plot()
    scores = sweep.scores[np.argsort(sweep.means)]
    highest = np.argsort(scores.max(1))[-BEST_GAMES_SHOWN:]
    panel.plot(scores.std(1, ddof=1), ".", ms=2, color="tab:orange", label="standard deviation")
    panel.plot(scores.mean(1), color="tab:blue", label="mean")
    panel.plot(highest, scores.max(1)[highest], "+", color="tab:green", label=f"the {len(highest)} highest maxima")
    panel.set(xlabel="points, sorted by mean", ylabel="score", ylim=0)
    panel.legend(loc="upper left")
    return figure


def _in_three_dimensions(figure: Any, panel: Any) -> Any:
    space = figure.add_subplot(panel.get_subplotspec(), projection="3d")
    space.set_box_aspect(None, zoom=0.9)
    panel.remove()
    return space
