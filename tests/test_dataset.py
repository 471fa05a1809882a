"""`wakka dataset`."""

import json
import os
import tracemalloc

import gymnasium
import numpy as np
import pytest

from wakka.bridge.ale import ACTIONS, load_rom
from wakka.play import ACTION_DIRECTIONS

PAPER = "dataset", "--agent", "paper", "--jobs", 1
FRAGILE = """
from wakka.agents import Direction

class Fragile:
    decisions = 0

    def decide(self, state):
        Fragile.decisions += 1
        return open("missing.pt") if Fragile.decisions > 25 else Direction.UP
"""


def test_its_steps_are_those_of_the_environment(cli, tmp_path):
    path, limits = tmp_path / "games.npz", ("--max-frames", 402, "--frame-skip", 4)
    result = json.loads(cli(*PAPER, "--games", 2, "--seed", 7, *limits, "--out", path, "--json")[1])
    assert (result["steps"], result["games"], os.listdir(tmp_path)) == (202, 2, ["games.npz"])
    data = np.load(path)
    assert (data["format"], data["seeds"].tolist(), data["lengths"].tolist()) == (1, [7, 8], [101, 101])
    assert json.loads(str(data["about"]))["protocol"]["frame_skip"] == 4
    assert data["rewards"].sum() == sum(result["scores"]) == data["scores"].sum() > 0
    env = gymnasium.make("wakka.envs:wakka/MsPacman-v0", backend="ale", max_num_frames_per_episode=402)
    seeds, over = iter(data["seeds"].tolist()), True
    columns = (data[name] for name in ("observations", "actions", "rewards", "terminations", "truncations"))
    for stored, action, *after in zip(*columns, strict=True):
        if over:
            observation, _ = env.reset(seed=next(seeds))
        assert (stored == observation).all()
        observation, *results, _ = env.step(action)
        assert results == after
        over = any(results[1:])


@pytest.mark.parametrize("obs_type", [pytest.param("ram", marks=pytest.mark.slow), "pixels"])
def test_raw_observations_are_the_emulators_and_are_never_all_in_memory(cli, tmp_path, obs_type):
    arguments = *PAPER, "--games", 1, "--obs-type", obs_type, "--out", tmp_path / "g.npz", "--max-frames"
    cli(*arguments, 1)
    tracemalloc.start()
    assert cli(*arguments, 300)[0] == 0
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6  # the frames come to 30 MB
    data, ale = np.load(tmp_path / "g.npz"), load_rom(0)
    for observation, action in zip(data["observations"], data["actions"], strict=True):
        assert (observation == (ale.getRAM() if obs_type == "ram" else ale.getScreenRGB())).all()
        ale.act(ACTIONS[ACTION_DIRECTIONS[action]])


def test_a_failure_keeps_the_finished_games(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "fragile.py").write_text(FRAGILE)
    code, _, errors = cli("dataset", "--agent", "fragile:Fragile", "--jobs", 1, "--max-frames", 10)
    assert (code, np.load("dataset.npz")["lengths"].tolist()) == (2, [10, 10])
    assert "fragile:Fragile raised FileNotFoundError" in errors
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize(
    ("arguments", "cause"), [(("--obs-type", "rgb"), "no --obs-type"), (("--out", "no/such/folder.npz"), "Can't write")]
)
def test_bad_options_are_named(cli, arguments, cause):
    code, _, errors = cli(*PAPER, *arguments)
    assert (code, cause in errors) == (2, True)
