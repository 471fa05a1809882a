"""Debian's emulators, played for real: under a window manager, and under Wayland."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from desktop import User, desktop, eventually, needs, window_manager

from wakka.bridge.ale import cartridge
from wakka.bridge.emulators import LAUNCHED, STELLA, find_core, launch
from wakka.bridge.programs import running
from wakka.calibration.desktop import grab_area
from wakka.calibration.finder import overlap
from wakka.evaluation.latency import comparison
from wakka.evaluation.latency.timing import Timing
from wakka.game.direction import Direction
from wakka.play.recordings import load_recording
from wakka.screen.feed import Trouble
from wakka.screen.opening import WindowOptions, open_game_window
from wakka.screen.starting import start_game
from wakka.screen.window import Obstacle
from wakka.support.progress import notes

pytestmark = [pytest.mark.slow, pytest.mark.real_time, needs("Xvfb", "openbox", "stella")]

PLAY = ("play", "--agent", "influence", "--source", "screen", "--max-score", 200, "--json")
UNSTEERED = 60  # all that she scores with no keys


@pytest.fixture
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return tmp_path


@pytest.fixture
def user(home):
    with desktop() as user, window_manager(user):
        yield user


def assert_played(code, out, errors):
    assert code == 0, errors
    game = json.loads(out)
    assert game["score"] > UNSTEERED
    assert (game["levels"], game["intended_turns"] > 0) == (0, True)


@pytest.mark.parametrize("name", ["stella", "mame", "retroarch"])
def test_a_running_emulator_is_recognised_and_played_and_its_settings_are_left_alone(name, user, home, cli):
    known = LAUNCHED[name]
    if not known.launcher.program.find() or (known.launcher.cores and not find_core(known.launcher)):
        pytest.skip(f"needs {name}, with an Atari 2600 core")
    with launch(known.launcher, "atari", cartridge()) as emulator:
        code, out, errors = cli(*PLAY)
    assert emulator.process.returncode != -signal.SIGKILL  # or else it would outlive a wakka that is killed
    assert_played(code, out, errors)
    assert f"Found the game in {known.name}." in errors
    assert not [path for path in home.rglob("*") if name in str(path.relative_to(home)).lower()]


def test_latency_says_how_much_later_each_screen_is_than_the_cartridges_ram(home, cli, tmp_path):
    options = ("--agent", "influence", "--trials", 2, "--games", 1, "--max-frames", 400, "--jobs", 1)
    code, out, errors = cli("latency", *options, "--out", tmp_path / "latency", "--json")
    assert code == 0, errors
    result = json.loads(out)
    assert all(result[source]["stages"]["key to motion"]["samples"] == 2 for source in ("ram", "screen", "stella"))
    # A busy machine may void any source. Just those are then named, and left out of the comparison.
    sources = {name: result[name] for name in ("ram", "screen", "stella")}
    starved = [name for name, source in sources.items() if source["dropped"] > source["frames"] / 4]
    assert [name for name, source in sources.items() if source["void"]] == starved
    assert (result["void"] or "").partition(" are void")[0] == (
        f"The times for {' and '.join(sources[name]['name'] for name in starved)}" if starved else ""
    )
    assert [source["name"] for source in sources.values()] == ["RAM", "wakka's window", "Stella"]
    assert result["later_than_ram"].keys() == (set() if "ram" in starved else {"screen", "stella"} - set(starved))


def test_latency_opens_its_own_window_beside_the_users_game(home, cli, tmp_path, monkeypatch):
    """With no window manager, both would open in the middle of the screen."""

    def measure(setup, options, trials):
        with open_game_window(options) as window:
            areas.append(grab_area(window.feed.profile))
            found.append((window.known.name, user.root.translate_coords(user.root, *areas[0].centre).child.id))
            return {options.launch or "window": Timing(window.known.name, area=areas[-1])}

    areas, found = [], []
    monkeypatch.setattr(comparison, "measure", measure)
    with desktop() as user, launch(STELLA.launcher, "atari", cartridge(), "-windowedpos", "320x170"):
        code, _, errors = cli("latency", "--launch", "window", "--games", 0, "--out", tmp_path / "latency", "--json")
    assert code == 0, errors
    (first, users), (second, on_top) = found
    assert (first, second, on_top) == ("Stella", "ALE", users)
    assert overlap(*areas) == 0


def test_the_coach_ends_when_stella_is_closed_and_the_game_is_kept(user, home):
    wakka = [sys.executable, "-m", "wakka.cli", "play", "--source", "screen", "--agent", "human", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        launch(STELLA.launcher, "atari", cartridge()) as stella,
        running([*wakka, "--record", str(home / "mine.json")], **pipes) as coach,
    ):
        assert any("Watching" in line for line in coach.stderr)
        user.key("F2", True)
        time.sleep(0.3)
        user.key("F2", False)
        time.sleep(7)
        stella.process.terminate()
        out, errors = coach.communicate(timeout=30)
    assert coach.returncode == 0, errors
    assert load_recording(home / "mine.json").score == json.loads(out)["score"] > 0


def test_a_game_that_is_covered_at_first_is_waited_for(user, monkeypatch):
    def say(words):
        said.append(words)
        user.close_window(cover)

    said = []
    monkeypatch.setattr(notes, "print", say)
    with launch(STELLA.launcher, "atari", cartridge()):
        cover = user.window(0, 0, 1280, 800)
        with open_game_window(WindowOptions()):
            assert said[1].startswith("Found the game in Stella")
    assert re.search("covered.*Waiting", said[0])


def test_keys_stop_while_the_game_is_away_or_the_keyboard_is_taken_and_resume_afterwards(user):
    def steer():
        if shot := window.look():
            window.hold(Direction.LEFT if time.monotonic() % 0.2 < 0.1 else Direction.RIGHT)
        return shot

    def until(cause, seconds=0.0):
        arrows = {user.code("Left"), user.code("Right")}
        eventually(lambda: (steer() or cause) and (window.feed.trouble or window.gate.obstacle) == cause)
        if cause is None:  # a press is not waited for, so our question may overtake it
            eventually(lambda: steer() and arrows & user.codes_down(), 5)
            return
        end = time.monotonic() + seconds
        while not arrows & user.codes_down() and time.monotonic() < end:
            steer()
        assert not arrows & user.codes_down()

    with launch(STELLA.launcher, "atari", cartridge()) as stella, open_game_window(WindowOptions()) as window:
        start_game(window)
        until(None)
        game = user.display.get_input_focus().focus

        menu = user.open_menu()
        until(Obstacle.GRABBED, 1)
        assert user.presses_in(menu) <= 2
        user.close_window(menu)
        until(None)

        user.key("Alt_L", True)
        until(Obstacle.MODIFIER, 1)
        user.key("Alt_L", False)
        until(None)

        user.focus(other := user.window(900, 50, 300, 300))
        until(Obstacle.UNFOCUSED)
        user.focus(game)
        until(None)

        other.configure(x=100, y=100, width=300, height=300)
        user.display.sync()
        until(Trouble.LOST)
        user.close_window(other)
        until(None)

        stella.process.send_signal(signal.SIGSTOP)
        until(Trouble.FROZEN)
        stella.process.send_signal(signal.SIGCONT)
        until(None)

        left = window.feed.profile.box[0]
        game.configure(x=400, y=200)
        user.display.sync()
        until(Trouble.LOST)
        until(None)
        assert window.feed.profile.box[0] == pytest.approx(left + 300, abs=3)


def test_a_display_that_closes_in_mid_game_is_named(home):
    wakka = [sys.executable, "-m", "wakka.cli", *map(str, PLAY), "--launch", "stella"]
    with running(wakka, stderr=subprocess.PIPE, text=True) as process:
        assert any("Found the game" in line for line in process.stderr)
        time.sleep(2)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        (server,) = [child for child in children if Path(f"/proc/{child}/comm").read_text() == "Xvfb\n"]
        os.kill(int(server), signal.SIGTERM)
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in errors) == (2, False), errors
    assert "closed" in errors


@contextmanager
def wayland(folder, monkeypatch):
    """A headless compositor, with the Xwayland that desktops run."""
    folder.chmod(0o700)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
    os.makedirs("/tmp/.X11-unix", exist_ok=True)
    log = folder / "weston.log"
    options = ["--backend=headless-backend.so", "--use-pixman", "--xwayland", "--socket=wayland-test", f"--log={log}"]
    with running(["weston", "--no-config", *options], stderr=subprocess.DEVNULL):
        display = eventually(lambda: log.exists() and re.search(r"listening on display (:\d+)", log.read_text()))[1]
        monkeypatch.setenv("DISPLAY", display)
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-test")
        with closing(User()) as user:
            yield user


@needs("weston", "Xwayland", "Xephyr")
def test_under_wayland_the_game_is_played_in_a_window_that_the_compositor_shows(home, monkeypatch, cli):
    def watch():
        """Until a window of the compositor's holds much of the maze's blue."""
        while not (done.wait(0.5) or shown):
            for frame in user.root.query_tree().children:
                size = frame.get_geometry()
                if frame.get_attributes().map_state and size.width > 640:
                    row = frame.get_image(0, size.height // 2, size.width, 20, 2, 0xFFFFFFFF).data
                    shown.extend([True] if row.count(bytes([136, 28, 0])) > 2000 else [])

    shown, done = [], threading.Event()
    with wayland(home, monkeypatch) as user:
        code, _, errors = cli(*PLAY)
        assert (code, "--launch" in errors) == (2, True)
        (watcher := threading.Thread(target=watch)).start()
        result = cli(*PLAY, "--launch", "ale")
        done.set()
        watcher.join()
    assert_played(*result)
    assert shown
