"""wakka's commands in Windows's own Python, under wine. .ci/check-windows installs that, and runs these."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from desktop import desktop, eventually

from wakka.bridge.programs import running

WINDOWS = Path(os.environ["WAKKA_WINDOWS"])
SCREEN = ("--launch", "ale", "--json")
MENU = """
import os, threading, time
from wakka.bridge.desktops.win32 import Win32Windows, user32
windows = Win32Windows()
game = user32.CreateWindowExW(0, "STATIC", "game", 0x10CF0000, 0, 0, 300, 300, None, None, None, None)
windows.give_focus(game)
print(windows.title(windows.listed()[0]), windows.is_grabbed())
def report():
    for _ in range(300):
        if not windows.is_grabbed():
            time.sleep(0.1)
    print(windows.is_grabbed(), flush=True)
    os._exit(0)
threading.Thread(target=report).start()
menu = user32.CreatePopupMenu()
user32.AppendMenuW(menu, 0, 1, "Quit")
user32.TrackPopupMenu(menu, 0, 400, 100, 0, game, None)
"""


@pytest.fixture(scope="module")
def user():
    """Wine keeps to the display on which it began."""
    with desktop() as user:
        yield user
        subprocess.run(["wineserver", "--kill"], env=os.environ | {"WINEPREFIX": str(WINDOWS / "prefix")})


@pytest.fixture
def started(user, tmp_path):
    """Starts a command, which must leave no process and no temporary file behind."""

    @contextmanager
    def start(*arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [WINDOWS / "wine", next(WINDOWS.glob("*/.venv/Scripts/wakka.exe")), *map(str, arguments)]
        with running(command, cwd=tmp_path, encoding="cp1252", **pipes) as process:
            yield process
        eventually(lambda: not pythons())
        assert not list(WINDOWS.glob("prefix/drive_c/users/*/**/Temp/wakka-*"))

    return start


@pytest.fixture
def wakka(started):
    def run(*arguments):
        with started(*arguments) as process:
            out, errors = process.communicate(timeout=900)
        assert (process.returncode, "Traceback" in errors) == (0, False), errors
        return json.loads(out)

    return run


def pythons():
    listed = subprocess.run(["ps", "-eww", "-o", "pid,args"], capture_output=True, text=True).stdout
    return [line for line in listed.splitlines() if "python.exe" in line and WINDOWS.name in line]


@pytest.mark.parametrize("agent", ["influence", "lookahead"])
def test_a_seed_gives_the_same_game_as_on_linux(agent, wakka, cli, tmp_path):
    game = ("play", "--agent", agent, "--seed", 1003, "--max-frames", 4000, "--json", "--record")
    assert wakka(*game, "windows.json") == json.loads(cli(*game, tmp_path / "linux.json")[1])
    windows, linux = (json.loads((tmp_path / name).read_text())["actions"] for name in ("windows.json", "linux.json"))
    assert windows == linux
    assert len(linux) > 100


def test_eval_on_two_processes_gives_linuxs_scores(wakka, cli):
    games = ("eval", "--agent", "influence", "--seed", 1000, "--games", 3, "--max-frames", 1500, "--json", "--jobs")
    assert wakka(*games, 2)["scores"] == json.loads(cli(*games, 1)[1])["scores"]


def test_the_workers_end_when_eval_is_killed(started):
    with started("eval", "--agent", "influence", "--seed", 1000, "--jobs", 2):
        eventually(lambda: sum("--multiprocessing-fork" in line for line in pythons()) == 2, 120)
        time.sleep(3)
        (parent,) = [line for line in pythons() if "Python311" in line and "wakka.exe eval" in line]
        os.kill(int(parent.split()[0]), signal.SIGKILL)


def test_entries_that_hang_or_die_forfeit_even_with_one_job(wakka, tmp_path):
    moves = {"Good": "return state.heading", "Hangs": "10 ** 10 ** 10", "Dies": "os._exit(0)"}
    classes = [f"class {name}:\n    def decide(self, state): {move}\n" for name, move in moves.items()]
    (tmp_path / "entries.py").write_text("import os\n" + "".join(classes))
    options = "--games", 1, "--max-frames", 400, "--jobs", 1, "--move-time", 2000, "--json"
    good, hangs, dies = wakka("compare", *(f"entries:{name}" for name in moves), *options)["agents"]
    assert good["scores"][0] > 0 and not good["forfeits"]
    assert "too long" in hangs["forfeits"][0]["reason"] and "exited" in dies["forfeits"][0]["reason"]


def test_an_open_menu_is_noticed(user):
    done = subprocess.run([WINDOWS / "python", "-c", MENU], input="", capture_output=True, text=True, timeout=120)
    assert done.stdout.split() == ["game", "False", "True"], done.stderr


def test_tune(wakka):
    size = ("--trials", 3, "--games", 2, "--fresh-games", 2, "--rom-games", 1, "--max-frames", 1000, "--jobs", 2)
    assert wakka("tune", "--agent", "influence", "--method", "random", *size, "--out", "t", "--json")["trials"] == 3


def test_calibrate(wakka):
    found = wakka("calibrate", *SCREEN, "--keys", "up=w,start=shift+2", "--profile", "p.json")
    left, _, right, _ = found["maze_box"]
    assert right - left == pytest.approx(640, abs=2)
    assert found["key_delay_ms"] > 0


def test_screen_play_gives_way_to_alt_and_ends_at_the_stop_key(started, user):
    with started("play", "--agent", "influence", *SCREEN) as process:
        assert any("Found the game in ALE" in line for line in process.stderr)
        time.sleep(9)
        user.key("Alt_L", True)
        assert any("Alt, Ctrl" in line for line in process.stderr)
        user.key("Alt_L", False)
        assert any("Playing on" in line for line in process.stderr)
        user.tap("F8")
        game = json.loads(process.communicate(timeout=120)[0])
    assert (process.returncode, game["ending"]) == (130, "interrupted")
    assert game["score"] > 60  # all that she gets with no keys
    assert game["frames_without_keys"] > 100
