"""The experiments of two papers, each with its published claims set beside our measurements.

The paper is Wirth and Gallagher's on influence maps (2008). The thesis is Hoque's on annealing ghosts (2019).
"""

from dataclasses import replace
from pkgutil import resolve_name
from typing import NamedTuple

from ...evaluation.run_folder import ReportFolder
from ...game.errors import InputError
from ...play.teams import load_team
from .study import COMMON_FILES, ROM, Study, StudyResults

PAPER_GAMES = ("arcade", "thesis", "atari")
THESIS_GAMES = ("thesis", "arcade")


class Experiment(NamedTuple):
    """An experiment's entry, which can be read without importing the experiment."""

    function: str  # as module:name, in this package
    games: tuple[str, ...]  # on which it can run. The first is the default
    takes: tuple[str, ...]  # which of the options --maze, --scheduler and --ghosts


_OF_GAMES = ("--maze", "--scheduler")
_OF_CHASES = ("--maze",)
EXPERIMENTS = {
    "random-search": Experiment("searches:random_search", PAPER_GAMES, _OF_GAMES),
    "grid": Experiment("searches:grid", (*PAPER_GAMES, ROM), _OF_GAMES),
    "hill-climb": Experiment("searches:hill_climb", PAPER_GAMES, _OF_GAMES),
    "distance": Experiment("distance:distance", PAPER_GAMES, _OF_GAMES),
    "heuristics": Experiment("chase:heuristics", THESIS_GAMES, _OF_CHASES),
    "convergence": Experiment("convergence:convergence", THESIS_GAMES, _OF_CHASES),
    "schedules": Experiment("schedules:schedules", THESIS_GAMES, _OF_CHASES),
    "tsp": Experiment("tsp:tsp", ("thesis",), ()),
    "tournament": Experiment("tournament:tournament", THESIS_GAMES, (*_OF_GAMES, "--ghosts")),
}


def run_experiment(study: Study) -> StudyResults:
    """Run the study, and write its report, plots and tables into `study.out`."""
    if study.name not in EXPERIMENTS:
        raise InputError(f"There is no experiment called {study.name!r}. Choose from {', '.join(EXPERIMENTS)}.")
    experiment = EXPERIMENTS[study.name]
    study = replace(study, game=study.game or experiment.games[0])
    _check(study, experiment)
    with ReportFolder(study.out, COMMON_FILES) as folder:
        results = resolve_name(f"{__package__}.{experiment.function}")(study)
        folder.write(results.document())
    return results


def _check(study: Study, experiment: Experiment) -> None:
    if study.game not in experiment.games:
        games = ", ".join(experiment.games)
        raise InputError(f"{study.name} can't be run on the game {study.game!r}. Choose from {games}.")
    given = {"--maze": study.maze, "--scheduler": not study.workers.local, "--ghosts": study.teams}
    for option, value in given.items():
        if value and option not in experiment.takes:
            raise InputError(f"{study.name} takes no {option}. Leave it out.")
    study.conditions()  # refuses a maze for a game that has only its own
    for team in study.teams:
        load_team(team)
