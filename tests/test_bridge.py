"""Keys, and what is known of each emulator and system, with no display."""

import importlib
import re
import runpy
import sys
from contextlib import contextmanager, nullcontext
from enum import Enum
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wakka.bridge import checks, emulators, programs
from wakka.bridge.emulators import MAME, RETROARCH, STELLA, recognise
from wakka.bridge.grabber import Area, Grabber
from wakka.bridge.keys import Keys, keys_in
from wakka.game.direction import UP_LEFT
from wakka.game.errors import InputError
from wakka.screen.opening import keys_to_try


def test_keys_are_taken_as_people_type_them():
    keys = Keys.parse(" Up = W, left=e\u0301, start = Return + Shift, stop=Cmd+comma,")
    assert keys == Keys(up="w", left="é", start="shift+enter", stop="system+comma")
    assert keys.of(UP_LEFT) == {"w", "é"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start=a+b", "has two keys"),
        ("start=shift+", "no key called ''"),
        ("start=shift+f8", "stop itself"),
        ("up=\x1b", "no key called"),
        ("fire=space", "ROLE=KEY"),
    ],
)
def test_bad_keys_are_named(text, message):
    with pytest.raises(InputError, match=message):
        Keys.parse(text)


CHORDS = st.lists(st.sampled_from(["shift", "ctrl", "w", "f8", "up", " ", "é", "=", "plus", "İ"]), max_size=3)


@given(st.lists(st.tuples(st.sampled_from([*Keys._fields, ""]), CHORDS.map("+".join)).map("=".join), max_size=3))
def test_any_key_text_gives_usable_keys_or_a_message(pairs):
    try:
        keys = Keys.parse(",".join(pairs))
    except InputError as error:
        assert "key" in str(error)
    else:
        assert keys_in(keys.stop) - keys.sent
        assert len({keys.of(way) for way in range(4)}) == 4
        assert Keys.parse(str(keys)) == keys


@pytest.mark.parametrize(
    ("title", "starts"),
    [
        ('Stella 6.7: "Ms. Pac-Man (1983) (Atari)"', ["f2"]),
        ("RetroArch Stella 3.9.3 ec7a6271", ["enter"]),
        ("Atari 2600 (NTSC) [a2600] - MAME 0.251 (LP64)", ["2"]),
        ("Javatari - Mozilla Firefox", ["f12"]),
        ("Stellerator - Chromium", ["shift+enter"]),
        ("Constellation games - Chromium", ["enter", "2", "shift+enter"]),
    ],
)
def test_a_window_gets_its_emulators_start_key_or_each_harmless_one_in_turn(title, starts):
    assert [keys.start for keys in keys_to_try(Keys(), recognise(title), "atari")] == starts
    assert keys_to_try(Keys(start="r", up="w"), recognise(title), "atari") == [Keys(start="r", up="w")]


def test_a_key_with_another_role_is_not_tried_as_start():
    assert "2" not in [keys.start for keys in keys_to_try(Keys(down="2"), None, "atari")]
    with pytest.raises(InputError, match="two roles"):
        keys_to_try(Keys(down="2"), MAME, "atari")


@pytest.fixture
def system(monkeypatch, tmp_path):
    """Pretends to be a system with only these programs on its PATH."""

    def become(platform, *commands):
        monkeypatch.setattr(sys, "platform", platform)
        monkeypatch.setattr(programs, "USUAL_FOLDERS", {})
        monkeypatch.setattr(programs.shutil, "which", lambda name: name if name in commands else None)
        for name in ("HOME", "ProgramFiles", "SystemDrive"):
            monkeypatch.setenv(name, str(tmp_path))

    return become


@pytest.mark.parametrize(
    ("platform", "installer", "remedy"),
    [
        ("linux", "apt", "sudo apt install stella"),
        ("linux", "dnf", "sudo dnf install stella"),
        ("darwin", "brew", "brew install stella"),
        ("darwin", "apt", "https://stella-emu.github.io"),  # Java's tool of that name
        ("win32", "", "https://stella-emu.github.io"),
    ],
)
def test_a_remedy_suits_the_system(system, platform, installer, remedy):
    system(platform, installer)
    with pytest.raises(InputError, match=remedy):
        STELLA.launcher.program.require()


def test_programs_and_cores_are_found_where_windows_installs_them(system, tmp_path):
    system("win32")
    files = ("Stella/Stella.exe", "RetroArch-Win64/retroarch.exe", "RetroArch-Win64/cores/stella_libretro.dll")
    for file in files:
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch()
    assert STELLA.launcher.program.find() == tmp_path / files[0]
    only_its_own = RETROARCH.launcher._replace(cores=[each for each in RETROARCH.launcher.cores if "dll" in each])
    assert emulators.find_core(only_its_own) == tmp_path / files[2]
    (tmp_path / files[2]).unlink()
    assert "no Atari 2600 core" in checks.launchable(only_its_own).detail


def test_on_macos_stella_has_a_home_of_its_own_and_an_accelerated_window(system, monkeypatch):
    system("darwin", "stella")
    monkeypatch.delenv("SDL_FRAMEBUFFER_ACCELERATION", raising=False)
    monkeypatch.setattr(emulators, "running", lambda command, **options: nullcontext((command, options)))
    with emulators.launch(STELLA.launcher, "atari", Path("/my games/{ms}.bin")) as ((command, options), _):
        assert command[1:3] == ["-basedir", options["env"]["HOME"]]
        assert command[-1] == "/my games/{ms}.bin"
        assert "SDL_FRAMEBUFFER_ACCELERATION" not in options["env"]


@pytest.mark.parametrize(("platform", "provider"), [("win32", "-keyboardprovider dinput"), ("darwin", "")])
def test_only_on_windows_is_mame_launched_with_the_provider_that_takes_our_keys(
    system, monkeypatch, platform, provider
):
    system(platform, "mame")
    monkeypatch.setattr(emulators, "running", lambda command, **_: nullcontext(" ".join(command)))
    with emulators.launch(MAME.launcher, "arcade", Path("roms")) as (command, _):
        assert "".join(re.findall(r"-keyboardprovider \w+", command)) == provider
        assert ("-video gdi" if provider else "-video soft") in command


def test_a_grab_needs_only_the_array_interface_that_mss_11_keeps(monkeypatch):
    pixels = np.arange(2 * 3 * 4, dtype=np.uint8).reshape(2, 3, 4)
    shot = SimpleNamespace(__array_interface__=pixels.__array_interface__ | {"data": memoryview(pixels.tobytes())})
    mss = SimpleNamespace(ScreenShotError=OSError, MSS=lambda: SimpleNamespace(grab=lambda _: shot))
    monkeypatch.setitem(sys.modules, "mss", mss)
    assert np.array_equal(Grabber().grab(Area(0, 0, 3, 2)), pixels)


def test_on_windows_what_we_start_is_kept_from_ctrl_c(system):
    system("win32")
    afresh = runpy.run_path(programs.__file__, run_name="wakka.bridge.afresh")
    assert afresh["OWN_PROCESS_GROUP"] == {"creationflags": 512}  # CREATE_NEW_PROCESS_GROUP


def test_the_doctor_gives_a_remedy_for_each_lack(system, monkeypatch):
    system("linux", "apt")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(checks, "find_spec", lambda _: None)
    remedies = {check.name: check.remedy for check in checks.all_checks() if not check.ok}
    assert remedies.keys() == {"screen extra", "cluster extra", "Wayland", "Xephyr", "Stella", "MAME", "RetroArch"}
    assert "--launch" in remedies["Wayland"]
    assert "[screen]" in remedies["screen extra"]
    assert remedies["Xephyr"].endswith("apt install xserver-xephyr")


class KeyCode(NamedTuple):
    vk: int

    @classmethod
    def from_vk(cls, vk):
        return cls(vk)


@contextmanager
def macos(monkeypatch, layout):
    """Our macOS code, over stand-ins for pynput and Quartz. `layout` is what each key code types."""
    mac = SimpleNamespace(sent=[], key=Enum("Key", "f8 media_play_pause cmd cmd_r shift enter"))

    def listener(press, _release):
        mac.press = press
        return SimpleNamespace(start=int, wait=int, join=float, is_alive=lambda: True)

    keyboard = SimpleNamespace(Key=mac.key, KeyCode=KeyCode, Listener=listener)
    keyboard.Controller = lambda: SimpleNamespace(press=mac.sent.append)
    darwin = SimpleNamespace(keycode_context=nullcontext, keycode_to_string=lambda _, code: layout.get(code, ""))
    flags = SimpleNamespace(kCGEventFlagMaskControl=1, kCGEventFlagMaskAlternate=2, kCGEventFlagMaskCommand=4)
    for name, module in {"pynput.keyboard": keyboard, "pynput._util.darwin": darwin, "Quartz": flags}.items():
        monkeypatch.setitem(sys.modules, name, module)
    mac.keys = importlib.import_module("wakka.bridge.desktops.macos").MacKeys()
    try:
        yield mac
    finally:
        del sys.modules["wakka.bridge.desktops.macos"], sys.modules["wakka.bridge.desktops.pynput_keys"]


@pytest.mark.parametrize(
    ("layout", "key", "code"),
    [
        ({19: "2", 84: "2"}, "2", 19),  # the top row's, not the keypad's
        ({19: "é", 84: "2"}, "2", 19),
        ({6: "w", 13: "z"}, "w", 6),
        ({13: "ц"}, "w", 13),
    ],
)
def test_on_macos_a_character_is_sent_as_a_key_of_the_main_block(monkeypatch, layout, key, code):
    with macos(monkeypatch, layout) as mac:
        mac.keys.send(key, True)
    assert mac.sent == [KeyCode(code)]


def test_on_macos_f8_stops_her_without_fn(monkeypatch):
    heard = []
    with macos(monkeypatch, {}) as mac:
        mac.keys.listen({"f8", "system"}, lambda *event: heard.append(event))
        for key in (mac.key.media_play_pause, mac.key.enter, KeyCode(3), None, mac.key.cmd_r):
            mac.press(key)
    assert heard == [("f8", True), ("system", True)]


@pytest.mark.parametrize(
    ("system", "machine", "python", "refusal"),
    [
        ("Darwin", "arm64", (3, 14, 1), None),
        ("Darwin", "x86_64", (3, 11, 0), "no wheel"),
        ("Windows", "ARM64", (3, 12, 0), "no wheel"),
        ("Linux", "x86_64", (3, 15, 0), "3.11 to 3.14"),
    ],
)
def test_make_refuses_a_machine_that_ale_py_has_no_wheel_for(system, machine, python, refusal, monkeypatch):
    script = (Path(__file__).parents[1] / ".ci" / "check-platform.py").read_text()
    with pytest.raises(SystemExit, match=refusal) if refusal else nullcontext(), monkeypatch.context() as patch:
        patch.setattr("platform.system", lambda: system)
        patch.setattr("platform.machine", lambda: machine)
        patch.setattr(sys, "version_info", python)
        exec(script, {})
