"""`wakka doctor --game arcade`, and the comparison behind it."""

import json
import signal
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import stand_in
from arcade_memory import from_state
from desktop import needs

from lab.arcade.artwork import artwork_in
from lab.arcade.painter import Painter
from wakka.evaluation.board_check import CLAIMS, KEEPS_RULES, RUNS, STARTS, Agreement, RuleWatch
from wakka.game.arcade import arcade_world
from wakka.game.state import Mode, Phase, has_dot, take_dot
from wakka.perception import Reader
from wakka.play.emulators.simulator import Simulator
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.simulator.arcade.ghosts import ORANGE, RED
from wakka.simulator.arcade.levels import pause
from wakka.simulator.arcade.rules import stray

pytestmark = pytest.mark.long

STILL = "test_board_ritual:Still"


def failures(setup, emulator=None):
    agreement = Agreement(setup.game)
    play_game(setup, 1000, [agreement], emulator)
    return [check.name for check in agreement.checks("") if not check.ok]


def test_all_three_agree_on_the_cartridge():
    assert failures(Setup(max_frames=1500, sticky=0.0, agent="influence")) == []


class Board(Simulator):
    """Simulated rules behind written memory and painted pictures, so that all is read as from MAME."""

    shows_state = False

    def __init__(self, setup, pictures=None, hurried=False, cheat=lambda game: None):
        super().__init__(setup)
        self._game, self._hurried, self._cheat = Simulator(setup), hurried, cheat
        self._painter = pictures and Painter(artwork_in(pictures))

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
        self._cheat(self._game.state.game)
        self._reader.follow(self.observe())
        self._picture = self._painter and self._painter.paint(self._game.state.games).copy()

    def picture(self):
        return self._picture


def test_a_board_that_keeps_our_rules_passes_and_a_faster_one_fails_the_simulator_alone(shared):
    setup, pictures = Setup("arcade", 1500, sticky=0.0, agent="influence"), shared / "arcade" / "pictures"
    assert failures(setup, Board(setup, pictures, hurried=False)) == []
    assert [name.split(":")[0] for name in failures(setup, Board(setup, pictures, hurried=True))] == ["simulator"] * 2


def rules_on_board(frames, level=1, seed=1000, agent="influence", **board):
    setup, rules = Setup("arcade", frames, sticky=0.0, agent=agent, level=level), RuleWatch()
    rules.begin_game()
    play_game(setup, seed, [rules], Board(setup, **board))
    return rules


def leave_few_dots(game):
    if game.clock == 1:
        maze = arcade_world()[0].mazes[game.maze]
        for cell in np.flatnonzero((maze.cell_y != 188) | (abs(maze.cell_x - 92) > 8)):  # all but those in her way
            if has_dot(game, cell):
                take_dot(game, cell)


@pytest.mark.parametrize(
    ("agent", "cheat", "seen"),
    [
        (STILL, leave_few_dots, "Deaths seen: 1. Changes of level: 1."),
        ("influence", lambda game: None, "Deaths seen: 0. Changes of level: 0."),
    ],
)
def test_no_rule_is_named_on_a_board_that_keeps_them(agent, cheat, seen):
    check = rules_on_board(1800, agent=agent, cheat=cheat).check("")
    assert (check.ok, check.detail) == (True, seen)


@pytest.mark.exhaustive
@pytest.mark.parametrize("level", [1, 3, 6, 10, 21])
def test_nor_in_long_games(level):
    check = rules_on_board(9000, level, seed=1001).check("")
    assert check.ok, check.detail


def halve_the_blue_time(game):
    game.arcade.dynamics.extra_blue = -50


def hurry_her(game):
    game.arcade.dynamics.haste[4] = 1000


def hurry_red(game):
    game.arcade.dynamics.haste[RED] = 1000


def let_ghosts_stray(game):
    for index in range(4):
        stray(game, arcade_world()[0], index, False)


def free_orange(game):
    if game.clock == 300:
        game.ghosts[ORANGE].mode = Mode.LEAVING


def cut_a_catch_short(game):
    if game.phase == Phase.EATING and game.wait == 2:
        pause(game, Phase.EATING, 1)


def take_no_life(game):
    game.lives += game.phase == Phase.DYING and game.wait == 3 and game.arcade.wait_spent == 0


def skip_a_level(game):
    leave_few_dots(game)
    game.level += game.phase == Phase.LEVEL_CHANGE and game.wait == 1 and game.arcade.wait_spent == 7


@pytest.mark.parametrize(
    ("cheat", "frames", "rule"),
    [
        (halve_the_blue_time, 1000, "the blue time"),
        (hurry_her, 400, "her steps"),
        (hurry_red, 400, "the ghosts' steps"),
        (let_ghosts_stray, 1200, "the ghosts' turns"),
        (free_orange, 400, "the pen"),
        (cut_a_catch_short, 2500, "the length of a pause"),
        (take_no_life, 1400, "a death"),
        (skip_a_level, 700, "a change of level"),
    ],
)
def test_the_first_rule_that_a_board_breaks_is_named(cheat, frames, rule):
    agent = STILL if cheat in (take_no_life, skip_a_level) else "influence"
    check = rules_on_board(frames, agent=agent, cheat=cheat).check("Tell us.")
    assert (check.ok, check.remedy) == (False, "Tell us.")
    assert check.detail.startswith(f"It first broke the rule for {rule}, on level")


@needs("mame")
def test_doctor_plays_for_as_long_as_it_is_asked_through_deaths_levels_and_games(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("wakka.evaluation.board_check.MINUTE", 200)
    monkeypatch.setattr("wakka.evaluation.board_check.LATER_AGENT", "paper")  # which is quicker to compile
    ritual = replace(stand_in.QUICK, plot=(stand_in.LEVEL_END,), ready=20, play=30, dying=10, flashing=40)
    options = "--rom", stand_in.write_rom_set(tmp_path, ritual), "--out", tmp_path / "report.zip"
    code, out, _ = cli("doctor", "--game", "arcade", *options, "--minutes", 3)
    assert code == 1 and "For 600 frames" in out
    assert "It first broke the rule for" in out  # the stand-in has none
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        first = json.loads(report.read("report.json"))["broken_rules"][0]
        assert (first["game"], first["level"]) == (1, 1) and report.read(first["picture"]) and first["times"] > 9


@pytest.mark.parametrize("minutes", [0, -1, 1441])
def test_doctor_refuses_minutes_out_of_range(cli, tmp_path, minutes):
    code, _, error = cli("doctor", "--game", "arcade", "--rom", stand_in.write_rom_set(tmp_path), "--minutes", minutes)
    assert code == 2 and "--minutes" in error


@needs("mame")
def test_a_disagreement_leaves_a_small_report(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("wakka.evaluation.board_check.MINUTE", 300)
    monkeypatch.chdir(tmp_path)
    code, out, _ = cli(
        "doctor", "--game", "arcade", "--rom", stand_in.write_rom_set(tmp_path, stand_in.PUBLISHED), "--json"
    )
    checks = {check["name"]: check for check in json.loads(out)["checks"]}
    assert (code, json.loads(out)["ok"], list(checks)) == (1, False, [STARTS, RUNS, KEEPS_RULES, *CLAIMS])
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


@needs("mame")
def test_doctor_reports_what_it_has_seen_when_it_is_stopped(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(
        Agreement, "__call__", lambda _, match: match.frames == 50 and signal.raise_signal(signal.SIGINT)
    )
    monkeypatch.chdir(tmp_path)
    _, out, _ = cli("doctor", "--game", "arcade", "--rom", stand_in.write_rom_set(tmp_path), "--minutes", 60)
    assert "For 50 frames" in out and KEEPS_RULES in out
