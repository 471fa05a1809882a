"""Screen play without a screen: made-up desktops, clocks and delays."""

from collections import deque
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from wakka.bridge.ale import ACTIONS, load_rom
from wakka.bridge.grabber import Area
from wakka.calibration import desktop as search
from wakka.cli.app import build
from wakka.game.direction import LEFT, RIGHT
from wakka.game.errors import InputError
from wakka.perception import Reader
from wakka.perception.tracker.key_delay import DelayEstimate, Reversals
from wakka.screen.feed import Feed, Trouble
from wakka.screen.starting import first_moves
from wakka.screen.watchers import Debounced


@cache
def frames():
    ale = load_rom(sticky=0)
    return [(ale.act(0), cv2.cvtColor(ale.getScreenRGB(), cv2.COLOR_RGB2BGRA))[1] for _ in range(400)][280:]


class Desktop:
    """A grabber and a clock. The game is on a Retina monitor, left of and above the main one."""

    def __init__(self, monkeypatch):
        self.now, self.frozen_at, self.place, self.twin = 0.0, None, (40, 30), "still"
        monkeypatch.setattr(search, "time", self)

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def monitors(self):
        return [Area(0, 0, 400, 300), Area(-300, -50, 0, 150)]

    def grab(self, area):
        retina = area.left < 0
        number = int(60 * (self.now if self.frozen_at is None else self.frozen_at)) % len(frames())
        screen = np.full((400, 600, 4), 90, np.uint8)
        if place := self.place if retina else (20, 20):
            frame = frames()[number if retina or self.twin == "live" else 0]
            screen[place[1] : place[1] + 210, place[0] : place[0] + 320] = frame.repeat(2, 1)
        left, top, right, bottom = np.add(area, (300, 50, 300, 50)) * 2 if retina else area
        return screen[top:bottom, left:right].copy()


@pytest.fixture
def desktop(monkeypatch):
    return Desktop(monkeypatch)


def test_the_live_game_is_told_from_a_still_picture_on_any_monitor(desktop):
    profile = search.find_live_game(desktop).profile
    assert profile.box == pytest.approx((-280, -34.5, -120, 51), abs=0.5)
    assert profile.scale == 2


def test_two_live_games_or_none_are_named(desktop):
    desktop.twin = "live"
    with pytest.raises(InputError, match=r"2 running games.*--region"):
        search.find_live_game(desktop)
    assert search.find_live_game(desktop, (-300, -50, 0, 150)).profile.scale == 2
    desktop.frozen_at = 0
    with pytest.raises(InputError, match="still picture"):
        search.find_live_game(desktop)


@pytest.mark.parametrize(
    ("name", "away", "back", "trouble"),
    [
        ("frozen_at", 0.5, None, Trouble.FROZEN),
        ("place", None, (200, 120), Trouble.LOST),
    ],
)
def test_frames_stall_within_a_third_of_a_second_and_the_trouble_passes(desktop, name, away, back, trouble):
    feed = Feed(desktop, search.find_live_game(desktop).profile, clock=desktop)
    assert [feed.next().frames for _ in range(10)][3:] == [1] * 7
    desktop.sleep(4 / 60)
    assert feed.next().frames == 4
    setattr(desktop, name, away)
    start = desktop.now
    while not feed.stalled and desktop.now < start + 1:
        feed.next()
    assert desktop.now - start < 0.33  # which is when the keys come up
    while not feed.trouble and desktop.now < start + 1:
        feed.next()
    assert feed.trouble == trouble
    assert not any(feed.next() for _ in range(3))
    setattr(desktop, name, back)
    assert any(feed.next() for _ in range(20))
    assert feed.trouble is None


def test_grabs_that_wait_for_the_monitors_refresh_lose_no_frames(desktop):
    def grab_as_windows_does(area):
        desktop.now = (int(60 * desktop.now) + 1.01) / 60
        return grab(area)

    feed = Feed(desktop, search.find_live_game(desktop).profile, clock=desktop)
    grab, desktop.grab, counted = desktop.grab, grab_as_windows_does, []
    for thinking in [0.001, 0.012, 0.025] * 6:
        desktop.sleep(thinking)
        counted.append(feed.next().frames)
    assert counted[3:] == [1, 1, 2] * 5


@pytest.mark.parametrize("delay", [0, 1, 2, 3, 4, 9])
def test_the_delay_estimate_follows_her_responses(delay):
    ale, reader, reversals, estimate = load_rom(sticky=0), Reader("ram"), Reversals(), DelayEstimate.in_real_time(200)
    late = deque([ale.getRAM()], maxlen=delay + 1)
    for frame in range(1500):
        seen = reader.follow(late[0])
        if response := reversals.seen(seen, 1, frame / 60):
            estimate.add(response)
        stick = LEFT if frame // 21 % 2 else RIGHT
        reversals.sent(stick, seen, frame / 60)
        ale.act(ACTIONS[stick])
        late.append(ale.getRAM())
    assert estimate.frames == delay


def test_an_emulators_least_delay_only_raises_the_estimate():
    assert DelayEstimate.in_real_time(0, least=2).frames == 2
    assert DelayEstimate.in_real_time(125, least=2).frames == 6


@given(st.lists(st.tuples(st.integers(1, 2), st.integers(1, 30), st.floats(0.001, 5)), max_size=8))
def test_no_frame_or_two_change_a_debounced_value_however_seldom_frames_come(bursts):
    value = Debounced("play")
    now = 0.0
    for misread, right, gap in bursts:
        for reading in ["over"] * misread + ["play"] * right:
            now += gap
            for _ in range(3):  # the same frame, asked about again
                value.update(reading, now)
            assert value.value == "play"


def test_a_debounced_value_follows_a_reading_that_lasts_half_a_second():
    value = Debounced("play")
    values = []
    for frame in range(60):
        value.update("over", frame / 60)
        values.append(value.value)
    assert values == ["play"] * 30 + ["over"] * 30
    assert value.age == pytest.approx(59 / 60)


def test_seeds_in_a_row_have_different_first_moves_that_last_under_a_second():
    moves = [tuple(first_moves(seed)) for seed in range(1000, 1899)]
    assert len(set(moves)) == len(moves)
    assert max(map(len, moves)) < 60
    assert first_moves(0) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--source screen", "There is no display"),
        ("--launch stella --watch", "no display to open a window on"),
        ("--source ram --launch stella", "is for --source screen"),
        ("--launch z26", "no emulator called"),
        ("--launch stella --keys stop=f2", "two roles"),
        ("--source screen --keys up=down", "two roles"),
        ("--source screen --profile missing.json", "Can't read the profile"),
    ],
)
def test_bad_options_are_named(options, message, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.delenv("XDG_SESSION_TYPE", raising=False)
    error = CliRunner().invoke(build(("play",)), ["play", "--agent", "paper", *options.split()]).exception
    assert isinstance(error, InputError)
    assert message in str(error)
