"""`wakka doctor --game arcade`, and the comparison behind it."""

import json
import zipfile
from dataclasses import replace

import pytest
import stand_in
from arcade_memory import from_state
from desktop import needs

from lab.arcade.artwork import artwork_in
from lab.arcade.painter import Painter
from wakka.evaluation.agreement import CLAIMS, Agreement
from wakka.evaluation.board_report import RUNS, STARTS
from wakka.perception import Reader
from wakka.play.emulators.simulator import Simulator
from wakka.play.loop import play_game
from wakka.play.setup import Setup

pytestmark = pytest.mark.long


def failures(setup, emulator=None):
    agreement = Agreement(setup.game)
    play_game(setup, 1000, [agreement], emulator)
    return [check.name for check in agreement.checks("") if not check.ok]


def test_all_three_agree_on_the_cartridge():
    assert failures(Setup(max_frames=1500, sticky=0.0, agent="influence")) == []


class Board(Simulator):
    """Simulated rules behind written memory and painted pictures, so that all is read as from MAME."""

    shows_state = False

    def __init__(self, setup, pictures, hurried):
        super().__init__(setup)
        self._game, self._painter, self._hurried = Simulator(setup), Painter(artwork_in(pictures)), hurried

    def start(self, seed):
        self._game.start(seed)
        self._reader, self._frames = Reader("ram", "arcade"), 0
        self.state = self._reader.follow(self.observe())

    def observe(self):
        return from_state(self._game.state)

    def hold(self, stick):
        self.stick, self._frames = stick, self._frames + 1
        for _ in range(2 if self._hurried and self._frames % 4 == 0 else 1):
            self._game.hold(stick)
        self._reader.follow(self.observe())
        self._picture = self._painter.paint(self._game.state.games).copy()

    def picture(self):
        return self._picture


def test_a_board_that_keeps_our_rules_passes_and_a_faster_one_fails_the_simulator_alone(shared):
    setup, pictures = Setup("arcade", 1500, sticky=0.0, agent="influence"), shared / "arcade" / "pictures"
    assert failures(setup, Board(setup, pictures, hurried=False)) == []
    assert [name.split(":")[0] for name in failures(setup, Board(setup, pictures, hurried=True))] == ["simulator"] * 2


@needs("mame")
def test_a_disagreement_leaves_a_small_report(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("wakka.evaluation.board_report.MINUTE", 300)
    monkeypatch.chdir(tmp_path)
    code, out, _ = cli(
        "doctor", "--game", "arcade", "--rom", stand_in.write_rom_set(tmp_path, stand_in.PUBLISHED), "--json"
    )
    checks = {check["name"]: check for check in json.loads(out)["checks"]}
    assert (code, json.loads(out)["ok"], list(checks)) == (1, False, [STARTS, RUNS, *CLAIMS])
    assert checks[STARTS]["ok"] and checks[RUNS]["ok"]
    assert "wakka-arcade-report.zip" in checks["pixels: her, within 2 pixels"]["remedy"]
    with zipfile.ZipFile("wakka-arcade-report.zip") as report:
        failed = json.loads(report.read("report.json"))["claims"]["pixels: her, within 2 pixels"]
        assert report.read(failed["picture"]).startswith(b"\x89PNG") and len(failed["memory"]) == 2 * 4096
    assert (tmp_path / "wakka-arcade-report.zip").stat().st_size < 50_000


@needs("mame")
def test_a_board_that_never_starts_leaves_each_step_in_the_report(cli, tmp_path):
    rom = stand_in.write_rom_set(tmp_path, replace(stand_in.QUICK, coin_press=200))
    code, out, _ = cli("doctor", "--game", "arcade", "--rom", rom, "--out", tmp_path / "report.zip")
    assert code == 1 and f"NO  {STARTS}" in out and "report.zip" in out
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        content = json.loads(report.read("report.json"))
        steps = [moment["step"] for moment in content["start"]]
        assert steps[0].startswith("Saw red") and sum("Coin" in step for step in steps) == 6
        assert all(report.read(moment["picture"]) and len(moment["memory"]) == 2 * 4096 for moment in content["start"])
        assert content["mame"]["version"].startswith("0.")


@needs("mame")
def test_a_fault_of_our_own_leaves_the_last_frames_in_the_report(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(Agreement, "__call__", lambda _, match: 1 / (10 - match.frames))
    monkeypatch.chdir(tmp_path)
    code, out, _ = cli("doctor", "--game", "arcade", "--rom", stand_in.write_rom_set(tmp_path))
    assert code == 1 and "ZeroDivisionError" in out
    with zipfile.ZipFile("wakka-arcade-report.zip") as report:
        content = json.loads(report.read("report.json"))
    assert len(content["last_frames"]) == 4 and "ZeroDivisionError" in content["traceback"]
