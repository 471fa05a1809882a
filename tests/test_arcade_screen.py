"""The arcade from the screen. With no ROM, real MAME runs our stand-in board, and tests/cabinet.py plays the game."""

import json
import os
import sys
from contextlib import closing
from pathlib import Path

import pytest
from desktop import desktop, eventually, needs
from stand_in import write_rom_set

from wakka.bridge.desktops import open_windows
from wakka.bridge.emulators import MAME, launch, recognise
from wakka.bridge.keyboard import open_keyboard
from wakka.bridge.keys import keys_in
from wakka.bridge.mame import SHARE_RAM, MameWindow
from wakka.screen.window import KeyGate

pytestmark = [pytest.mark.slow, pytest.mark.real_time, needs("Xvfb", "mame")]

MODE = 0x4E00 - 0x4000


def test_mame_takes_the_arcades_keys_in_a_window_and_shares_its_memory(tmp_path):
    def press(key, until):
        eventually(lambda: gate.hold(keys_in(key)) or until(mame.newest()))
        gate.hold()

    def dismiss_the_warning_about_our_files():
        gate.aim((640, 400))
        gate.take_focus()
        for key in ("space", ""):
            gate.hold(keys_in(key))
            keyboard.stop.wait(0.1)
        return mame.newest()["frame"] > 0 and mame.newest()["ram"][MODE] == 1

    keys = MAME.keys["arcade"]
    with (
        desktop(),
        launch(MAME.launcher, "arcade", write_rom_set(tmp_path).parent, *SHARE_RAM) as launched,
        open_keyboard(keys) as keyboard,
        closing(open_windows()) as windows,
    ):
        mame, gate = MameWindow(launched), KeyGate(keyboard, windows)
        eventually(dismiss_the_warning_about_our_files)
        assert recognise(gate.title) == MAME
        press(keys.coin, lambda now: now["ram"][MODE] == 2)
        press(keys.start, lambda now: now["ram"][MODE] == 3)
        press(keys.up, lambda now: now["ram"][0x4E80 - 0x4000] > 0)


@pytest.fixture
def arcade(shared, tmp_path, monkeypatch):
    program = tmp_path / "mame"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{Path(__file__).with_name("cabinet.py")}" "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))  # for lab/
    monkeypatch.setenv("WAKKA_SHARED", str(shared.absolute()))
    return "--agent", "influence", "--game", "arcade", "--rom", write_rom_set(tmp_path), "--json"


def test_a_coin_and_start_begin_a_game_that_is_played(arcade, cli):
    code, out, errors = cli("play", *arcade, "--source", "screen", "--max-score", 300)
    assert code == 0, errors
    game = json.loads(out)
    assert (game["score"] > 100, game["intended_turns"] > 0) == (True, True)  # with no keys she gets 70
    assert (game["protocol"]["game"], game["protocol"]["emulator"]) == ("arcade", "window")


def test_latency_compares_the_arcades_memory_with_its_screen(arcade, cli, tmp_path):
    code, out, errors = cli("latency", *arcade, "--trials", 2, "--games", 0, "--out", tmp_path / "latency")
    assert code == 0, errors
    ram, screen = (json.loads(out)[source]["stages"] for source in ("ram", "screen"))
    assert ram["key to motion"]["samples"] == screen["key to motion"]["samples"] == 2
    assert screen["perceive"]["p50_ms"] > ram["perceive"]["p50_ms"]
