import itertools
import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from pkgutil import resolve_name
from unittest.mock import patch

import numpy as np
import pytest

from wakka.agents.paper import Paper
from wakka.evaluation.statistics import Estimate
from wakka.experiments.papers import run_experiment
from wakka.experiments.papers.chase import NEVER_ARRIVED, Chase
from wakka.experiments.papers.searches import CORE, WEDGE, Sweep
from wakka.experiments.papers.study import Claim, Study, share_of
from wakka.experiments.papers.team_measures import TacticCounts, count_tactics
from wakka.experiments.papers.tournament import measure_tactics
from wakka.game.arcade import parse_maze
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.game.state import Mode, Phase
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.simulator.rules import new_game

TINY = parse_maze("#.#######\n#P...G..#\n###.#####")  # games on it end within seconds of play
RING = parse_maze("#######\n#..G..#\n#.###.#\n#..P..#\n#######")


def run(name, out, **options):
    study = Study(name, out, **{"quick": True, "games": 2} | options)
    return run_experiment(study).as_dict()


@pytest.fixture
def unpainted(monkeypatch):
    """Painting the plots takes longer than the games, so only some tests do."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, to, **__: hasattr(to, "touch") and to.touch())


@pytest.mark.parametrize("name", ["random-search", "hill-climb", "distance", "heuristics", "convergence", "schedules"])
@pytest.mark.long
def test_each_experiment_reports_its_claims(name, tmp_path, unpainted):
    figures = run(name, tmp_path, maze=TINY)
    assert json.loads((tmp_path / "figures.json").read_text(), parse_constant=pytest.fail) == figures
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert figures["claims"]
    assert all(f"<td>{claim['verdict']}</td>" in page for claim in figures["claims"])
    assert len(list(tmp_path.glob("*.csv"))) >= 2


@pytest.mark.long
def test_a_seed_fixes_an_experiment(tmp_path, unpainted):
    runs = [run("schedules", tmp_path, seed=seed, games=20)["late_distance"] for seed in (3, 3, 4)]
    assert runs[0] == runs[1] != runs[2]


@contextmanager
def stopped_after(count, method):
    """Expects the block to be stopped by Ctrl-C, as that method is called once more than `count` times."""
    real, calls = resolve_name(method), itertools.count()

    def call(*arguments):
        if next(calls) == count:
            raise KeyboardInterrupt
        return real(*arguments)

    with patch(method, call), pytest.raises(KeyboardInterrupt):
        yield


@pytest.mark.long
def test_a_stopped_tournament_keeps_its_finished_games(tmp_path, unpainted, monkeypatch):
    monkeypatch.setattr("wakka.experiments.papers.tournament.BUILT_IN", {"paper": Paper})
    with stopped_after(5, "wakka.evaluation.run_folder.GameLog._append"):
        run("tournament", tmp_path, maze=RING)
    heading, *kept = (tmp_path / "tournament-games.jsonl").read_text().splitlines()
    assert len(kept) == 5
    with stopped_after(1, "wakka.evaluation.run_folder.GameLog._append"):
        run("tournament", tmp_path, maze=RING)
    *again, new = (tmp_path / "tournament-games.jsonl").read_text().splitlines()
    assert again == [heading, *kept] and new not in kept


@pytest.mark.long
def test_a_stopped_grid_resumes_to_the_same_result(tmp_path, unpainted):
    with stopped_after(50, "wakka.tuning.journal.Journal.add"):
        run("grid", tmp_path / "stopped", maze=TINY)
    assert len((tmp_path / "stopped/grid-quick-trials/trials.csv").read_text().splitlines()) == 51
    resumed, whole = run("grid", tmp_path / "stopped", maze=TINY), run("grid", tmp_path / "whole", maze=TINY)
    assert resumed.pop("games_a_second") is None  # it would count games that it didn't play
    assert whole.pop("games_a_second") > 0
    assert resumed == whole


@pytest.mark.long
def test_the_tournament_takes_a_custom_team(tmp_path, unpainted, monkeypatch):
    monkeypatch.setattr("wakka.experiments.papers.tournament.BUILT_IN", {"paper": Paper})
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=<b>.toml").write_text('acceptance = "hill-climb"')
    figures = run("tournament", tmp_path, teams=["=<b>.toml"])
    teams = figures["teams"]
    assert teams["=<b>.toml"]["score"] == teams["hill-climb"]["score"] != teams["classic"]["score"]
    assert teams["classic"]["blocked"] == 0, "they never stand still"
    assert figures["ant_colony_over_msa"] > 5
    assert "<b>" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "\n'=<b>" in (tmp_path / "teams.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("ghosts", "expected"),
    [
        ([(20, 29)], (0, 0, 0)),
        ([(14, 4), (15, 4)], (2, 0, 0)),
        ([(14, 4), (1, 2)], (2, 0, 0)),
        ([(14, 4), (7, 4)], (2, 2, 1)),
        ([(11, 4)], (2, 0, 1)),
    ],
)
def test_flanking_and_blocking_as_defined(ghosts, expected):
    """She is at (9, 4), between junctions at (6, 4) and (11, 4). Counted twice, with nobody moving."""
    state, tallies = new_game(world_named("thesis")), TacticCounts.zeros()
    state.game.phase, state.game.pacman.x, state.game.pacman.y = Phase.PLAY, 76, 36
    state.game.ghosts[3].mode = Mode.PEN
    for ghost, (column, row) in zip(state.game.ghosts, ghosts, strict=False):
        ghost.x, ghost.y, ghost.mode = 8 * column + 4, 8 * row + 4, Mode.CHASE
    for _ in range(2):
        count_tactics(tallies, state.games, state.worlds)
    assert (tallies[0].pressed, tallies[0].flanked, tallies[0].blocked) == expected


@pytest.mark.long
def test_hill_climbing_sticks_behind_a_wall_that_annealing_gets_round(tmp_path):
    chase = Chase(Study("convergence", tmp_path, game="thesis", maze=RING))
    across, beside = np.array([[chase.maze.door, chase.maze.start]]), np.array([[5, chase.maze.start]])
    assert (chase.arrivals(across, 5, acceptance="hill-climb") == NEVER_ARRIVED).all()
    assert (chase.arrivals(beside, 5, acceptance="hill-climb") == 3).all()
    assert (chase.arrivals(across, 5, acceptance="msa", proposal="random") < NEVER_ARRIVED).all()


@pytest.mark.parametrize(
    ("value", "verdict"),
    [((3, 2, 4), "holds"), ((2, 0, 4), "unclear"), ((0, -1, 0.9), "does not hold"), ((7, 6, 8), "does not hold")],
)
def test_a_verdict_follows_the_whole_interval(value, verdict):
    assert Claim("", "", Estimate(*value), low=1, high=5).verdict == verdict


def test_wilsons_interval():
    assert share_of([True] * 8 + [False] * 2) == pytest.approx((0.8, 0.490, 0.943), abs=1e-3)


def test_the_wedge_includes_its_lines():
    sweep = Sweep(np.array([2, 3, 6, 12, 18, 19]), np.full(6, 60), np.full(6, 50), np.zeros((6, 2)))
    assert sweep.between(WEDGE).tolist() == [False, True, True, True, True, False]
    assert sweep.between(CORE).tolist() == [False, False, True, True, False, False]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("gird", {}, "no experiment called 'gird'.*grid"),
        ("distance", {"game": "rom"}, "can't be run on the game 'rom'"),
        ("grid", {"game": "rom", "maze": TINY}, "its own mazes"),
        ("grid", {"teams": ["msa"]}, "takes no --ghosts"),
        ("tournament", {"teams": ["pinser"]}, "no team called"),
    ],
)
def test_bad_input_leaves_nothing_behind(name, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        run(name, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.long
def test_the_command(tmp_path):
    wakka = [sys.executable, "-c", "from wakka.cli.app import main; main()"]
    arguments = ["experiment", "tsp", "--quick", "--games", "3", "--out", tmp_path, "--json"]
    figures = json.loads(subprocess.run([*wakka, *arguments], capture_output=True, check=True).stdout)
    assert figures["length_ratio"]["cooling"] < 0.5 < figures["length_ratio"]["heating"]
    assert (tmp_path / "tsp.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.long
def test_games_that_reach_the_limit_survive_alike_unless_she_died():
    setup = Setup("arcade", 1800, sticky=0, agent="paper", emulator="simulator")
    survivals = {}
    for each, seed in product((setup, replace(setup, agent="influence")), range(1000, 1024)):
        game = play_game(each, seed)
        if game.frames == 1800:
            deaths = sum(level.deaths for level in game.accounts)
            survivals.setdefault(deaths, set()).add(measure_tactics(each, seed)["survival"])
    assert (survivals[0], survivals[1]) == ({30}, {15})
