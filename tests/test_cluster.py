"""Tuning on a real Dask scheduler and two worker processes, all on loopback."""

import json
import socket
import subprocess
import sys
import time
from typing import NamedTuple

import pytest

from wakka.agents.lookahead.learnt.weights import read_weights
from wakka.evaluation import workers
from wakka.game.errors import InputError
from wakka.play.simulated import Conditions
from wakka.tuning import Search, run_search
from wakka.tuning.training.rounds import CHECKPOINT, train
from wakka.tuning.training.schedule import Training

pytestmark = pytest.mark.long

distributed = pytest.importorskip("distributed", reason="needs Dask: pip install 'wakka[cluster]'")

SEARCH = Search("paper", "cma", trials=22, games=3, conditions=Conditions(max_frames=1500))
AGENT = """
from wakka.agents import Direction, Parameter

class Mule:
    parameters = [Parameter("whim", 1, 0, 2)]

    def __init__(self, whim): ...

    def decide(self, state):
        return Direction.{}
"""


class Cluster(NamedTuple):
    address: str
    start: object
    folder: object


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments):
        private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen([sys.executable, "-m", "dask", *arguments, *private], cwd=folder))
        return processes[-1]

    try:
        scheduler, card = start("scheduler", "--port", "0", "--scheduler-file", "card.json"), folder / "card.json"
        while not (card.exists() and card.read_text().rstrip().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        yield Cluster(json.loads(card.read_text())["address"], start, folder)
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def two_workers(cluster):
    processes = [cluster.start("worker", cluster.address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    with distributed.Client(cluster.address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    return processes


def test_an_unreachable_scheduler_is_named_and_leaves_no_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="Can't reach a Dask scheduler"):
            run_search(SEARCH, tmp_path / "out", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert not (tmp_path / "out").exists()


def test_a_scheduler_without_workers_is_named(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "FIRST_WORKER_SECONDS", 0.3)
    with pytest.raises(InputError, match="has no workers"):
        run_search(SEARCH, tmp_path, scheduler=cluster.address)


def test_workers_with_other_code_are_refused(cluster, two_workers, tmp_path, monkeypatch):
    (cluster.folder / "mule.py").write_text(AGENT.format("LEFT"))
    (tmp_path / "mule.py").write_text(AGENT.format("RIGHT"))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="other rules or code"):
        run_search(Search("mule:Mule", trials=2, games=1), tmp_path / "out", scheduler=cluster.address)
    assert len((tmp_path / "out" / "trials.csv").read_text().splitlines()) == 1


@pytest.mark.slow
def test_training_gives_the_same_weights_as_on_one_core(cluster, two_workers, tmp_path):
    training = Training.of("atari", rounds=4, batches=10)
    assert train(training, tmp_path / "far", scheduler=cluster.address) == train(training, tmp_path / "near", jobs=1)
    far, near = (read_weights(tmp_path / name / CHECKPOINT)[0].rows for name in ("far", "near"))
    assert (far == near).all()


def test_losing_a_worker_midway_changes_nothing(cluster, two_workers, tmp_path):
    def kill_one(trial):
        if trial.number == 2:
            two_workers[0].kill()

    trials = run_search(SEARCH, tmp_path / "far", scheduler=cluster.address, finished=kill_one)
    assert two_workers[0].wait(10) != 0
    assert trials == run_search(SEARCH, tmp_path / "near", jobs=1)
    assert (tmp_path / "far" / "trials.csv").read_text() == (tmp_path / "near" / "trials.csv").read_text()


@pytest.mark.parametrize("command", [("eval", "--agent", "paper"), ("compare", "paper", "paper")])
def test_rom_games_on_the_cluster_are_those_played_here(cli, cluster, two_workers, command):
    games = *command, "--games", 2, "--max-frames", 400, "--json"
    assert cli(*games, "--scheduler", cluster.address)[:2] == cli(*games, "--jobs", 1)[:2]


def test_an_agent_that_hangs_on_the_cluster_forfeits(cli, cluster, two_workers, monkeypatch):
    (cluster.folder / "stubborn.py").write_text("class Hang:\n    def decide(self, state):\n        while True: pass\n")
    monkeypatch.chdir(cluster.folder)
    options = "--games", 1, "--max-frames", 400, "--move-time", 100, "--scheduler", cluster.address, "--json"
    paper, hang = json.loads(cli("compare", "paper", "stubborn:Hang", *options)[1])["agents"]
    assert paper["scores"][0] > 0 and "took too long" in hang["forfeits"][0]["reason"]
