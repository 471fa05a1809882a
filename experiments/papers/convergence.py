"""The thesis's rules for accepting a move, compared in its three scenarios and over every start and target."""

from typing import Any

import numpy as np

from ...evaluation.documents import Table, new_plot
from ...game.arcade import TILE
from ...simulator.arcade.teamplay import ITERATIONS
from ...support.record import Array
from .chase import DISTANCE_LABEL, EVERY_PAIR, SHARE_LIMITS, Arrivals, Chase
from .study import Claim, Study, StudyResults, draw_bands, mean_of, mean_share, table_of

PLOTTED_RULES = ("hill-climb", "vsa", "msa")  # as in the thesis's plots
RULES = (*PLOTTED_RULES, "msa-printed")
EXAMPLE_DISTANCE = 10  # tiles. In the thesis's examples, the ghosts arrive within 20 iterations
EXAMPLE_TRIALS = 20
SMALL_DETOUR = 2  # the most steps away from the target that a small obstacle forces
ITERATION_TICKS = (0, 10, 20, 50, 100, 400)

# Groups of pairs. The first three are the thesis's scenarios.
LARGE_OBSTACLE = "1: large obstacle"
SMALL_OBSTACLE = "2: small obstacle"
NO_OBSTACLE = "3: no obstacle"
NEAR = f"up to {EXAMPLE_DISTANCE} tiles apart"

Groups = dict[str, Array]  # by name, a flag for every pair


def convergence(study: Study) -> StudyResults:
    chase = Chase(study)
    trials = study.repeats(full=5, quick=3)
    example_trials = study.games or EXAMPLE_TRIALS
    arrivals = Arrivals(chase, trials, {rule: {"acceptance": rule} for rule in RULES})

    starts, targets = chase.pairs.T
    apart = abs(np.subtract(chase.tile_of(starts), chase.tile_of(targets))).sum(axis=0)  # by Manhattan distance
    scenarios = _scenarios(chase, arrivals, apart)
    groups = scenarios | {NEAR: apart <= max(EXAMPLE_DISTANCE, apart.min()), EVERY_PAIR: np.ones(len(apart), bool)}
    examples_plot, examples_table = _examples(study, chase, scenarios, apart, example_trials)
    method = (
        f"One ghost with both heuristics chases a still target for up to {ITERATIONS} iterations, {trials} times over "
        f"{len(apart):,} pairs. An obstacle is large if the shortest route takes over two steps away from the target, "
        "small if one or two, and absent if it takes none and hill climbing always arrives. "
        f"The bands are the mean and deviation of {example_trials} trials on one pair of each kind, drawn at random."
    )
    return StudyResults(
        study,
        method,
        _claims(arrivals, groups),
        arrivals.figures(),
        plots={"scenarios": examples_plot, "every-pair": _plot_every_pair(arrivals, apart)},
        data={"pairs": arrivals.by_pair(), "scenarios": examples_table},
        summaries={"arrivals": arrivals.summary(groups)},
    )


def _scenarios(chase: Chase, arrivals: Arrivals, apart: Array) -> Groups:
    """Return the pairs that are like each of the thesis's three scenarios. A user's maze may lack some kind."""
    starts, targets = chase.pairs.T
    route_length = chase.maze.travel[starts, targets] // TILE
    steps_away = (route_length - apart) / 2  # each needs a step back
    greed_suffices = arrivals.arrived["hill-climb"].all(axis=0)
    scenarios = {
        LARGE_OBSTACLE: steps_away > SMALL_DETOUR,
        SMALL_OBSTACLE: (steps_away > 0) & (steps_away <= SMALL_DETOUR),
        NO_OBSTACLE: (steps_away == 0) & greed_suffices,
    }
    return {name: chosen for name, chosen in scenarios.items() if chosen.any()}


def _examples(study: Study, chase: Chase, scenarios: Groups, apart: Array, trials: int) -> tuple[Any, Table]:
    """Return a plot and a table of the distance by iteration, on one pair of each scenario."""
    figure, panels = new_plot(3)
    rng = study.rng()
    bands = []
    for panel, (scenario, chosen) in zip(panels, scenarios.items(), strict=False):
        misfit = np.where(chosen, abs(apart - EXAMPLE_DISTANCE), np.inf)
        pair = chase.pairs[rng.choice(np.flatnonzero(misfit == misfit.min()))]
        repeated = np.tile(pair, (trials, 1))
        distances = {rule: chase.distances(repeated, stop_on_arrival=True, acceptance=rule) for rule in PLOTTED_RULES}
        bands += [{"scenario": scenario} | band for band in draw_bands(panel, distances, "rule", DISTANCE_LABEL)]
        start, target = (tuple(map(int, chase.tile_of(cell))) for cell in pair)
        panel.set_title(f"{scenario}, {start} to {target}")
        panel.set_xscale("symlog", linthresh=20, linscale=1.5)
        panel.set_xticks(ITERATION_TICKS, map(str, ITERATION_TICKS))
        panel.set_xlim(0, ITERATIONS)
    panels[0].legend()
    return figure, table_of(*bands)


def _plot_every_pair(arrivals: Arrivals, apart: Array) -> Any:
    figure, (by_iteration, by_distance) = new_plot(2)
    arrivals.draw(by_iteration)
    distances = np.unique(apart)
    for rule, arrived in arrivals.arrived.items():
        by_distance.plot(distances, [arrived[:, apart == distance].mean() for distance in distances], label=rule)
    by_distance.set(
        xlabel=f"{DISTANCE_LABEL} at the start", ylabel=f"share that arrive in {ITERATIONS}", ylim=SHARE_LIMITS
    )
    return figure


def _claims(arrivals: Arrivals, groups: Groups) -> list[Claim]:
    """Return the claims. That hill climbing sticks at an obstacle is not one, since it defines an obstacle here."""
    claims = []

    def claim_share(published: str, rule: str, group: str, **test: float) -> None:
        if group in groups:
            share = mean_share(arrivals.arrived[rule][:, groups[group]].mean(axis=1))
            claims.append(Claim(published, f"Share of {rule} that arrive", share, ".1%", **test))

    claim_share("Scenario 1: vSA sticks", "vsa", LARGE_OBSTACLE, high=0.5)
    claim_share("Scenario 1: mSA arrives", "msa", LARGE_OBSTACLE, low=0.5)
    claim_share("Scenario 2: vSA arrives", "vsa", SMALL_OBSTACLE, low=0.5)
    claim_share("Scenario 2: mSA arrives", "msa", SMALL_OBSTACLE, low=0.5)
    claim_share("mSA converges in all scenarios", "msa", EVERY_PAIR, low=0.95)

    if NO_OBSTACLE in groups:
        for rule, name in (("hill-climb", "hill climbing"), ("vsa", "vSA")):
            saved = (arrivals.times["msa"] - arrivals.times[rule])[:, groups[NO_OBSTACLE]]
            mean_saved = mean_of(saved.mean(axis=1))
            claims.append(Claim(f"Scenario 3: {name} beats mSA", "Iterations saved", mean_saved, "+.1f", low=0))

    lead = arrivals.arrived["msa"].astype(int) - arrivals.arrived["vsa"]
    for group in (NEAR, EVERY_PAIR):
        mean_lead = mean_of(lead[:, groups[group]].mean(axis=1))
        claims.append(Claim("mSA is the better rule", f"Arrivals less vSA's, {group}", mean_lead, "+.1%", low=0))
    return claims
