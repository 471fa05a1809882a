"""The thesis's temperature schedules, compared on random proposals."""

from typing import Any

from ...evaluation.report import Table, new_plot
from ...play.teams import TEAMS, make_team
from ...simulator.arcade.annealing import ITERATIONS, acceptance, temperature
from ...simulator.arcade.steering import CYAN, RED
from ...simulator.arcade.team import Member
from .chase import Chase, draw_band
from .study import Claim, Findings, Study, exactly, mean_of

RULES = ("vsa", "reverse-vsa", "msa")
EARLY, MIDDLE, LATE = slice(1, 101), slice(151, 201), slice(351, 401)  # iterations
PLOTTED_DISTANCE, PLOTTED_CHANCE = 6, 0.57  # read off his plot
DISTANCES = range(1, 26)


def schedules(study: Study) -> Findings:
    chase, trials = Chase(study), study.repeats(5000, 300)
    pairs = study.dice().choice(chase.pairs, trials)
    traces = {rule: chase.distances(pairs, False, proposal="random", acceptance=rule) for rule in RULES}
    early, middle, late = ({rule: traces[rule][:, span].mean(1) for rule in RULES} for span in (EARLY, MIDDLE, LATE))
    lead, drift = "Tiles nearer than {}, iterations 1 to 100", "Tiles lost from iterations 151–200 to 351–400"
    printed = acceptance(_member({"acceptance": "msa-printed"}), PLOTTED_DISTANCE, True)
    claims = [
        Claim(
            "Reverse vSA closes sooner than vSA",
            lead.format("vSA"),
            mean_of(early["vsa"] - early["reverse-vsa"]),
            "+.2f",
            low=0,
        ),
        Claim(
            "Reverse vSA then drifts off", drift, mean_of(late["reverse-vsa"] - middle["reverse-vsa"]), "+.2f", low=1
        ),
        Claim(
            "mSA closes soonest",
            lead.format("reverse vSA"),
            mean_of(early["reverse-vsa"] - early["msa"]),
            "+.2f",
            low=0,
        ),
        Claim("mSA stays", drift, mean_of(late["msa"] - middle["msa"]), "+.2f", high=1),
        Claim(
            "mSA's printed temperature gives its plots",
            f"P at distance {PLOTTED_DISTANCE}, plotted as {PLOTTED_CHANCE}",
            exactly(printed),
            ".2f",
            PLOTTED_CHANCE - 0.02,
            PLOTTED_CHANCE + 0.02,
        ),
    ]
    figure, (panel,) = new_plot()
    for rule, distances in traces.items():
        draw_band(panel, distances, rule)
    panel.legend()
    rows = [
        (rule, *row)
        for rule, distances in traces.items()
        for row in zip(range(ITERATIONS + 1), distances.mean(0).round(3), distances.std(0).round(3), strict=True)
    ]
    method = (
        f"One ghost with random proposals chases a still target for {ITERATIONS} iterations, going on after it "
        f"arrives, from the same {trials:,} random pairs of start and target for each rule."
    )
    figures = {
        "early_distance": {rule: early[rule].mean() for rule in RULES},
        "late_distance": {rule: late[rule].mean() for rule in RULES},
    }
    plots = {"schedules": figure, "by-iteration": _by_iteration(), "by-distance": _by_distance()}
    return Findings(
        method, claims, figures, plots, {"distances": Table(("rule", "iteration", "mean", "deviation"), rows)}
    )


def _member(settings: dict[str, Any], ghost: int = RED, iteration: int = 0) -> Member:
    member = make_team(settings)[0].members[ghost]
    member.iteration = iteration
    return member


def _by_iteration() -> Any:
    figure, (heat, worse) = new_plot(2)
    for rule in RULES[:2]:
        members = [_member({"acceptance": rule}, RED, iteration) for iteration in range(ITERATIONS + 1)]
        heat.plot([temperature(member, 1) for member in members], label=rule)
        worse.plot([acceptance(member, 1, False) for member in members])
    heat.set(xlabel="iteration", ylabel="temperature")
    worse.set(xlabel="iteration", ylabel="chance of taking a worse move")
    heat.legend()
    return figure


def _by_distance() -> Any:
    figure, (heat, better, worse) = new_plot(3)
    members = {
        "msa, and flanking red": _member({}),
        "flanking cyan": _member(TEAMS["flanking"], CYAN),
        "msa as printed": _member({"acceptance": "msa-printed"}),
        "blocking red": _member(TEAMS["blocking"]),
        "blocking cyan": _member(TEAMS["blocking"], CYAN),
    }
    for name, member in members.items():
        if not name.startswith("blocking"):  # which is as hot as flanking
            heat.plot(DISTANCES, [temperature(member, distance) for distance in DISTANCES])
        for panel in (better, worse):
            panel.plot(DISTANCES, [acceptance(member, distance, panel is better) for distance in DISTANCES], label=name)
    for panel, label in ((heat, "temperature"), (better, "chance of taking a better move"), (worse, "and a worse one")):
        panel.set(xlabel="Manhattan distance", ylabel=label)
    heat.legend(*better.get_legend_handles_labels())
    return figure
