"""MAME in lock step: the real 2600 cartridge, and a stand-in for the arcade's program."""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import stand_in
from desktop import eventually, needs

from wakka.agents import Direction
from wakka.bridge.emulators import MAME
from wakka.bridge.mame import SCRIPT, SHARE_RAM, MameWindow, rom_folder
from wakka.game.errors import InputError
from wakka.play.emulators.mame import Mame
from wakka.play.setup import Setup

pytestmark = needs("mame")


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return stand_in.write_rom_set(tmp_path_factory.mktemp("my roms"))


def started(rom, seed=0, sticky=0.0):
    mame = Mame(Setup("arcade", sticky=sticky, rom=rom))
    mame.start(seed)
    return closing(mame)


def test_the_board_gets_its_coin_and_start_and_then_each_frames_joystick(rom):
    with started(rom) as mame:
        assert (mame.state.pacman, mame.state.lives, mame.observe().shape) == ((112, 188), 3, (4096,))
        for stick, pressed in (("LEFT", 0b0010), ("RIGHT", 0b0100), ("UP_LEFT", 0b0011), ("NONE", 0), ("UP", 0b0001)):
            frame = mame.observe()[stand_in.FRAMES - 0x4000]
            mame.hold(Direction[stick])
            assert ~mame.observe()[stand_in.STICK - 0x4000] & 15 == pressed
            assert mame.observe()[stand_in.FRAMES - 0x4000] == (int(frame) + 1) % 256
        assert (mame.state.pacman, mame.state.score, mame.ending(mame.state)) == ((111, 188), 20, None)


def test_the_picture_is_upright_in_rgb_with_things_where_memory_says(rom):
    with started(rom) as mame:
        for stick in [Direction.LEFT] * 30 + [Direction.NONE] * 2:
            mame.hold(stick)
        picture, (x, y) = mame.picture(), mame.state.pacman
    assert (picture.shape, x) == ((288, 224, 3), 82)
    for colour, box in (((255, 0, 0), [64, 24, 71, 31]), ((255, 255, 0), [y + 16, x - 8, y + 31, x + 7])):
        places = np.argwhere((picture == colour).all(2))
        assert [*places.min(0), *places.max(0)] == box


# MAME 0.251 has only the older hook. The newer is made from its `register_frame`, which comes at the same moment.
NEWER_HOOK = """
local every_frame, old = emu.register_frame, emu
local hooks = setmetatable({}, { __mode = "v" }) -- one lasts only while its subscription is kept
local function subscribe(hook)
    local subscription = { hook }
    hooks[1] = subscription
    every_frame(function() collectgarbage(); if hooks[1] then hooks[1][1]() end end)
    return subscription
end
emu = { app_version = old.app_version, add_machine_frame_notifier = old.add_machine_frame_notifier or subscribe }
"""


def with_newer_hook(script, folder):
    (folder / script.name).write_text(NEWER_HOOK + script.read_text())
    return folder / script.name


def test_lock_step_works_with_only_the_newer_hook_and_the_joystick_is_then_a_frame_late(rom, tmp_path, monkeypatch):
    monkeypatch.setattr("wakka.bridge.mame.SCRIPT", with_newer_hook(SCRIPT, tmp_path))
    with started(rom) as mame:
        seen = [mame.hold(Direction[stick]) or mame.observe() for stick in ("LEFT", "RIGHT", "NONE", "NONE")]
    assert [~ram[stand_in.STICK - 0x4000] & 15 for ram in seen] == [0, 0b0010, 0b0100, 0]
    assert list(np.diff([ram[stand_in.FRAMES - 0x4000] for ram in seen])) == [1, 1, 1]
    test_the_picture_is_upright_in_rgb_with_things_where_memory_says(rom)


@pytest.mark.parametrize("newer", [False, True])
def test_the_windows_script_shares_memory_with_either_hook(rom, tmp_path, newer):
    script = with_newer_hook(Path(SHARE_RAM[1]), tmp_path) if newer else SHARE_RAM[1]
    options = "-noreadconfig -video none -sound none -nothrottle -skip_gameinfo -seconds_to_run 1 -autoboot_script"
    command = [MAME.launcher.program.require(), "mspacman", "-rompath", rom.parent, *options.split(), script]
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=60, check=False)
    shared = MameWindow(SimpleNamespace(folder=tmp_path)).newest()
    assert shared["frame"] >= 55 and shared["ram"][stand_in.MODE - 0x4000] == 1


def test_a_seed_chooses_the_start_and_the_sticky_frames(rom):
    def game(seed):
        with started(rom, seed, sticky=0.25) as mame:
            sticks = [mame.hold(Direction(1 + frame % 2 * 2)) or mame.observe()[0xC00] for frame in range(400)]
            return mame.observe()[stand_in.STARTED_AT - 0x4000], sticks

    one, again, other = game(1), game(1), game(2)
    assert one == again and one[0] != other[0] and one[1] != other[1]
    assert np.mean(np.diff(one[1]) == 0) == pytest.approx(0.4, abs=0.1)  # stuck, or back to where it had stuck


def test_play_runs_on_the_board_and_films_it(cli, rom, tmp_path):
    options = "--game", "arcade", "--rom", rom.parent, "--max-frames", 20, "--video", tmp_path / "game.gif"
    code, out, err = cli("play", "--agent", "paper", *options, "--json")
    assert code == 0 and 0 < json.loads(out)["frames"] <= 20 and (tmp_path / "game.gif").exists()
    assert "MAME doesn't know pacman.6e" in err


@pytest.mark.parametrize("source", ["ram", pytest.param("pixels", marks=pytest.mark.slow)])
def test_the_cartridge_is_played(cli, source):
    options = "--source", source, "--launch", "mame", "--seed", 1000, "--max-frames", 900
    code, out, _ = cli("play", "--agent", "influence", *options, "--json")
    assert code == 0 and json.loads(out)["score"] >= 300  # with no joystick she gets 60


@pytest.mark.parametrize(
    ("making", "cause"), [({"without": "u5"}, "lacks u5"), ({"working": False}, "not Ms. Pac-Man's: pacman.6e")]
)
def test_a_bad_rom_set_gets_one_message(cli, making, cause, tmp_path):
    path = stand_in.write_rom_set(tmp_path, **making)
    code, out, err = cli("play", "--agent", "paper", "--game", "arcade", "--rom", path)
    assert (code, out) == (2, "") and cause in err and "-verifyroms" in err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("play --game arcade", "--rom"),
        ("eval --game arcade --launch mame --source screen", "--rom"),
        ("doctor --game arcade", "--rom"),
        ("play --game arcade --rom nowhere.zip", "no ROM set at"),
        ("play --game arcade --rom .", "goes by that name"),
        ("play --rom mspacman.zip", "--game arcade"),
        ("play --game thesis", "--launch simulator"),
        ("play --launch mame --mode 1", "mode 0"),
    ],
)
def test_bad_options_are_named(cli, options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, err = cli(*options.split())
    assert (code, out) == (2, "") and cause in err


def test_a_missing_mame_gets_its_remedy(cli, monkeypatch):
    monkeypatch.setattr("wakka.bridge.programs.Program.find", lambda _: None)
    code, out, err = cli("eval", "--agent", "paper", "--launch", "mame", "--jobs", 1)
    assert (code, out) == (2, "") and "MAME is not installed" in err


def test_a_rom_set_is_a_file_a_folder_or_in_one(tmp_path):
    (tmp_path / "mspacman").mkdir()
    assert rom_folder(tmp_path / "mspacman") == rom_folder(tmp_path) == tmp_path
    with pytest.raises(InputError, match="goes by that name"):
        rom_folder(stand_in.write_rom_set(tmp_path).rename(tmp_path / "other.zip"))


def test_a_killed_mame_is_named(rom):
    with started(rom) as mame, pytest.raises(InputError, match="ended by a signal"):
        next(child for child in psutil.Process().children() if child.name() == "mame").kill()
        for _ in range(3):
            mame.hold(Direction.NONE)


def test_a_suspended_mame_is_named_soon(rom, monkeypatch):
    with started(rom) as mame, pytest.raises(InputError, match="didn't answer"):
        monkeypatch.setattr("wakka.bridge.mame.FRAME_SECONDS", 0.5)
        next(child for child in psutil.Process().children() if child.name() == "mame").suspend()
        for _ in range(3):
            mame.hold(Direction.NONE)


def test_mame_ends_when_wakka_is_killed(rom):
    code = "import sys, pathlib, time; from wakka.bridge.mame import *\n"
    code += "with open_lock_step('arcade', pathlib.Path(sys.argv[1]), range(0x4000, 0x4001)):\n"
    code += "    print(flush=True); time.sleep(99)"
    with subprocess.Popen([sys.executable, "-c", code, rom.parent], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        (mame,) = psutil.Process(process.pid).children()
        process.kill()
    eventually(lambda: not mame.is_running() or mame.status() == psutil.STATUS_ZOMBIE)
