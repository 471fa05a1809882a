"""The thesis's temperature schedules, compared on random proposals."""

from typing import Any

import numpy as np

from ...evaluation.documents import new_plot
from ...play.teams import TEAMS, make_team
from ...simulator.arcade.ghosts import CYAN, RED
from ...simulator.arcade.team import Member
from ...simulator.arcade.teamplay import ITERATIONS, acceptance, temperature
from .chase import DISTANCE_LABEL, Chase
from .study import Claim, Study, StudyResults, draw_bands, exactly, mean_of, table_of

RULES_BY_ITERATION = ("vsa", "reverse-vsa")  # mSA's temperature goes by distance instead
RULES = (*RULES_BY_ITERATION, "msa")

# Spans of iterations.
EARLY = slice(1, 101)
MIDDLE = slice(151, 201)
LATE = slice(351, 401)

DRIFT = 1  # tiles that a ghost must lose, to count as drifting off
DISTANCES = range(1, 26)  # that the plots show

# A point on the thesis's plot of mSA's chance of taking a better move, and how closely it can be read.
PLOTTED_DISTANCE = 6
PLOTTED_CHANCE = 0.57
READING_ERROR = 0.02


def schedules(study: Study) -> StudyResults:
    chase = Chase(study)
    trials = study.repeats(full=5000, quick=300)
    pairs = study.rng().choice(chase.pairs, trials)
    distances = {
        rule: chase.distances(pairs, stop_on_arrival=False, proposal="random", acceptance=rule) for rule in RULES
    }
    figure, (panel,) = new_plot()
    bands = draw_bands(panel, distances, "rule", DISTANCE_LABEL)
    panel.legend()
    method = (
        f"One ghost with random proposals chases a still target for {ITERATIONS} iterations, going on after it "
        f"arrives, from the same {trials:,} random pairs of start and target for each rule."
    )
    figures = {
        "early_distance": {rule: distances[rule][:, EARLY].mean(axis=1).mean() for rule in RULES},
        "late_distance": {rule: distances[rule][:, LATE].mean(axis=1).mean() for rule in RULES},
    }
    return StudyResults(
        study,
        method,
        _claims(distances),
        figures,
        plots={"schedules": figure, "by-iteration": _plot_by_iteration(), "by-distance": _plot_by_distance()},
        data={"distances": table_of(*bands)},
    )


def _claims(distances: dict[str, np.ndarray]) -> list[Claim]:
    def during(span: slice, rule: str) -> np.ndarray:
        return distances[rule][:, span].mean(axis=1)

    def closes_sooner(published: str, rule: str, other: str, others_name: str) -> Claim:
        lead = mean_of(during(EARLY, other) - during(EARLY, rule))
        return Claim(published, f"Tiles nearer than {others_name}, iterations 1 to 100", lead, "+.2f", low=0)

    def drift(published: str, rule: str, **test: float) -> Claim:
        lost = mean_of(during(LATE, rule) - during(MIDDLE, rule))
        return Claim(published, "Tiles lost from iterations 151–200 to 351–400", lost, "+.2f", **test)

    printed_chance = acceptance(_member({"acceptance": "msa-printed"}), PLOTTED_DISTANCE, True)
    return [
        closes_sooner("Reverse vSA closes sooner than vSA", "reverse-vsa", "vsa", "vSA"),
        drift("Reverse vSA then drifts off", "reverse-vsa", low=DRIFT),
        closes_sooner("mSA closes soonest", "msa", "reverse-vsa", "reverse vSA"),
        drift("mSA stays", "msa", high=DRIFT),
        Claim(
            "mSA's printed temperature gives its plots",
            f"P at distance {PLOTTED_DISTANCE}, plotted as {PLOTTED_CHANCE}",
            exactly(printed_chance),
            ".2f",
            low=PLOTTED_CHANCE - READING_ERROR,
            high=PLOTTED_CHANCE + READING_ERROR,
        ),
    ]


def _member(settings: dict[str, Any], ghost: int = RED, iteration: int = 0) -> Member:
    """Return one ghost of the team with these settings, as it is at that iteration."""
    member = make_team(settings)[0].members[ghost]
    member.iteration = iteration
    return member


def _plot_by_iteration() -> Any:
    figure, (temperatures, worse_moves) = new_plot(2)
    any_distance = 1
    for rule in RULES_BY_ITERATION:
        members = [_member({"acceptance": rule}, iteration=iteration) for iteration in range(ITERATIONS + 1)]
        temperatures.plot([temperature(member, any_distance) for member in members], label=rule)
        worse_moves.plot([acceptance(member, any_distance, False) for member in members])
    temperatures.set(xlabel="iteration", ylabel="temperature")
    temperatures.legend()
    worse_moves.set(xlabel="iteration", ylabel="chance of taking a worse move")
    return figure


def _plot_by_distance() -> Any:
    figure, (temperatures, better_moves, worse_moves) = new_plot(3)
    members = {
        "msa, and flanking red": _member({}),
        "flanking cyan": _member(TEAMS["flanking"], CYAN),
        "msa as printed": _member({"acceptance": "msa-printed"}),
    }
    # Blockers have the flankers' temperatures, so they appear only in the other two panels.
    blockers = {"blocking red": _member(TEAMS["blocking"]), "blocking cyan": _member(TEAMS["blocking"], CYAN)}
    for member in members.values():
        temperatures.plot(DISTANCES, [temperature(member, distance) for distance in DISTANCES])
    for name, member in (members | blockers).items():
        better_moves.plot(DISTANCES, [acceptance(member, distance, True) for distance in DISTANCES], label=name)
        worse_moves.plot(DISTANCES, [acceptance(member, distance, False) for distance in DISTANCES])
    temperatures.set(xlabel=DISTANCE_LABEL, ylabel="temperature")
    temperatures.legend(*better_moves.get_legend_handles_labels())
    better_moves.set(xlabel=DISTANCE_LABEL, ylabel="chance of taking a better move")
    worse_moves.set(xlabel=DISTANCE_LABEL, ylabel="and a worse one")
    return figure
