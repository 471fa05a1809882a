"""The viewer's window, on a real X server."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import av
import numpy as np
import pytest
from desktop import needs

from wakka.bridge.displays import virtual_display
from wakka.viewer.picture import WALL

pytestmark = needs("Xvfb", "xdotool")
WAKKA = [sys.executable, "-m", "wakka.cli"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def wait_for_the_maze(game):
    import mss

    with mss.MSS() as screen:
        while not (np.array(screen.grab(screen.monitors[0]))[..., :3] == WALL[::-1]).all(2).any():
            assert game.poll() is None
            time.sleep(0.1)


@pytest.mark.slow
def test_the_recording_and_the_video_outlive_the_display(tmp_path):
    command = [*WAKKA, "play", "--agent", "paper", "--watch", "--record", "g.json", "--video", "g.mp4"]
    with ExitStack() as stack:
        with virtual_display():
            game = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, **PIPES))
            stack.callback(game.kill)
            wait_for_the_maze(game)
        errors = game.communicate(timeout=60)[1]
    assert game.returncode == 2
    assert "lost its display" in errors
    assert "Traceback" not in errors
    assert sorted(path.name for path in tmp_path.iterdir()) == ["g.json", "g.mp4"]
    frames = sum(held for _, held in json.loads((tmp_path / "g.json").read_text())["actions"])
    with av.open(tmp_path / "g.mp4") as video:
        assert len(list(video.decode(video=0))) == pytest.approx(frames / 2, abs=1)


def test_the_keys_work_and_escape_is_no_failure(tmp_path, monkeypatch):
    import mss

    def press(*keys):
        subprocess.run(["xdotool", "mousemove", "640", "400", "key", *keys], check=True)

    def settled(unlike=None):
        """The screen once it has changed, and then stood still."""
        last = None
        for _ in range(200):
            time.sleep(0.3)
            now, last = last, np.array(screen.grab(screen.monitors[0]))
            if np.array_equal(now, last) and not np.array_equal(now, unlike):
                return now
        pytest.fail("the screen never settled")

    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")  # SDL's stand-in for a sound card
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(heard := tmp_path / "heard"))
    command = [*WAKKA, "play", "--agent", "paper", "--show", "--json"]
    with virtual_display(), subprocess.Popen(command, **PIPES) as game, mss.MSS() as screen, ExitStack() as stack:
        stack.callback(game.kill)
        wait_for_the_maze(game)
        while not (heard.exists() and any(heard.read_bytes())):
            assert game.poll() is None
            time.sleep(0.05)
        press("p")
        paused = settled()
        press("o", "h")
        plain = settled(unlike=paused)
        legend_key = (80, 225, 255)
        assert (paused[..., :3] == legend_key).all(2).any() and not (plain[..., :3] == legend_key).all(2).any()
        press("Escape")
        assert json.loads(game.communicate(timeout=60)[0])["ending"] == "interrupted"
    assert game.returncode == 0
