"""Other people's agents: what they can ask to see, and their text parameters."""

import json
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import numpy as np
import pytest

from wakka.agents import Direction, Parameter, make_agent
from wakka.bridge.ale import load_rom
from wakka.game.errors import InputError
from wakka.play import Player
from wakka.play.simulated import Conditions
from wakka.tuning import Search, run_search

NETWORK = """
from pathlib import Path
from wakka.agents import Direction, Parameter

class Network:
    observes = "objects"
    parameters = [Parameter("model", "a.pt", 0, 1), Parameter("heat", 1, 0, 2)]

    def __init__(self, model, heat):
        self.way = Direction[Path(model).read_text()]

    def decide(self, state, observation):
        assert observation.shape == self.shape
        return self.way

    shape = (65,)

class Eyes(Network):
    observes, shape = "pixels", (210, 160, 3)
"""


@pytest.fixture
def network(tmp_path, monkeypatch):
    """Its default checkpoint doesn't exist."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "trained.py").write_text(NETWORK)
    (tmp_path / "b é.pt").write_text("LEFT")
    (tmp_path / "p.toml").write_text("model = 'b é.pt'", encoding="utf-8")


@pytest.mark.parametrize(("agent", "source"), [("Network", "ram"), ("Eyes", "pixels")])
def test_eval_scores_a_network_from_its_checkpoint(cli, network, agent, source):
    short = "--games", 1, "--max-frames", 300, "--frame-skip", 4
    result = json.loads(cli("eval", "--agent", f"trained:{agent}", "--params", "p.toml", *short, "--json")[1])
    assert result["mean"] > 0
    assert (result["params"]["model"], result["protocol"]["source"]) == ("b é.pt", source)


@pytest.mark.slow
def test_a_search_keeps_a_text_and_varies_the_numbers(cli, network, tmp_path):
    small = "--method", "random", "--trials", 2, "--games", 1, "--max-frames", 300, "--rom-games", 0, "--jobs", 1
    search = "tune", "--agent", "trained:Network", "--out", "t", *small
    assert cli(*search, "--params", "p.toml")[0] == 0
    assert tomllib.loads((tmp_path / "t" / "best.toml").read_text("utf-8"))["params"]["model"] == "b é.pt"
    assert "differs in texts" in cli(*search)[2]
    assert "can't be tuned" in cli(*search, "--only", "model")[2]


class Peek:
    parameters = (Parameter("model", "a.pt"),)

    def __init__(self, model="", observes="ram"):
        self.observes = observes

    def decide(self, state, observation):
        self.seen = observation
        return Direction.UP


def test_an_agent_gets_its_own_copy_of_the_ram():
    ram, player = load_rom().getRAM(), Player(Peek())
    player.act(ram)
    assert (player.agent.seen == ram).all()
    assert not np.shares_memory(player.agent.seen, ram)


def test_what_cant_be_given_is_named():
    with pytest.raises(InputError, match="from the source 'pixels'"):
        Player(Peek(observes="pixels"))
    with pytest.raises(InputError, match="can't observe 'sound'"):
        Player(Peek(observes="sound"))
    with pytest.raises(InputError, match="not text"):
        make_agent(Peek, {"model": 3})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("def decide(self): ...", "def decide(self, state)"),
        ("def __init__(self, size): ...\n    def decide(self, state): ...", "def __init__(self)"),
        ("def decide(self, state): raise SystemExit(0)", "raised SystemExit"),
    ],
)
def test_a_plug_in_that_cant_be_called_or_that_exits_gets_one_message(cli, tmp_path, monkeypatch, body, cause):
    (tmp_path / f"{tmp_path.name}.py").write_text(f"class Mine:\n    {body}\n")
    monkeypatch.syspath_prepend(tmp_path)
    code, out, err = cli("play", "--agent", f"{tmp_path.name}:Mine", "--max-frames", 5, "--json")
    assert (code, out) == (2, "") and cause in " ".join(err.split())


def test_what_a_plug_in_prints_stays_out_of_the_json(tmp_path):
    (tmp_path / "noisy.py").write_text(
        "import os\nfrom wakka.agents import Direction\nprint('loaded')\n"
        "class Noisy:\n    def decide(self, state):\n"
        "        print('thinking')\n        os.write(1, b'hard')\n        return Direction.UP\n"
    )
    command = [sys.executable, "-m", "wakka.cli", "play", "--agent", "noisy:Noisy", "--max-frames", "3", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["frames"] == 3 and "thinking" in done.stderr


@pytest.mark.long
@pytest.mark.parametrize(
    ("program", "agent"),
    [([Path(sysconfig.get_path("scripts"), "wakka")], "paper"), ([sys.executable, "-m", "wakka.cli"], "mine:Mine")],
)
def test_no_file_in_the_folder_runs_unless_it_was_named(tmp_path, program, agent):
    """Numba looks for coverage, yaml and scipy, and does without them."""
    for name in ("random", "signal", "socket", "numpy", "coverage", "yaml", "scipy"):
        (tmp_path / f"{name}.py").write_text("open(__file__ + '.ran', 'w')")
    (tmp_path / "neighbour.py").write_text("from wakka.agents import Direction\nWAY = Direction.LEFT")
    (tmp_path / "mine.py").write_text(
        "class Mine:\n def decide(self, state):\n  from neighbour import WAY\n  return WAY"
    )
    command = [*program, "eval", "--agent", agent, "--games", "2", "--jobs", "2", "--max-frames", "400", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert not list(tmp_path.glob("*.ran"))
    assert min(json.loads(done.stdout)["scores"]) > 0


@pytest.mark.long
@pytest.mark.parametrize(("words", "process"), [("eval --agent", "getpid"), ("compare paper", "getppid")])
def test_one_request_to_end_stops_an_agent_that_hangs(tmp_path, words, process):
    (tmp_path / "stuck.py").write_text(
        "import os, signal, time\nclass Hang:\n    def decide(self, state):\n"
        f"        os.kill(os.{process}(), signal.SIGTERM)\n        time.sleep(1000)\n"
    )
    command = [sys.executable, "-m", "wakka.cli", *words.split(), "stuck:Hang", "--max-frames", "9", "--jobs", "1"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120).returncode == 130


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.long)])
def test_a_search_takes_a_class_that_no_module_holds(tmp_path, jobs):
    class Sideways:
        parameters = (Parameter("lean", 0.0, -1.0, 1.0),)

        def __init__(self, lean):
            self.way = Direction.LEFT if lean < 0 else Direction.UP

        def decide(self, state):
            return self.way

    search = Search(Sideways, "grid", trials=2, games=1, conditions=Conditions(max_frames=400))
    left, up = run_search(search, tmp_path, jobs)
    assert 0 < left.mean != up.mean
    assert run_search(search, tmp_path, jobs) == [left, up]
    with pytest.raises(InputError, match="Give Search its class"):
        Search(Sideways(0))
