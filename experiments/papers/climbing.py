"""The influence-map paper's hill climbing, from several starts."""

import numpy as np

from ...evaluation.report import Table, new_plot
from ...play.simulated import simulate
from ...tuning import climbs
from .study import Claim, Findings, Study, mean_of, share_of
from .trials import AGENT, P_CHASE, WEDGE, Sweep, conditions_of, describe, draw_lines, search

CORNERS = ((95, 5), (95, 95), (5, 5), (2, 95))  # p_dots, p_run; the other starts are random
FIRST_STEP = 0.3  # of each range


def hill_climb(study: Study) -> Findings:
    count, steps = study.sized((8, 50), (4, 25))
    places = [*CORNERS, *study.dice().integers(0, 101, (count - len(CORNERS), 2)).tolist()]
    starts = [{"p_dots": p_dots, "p_run": p_run, "p_chase": P_CHASE} for p_dots, p_run in places]
    trials, speed = search(
        study, "hill-climb", trials=count * steps, only=("p_dots", "p_run"), starts=starts, step=FIRST_STEP
    )
    paths, games = climbs(trials, count), len(trials[0].scores)
    ends = Sweep.of([path[-1] for path in paths])

    # A climb keeps whatever was lucky on its own seeds, so its gain is measured on others.
    seeds, conditions = study.seeds(games, after=games), conditions_of(study)
    fresh = np.array(
        [
            [[simulate(AGENT, path[end].params, seed, conditions).score for seed in seeds] for path in paths]
            for end in (0, -1)
        ]
    )
    claims = [
        Claim(
            "Climbs reach the wedge from any start",
            "Share that end in it",
            share_of(ends.between(WEDGE)),
            ".0%",
            low=0.5,
        ),
        Claim(
            "Climbing works despite the noise",
            "Gain from start to end, on new seeds",
            mean_of((fresh[1] - fresh[0]).mean(0)),
            "+,.0f",
            low=0,
        ),
    ]

    figure, (plan, params, fitness) = new_plot(3)
    rows = []
    for climb, path in enumerate(paths):
        sweep, when, colour = Sweep.of(path), [trial.number // count for trial in path], f"C{climb}"
        plan.plot(sweep.p_run, sweep.p_dots, ".-", color=colour, lw=0.8, ms=3)
        plan.plot(sweep.p_run[-1], sweep.p_dots[-1], "*", color=colour, ms=11, mec="k", mew=0.5)
        fitness.stairs(sweep.means, [*when, steps], baseline=None, color=colour)
        if climb == 0:
            for name in ("p_dots", "p_run"):
                params.stairs(getattr(sweep, name), [*when, steps], baseline=None, label=name, lw=1.5)
        rows += [(climb, step, *row) for step, row in zip(when, sweep.table().rows, strict=True)]
    draw_lines(plan)
    plan.set_title("every climb; stars are ends")
    params.set(xlabel="step", title="the first climb's parameters")
    params.legend()
    fitness.set(xlabel="step", ylabel="mean score", title="fitness")

    method = f"{count} climbs of {steps} steps, each step playing the same {games} seeds {describe(study)}."
    figures = {
        "ends": [path[-1].params for path in paths],
        "start_mean": float(fresh[0].mean()),
        "end_mean": float(fresh[1].mean()),
    }
    table = Table(("climb", "step", *ends.table().header), rows)
    return Findings(method, claims, figures | speed, {"climbs": figure}, {"climbs": table})
