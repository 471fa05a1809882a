"""The influence-map paper's hill climbing, from several starts."""

from typing import Any

from ...evaluation.report import new_plot
from ...evaluation.table import Table
from ...tuning import Trial, climbs
from .claims import Claim, mean_of, share_of
from .paper_trials import MAX_PARAMETER, P_CHASE, WEDGE, Sweep, draw_wedge, play_points, run_trials, where_played
from .results import StudyResults
from .study import Study

VARIED = ("p_dots", "p_run")
CORNERS = ((95, 5), (95, 95), (5, 5), (2, 95))  # the first starts; the others are random
FIRST_STEP = 0.3  # of each range

Paths = list[list[Trial]]  # for each climb, its start and each step that it kept


def hill_climb(study: Study) -> StudyResults:
    count = study.sized(full=8, quick=4)
    steps = study.sized(full=50, quick=25)
    random_places = study.rng().integers(0, MAX_PARAMETER + 1, (count - len(CORNERS), len(VARIED))).tolist()
    starts = [{"p_dots": p_dots, "p_run": p_run, "p_chase": P_CHASE} for p_dots, p_run in (*CORNERS, *random_places)]
    trials, speed = run_trials(study, "hill-climb", trials=count * steps, only=VARIED, starts=starts, step=FIRST_STEP)
    paths = climbs(trials, count)
    ends = [path[-1].params for path in paths]

    # A climb keeps whatever was lucky on its own seeds, so its gain is measured on others.
    games = len(trials[0].scores)
    fresh_seeds = study.seeds(games, after=games)
    at_starts = Sweep.of(play_points(study, starts, fresh_seeds, "Starts"))
    at_ends = Sweep.of(play_points(study, ends, fresh_seeds, "Ends"))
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
        plots={"climbs": _plot(paths, steps)},
        data={"climbs": _table(paths)},
    )


def _kept_steps(paths: Paths, climb: int) -> list[int]:
    """The number of each step that a climb kept. The climbs' trials take turns."""
    return [trial.number // len(paths) for trial in paths[climb]]


def _table(paths: Paths) -> Table:
    tables = [Sweep.of(path).table() for path in paths]
    rows = [
        (climb, step, *row)
        for climb, table in enumerate(tables)
        for step, row in zip(_kept_steps(paths, climb), table.rows, strict=True)
    ]
    return Table(("climb", "step", *tables[0].header), rows)


def _plot(paths: Paths, steps: int) -> Any:
    figure, (routes, first_climb, fitness) = new_plot(3)
    for climb, path in enumerate(paths):
        sweep = Sweep.of(path)
        colour = f"C{climb}"
        edges = [*_kept_steps(paths, climb), steps]
        routes.plot(sweep.p_run, sweep.p_dots, ".-", color=colour, lw=0.8, ms=3)
        routes.plot(sweep.p_run[-1], sweep.p_dots[-1], "*", color=colour, ms=11, mec="black", mew=0.5)
        fitness.stairs(sweep.means, edges, baseline=None, color=colour)
        if climb == 0:
            for name in VARIED:
                first_climb.stairs(getattr(sweep, name), edges, baseline=None, label=name, lw=1.5)
    draw_wedge(routes)
    routes.set_title("every climb; stars are ends")
    first_climb.set(xlabel="step", title="the first climb's parameters")
    first_climb.legend()
    fitness.set(xlabel="step", ylabel="mean score", title="fitness")
    return figure
