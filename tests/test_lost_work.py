"""Whatever goes wrong, finished work survives, no process is left, and one message names the cause."""

import copy
import json
import os
import pickle
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import numpy as np
import psutil
import pytest
from ale_py import roms
from simulating import simulate

from wakka.agents import Direction
from wakka.agents.paper import Paper
from wakka.bridge.ale import load_rom
from wakka.game.arcade import parse_maze
from wakka.game.errors import InputError
from wakka.game.platforms import world_named
from wakka.perception import Reader
from wakka.play import Player
from wakka.play.recordings import MAX_ACTIONS, Recording, load_actions
from wakka.play.setup import Setup
from wakka.simulator.rules import new_game

PAPER = ("--agent", "paper")
FAULTY = """\
from wakka.agents import Direction

class Faulty:
    games = 0

    def __init__(self):
        self.frames = 0

    def decide(self, state):
        self.frames += 1
        Faulty.games += self.frames == 1
        if Faulty.games >= {game} and self.frames == 100:
            open("no-such-model.pt")
        return Direction.LEFT
"""


@contextmanager
def started(*arguments, folder=None, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "wakka.cli", *map(str, arguments)]
    options = {"stderr": subprocess.PIPE, "text": True, "cwd": folder, "env": os.environ | environment}
    with subprocess.Popen(command, stdout=stdout, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def until(condition, process):
    while not (found := condition()):
        assert process.poll() is None
        time.sleep(0.01)
    return found


def workers_of(process):
    with suppress(psutil.Error):
        return [each for each in psutil.Process(process.pid).children() if "LokyProcess" in " ".join(each.cmdline())]


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    def make(game):
        (tmp_path / "faulty.py").write_text(FAULTY.format(game=game))
        return "--agent", "faulty:Faulty"

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield make
    sys.modules.pop("faulty", None)


def blames_the_agent(err):
    words = ("faulty:Faulty raised FileNotFoundError", "no-such-model.pt", "faulty.py, line 13")
    return all(word in err for word in words) and "Traceback" not in err and "Can't write" not in err


def test_an_agents_exception_is_its_own_and_the_game_is_kept(cli, faulty, tmp_path):
    code, out, err = cli("play", *faulty(1), "--record", "g.json", "--video", "g.gif", "--json")
    assert code == 2 and blames_the_agent(err)
    assert json.loads(out)["frames"] == load_actions(tmp_path / "g.json").frame_count == 99
    assert (tmp_path / "g.gif").read_bytes().startswith(b"GIF")


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.long
def test_games_before_an_agents_exception_are_reported(faulty, jobs, tmp_path):
    options = "--games", 9, "--jobs", jobs, "--max-frames", 300, "--record", "kept", "--json"
    with started("eval", *faulty(3), *options, folder=tmp_path) as process:
        out, err = process.communicate(timeout=200)
    assert process.returncode == 2 and blames_the_agent(err)
    assert len(json.loads(out)["scores"]) in ((2,) if jobs == 1 else (2, 3, 4))
    assert 99 in [load_actions(path).frame_count for path in (tmp_path / "kept").glob("seed-*")]
    assert not list((tmp_path / "kept").glob(".seed*"))


ANNOUNCING = """\
import os
import time
from wakka.agents import Direction

class Announcing:
    frames = 0

    def decide(self, state):
        self.frames += 1
        if self.frames == 50:
            open(f"playing-{os.getpid()}", "w").close()
        if self.frames > 50:
            time.sleep(0.1)  # so that the game outlasts the test
        return Direction.LEFT
"""


@pytest.mark.parametrize("stop", [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGKILL)])
@pytest.mark.long
def test_workers_keep_the_recordings_of_their_games_in_progress(tmp_path, stop):
    (tmp_path / "announcing.py").write_text(ANNOUNCING)
    options = "--agent", "announcing:Announcing", "--games", 12, "--jobs", 2, "--record", "recs"
    with started("eval", *options, folder=tmp_path) as process:
        until(lambda: len(list(tmp_path.glob("playing-*"))) == 2, process)
        stop(process.pid)
        _, err = process.communicate(timeout=100)
    assert "Traceback" not in err
    assert sorted(os.listdir(tmp_path / "recs")) == [".wakka-run", "seed-0.json", "seed-1.json"]
    assert all(load_actions(path).frame_count >= 50 for path in tmp_path.glob("recs/seed-*"))


def test_a_program_gets_its_own_agents_exception(faulty):
    player, ram = Player(faulty(1)[1]), load_rom().getRAM()
    with pytest.raises(FileNotFoundError):
        for _ in range(100):
            player.act(ram)


@pytest.mark.long
def test_a_dead_worker_is_named_and_finished_games_are_reported(tmp_path):
    options = "--games", 5000, "--jobs", 2, "--max-frames", 300, "--record", tmp_path, "--json"
    with started("eval", *PAPER, *options) as process:
        until(lambda: len(list(tmp_path.glob("seed-*"))) > 8, process)
        workers_of(process)[0].kill()
        out, err = process.communicate(timeout=100)
    assert process.returncode == 2 and "worker process died" in err and "Traceback" not in err
    assert json.loads(out)["scores"]


@pytest.mark.long
def test_workers_end_even_if_their_parent_is_killed_as_they_start():
    with started("eval", *PAPER, "--games", 5000, "--jobs", 2) as process:
        until(lambda: len(workers_of(process) or ()) == 2, process)
        time.sleep(0.2)
        process.kill()
        process.communicate(timeout=100)  # a live worker, or its resource tracker, would hold the pipes open
    assert process.returncode == -signal.SIGKILL


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.long
def test_a_request_to_end_is_taken_as_ctrl_c(name, tmp_path):
    options = "--record", "g.json", "--video", "g.webm", "--video-from", 5990, "--json"
    with started("play", "--agent", "influence", *options, folder=tmp_path) as process:
        until(lambda: "frame 6,000" in process.stderr.readline(), process)
        process.send_signal(getattr(signal, name))
        out, _ = process.communicate(timeout=100)
    assert process.returncode == 130
    assert sorted(os.listdir(tmp_path)) == ["g.json", "g.webm"]
    assert load_actions(tmp_path / "g.json").score == json.loads(out)["score"] > 0


def test_ctrl_c_during_the_imports_is_quiet():
    with started("play", *PAPER, PYTHONPROFILEIMPORTTIME="1") as process:
        assert any("numpy" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=100)
    # Python ends by the signal itself if that came within an `exec`. A shell shows either as 130.
    assert process.returncode in (130, -signal.SIGINT) and "Traceback" not in err


@pytest.mark.long
def test_compiling_is_announced_and_can_be_stopped(tmp_path):
    with started("play", NUMBA_CACHE_DIR=str(tmp_path)) as process:
        assert process.stderr.readline().startswith("Compiling")
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=100)
    assert (process.returncode, err.strip()) == (130, "")
    assert not list(tmp_path.rglob("*.nbc"))  # it didn't wait for even that kernel


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("form", [(), ("--json",)])
@pytest.mark.long
def test_results_that_cant_be_written(form):
    with open("/dev/full", "w") as full, started("play", *PAPER, "--max-frames", 20, *form, stdout=full) as process:
        _, err = process.communicate(timeout=200)
    assert process.returncode == 2
    assert err.splitlines()[-1].startswith("wakka: Can't write the results: No space") and "Traceback" not in err


@pytest.mark.long
def test_a_sign_that_the_terminal_lacks_gets_a_stand_in(tmp_path):
    (tmp_path / "ε.toml").write_text("p_dots = 9")
    options = "--games", 1, "--jobs", 1, "--max-frames", 9
    with started("compare", "paper", "ε.toml", *PAPER, *options, folder=tmp_path, PYTHONIOENCODING="cp1252") as process:
        out, _ = process.communicate(timeout=200)
    assert process.returncode == 0 and "?.toml" in out


def test_control_characters_never_reach_the_terminal(cli, tmp_path):
    (tmp_path / "p.toml").write_text('"\\u001b[31mx" = 1\n[params]\n"\\u001b[31mx" = 1')
    code, _, err = cli("play", *PAPER, "--params", tmp_path / "p.toml")
    assert code == 2 and "sets \\x1b[31mx twice" in err


@pytest.mark.parametrize("option", [("play", "--params"), ("duel", "--ghosts")])
def test_a_key_of_endless_parts_is_refused_unparsed(cli, option, tmp_path, monkeypatch):
    (tmp_path / "p.toml").write_text("a." * 7000 + "a = 1")
    monkeypatch.setattr("tomllib.loads", lambda _: pytest.fail("it was parsed"))
    code, _, err = cli(*option, tmp_path / "p.toml", *PAPER)
    assert code == 2 and "Line 1" in err


@pytest.mark.parametrize(
    ("actions", "cause"), [("[0,1]," * (MAX_ACTIONS + 200), "over 2,000,000"), ("[0,0],", "0.1")], ids=len
)
def test_endless_or_empty_actions_are_refused(actions, cause, tmp_path):
    (tmp_path / "r.json").write_text(f'{{"format":1,"seed":1,"sticky":0,"score":0,"actions":[{actions}[0,1]]}}')
    with pytest.raises(InputError, match=cause):
        load_actions(tmp_path / "r.json")


@pytest.mark.parametrize(
    "arguments",
    [
        "play --agent paper --params p.gif --record p.gif",
        "play --agent paper --params p.gif --video ./sub/../p.gif",
        "play --agent paper --params link --record p.gif",
        "play --agent paper --record v.gif --video v.gif",
        "play --agent faulty:Faulty --record faulty.py",
        "eval --agent paper --params seed-1.json --record . --games 2 --jobs 2",
        "replay r.gif --video r.gif",
        "replay r.gif --watch --record r.gif",
        "duel --agent paper --params p.gif --video p.gif",
    ],
)
def test_no_output_overwrites_an_input_or_another(cli, arguments, faulty, tmp_path):
    faulty(sys.maxsize)
    (tmp_path / "sub").mkdir()
    (tmp_path / "link").symlink_to("p.gif")
    for name in ("p.gif", "seed-1.json"):
        (tmp_path / name).write_text("p_dots = 9")
    (tmp_path / "r.gif").write_text(Recording(1, 0.0, actions=[[0, 9]]).as_text())
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    code, out, err = cli(*arguments.split())
    assert (code, out) == (2, "") and "overwrite" in err
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


def test_one_game_has_no_interval(cli):
    arguments = "eval", *PAPER, "--games", 1, "--max-frames", 400
    assert "(no interval: there is only one game)" in cli(*arguments)[1]
    assert json.loads(cli(*arguments, "--json")[1])["ci95"] is None


class Lefty:
    resets = 0

    def reset(self):
        self.resets += 1

    def decide(self, state):
        return Direction.LEFT


def test_a_player_takes_a_class_or_an_instance():
    ram, lefty = load_rom().getRAM(), Lefty()
    assert Player(Lefty).act(ram).name == Player(lefty).act(ram).name == "LEFT"
    assert lefty.resets == 1
    with pytest.raises(InputError, match="is not an agent"):
        Player(3)
    with pytest.raises(InputError, match="takes no params"):
        Player(lefty, params={"a": 1})


@pytest.mark.parametrize("kind", [np.int64, np.float32, np.uint8])
def test_numpys_numbers_are_numbers(kind):
    value = Player("paper", params={"p_dots": kind(10)}).params["p_dots"]
    assert (value, type(value)) == (10, int)


SCRIPT = """
from pathlib import Path
from wakka.agents import Direction, Parameter
from wakka.game.errors import InputError
from wakka.tuning import Search, run_search

class Mine:
    parameters = [Parameter("way", 1, 0, 3, whole=True)]
    def __init__(self, way): self.way = way
    def decide(self, state): return Direction(self.way)

if __name__ == "__main__":
    print(len(run_search(Search("__main__:Mine", "random", 2, 2), Path("one"), jobs=1)))
    try:
        run_search(Search("__main__:Mine", "random", 2, 2), Path("two"), jobs=2)
    except InputError as error:
        print(error)
"""


@pytest.mark.long
def test_a_class_in_the_script_is_searched_or_told_to_move(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("2\n") and "move it to a module" in done.stdout


class StillByKernel(Paper, name="paper", state=Paper.state_type, decide=lambda *_: Direction.NONE):
    pass


class StillByMethod(Paper):
    def decide(self, state):
        return Direction.NONE


class Plain(Paper):
    pass


def test_a_subclass_plays_its_own_decisions_in_the_simulator():
    scores = [
        simulate(each, {}, 1000, Setup(max_frames=900)).score for each in (StillByKernel, StillByMethod, Plain, Paper)
    ]
    assert scores[:2] == [60, 60]  # the dots on her way to the first wall
    assert scores[2] == scores[3] > 200


def test_a_deadline_outlasts_a_game():
    player = Player("lookahead")
    player.deadline = 0.008
    player.reset()
    player.act(load_rom().getRAM())
    assert player.agent.deadline == 0.008


def test_a_folder_of_roms_leaves_the_json_alone_or_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("ALE_ROMS_DIR", os.path.dirname(roms.__file__))
    assert json.loads(cli("play", *PAPER, "--max-frames", 9, "--json")[1])["frames"] == 9
    monkeypatch.setenv("ALE_ROMS_DIR", str(tmp_path))
    code, out, err = cli("play", *PAPER, "--json")
    assert (code, out) == (2, "") and "ALE_ROMS_DIR" in err


@pytest.mark.parametrize("game", ["atari", "arcade", "thesis", "custom"])
def test_a_state_is_pickled_and_copied_without_its_worlds_tables(game):
    world = world_named("arcade", parse_maze("#####\n#P.G#\n#####")) if game == "custom" else world_named(game)
    state = Reader("ram").read(load_rom().getRAM()) if game == "atari" else new_game(world)
    assert len(pickle.dumps(state)) < 10_000
    for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
        assert twin.as_dict() == state.as_dict() and twin.worlds is state.worlds
        twin.game.score += 10
        assert twin.score == state.score + 10
