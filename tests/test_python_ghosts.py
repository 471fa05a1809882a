"""Teams of ghosts that are written in Python."""

import json
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from wakka.agents import Direction
from wakka.game.direction import opposite
from wakka.play.loop import play_game
from wakka.play.setup import Setup

pytestmark = pytest.mark.long

AMBUSH = Setup("arcade", 2500, agent="paper", emulator="simulator", ghosts="ambush:Ambush")
SHORT = ("--game", "arcade", "--agent", "paper", "--max-frames", 4000)


@pytest.fixture(autouse=True)
def in_examples(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "examples")


class Recorder:
    asked = []  # noqa: RUF012

    def choose(self, state, ghost, ways):
        self.asked.append((state, ghost, ways, way := ways[len(self.asked) % len(ways)]))
        return way


class Backward:
    def choose(self, state, ghost, ways):
        return Direction(ghost.heading ^ 2)


class Numeric:
    def choose(self, state, ghost, ways):
        return int(ways[0])


class Broken:
    def choose(self, state, ghost, ways):
        return 1 / 0


class Deaf:
    def choose(self, state):
        return Direction.UP


def test_a_ghost_is_asked_once_at_each_junction_and_goes_the_way_that_it_chose():
    Recorder.asked.clear()
    checked = []

    def check_moves(match):
        for _, ghost, _, way in Recorder.asked[len(checked) :]:
            checked.append(next(each for each in match.state.ghosts if each.name == ghost.name).heading == way)

    play_game(replace(AMBUSH, ghosts=f"{__name__}:Recorder", max_frames=5000), 1000, [check_moves])
    assert len(checked) > 100 and all(checked)
    for state, ghost, ways, _ in Recorder.asked:
        cell = state.graph.cell(ghost.x, ghost.y)
        assert tuple(state.graph.places[cell]) == (ghost.x, ghost.y) and ghost in state.ghosts
        assert ways == [way for way in state.graph.neighbours(cell) if way != opposite(int(ghost.heading))]
        assert len(ways) > 1 and not ghost.edible and state.game.dice == 0
    assert len({(int(state.game.clock), ghost.name) for state, ghost, *_ in Recorder.asked}) == len(checked)


@pytest.mark.parametrize("conditions", [{}, {"delay": 3, "frame_skip": 2}, {"game": "thesis"}], ids=str)
def test_the_compiled_loop_plays_the_same_game_against_them(conditions):
    setup = replace(AMBUSH, **conditions)
    assert play_game(setup, 1000) == play_game(setup, 1000, [lambda _: None])


def test_the_example_gives_her_a_lower_score_than_the_boards_ghosts():
    ambush, classic = (
        sum(play_game(replace(AMBUSH, ghosts=ghosts, max_frames=0), seed).score for seed in range(1000, 1060))
        for ghosts in ("ambush:Ambush", "classic")
    )
    assert ambush < 0.8 * classic


def test_the_fast_vector_plays_against_them_as_single_games_do():
    options = {"game": "arcade", "ghosts": "ambush:Ambush"}
    fast, singles = (gymnasium.make_vec("wakka.envs:wakka/MsPacman-v0", 3, mode, **options) for mode in (None, "sync"))
    np.testing.assert_equal(fast.reset(seed=5), singles.reset(seed=5))
    for actions in np.random.default_rng(0).integers(9, size=(300, 3)):
        np.testing.assert_equal(step := fast.step(actions), singles.step(actions))
    assert step[4]["lives"].max() < 3


@pytest.mark.parametrize(
    ("team", "cause"),
    [
        ("Backward", "It must return a Direction in ways"),
        ("Numeric", "It must return a Direction in ways"),
        ("Broken", "raised ZeroDivisionError"),
        ("Deaf", "def choose(self, state, ghost, ways)"),
        ("SHORT", "is not a team"),
        ("Missing", "Can't load the team"),
    ],
)
def test_a_faulty_team_gets_one_message(cli, team, cause):
    code, _, err = cli("eval", "--launch", "simulator", *SHORT, "--ghosts", f"{__name__}:{team}", "--jobs", 1)
    assert (code, " ".join(err.split()).count(cause), "Traceback" in err) == (2, 1, False)


def test_tuning_them_lowers_her_score_and_the_winner_is_a_team_file(cli, tmp_path):
    search = ("tune", "--side", "ghosts", "--ghosts", "ambush:Ambush", *SHORT, "--trials", 6, "--games", 2, "--jobs", 1)
    report = json.loads(cli(*search, "--out", tmp_path, "--json")[1])
    means = np.loadtxt(tmp_path / "trials.csv", delimiter=",", skiprows=1)[:, 1]
    assert means.min() < means.max() == report["best_score"] < 0

    again = ("eval", "--launch", "simulator", *SHORT, "--seed", 1000, "--games", 2, "--jobs", 1, "--json")
    result = json.loads(cli(*again, "--ghosts", tmp_path / "best.toml")[1])
    assert (result["mean"], result["protocol"]["ghost_params"]) == (-report["best_score"], report["best_params"])
    assert "--ghosts" in cli(*search, "--out", tmp_path)[1]
    other = ["influence" if word == "paper" else word for word in search]
    assert "different search" in cli(*other, "--out", tmp_path)[2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('class = "ambush:Ambush"\n[params]\nleed = 3', "Did you mean lead?"),
        ('class = "ambush:Ambush"\n[params]\nlead = 99', "out of range"),
        ('class = "ambush:Ambush"\nlead = 3', "a table [params]"),
        ("class = 3", "module:Class"),
        ('proposal = "python"', "no proposal called"),
    ],
)
def test_a_mistake_in_their_file_is_named(cli, tmp_path, text, cause):
    (tmp_path / "team.toml").write_text(text)
    code, _, err = cli("duel", *SHORT, "--ghosts", tmp_path / "team.toml", "--json")
    assert code == 2 and cause in " ".join(err.split())


def test_only_ghosts_in_python_can_be_tuned(cli, tmp_path):
    code, _, err = cli("tune", "--side", "ghosts", "--ghosts", "pincer", *SHORT, "--out", tmp_path / "out")
    assert code == 2 and "module:Class" in err and not (tmp_path / "out").exists()
