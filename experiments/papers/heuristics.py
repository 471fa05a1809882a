"""The thesis's heuristics for proposing a move, compared over every start and target of the maze."""

import numpy as np

from ...evaluation.report import new_plot
from ...simulator.arcade.annealing import ITERATIONS
from .arrivals import EVERY_PAIR, Arrivals, trial_means
from .chase import NEVER_ARRIVED, Chase
from .claims import Claim, mean_of
from .results import StudyResults
from .study import Study

HEURISTICS = ("memoryless", "memory-based", "both", "random")


def heuristics(study: Study) -> StudyResults:
    chase = Chase(study)
    trials = study.repeats(full=5, quick=3)
    arrivals = Arrivals(chase, trials, {name: {"proposal": name, "acceptance": "always"} for name in HEURISTICS})

    saved = arrivals.times["memoryless"] - arrivals.times["memory-based"]
    both_arrive = arrivals.arrived["memoryless"] & arrivals.arrived["memory-based"]
    savings = {
        f"Iterations saved, counting a failure as {NEVER_ARRIVED}": saved.mean(axis=1),
        "Iterations saved where both arrive": trial_means(saved, both_arrive),
    }
    claims = [
        Claim("Memory-based arrives sooner", measure, mean_of(values), "+.1f", low=0)
        for measure, values in savings.items()
    ]

    figure, (panel,) = new_plot()
    arrivals.draw(panel)
    method = (
        f"One ghost that takes every proposal chases a still target for up to {ITERATIONS} iterations, "
        f"{trials} times over {len(chase.pairs):,} pairs of start and target."
    )
    return StudyResults(
        study,
        method,
        claims,
        arrivals.figures(),
        plots={"heuristics": figure},
        data={"pairs": arrivals.by_pair()},
        summaries={"arrivals": arrivals.summary({EVERY_PAIR: np.ones(len(chase.pairs), bool)})},
    )
