"""A made-up computer whose one window shows a game. Its clock is made up too, so nothing depends on keeping up."""

from threading import Event

import cv2

from wakka.bridge.ale import ACTIONS, load_rom
from wakka.bridge.grabber import Area
from wakka.bridge.keys import Keys, keys_in
from wakka.calibration import desktop as search
from wakka.game.direction import Direction
from wakka.play.loop import play_game
from wakka.play.setup import Setup
from wakka.screen.emulator import WindowEmulator
from wakka.screen.feed import Feed
from wakka.screen.opening import keys_to_try
from wakka.screen.window import GameWindow, KeyGate
from wakka.support.progress import notes

BORDER = 20


class Console:
    """The cartridge in an emulator that has `keys`. At a game's end it holds still, as ALE does."""

    frame_rate = 60

    def __init__(self, keys):
        self.keys = keys
        self.ale = load_rom(sticky=0)
        self._sticks = {keys.of(stick): stick for stick in Direction}

    def step(self, keys):
        if keys_in(self.keys.start) == keys:
            self.ale.reset_game()
        self.ale.act(ACTIONS[self._sticks.get(keys, Direction.NONE)])

    def picture(self):
        return self.ale.getScreenRGB().repeat(2, 1)


class Computer:
    """A clock, a grabber, a keyboard and the windows, around a `Console` or a `Cabinet`."""

    def __init__(self, monkeypatch, machine, grab_seconds=0.004):
        self.machine = machine
        self.grab_seconds = grab_seconds
        self.search_seconds = 0.5  # for a whole monitor
        self.now = 0.0
        self.frames = 0
        self.stop = Event()
        self.down = frozenset()
        self.pressed = []
        self.said = []
        self.window_title = "Some emulator"
        # Ways to interfere.
        self.menu = self.covered = self.closed = self.paused = lambda: False
        self.paint = lambda picture: picture
        self.arriving = lambda keys: keys
        self._screen = self._painted_at = None
        height, width, _ = machine.picture().shape
        self._monitor = Area(0, 0, width + 2 * BORDER, height + 2 * BORDER)
        monkeypatch.setattr(search, "time", self)
        monkeypatch.setattr(notes, "print", self.said.append)

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        while self.frames < self.machine.frame_rate * self.now:
            self.frames += 1
            if not self.paused():
                self.machine.step(self.arriving(self.down))

    def monitors(self):
        return [self._monitor]

    def grab(self, area):
        self.sleep(self.search_seconds if area is self._monitor else self.grab_seconds)
        if self._painted_at != self.frames:
            self._painted_at = self.frames
            picture = cv2.cvtColor(self.paint(self.machine.picture()), cv2.COLOR_RGB2BGRA)
            picture |= 255 * (self.covered() or self.closed())
            self._screen = cv2.copyMakeBorder(picture, *[BORDER] * 4, cv2.BORDER_CONSTANT)
        return self._screen[area.top : area.bottom, area.left : area.right].copy()

    def hold(self, keys):
        assert not (keys and self.menu())
        if keys - self.down:
            self.pressed.append("+".join(sorted(keys)))
        self.down = keys

    def users_modifiers(self):
        return set()

    def at(self, _point):
        return 2 if self.covered() or self.closed() else 1

    def listed(self):
        return [] if self.closed() else [1]

    def exists(self, window):
        return window in self.listed()

    def title(self, _window):
        return self.window_title

    def has_focus(self, _window):
        return True

    def is_grabbed(self):
        return self.menu()

    def close(self):
        pass

    def window(self, known=None, profile=None):
        """Without a profile, a maze must be in view."""
        feed = Feed(self, profile or search.find_live_game(self).profile, clock=self)
        gate = KeyGate(self, self)
        gate.aim(feed.area.centre)
        return GameWindow(feed, gate, keys_to_try(Keys(), known, feed.game), known, clock=self)

    def play(self, max_frames, spectators=(), seed=0, window=None):
        window = window or self.window()
        setup = Setup(
            window.feed.game, agent="paper", emulator="window", source="pixels", sticky=0.0, max_frames=max_frames
        )
        return play_game(setup, seed, spectators, WindowEmulator(setup, window))
