"""Whole games in a made-up window: the cartridge, run by a made-up clock, so that nothing depends on keeping up."""

from threading import Event

import cv2
import pytest

from wakka.bridge.ale import ACTIONS, load_rom
from wakka.bridge.grabber import Area
from wakka.bridge.keys import Keys, keys_in
from wakka.calibration import desktop as search
from wakka.cli.commentary import commentary
from wakka.game.direction import Direction
from wakka.game.errors import InputError
from wakka.play.loop import play_game
from wakka.play.outcome import Ending, Untrustworthy
from wakka.play.setup import Setup
from wakka.screen.controls import Controls
from wakka.screen.emulator import WindowEmulator
from wakka.screen.feed import Feed
from wakka.screen.opening import keys_to_try
from wakka.support.progress import notes


class Computer:
    """A clock, a grabber, a keyboard and the windows. Its emulator has `keys`, and starts in mid-game."""

    def __init__(self, monkeypatch, keys):
        monkeypatch.setattr(search, "time", self)
        self.keys, self.ale, self.stop = keys, load_rom(sticky=0), Event()
        self.now, self.frames, self.down, self.pressed, self.said = 0.0, 0, frozenset(), [], []
        monkeypatch.setattr(notes, "print", self.said.append)
        self.menu = self.covered = lambda: False
        self.paint = lambda frame: frame
        self.sleep(6)

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        while self.frames < 60 * self.now:
            self.frames += 1
            if self.ale.game_over() or keys_in(self.keys.start) == self.down:
                self.ale.reset_game()
            stick = next((stick for stick in Direction if self.keys.of(stick) == self.down), Direction.NONE)
            self.ale.act(ACTIONS[stick])

    def monitors(self):
        return [Area(0, 0, 360, 250)]

    def grab(self, area):
        self.sleep(0.004)
        frame = cv2.cvtColor(self.paint(self.ale.getScreenRGB()), cv2.COLOR_RGB2BGRA).repeat(2, 1)
        screen = cv2.copyMakeBorder(frame | 255 * self.covered(), 20, 20, 20, 20, cv2.BORDER_CONSTANT)
        return screen[area.top : area.bottom, area.left : area.right].copy()

    def hold(self, keys):
        assert not (keys and self.menu())
        self.pressed += ["+".join(sorted(keys))] if keys - self.down else []
        self.down = keys

    def users_modifiers(self):
        return set()

    def at(self, _point):
        return 1

    def has_focus(self, _window):
        return True

    def is_grabbed(self):
        return self.menu()

    def play(self, max_frames, spectators=()):
        feed = Feed(self, search.find_live_game(self).profile, clock=self)
        choices = keys_to_try(Keys(), None, "atari")
        window = WindowEmulator(feed, Controls(self, self), choices, clock=self)
        return play_game(Setup(agent="paper", source="pixels", max_frames=max_frames), 0, spectators, window)


def test_an_unknown_emulator_is_tried_only_as_far_as_its_start_key_and_a_menu_is_waited_out(monkeypatch):
    computer = Computer(monkeypatch, Keys(start="2"))
    computer.menu = lambda: 14 < computer.now < 18
    game = computer.play(700)
    assert computer.pressed[:2] == ["enter", "2"]
    assert not {"enter+shift", "f2", "f12"} & set(computer.pressed)
    assert (game.ending, game.score > 60) == (Ending.FRAME_LIMIT, True)
    assert game.handling["frames_without_keys"] == pytest.approx(240, abs=5)
    assert [words.split()[1] for words in computer.said] == ["menu", "on."]


def test_a_start_key_that_nobody_knows_is_asked_for(monkeypatch):
    monkeypatch.setattr("wakka.screen.starting.START_WAIT", 0.1)
    with pytest.raises(InputError, match=r"'enter' or '2'.*--keys start=KEY"):
        Computer(monkeypatch, Keys(start="r")).play(600)


def test_keys_that_do_not_steer_her_give_the_cause_and_no_score(monkeypatch, capsys):
    computer = Computer(monkeypatch, Keys.parse("up=w,left=a,down=s,right=d,start=enter"))
    with pytest.raises(Untrustworthy, match="doesn't answer the key"), commentary(json=True) as commentator:
        computer.play(900, [commentator])
    assert capsys.readouterr().out == ""


def test_a_maze_whose_game_cannot_be_read_gives_no_score(monkeypatch):
    def without_actors(frame):
        frame[:172] = first[:172]
        frame[14:21, 8:12] = (228, 111, 111) if computer.frames // 2 % 2 else (0, 28, 136)  # a pill still blinks
        return frame

    computer = Computer(monkeypatch, Keys(start="enter"))
    first = load_rom().getScreenRGB()
    computer.paint = without_actors
    with pytest.raises(Untrustworthy, match=r"can't be read|doesn't answer"):
        computer.play(900)


def test_a_game_that_ends_under_cover_is_not_mixed_up_with_the_next(monkeypatch):
    def covered():
        if 13.5 < computer.now < 14:
            computer.ale.reset_game()
        return 13 < computer.now < 17

    computer = Computer(monkeypatch, Keys(start="enter"))
    computer.covered = covered
    with pytest.raises(Untrustworthy, match="ended while it was out of view"):
        computer.play(900)
