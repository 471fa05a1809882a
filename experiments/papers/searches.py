"""The influence-map paper's three searches of its agent's parameters: random points, a grid, and hill climbing."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...agents.parameters import Params
from ...evaluation.documents import new_plot
from ...evaluation.statistics import Estimate
from ...game.platforms import MAX_FRAMES
from ...play.setup import Setup
from ...tuning import Range, Search, Trial, climbs
from ...tuning.run import open_search
from ...tuning.tune import finish_with_progress
from .study import ROM, Claim, Study, StudyResults, exactly, mean_of, share_of, table_of

# What the three share: the agent's trials at many points, and the wedge in which the paper found the best.

AGENT = "paper"
PARAMETERS = ("p_dots", "p_run", "p_chase")
MAX_PARAMETER = 100
P_CHASE = 50  # where the paper holds it fixed

# The paper's best points lie between two lines through the origin. These are their slopes: p_dots over p_run.
WEDGE = (1 / 20, 3 / 10)  # of its top 10%
CORE = (1 / 10, 1 / 5)  # of its top 1%
WEDGE_SHARE = 0.1
CORE_SHARE = 0.01
ON_THE_LINE = 1e-9  # allows for the slopes' rounding

RESAMPLES = 400
PERCENTILES_95 = (2.5, 97.5)


class Sweep(NamedTuple):
    """A search's trials as columns, with a row for each point of the parameters."""

    p_dots: np.ndarray
    p_run: np.ndarray
    p_chase: np.ndarray
    scores: np.ndarray  # has a column for each seed

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Sweep":
        params = {name: np.array([trial.params[name] for trial in trials]) for name in PARAMETERS}
        return cls(**params, scores=np.array([trial.scores for trial in trials]))

    @property
    def means(self) -> np.ndarray:
        return self.scores.mean(axis=1)

    def best(self, share: float) -> np.ndarray:
        """Return the rows of that share of the points with the highest means, and at least one."""
        count = max(round(share * len(self.scores)), 1)
        return np.argsort(-self.means, kind="stable")[:count]

    def between(self, slopes: tuple[float, float]) -> np.ndarray:
        """Tell whether each point lies between two lines, or on one."""
        lower, upper = (slope * self.p_run for slope in slopes)
        return (self.p_dots >= lower - ON_THE_LINE) & (self.p_dots <= upper + ON_THE_LINE)

    def bootstrap(self, measure: Callable[["Sweep"], Any], study: Study, points_too: bool = False) -> Estimate:
        """Return a measure with its bootstrap interval. All points play the same seeds, so the seeds are resampled.

        `points_too` is for points that were themselves drawn at random.
        """
        rng = study.rng()
        points, seeds = self.scores.shape
        values = []
        for _ in range(RESAMPLES):
            resampled = self._replace(scores=self.scores[:, rng.integers(seeds, size=seeds)])
            rows = rng.integers(points, size=points) if points_too else slice(None)
            values.append(measure(Sweep(*(column[rows] for column in resampled))))
        low, high = np.percentile(values, PERCENTILES_95).tolist()
        return Estimate(float(measure(self)), low, high)

    def columns(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in PARAMETERS} | {
            "mean": self.means.round(1),
            "deviation": self.scores.std(axis=1, ddof=1).round(1),
            "best_game": self.scores.max(axis=1),
        }


def where_played(study: Study) -> str:
    """Return a phrase for the account of an experiment's method."""
    if study.game == ROM:
        return "on the 2600's ROM, by the standard protocol"
    return f"in the simulated game {study.game}, to game over or {MAX_FRAMES:,} frames"


def _run_trials(study: Study, method: str, **options: Any) -> tuple[list[Trial], dict[str, Any]]:
    """Run a `Search` with these options in the study's folder. Return its trials, and figures on their speed."""
    games = study.repeats(full=40, quick=10)
    search = Search(AGENT, method, games=games, seed=study.seed, conditions=study.conditions(), **options)
    folder = study.out / (f"{study.name}-quick-trials" if study.quick else f"{study.name}-trials")
    with open_search(search, folder, study.workers, current_only=True) as run:
        resumed = bool(run.journal.trials)
        began = time.monotonic()
        trials = finish_with_progress(run)
        seconds = time.monotonic() - began
    total = len(trials) * games
    return trials, {"games": total, "games_a_second": None if resumed else round(total / seconds, 1)}


def _play_points(study: Study, points: Sequence[Params], seeds: range, label: str) -> list[Trial]:
    """Play a trial of the paper's agent at each point, in the simulator or on the ROM as the study's game says."""
    setup_of = Setup if study.game == ROM else study.conditions().setup
    setups = [setup_of(agent=AGENT, params=params) for params in points]
    scores = study.game_log().play_all(setups, seeds, label)
    return [Trial(number, params, tuple(scores[number])) for number, params in enumerate(points)]


def _draw_wedge(panel: Any) -> None:
    """Draw the paper's lines, on axes of p_run across and p_dots up."""
    for (lower, upper), style, label in ((WEDGE, "--", "the paper's top 10%"), (CORE, "-", "the paper's top 1%")):
        p_run = np.array([MAX_PARAMETER, 0, MAX_PARAMETER])  # in along one line, and out along the other
        panel.plot(p_run, p_run * [lower, 0, upper], style, color="crimson", lw=1.2, label=label)
    panel.set(xlabel="p_run", ylabel="p_dots")


# The influence-map paper's two sweeps: random points in three parameters, and a grid in two.

PUBLISHED_BEST_MEAN = 6848
PUBLISHED_BEST_GAME = 19490
SCORE_TOLERANCE = 0.25  # the share by which a score may differ from a published one, as the games are not the same
MOST_POINTS = 0.75  # the share of the best points that two lines must hold, to describe them
SMALL_EFFECT = 0.1  # as a share of the mean score
LEAST_DEVIATION = 1e-9  # for a point whose games all score alike
BEST_GAMES_SHOWN = 50
QUARTILES = (25, 50, 75)


def random_search(study: Study) -> StudyResults:
    trials, speed = _run_trials(study, "random", trials=study.sized(full=787, quick=120))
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
        data={"points": table_of(sweep.columns())},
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
        data={"points": table_of(sweep.columns())},
    )


def _grid_in_simulator(study: Study) -> tuple[list[Trial], dict[str, Any]]:
    ranges = {
        "p_dots": study.sized(full=Range(1, 62, 1), quick=Range(1, 61, 4)),
        "p_run": study.sized(full=Range(4, 100, 4), quick=Range(4, 100, 12)),
        "p_chase": Range(P_CHASE, P_CHASE),
    }
    return _run_trials(study, "grid", ranges=ranges)


def _grid_on_rom(study: Study) -> tuple[list[Trial], dict[str, Any]]:
    """Play a far coarser grid, since the ROM is slow."""
    points = [
        {"p_dots": p_dots, "p_run": p_run, "p_chase": P_CHASE}
        for p_dots in study.sized(full=(1, 3, 8, 15, 30, 62), quick=(2, 15, 62))
        for p_run in study.sized(full=(20, 60, 100), quick=(40, 100))
    ]
    seeds = study.seeds(study.repeats(full=10, quick=2))
    return _play_points(study, points, seeds, "ROM games"), {"games": len(points) * len(seeds)}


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
    """Return the skewness of each point's scores, averaged over the points."""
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
    _draw_wedge(flat)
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
    _draw_wedge(flat)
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
    """Return a figure, its panel in three dimensions, and its panel in two."""
    figure, (placeholder, flat) = new_plot(2)
    solid: Any = figure.add_subplot(placeholder.get_subplotspec(), projection="3d")
    solid.set_box_aspect(None, zoom=0.9)
    placeholder.remove()
    return figure, solid, flat


# The influence-map paper's hill climbing, from several starts.

VARIED = ("p_dots", "p_run")
CORNERS = ((95, 5), (95, 95), (5, 5), (2, 95))  # the first starts; the others are random
FIRST_STEP = 0.3  # of each range


def hill_climb(study: Study) -> StudyResults:
    count = study.sized(full=8, quick=4)
    steps = study.sized(full=50, quick=25)
    random_places = study.rng().integers(0, MAX_PARAMETER + 1, (count - len(CORNERS), len(VARIED))).tolist()
    starts = [{"p_dots": p_dots, "p_run": p_run, "p_chase": P_CHASE} for p_dots, p_run in (*CORNERS, *random_places)]
    trials, speed = _run_trials(study, "hill-climb", trials=count * steps, only=VARIED, starts=starts, step=FIRST_STEP)
    paths = climbs(trials, count)  # for each climb, its start and each step that it kept
    ends = [path[-1].params for path in paths]
    kept = [  # the climbs' trials take turns
        {"climb": climb, "step": [trial.number // count for trial in path]} | Sweep.of(path).columns()
        for climb, path in enumerate(paths)
    ]

    # A climb keeps whatever was lucky on its own seeds, so its gain is measured on others.
    games = len(trials[0].scores)
    fresh_seeds = study.seeds(games, after=games)
    at_starts = Sweep.of(_play_points(study, starts, fresh_seeds, "Starts"))
    at_ends = Sweep.of(_play_points(study, ends, fresh_seeds, "Ends"))
    in_wedge = share_of(at_ends.between(WEDGE))
    gain = mean_of((at_ends.scores - at_starts.scores).mean(axis=0))
    claims = [
        Claim("Climbs reach the wedge from any start", "Share that end in it", in_wedge, ".0%", low=0.5),
        Claim("Climbing works despite the noise", "Gain from start to end, on new seeds", gain, "+,.0f", low=0),
    ]
    figures = {"ends": ends, "start_mean": float(at_starts.scores.mean()), "end_mean": float(at_ends.scores.mean())}
    return StudyResults(
        study,
        f"{count} climbs of {steps} steps, each step playing the same {games} seeds {where_played(study)}.",
        claims,
        figures | speed,
        plots={"climbs": _plot_climbs(kept, steps)},
        data={"climbs": table_of(*kept)},
    )


def _plot_climbs(climbs: list[dict[str, Any]], steps: int) -> Any:
    figure, (routes, first_climb, fitness) = new_plot(3)
    for climb in climbs:
        colour = f"C{climb['climb']}"
        routes.plot(climb["p_run"], climb["p_dots"], ".-", color=colour, lw=0.8, ms=3)
        routes.plot(climb["p_run"][-1], climb["p_dots"][-1], "*", color=colour, ms=11, mec="black", mew=0.5)
        fitness.stairs(climb["mean"], [*climb["step"], steps], baseline=None, color=colour)
    for name in VARIED:
        first_climb.stairs(climbs[0][name], [*climbs[0]["step"], steps], baseline=None, label=name, lw=1.5)
    _draw_wedge(routes)
    routes.set_title("every climb; stars are ends")
    first_climb.set(xlabel="step", title="the first climb's parameters")
    first_climb.legend()
    fitness.set(xlabel="step", ylabel="mean score", title="fitness")
    return figure
