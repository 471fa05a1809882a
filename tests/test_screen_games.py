"""Whole games of the cartridge in a made-up window."""

import json
from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from computer import Computer, Console

from wakka.bridge.ale import load_rom
from wakka.bridge.emulators import MAME
from wakka.bridge.keys import Keys
from wakka.calibration.desktop import find_live_game
from wakka.calibration.profile import Profile
from wakka.cli.terminal import commentary
from wakka.evaluation.summary import result_of
from wakka.game.direction import Direction
from wakka.game.errors import InputError
from wakka.game.state import Phase
from wakka.perception import Reader
from wakka.perception.atari.rectifier.scenery import dot_places
from wakka.play.loop import play_game
from wakka.play.outcome import Ending, Untrustworthy
from wakka.play.setup import Setup
from wakka.screen import opening, starting
from wakka.screen.emulator import WindowEmulator
from wakka.screen.key_trial import measure_key_delay
from wakka.screen.starting import start_game


@pytest.fixture
def in_mid_game(monkeypatch):
    """Makes a computer whose emulator has these keys."""

    def make(keys="start=enter"):
        computer = Computer(monkeypatch, Console(Keys.parse(keys)))
        computer.sleep(5)
        return computer

    return make


def true_state(computer):
    return Reader("ram").read(computer.machine.ale.getRAM())


def test_an_unknown_emulator_is_tried_only_as_far_as_its_start_key_and_a_menu_is_waited_out(in_mid_game):
    computer = in_mid_game("start=2")
    computer.menu = lambda: 14 < computer.now < 18
    game = computer.play(700)
    assert computer.pressed[:2] == ["enter", "2"]
    assert "enter+shift" not in computer.pressed
    assert (game.ending, game.score > 60) == (Ending.FRAME_LIMIT, True)
    assert game.handling["frames_without_keys"] == pytest.approx(240, abs=5)
    assert game.handling["void"].startswith("No keys could be sent in 2")
    assert [words.split()[1] for words in computer.said] == ["menu", "on."]


def test_no_function_key_is_guessed_and_the_start_key_is_asked_for(in_mid_game, monkeypatch):
    monkeypatch.setattr(starting, "START_WAIT", 0.1)
    computer = in_mid_game("start=f2")
    with pytest.raises(InputError, match=r"'enter' or '2'.*--keys start=KEY.*doesn't guess F2"):
        computer.play(600)
    assert set(computer.pressed) == {"enter", "2", "enter+shift"}


@pytest.mark.parametrize("platform", ["win32", "linux"])
def test_a_users_mame_that_ignores_keys_on_windows_has_its_flag_named(in_mid_game, monkeypatch, platform):
    monkeypatch.setattr(starting, "START_WAIT", 0.1)
    monkeypatch.setattr("wakka.bridge.emulators.sys", SimpleNamespace(platform=platform))
    computer = in_mid_game("start=2")
    computer.arriving = lambda _: frozenset()
    with pytest.raises(InputError, match="No new game") as error:
        start_game(computer.window(MAME))
    assert ("-keyboardprovider dinput" in str(error.value)) == (platform == "win32")


def test_one_frame_of_a_new_game_is_no_start_and_the_key_is_pressed_again(in_mid_game):
    computer = in_mid_game("start=2")
    window = computer.window(MAME)
    fresh = Console(Keys()).picture()
    computer.arriving = lambda keys: keys if len(computer.pressed) > 1 else frozenset()
    computer.paint = lambda picture: fresh if computer.frames % 20 == 0 and len(computer.pressed) < 2 else picture
    start_game(window)
    assert computer.pressed == ["2", "2"]
    assert (true_state(computer).phase, true_state(computer).score) == (Phase.INTRO, 0)


def test_keys_that_do_not_steer_her_give_the_cause_and_no_score(in_mid_game, capsys):
    computer = in_mid_game("up=w,left=a,down=s,right=d,start=enter")
    with pytest.raises(Untrustworthy, match="doesn't answer the key"), commentary(json=True) as commentator:
        computer.play(900, [commentator])
    assert capsys.readouterr().out == ""


class Rightward:
    def decide(self, state):
        return Direction.RIGHT if state.phase == Phase.PLAY else Direction.NONE


def test_a_press_that_is_lost_is_made_again(in_mid_game):
    def without_lost_press(keys):
        """The first press of an arrow never arrives, however long it is held."""
        if keys == {"right"} and not lost:
            lost.append(len(computer.pressed))
        return frozenset() if lost == [len(computer.pressed)] else keys

    lost = []
    computer = in_mid_game()
    computer.arriving = without_lost_press
    window = computer.window()
    setup = Setup(agent=f"{__name__}:Rightward", emulator="window", source="pixels", sticky=0.0, max_frames=420)
    play_game(setup, 0, (), WindowEmulator(setup, window))
    assert computer.pressed[lost[0] - 1 :] == ["right", "right"]
    assert true_state(computer).pacman[0] > 88


def test_keys_are_not_blamed_for_what_is_misread_before_she_may_move(in_mid_game):
    def with_a_jumping_ghost(picture):
        if computer.frames % 24 == 0 and true_state(computer).phase == Phase.INTRO:
            picture[50:62, 140:180] = np.roll(picture[50:62, 140:180], 8, 1)
        return picture

    computer = in_mid_game()
    computer.paint = with_a_jumping_ghost
    setup = Setup(agent="influence", emulator="window", source="pixels", sticky=0.0, max_frames=400)
    game = play_game(setup, 0, (), WindowEmulator(setup, computer.window()))
    assert (game.ending, game.score > 60) == (Ending.FRAME_LIMIT, True)


def test_a_maze_whose_game_cannot_be_read_gives_no_score(in_mid_game):
    def without_actors(picture):
        picture[:172] = first[:172]
        picture[14:21, 16:24] = (228, 111, 111) if computer.frames // 2 % 2 else (0, 28, 136)  # a pill still blinks
        return picture

    computer = in_mid_game()
    first = load_rom().getScreenRGB().repeat(2, 1)
    computer.paint = without_actors
    with pytest.raises(Untrustworthy, match=r"can't be read|doesn't answer"):
        computer.play(900)


def test_a_game_that_ends_under_cover_is_not_mixed_up_with_the_next(in_mid_game):
    def covered():
        if 13.5 < computer.now < 14.5:
            computer.machine.ale.reset_game()
        return 13 < computer.now < 17

    computer = in_mid_game()
    computer.covered = covered
    with pytest.raises(Untrustworthy, match="ended while it was out of view"):
        computer.play(900)


def test_one_frame_of_white_walls_clears_no_level(in_mid_game):
    def flash(picture):
        if computer.frames % 100 == 0:
            picture[: len(dots)][dots] = (0, 28, 136)
            picture[:172][(picture[:172] == (228, 111, 111)).all(2)] = 214
        return picture

    def note(match):
        whites.append((match.emulator.picture() == 214).all(2).sum())

    computer = in_mid_game()
    window = computer.window()
    computer.paint = flash
    whites = []
    dots = dot_places().repeat(2, 1)
    game = computer.play(450, [note], window=window)
    assert max(whites) > 5000  # so the reader was shown such a frame
    assert (game.ending, game.levels, game.handling["void"]) == (Ending.FRAME_LIMIT, 0, None)


@pytest.mark.long
@pytest.mark.parametrize("ending", ["holds still", "shows its title"])
def test_a_game_ends_with_its_last_life_and_not_at_a_dark_frame_before(in_mid_game, ending):
    def paint(picture):
        over = ale.game_over() and ending == "shows its title"
        if over or (ale.lives() == 1 and computer.frames % 50 == 0):
            picture[:] = 0
            picture[100:108, computer.frames % 300 :][:, :16] = 200  # a ghost goes by
        return picture

    computer = in_mid_game()
    ale = computer.machine.ale
    computer.grab_seconds = 0.016
    computer.paint = paint
    game = computer.play(0, [lambda match: match.frames < 20 and ale.setRAM(123, 0)])  # no spare lives
    assert (game.ending, ale.game_over()) == (Ending.GAME_OVER, True)
    assert game.score == true_state(computer).score


@pytest.mark.long
def test_an_emulator_that_keeps_perfect_time_plays_another_game_on_each_seed(in_mid_game):
    def her_path(seed):
        computer = in_mid_game()
        computer.grab_seconds = 0.008
        path = []
        computer.play(360, [lambda _: path.append(true_state(computer).pacman)], seed)
        return tuple(path[-30:])

    paths = [her_path(seed) for seed in (0, 0, 1, 2, 3)]
    assert paths[0] == paths[1]
    assert len(set(paths)) == 4


@pytest.mark.parametrize("grab_seconds", [0.05, 0.45])
def test_a_starved_game_is_void_and_stays_out_of_the_mean(in_mid_game, grab_seconds):
    computer = in_mid_game()
    computer.grab_seconds = grab_seconds
    game = computer.play(600)
    dropped, frames = game.handling["dropped_frames"], game.handling["frames_in_play"]
    assert game.as_dict()["void"].startswith(f"{dropped} of {frames} frames in play were dropped: this machine was")
    assert result_of(Setup(), [game], planned=1)["mean"] is None


@pytest.mark.parametrize(("grab_seconds", "measured"), [(0.008, True), (0.09, False)])
def test_a_starved_calibration_gives_no_key_delay(in_mid_game, grab_seconds, measured):
    computer = in_mid_game()
    window = computer.window()
    computer.machine.ale.reset_game()
    computer.sleep(4)
    computer.grab_seconds = grab_seconds
    delay = measure_key_delay(window)
    assert (15 < delay < 70) if measured else (delay is None)


@pytest.mark.parametrize(("moved", "key_delay_ms"), [(0, 77), (9, None)])
def test_a_profile_is_used_though_the_title_is_up_and_is_stale_only_if_the_game_has_moved(
    in_mid_game, monkeypatch, tmp_path, moved, key_delay_ms
):
    def title_at_first(picture):
        if computer.now < 30:
            picture[:] = 0
            picture[100:108, computer.frames % 300 :][:, :16] = 200
        return picture

    computer = in_mid_game()
    profile = find_live_game(computer).profile
    saved = profile.model_copy(update={"key_delay_ms": 77, "box": tuple(np.add(profile.box, moved).tolist())})
    saved.save(tmp_path / "profile.json")
    computer.paint = title_at_first
    computer.search_seconds = 3
    computer.machine.ale.reset_game()
    computer.machine.step = lambda _: computer.now > 27 and computer.machine.ale.act(0)
    monkeypatch.setattr(opening.checks, "desktop_checks", list)
    monkeypatch.setattr(opening, "open_keyboard", lambda _: nullcontext(computer))
    monkeypatch.setattr(opening, "Grabber", lambda: nullcontext(computer))
    monkeypatch.setattr(opening, "open_windows", lambda: computer)
    monkeypatch.setattr(opening, "wait_for_game", partial(opening.wait_for_game, clock=computer))
    with opening.open_game_window(opening.WindowOptions(profile=tmp_path / "profile.json")) as window:
        assert window.feed.profile.key_delay_ms == key_delay_ms
    assert "may be showing its title" in computer.said[0]
    assert any("stale" in words for words in computer.said) == bool(moved)


def test_a_void_delay_is_named_and_leaves_the_one_that_was_measured(in_mid_game, monkeypatch, cli, tmp_path):
    found = find_live_game(in_mid_game())
    path = tmp_path / "profile.json"
    found.profile.model_copy(update={"key_delay_ms": 77}).save(path)
    monkeypatch.setattr("wakka.screen.key_trial.calibrate_live", lambda _: found)
    assert "delay is void" in cli("calibrate", "--profile", path)[1]
    result = json.loads(cli("calibrate", "--profile", path, "--json")[1])
    assert (result["key_delay_ms"], "too busy" in result["void"]) == (None, True)
    assert Profile.load(path).key_delay_ms == 77


@pytest.mark.parametrize("name", ["notes.json", "notes-found.png"])
def test_calibrate_refuses_a_file_of_the_users_before_it_looks_for_the_game(cli, tmp_path, name):
    (tmp_path / name).write_text('{"format": 1}')
    code, _, errors = cli("calibrate", "--profile", tmp_path / "notes.json")
    assert (code, f"{name} would overwrite" in errors) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, '{"format": 1}')]
