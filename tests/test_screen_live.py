"""Real keys and windows, on a display of the tests' own. Nothing here depends on keeping up."""

import json
import signal
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from desktop import User, desktop, eventually, needs

from wakka.bridge.ale_window import ale_window
from wakka.bridge.desktops import open_windows
from wakka.bridge.displays import nested_display
from wakka.bridge.grabber import Area, Grabber
from wakka.bridge.keyboard import open_keyboard
from wakka.bridge.keys import Keys, keys_in
from wakka.bridge.programs import running
from wakka.game.errors import InputError
from wakka.perception import Reader
from wakka.screen.window import KeyGate, Obstacle

pytestmark = needs("Xvfb")

LEFT = keys_in("left")
HOLDER = """
import time
from wakka.bridge.keyboard import open_keyboard
from wakka.bridge.keys import Keys
keys = Keys.parse("left=shift+a,stop=ctrl+q")
with open_keyboard(keys) as keyboard:
    while not keyboard.stop.is_set():
        keyboard.hold(keys.of(3))
        time.sleep(0.02)
"""


@pytest.fixture
def user(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    with desktop() as user:
        yield user


@pytest.fixture
def gate(user):
    """Aimed at a window that stands for the game."""
    user.game = user.window(0, 0, 300, 300)
    with open_keyboard(Keys()) as keyboard, closing(open_windows()) as windows:
        gate = KeyGate(keyboard, windows)
        gate.aim((150, 150))
        gate.take_focus()
        yield gate


def held(gate, user, keys=LEFT):
    for _ in range(2):  # a press is not waited for, but the next hold's questions are answered after it
        gate.hold(keys)
    return gate.obstacle, user.code("Left") in user.codes_down()


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL", "SIGSTOP", "the stop chord"])
def test_keys_come_up_however_their_sender_ends(user, ending):
    with running([sys.executable, "-c", HOLDER]) as holder:
        eventually(lambda: user.codes_down() == {user.code("Shift_L"), user.code("a")})
        if ending == "the stop chord":
            user.tap("Control_R", "q")
        else:
            holder.send_signal(getattr(signal, ending))
        eventually(lambda: not user.codes_down())
        if ending in ("SIGKILL", "SIGSTOP"):
            holder.kill()
        else:
            assert holder.wait(60) == 0


def test_keys_come_up_at_the_start_and_after_an_exception(user):
    user.key("Up", True)
    with pytest.raises(ZeroDivisionError), open_keyboard(Keys()) as keyboard:
        assert not user.codes_down()
        keyboard.hold(LEFT)
        eventually(lambda: user.codes_down() == {user.code("Left")})
        raise ZeroDivisionError
    assert not user.codes_down()


@pytest.mark.parametrize("opened_first", [False, True])
def test_a_menu_gets_no_keys(gate, user, opened_first):
    assert opened_first or held(gate, user) == (None, True)
    menu = user.open_menu()
    for keys in ("left", "up", "left", "down"):
        assert held(gate, user, keys_in(keys)) == (Obstacle.GRABBED, False)
    assert user.presses_in(menu) <= 1  # a held key may repeat before we next look
    user.close_window(menu)
    assert held(gate, user) == (None, True)


def test_no_key_is_down_with_the_users_modifiers_but_our_own_chords_pass(gate, user):
    for name in ("Alt_L", "Control_R", "Super_L"):
        assert held(gate, user) == (None, True)
        user.key(name, True)
        assert held(gate, user) == (Obstacle.MODIFIER, False)
        user.key(name, False)
    user.tap("Num_Lock")
    assert [held(gate, user, keys_in("ctrl+left")) for _ in range(2)] == [(None, True)] * 2


def test_a_window_that_opens_over_the_game_gets_no_keys(gate, user):
    assert held(gate, user) == (None, True)
    user.focus(dialog := user.window(100, 100, 100, 100))
    assert (held(gate, user), gate.in_front) == ((Obstacle.UNFOCUSED, False), False)
    user.close_window(dialog)
    user.focus(user.game)
    assert held(gate, user) == (None, True)


@needs("setxkbmap")
@pytest.mark.parametrize(
    ("layout", "key", "code"),
    [("us", "w", 25), ("fr", "w", 52), ("fr", "2", 11), ("de", "ö", 47), ("ru", "w", 25), ("ru", "ц", 25)],
)
def test_a_key_is_found_on_any_layout(user, layout, key, code):
    subprocess.run(["setxkbmap", layout], check=True)
    with open_keyboard(Keys(up=key)) as keyboard:
        keyboard.hold(keys_in(key))
        assert eventually(user.codes_down) == {code}


@pytest.mark.parametrize("keys", ["up=f13", "stop=f13", "start=shift+ц"])
def test_a_key_that_the_keyboard_lacks_is_named(user, keys):
    with pytest.raises(InputError, match=r"keyboard has no key '(f13|ц)'"), open_keyboard(Keys.parse(keys)):
        pass


@needs("setxkbmap")
def test_our_window_takes_chords_on_a_russian_layout_and_leaves_nothing_behind(user, monkeypatch, tmp_path):
    def frame():
        return window.newest()["frame"]

    def tune_left():
        return Reader("ram").read(window.newest()["ram"].copy()).game.wait

    def restarts():
        eventually(lambda: tune_left() < 28)  # of 33 ticks
        keyboard.hold(keys_in(keys.start))
        pressed = frame()
        eventually(lambda: frame() > pressed + 3)
        keyboard.hold()
        return tune_left() > 28

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    subprocess.run(["setxkbmap", "ru"], check=True)
    keys = Keys.parse("start=shift+r")
    with open_keyboard(keys) as keyboard, ale_window(keys) as window:
        eventually(lambda: frame() > 60)
        assert str(tmp_path) in Path("/proc/self/maps").read_text()
        eventually(restarts)
    assert str(tmp_path) not in Path("/proc/self/maps").read_text()
    assert not list(tmp_path.glob("wakka-*"))


def test_a_grab_off_the_screen_is_named(user):
    with Grabber() as grabber, pytest.raises(InputError, match="partly off screen"):
        grabber.grab(Area(1200, 0, 1400, 100))


def test_an_empty_screen_is_named_with_the_cartridges_file(user, cli):
    code, _, errors = cli("play", "--agent", "paper", "--source", "screen")
    assert code == 2
    assert "No Ms. Pac-Man maze" in errors
    assert errors.rstrip().endswith("ms_pacman.bin")


def test_xlibs_warnings_reach_neither_the_json_nor_the_stop_key(user, cli, monkeypatch, tmp_path):
    (tmp_path / "empty").touch()
    monkeypatch.setenv("XAUTHORITY", str(tmp_path / "empty"))
    checks = {check["name"]: check["ok"] for check in json.loads(cli("doctor", "--json")[1])["checks"]}
    assert checks["display"] and checks["grab"] and checks["keys"]
    with open_keyboard(Keys()) as keyboard:
        assert not keyboard.stop.wait(0.2)
        user.tap("F8")
        assert keyboard.stop.wait(60)


def test_the_doctor_fails_on_a_screen_that_play_cannot_grab(cli):
    with desktop(depth=16):
        (grab,) = [check for check in json.loads(cli("doctor", "--json")[1])["checks"] if check["name"] == "grab"]
        code, _, errors = cli("play", "--agent", "paper", "--launch", "ale")
    assert (grab["ok"], code) == (False, 2)
    assert "24 bits" in grab["remedy"]
    assert grab["remedy"] in errors


@needs("Xephyr")
def test_alt_tab_leaves_no_alt_down_in_the_nested_display(user):
    with nested_display(), closing(User()) as inside:
        user.focus(eventually(lambda: user.root.query_tree().children)[-1])
        user.key("Alt_L", True)
        eventually(inside.codes_down)
        user.focus(user.window(1000, 0, 100, 100))
        user.key("Alt_L", False)
        eventually(lambda: not inside.codes_down())
