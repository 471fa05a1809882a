"""Real windows on a display of the tests' own, through real mss and pynput. Nothing here depends on keeping up."""

import json
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from wakka.bridge.grabber import Area, Grabber
from wakka.bridge.processes import running
from wakka.bridge.stella import stella
from wakka.bridge.xvfb import virtual_display
from wakka.game.direction import LEFT
from wakka.game.errors import InputError
from wakka.play.emulators.window import WindowOptions, open_window_emulator
from wakka.play.screen.feed import Trouble

pytestmark = [
    pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs the xvfb package"),
    pytest.mark.skipif(not find_spec("pynput"), reason="needs the screen extra"),
]
needs_stella = pytest.mark.skipif(not shutil.which("stella"), reason="needs the stella package")

HOLDER = """
import time
from wakka.bridge.keyboard import open_keyboard
from wakka.bridge.keys import Keys
with open_keyboard(Keys.parse("left=a")) as keyboard:
    while not keyboard.stop.is_set():
        keyboard.hold(3)
        time.sleep(0.02)
"""


@pytest.fixture
def x(monkeypatch, tmp_path):
    from Xlib.display import Display

    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    with virtual_display():
        display = Display()
        yield display
        display.close()


def keys_down(x):
    return any(x.query_keymap())


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def press(x, name):
    from Xlib import XK, X

    for event in (X.KeyPress, X.KeyRelease):
        x.xtest_fake_input(event, x.keysym_to_keycode(XK.string_to_keysym(name)))
    x.sync()


@needs_stella
def test_a_short_game_in_stella():
    command = [sys.executable, "-c", "from wakka.cli.app import main; main()", "eval", "--json", "--games", "1"]
    options = ["--source", "screen", "--launch", "stella", "--agent", "influence", "--max-score", "200"]
    done = subprocess.run([*command, *options], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    result = json.loads(done.stdout)
    assert result["scores"][0] > 60  # all that she gets with no keys
    assert result["intended_turns"] > 0
    assert result["grab_to_key"]["p50_ms"] > 0


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL", "SIGSTOP", "the stop key"])
def test_keys_come_up_however_their_sender_ends(x, ending):
    with running([sys.executable, "-c", HOLDER]) as holder:
        eventually(lambda: keys_down(x))
        if ending == "the stop key":
            press(x, "F8")
        else:
            holder.send_signal(getattr(signal, ending))
        eventually(lambda: not keys_down(x))
        if ending in ("SIGKILL", "SIGSTOP"):
            holder.kill()
        else:
            assert holder.wait(60) == 0


def test_keys_come_up_at_the_start_and_after_an_exception(x):
    from Xlib import XK, X

    from wakka.bridge.keyboard import open_keyboard
    from wakka.bridge.keys import Keys

    x.xtest_fake_input(X.KeyPress, x.keysym_to_keycode(XK.XK_Up))
    assert keys_down(x)
    with pytest.raises(ZeroDivisionError), open_keyboard(Keys()) as keyboard:
        assert not keys_down(x)
        keyboard.hold(LEFT)
        assert keys_down(x)
        raise ZeroDivisionError
    assert not keys_down(x)


def test_an_empty_screen_and_a_grab_off_it_are_named(x):
    with Grabber() as grabber, pytest.raises(InputError, match="partly off screen"):
        grabber.grab(Area(1200, 0, 1400, 100))
    with pytest.raises(InputError, match=r"No Ms\. Pac-Man maze"), open_window_emulator(WindowOptions()):
        pass


@needs_stella
def test_keys_stop_while_the_game_is_away_and_resume_when_it_is_back(x):
    from Xlib import X

    def until(trouble):
        def look():
            shot = window.look()
            if shot:
                window.hold(LEFT)
            return window.feed.trouble == trouble and (trouble or (shot and keys_down(x)))

        eventually(look)
        assert not (trouble and keys_down(x))

    with ExitStack() as stack:
        emulator = stack.enter_context(stella())
        eventually(lambda: x.get_input_focus().focus not in (X.NONE, X.PointerRoot))
        window = stack.enter_context(open_window_emulator(WindowOptions()))
        game, root = x.get_input_focus().focus, x.screen().root
        window.start()
        until(None)

        other = root.create_window(900, 50, 300, 300, 0, X.CopyFromParent, background_pixel=0xFFFFFF)
        other.map()
        other.set_input_focus(X.RevertToParent, X.CurrentTime)
        x.sync()
        until(Trouble.UNFOCUSED)
        game.set_input_focus(X.RevertToParent, X.CurrentTime)
        x.sync()
        until(None)

        other.configure(x=100, y=80, width=200, height=200)
        x.sync()
        until(Trouble.LOST)
        other.unmap()
        x.sync()
        until(None)

        emulator.send_signal(signal.SIGSTOP)
        until(Trouble.FROZEN)
        emulator.send_signal(signal.SIGCONT)
        until(None)

        left = window.feed.profile.box[0]
        game.configure(x=400, y=200)
        x.sync()
        until(Trouble.LOST)
        until(None)
        assert window.feed.profile.box[0] == pytest.approx(left + 300, abs=1.5)
