"""`wakka dataset`."""

import json
import os
import signal
import tracemalloc
import zipfile

import gymnasium
import numpy as np
import pytest
from stopping import stopping_agent

from wakka.bridge.ale import ACTIONS, load_rom
from wakka.evaluation import dataset
from wakka.play import ACTION_DIRECTIONS

PAPER = "dataset", "--agent", "paper", "--jobs", 1
SIMULATED = *PAPER, "--launch", "simulator", "--games", 4, "--max-frames", 400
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
    data, ale = np.load(tmp_path / "g.npz"), load_rom(1000)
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
    assert {path.name for path in tmp_path.iterdir()} <= {"dataset.npz", "fragile.py", "__pycache__"}


@pytest.mark.parametrize(
    ("arguments", "cause"), [(("--obs-type", "rgb"), "no --obs-type"), (("--out", "no/such/folder.npz"), "Can't write")]
)
def test_bad_options_are_named(cli, arguments, cause):
    code, _, errors = cli(*PAPER, *arguments)
    assert (code, cause in errors) == (2, True)


def seeds_in(folder):
    """Those of the games in each dataset there. Each must load whole."""
    seeds = []
    for path in folder.rglob("*.npz"):
        data = dict(np.load(path))
        assert len(data["observations"]) == len(data["actions"]) == data["lengths"].sum()
        seeds.append(data["seeds"].tolist())
    return sorted(seeds)


def while_joining(monkeypatch, act):
    """Acts as the third game's observations are about to be copied."""
    reading = dataset._reading

    def acting(path, name):
        if (path.stem, name) == ("seed-1002", "observations"):
            act()
        return reading(path, name)

    monkeypatch.setattr(dataset, "_reading", acting)


def test_it_leaves_the_reported_seeds_alone_and_says_simulator(cli, tmp_path):
    code, out, _ = cli(*SIMULATED, "--game", "arcade", "--ghosts", "pincer", "--out", tmp_path / "g.npz")
    assert code == 0 and "(simulator)" in out
    assert seeds_in(tmp_path) == [[1000, 1001, 1002, 1003]]


def test_a_stopped_run_leaves_a_whole_dataset_as_it_was(cli, tmp_path):
    command = *SIMULATED, "--out", tmp_path / "g.npz"
    cli(*command)
    _, stopping = stopping_agent(after_decisions=2 * 400 + 9)
    code, out, _ = cli(*(stopping if word == "paper" else word for word in command))
    assert code == 130 and "g.partial.npz" in out and "Stopped after 2 of 4 games" in out
    assert np.load(tmp_path / "g.npz")["seeds"].tolist() == [1000, 1001, 1002, 1003]
    assert seeds_in(tmp_path) == [[1000, 1001], [1000, 1001, 1002, 1003]]


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_in_the_final_write_loses_no_game(cli, tmp_path, monkeypatch, presses):
    while_joining(monkeypatch, lambda: [signal.raise_signal(signal.SIGINT) for _ in range(presses)])
    code, _, errors = cli(*SIMULATED, "--out", tmp_path / "g.npz")
    assert code == 130
    if presses == 1:
        assert (os.listdir(tmp_path), seeds_in(tmp_path)) == (["g.npz"], [[1000, 1001, 1002, 1003]])
    else:
        (room,) = tmp_path.iterdir()
        assert f"The finished games are in {room}" in errors
        assert seeds_in(room) == [[1000], [1001], [1002], [1003]]


def test_a_disk_that_fills_in_the_final_write_loses_no_game(cli, tmp_path, monkeypatch):
    def fill():
        raise OSError(28, "No space left on device")

    while_joining(monkeypatch, fill)
    code, out, errors = cli(*SIMULATED, "--out", tmp_path / "g.npz", "--json")
    (room,) = tmp_path.iterdir()
    assert (code, len(json.loads(out)["scores"])) == (2, 4)
    assert "No space left" in errors and f"The finished games are in {room}" in errors
    assert seeds_in(room) == [[1000], [1001], [1002], [1003]]


def test_it_has_the_arrays_of_a_released_dataset(cli, tmp_path, fixtures):
    cli(*SIMULATED, "--out", tmp_path / "g.npz")
    new, old = (
        {
            name: (array.dtype if array.ndim else array.dtype.kind, array.shape[1:])
            for name, array in np.load(path).items()
        }
        for path in (tmp_path / "g.npz", fixtures / "released" / "0734acb" / "dataset.npz")
    )
    assert new == old and zipfile.ZipFile(tmp_path / "g.npz").testzip() is None
