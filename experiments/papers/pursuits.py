"""The thesis's heuristics and acceptance rules, over every start and target of the maze."""

from typing import Any

import numpy as np

from ...evaluation.report import Table, new_plot
from ...game.arcade import TILE
from ...simulator.arcade.annealing import ITERATIONS
from ...support.record import Array
from .chase import NEVER_ARRIVED, Chase, draw_band
from .study import Claim, Findings, Study, mean_of, mean_share, shown

HEURISTICS = ("memoryless", "memory-based", "both", "random")
RULES = ("hill-climb", "vsa", "msa", "msa-printed")
LARGE, SMALL, CLEAR, EVERY = "1: large obstacle", "2: small obstacle", "3: no obstacle", "every pair"
EXAMPLE_DISTANCE = 10  # his ghosts arrive within 20 iterations
NEAR = f"up to {EXAMPLE_DISTANCE} tiles apart"


def heuristics(study: Study) -> Findings:
    chase, trials = Chase(study), study.repeats(5, 3)
    arrivals = _census(study, chase, trials, {name: {"proposal": name, "acceptance": "always"} for name in HEURISTICS})
    without, with_memory = arrivals["memoryless"], arrivals["memory-based"]
    both_arrive = (without < NEVER_ARRIVED) & (with_memory < NEVER_ARRIVED)
    claim, saved = "Memory-based arrives sooner", without - with_memory
    claims = [
        Claim(claim, f"Iterations saved, counting a failure as {NEVER_ARRIVED}", mean_of(saved.mean(1)), "+.1f", low=0),
        Claim(claim, "Iterations saved where both arrive", mean_of(_mean_where(saved, both_arrive)), "+.1f", low=0),
    ]
    figure, (panel,) = new_plot()
    _draw_arrivals(panel, arrivals)
    method = (
        f"One ghost that takes every proposal chases a still target for up to {ITERATIONS} iterations, "
        f"{trials} times over {len(chase.pairs):,} pairs of start and target."
    )
    summary = {"arrivals": _summary(arrivals, {EVERY: np.ones(len(chase.pairs), bool)})}
    return Findings(method, claims, _figures(chase, arrivals), {"heuristics": figure}, _pairs(chase, arrivals), summary)


def convergence(study: Study) -> Findings:
    chase, trials, examples = Chase(study), study.repeats(5, 3), study.repeats(20, 20)
    arrivals = _census(study, chase, trials, {rule: {"acceptance": rule} for rule in RULES})
    maze, (start, goal) = chase.maze, chase.pairs.T
    apart = (abs(maze.cell_x[start] - maze.cell_x[goal]) + abs(maze.cell_y[start] - maze.cell_y[goal])) // TILE
    steps_away = (maze.travel[start, goal] // TILE - apart) / 2  # that the shortest route takes
    greedy = (arrivals["hill-climb"] < NEVER_ARRIVED).all(0)
    kinds = {LARGE: steps_away > 2, SMALL: (steps_away > 0) & (steps_away <= 2), CLEAR: (steps_away == 0) & greedy}
    kinds = {name: chosen for name, chosen in kinds.items() if chosen.any()}  # a custom maze may lack some

    scenarios, panels = new_plot(3)
    dice, rows = study.dice(), []
    for panel, (kind, chosen) in zip(panels, kinds.items(), strict=False):
        misfit = np.where(chosen, abs(apart - EXAMPLE_DISTANCE), np.inf)
        pair = chase.pairs[dice.choice(np.flatnonzero(misfit == misfit.min()))]
        for rule in RULES[:3]:
            distances = chase.distances(np.tile(pair, (examples, 1)), True, acceptance=rule)
            draw_band(panel, distances, rule)
            rows += [
                (kind, rule, *row)
                for row in zip(range(NEVER_ARRIVED), distances.mean(0), distances.std(0), strict=True)
            ]
        panel.set_title("{}, {} to {}".format(kind, *(_tile(chase, cell) for cell in pair)))
        panel.set_xscale("symlog", linthresh=20, linscale=1.5)
        panel.set_xticks((0, 10, 20, 50, 100, 400), ("0", "10", "20", "50", "100", "400"))
        panel.set_xlim(0, ITERATIONS)
    panels[0].legend()

    census, (curves, reach) = new_plot(2)
    _draw_arrivals(curves, arrivals)
    for rule, times in arrivals.items():
        reach.plot(
            np.unique(apart),
            [(times[:, apart == each] < NEVER_ARRIVED).mean() for each in np.unique(apart)],
            label=rule,
        )
    reach.set(xlabel="Manhattan distance at the start", ylabel=f"share that arrive in {ITERATIONS}", ylim=(0, 1.02))

    kinds |= {NEAR: apart <= max(EXAMPLE_DISTANCE, apart.min()), EVERY: np.ones(len(apart), bool)}
    method = (
        f"One ghost with both heuristics chases a still target for up to {ITERATIONS} iterations, {trials} times over "
        f"{len(apart):,} pairs. An obstacle is large if the shortest route takes over two steps away from the target, "
        "small if one or two, and absent if it takes none and hill climbing always arrives. "
        f"The bands are the mean and deviation of {examples} trials on one pair of each kind, drawn at random."
    )
    data = _pairs(chase, arrivals) | {"scenarios": Table(("scenario", "rule", "iteration", "mean", "deviation"), rows)}
    plots, summary = {"scenarios": scenarios, "every-pair": census}, {"arrivals": _summary(arrivals, kinds)}
    return Findings(method, _convergence_claims(arrivals, kinds), _figures(chase, arrivals), plots, data, summary)


def _convergence_claims(arrivals: dict[str, Array], kinds: dict[str, Array]) -> list[Claim]:
    """That hill climbing sticks at an obstacle is not among them: it is what an obstacle means here."""
    sticks, arrives = {"high": 0.5}, {"low": 0.5}
    claims = [
        Claim(
            claim,
            f"Share of {rule} that arrive",
            mean_share((arrivals[rule][:, kinds[kind]] < NEVER_ARRIVED).mean(1)),
            ".1%",
            **test,
        )
        for kind, rule, claim, test in (
            (LARGE, "vsa", "Scenario 1: vSA sticks", sticks),
            (LARGE, "msa", "Scenario 1: mSA arrives", arrives),
            (SMALL, "vsa", "Scenario 2: vSA arrives", arrives),
            (SMALL, "msa", "Scenario 2: mSA arrives", arrives),
            (EVERY, "msa", "mSA converges in all scenarios", {"low": 0.95}),
        )
        if kind in kinds
    ]
    for rule, name in (("hill-climb", "hill climbing"), ("vsa", "vSA")) if CLEAR in kinds else ():
        saved = mean_of((arrivals["msa"] - arrivals[rule])[:, kinds[CLEAR]].mean(1))
        claims.append(Claim(f"Scenario 3: {name} beats mSA", "Iterations saved", saved, "+.1f", low=0))
    lead = (arrivals["msa"] < NEVER_ARRIVED).astype(int) - (arrivals["vsa"] < NEVER_ARRIVED)
    for kind in (NEAR, EVERY):
        gained = mean_of(lead[:, kinds[kind]].mean(1))
        claims.append(Claim("mSA is the better rule", f"Arrivals less vSA's, {kind}", gained, "+.1%", low=0))
    return claims


def _census(study: Study, chase: Chase, trials: int, ghosts: dict[str, dict[str, str]]) -> dict[str, Array]:
    arrivals = {}
    for name, ghost in ghosts.items():
        study.progress(len(arrivals), len(ghosts))
        arrivals[name] = chase.arrivals(chase.pairs, trials, **ghost)
    return arrivals


def _mean_where(values: Array, chosen: Array) -> Array:
    return (values * chosen).sum(1) / np.maximum(chosen.sum(1), 1)


def _summary(arrivals: dict[str, Array], kinds: dict[str, Array]) -> Table:
    rows = []
    for kind, chosen in kinds.items():
        for name, every in arrivals.items():
            times = every[:, chosen]
            arrived = times < NEVER_ARRIVED
            soon = shown(mean_of(_mean_where(times, arrived)), ".1f") if arrived.any() else "none"
            rows.append((kind, int(chosen.sum()), name, shown(mean_share(arrived.mean(1)), ".1%"), soon))
    return Table(("Pairs", "Count", "Ghost", "Arrive", "Iterations, if it does"), rows)


def _figures(chase: Chase, arrivals: dict[str, Array]) -> dict[str, Any]:
    return {
        "pairs": len(chase.pairs),
        "arrived": {name: (times < NEVER_ARRIVED).mean() for name, times in arrivals.items()},
    }


def _tile(chase: Chase, cell: int) -> tuple[int, int]:
    return int(chase.maze.cell_x[cell]) // TILE, int(chase.maze.cell_y[cell]) // TILE


def _pairs(chase: Chase, arrivals: dict[str, Array]) -> dict[str, Table]:
    places = [axis[cells] // TILE for cells in chase.pairs.T for axis in (chase.maze.cell_x, chase.maze.cell_y)]
    columns = [*places, *(times.mean(0).round(1) for times in arrivals.values())]
    header = ("start_x", "start_y", "target_x", "target_y", *(f"{name}_iterations" for name in arrivals))
    return {"pairs": Table(header, list(zip(*(column.tolist() for column in columns), strict=True)))}


def _draw_arrivals(panel: Any, arrivals: dict[str, Array]) -> None:
    for name, times in arrivals.items():
        panel.plot(np.bincount(times.ravel(), minlength=NEVER_ARRIVED + 1)[:-1].cumsum() / times.size, label=name)
    panel.set(xlabel="iteration", ylabel="share that have arrived", ylim=(0, 1.02))
    panel.legend(loc="upper center", ncols=2)
