"""The experiments of the two papers, each with its published claims set beside our measurements."""

from dataclasses import replace
from importlib import import_module

from ...game.errors import InputError
from ...game.platforms import world_named
from ...play.teams import load_team
from ...support.files import make_folder
from .study import Findings, Study, publish

# Each is the function of its name in the module given, and takes these games: the first unless told.
_ARCADE, _THESIS = ("arcade", "thesis", "atari"), ("thesis", "arcade")
EXPERIMENTS = {
    "random-search": ("sweeps", _ARCADE),
    "grid": ("sweeps", (*_ARCADE, "rom")),
    "hill-climb": ("climbing", _ARCADE),
    "distance": ("distance", _ARCADE),
    "heuristics": ("pursuits", _THESIS),
    "convergence": ("pursuits", _THESIS),
    "schedules": ("schedules", _THESIS),
    "tsp": ("tsp", ("thesis",)),
    "tournament": ("tournament", _THESIS),
}


def run_experiment(study: Study) -> Findings:
    """Run it, and write its report, plots and tables into `study.out`."""
    if study.name not in EXPERIMENTS:
        raise InputError(f"There is no experiment called {study.name!r}. Choose from {', '.join(EXPERIMENTS)}.")
    module, games = EXPERIMENTS[study.name]
    study = replace(study, game=study.game or games[0])
    if study.game not in games:
        raise InputError(f"{study.name} can't be run on the game {study.game!r}. Choose from {', '.join(games)}.")
    if study.teams and study.name != "tournament":
        raise InputError(f"{study.name} takes no --ghosts. Only tournament does.")
    if study.maze and study.name == "tsp":
        raise InputError("tsp has no maze. Leave out --maze.")
    world_named(study.game.replace("rom", "atari"), study.maze)  # the 2600 refuses a maze
    for team in study.teams:
        load_team(team)
    make_folder(study.out)
    findings = getattr(import_module(f".{module}", __package__), study.name.replace("-", "_"))(study)
    findings.game = study.game
    publish(study, findings)
    return findings
