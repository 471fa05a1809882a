"""The viewer beside a live emulator: where it opens, and that it leaves the focus, the game and her time alone."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing, nullcontext
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from desktop import desktop, eventually, needs, window_manager

from wakka.bridge.ale import cartridge
from wakka.bridge.desktops import open_windows
from wakka.bridge.displays import virtual_display
from wakka.bridge.emulators import STELLA, launch
from wakka.bridge.grabber import Area, Grabber
from wakka.calibration.desktop import find_live_game
from wakka.calibration.finder import overlap
from wakka.game.errors import InputError
from wakka.viewer.companion import Companion, open_companion, place_beside
from wakka.viewer.picture import BEST


@pytest.mark.parametrize("game", ["atari", "arcade"])
def test_its_place_is_on_the_monitor_and_clear_of_the_game(game):
    monitor = Area(0, 0, 1920, 1080)
    for left, top in np.random.default_rng(0).integers(0, (1280, 620), (30, 2)).tolist():
        taken = Area(left, top, left + 640, top + 460)
        place, _ = place_beside(game, taken, [monitor])
        assert overlap(place, taken) == 0
        assert min(place) >= 0 and place.right <= 1920 and place.bottom <= 1080 and place.right - place.left > 550
    with pytest.raises(InputError, match="no room"):
        place_beside(game, monitor, [monitor])


def test_a_window_that_has_stopped_reading_holds_up_no_frame():
    reading, writing = os.pipe()
    with open(writing, "wb", 0) as pipe, closing(Companion(pipe)) as companion:
        for frame in range(100):  # far more than the pipe holds, so a wait would be for ever
            companion.show(None, SimpleNamespace(frame=frame, frames=bytes(1_000_000)))
        assert os.read(reading, 1)
        os.close(reading)


@pytest.mark.long
@needs("Xvfb")
def test_for_a_game_on_a_display_of_its_own_it_opens_on_the_users():
    with desktop() as user, virtual_display(), open_companion("atari", Area(0, 0, 1280, 800)):
        assert [window.get_attributes().map_state for window in user.root.query_tree().children].count(2) == 1


@pytest.mark.slow
@pytest.mark.real_time
@needs("Xvfb", "openbox", "stella", "xdotool")
@pytest.mark.parametrize("managed", [False, True])
def test_she_plays_on_in_stella_while_her_thoughts_are_shown_clicked_and_killed(managed, monkeypatch, tmp_path):
    def shown():
        assert game.poll() is None
        time.sleep(1)
        screen = grabber.grab(grabber.monitors()[0])[::8, ::8, 2::-1].astype(int)
        return (8 * np.argwhere((abs(screen - BEST) < 20).all(axis=2))).tolist()

    monkeypatch.setenv("HOME", str(tmp_path))
    command = [sys.executable, "-m", "wakka.cli", "play", "--agent", "influence", "--source", "screen", "--watch"]
    with desktop(size=(1920, 1080)) as user, window_manager(user) if managed else nullcontext(), ExitStack() as stack:
        stack.enter_context(launch(STELLA.launcher, "atari", cartridge()))
        grabber, windows = stack.enter_context(Grabber()), stack.enter_context(closing(open_windows()))
        game = stack.enter_context(subprocess.Popen([*command, "--max-score", "400", "--json"], stdout=subprocess.PIPE))
        stack.callback(game.kill)
        y, x = eventually(shown, 180)[0]
        subprocess.run(["xdotool", "mousemove", str(x), str(y), "click", "1"], check=True)
        time.sleep(5)
        box = find_live_game(grabber).profile.box  # the viewer's maze is not taken for a second game
        assert windows.has_focus(windows.at(Area(*map(int, box)).centre))
        (viewer,) = (child for child in psutil.Process(game.pid).children() if Companion.__module__ in child.cmdline())
        viewer.kill()
        result = json.loads(game.communicate(timeout=120)[0])
    assert (result["score"] >= 400, result["frames_without_keys"]) == (True, 0)
