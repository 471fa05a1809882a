"""`GameWindow`: an emulator's window, from which frames come and to which keys go."""

import time
from enum import StrEnum

from ..bridge.ale_window import AleWindow
from ..bridge.desktops import Point, Windows
from ..bridge.emulators import EmulatorClosed, KnownEmulator, Launched, takes_coins
from ..bridge.keyboard import Keyboard
from ..bridge.keys import Keys, keys_in
from ..bridge.mame import MameWindow
from ..calibration.desktop import FoundGame
from ..game.direction import Direction
from ..game.errors import InputError
from ..support.progress import notes
from .feed import Clock, Feed, Shot, Source, Trouble
from .timeline import Timeline

# All in seconds.
PATIENCE = 60.0  # with any trouble, before giving up
TAP = 0.15  # an emulator reads its keys once a frame, and less often on a busy machine
LONGEST_CARTRIDGE_PAUSE = 3.0  # the user hears of trouble only once it outlasts the game's own pauses
LONGEST_INTERMISSION = 25.0
REOPENING = 1.5  # in which an emulator may replace its window, as for another zoom

NAME_THE_KEYS = "Name the emulator's joystick keys with --keys, and take your hands off them."


class Obstacle(StrEnum):
    """The reasons why a key would go astray, in words for the user."""

    UNFOCUSED = "The game's window doesn't have the focus: click it."
    GRABBED = "A menu or another program holds the keyboard: close it."
    MODIFIER = "Alt, Ctrl or the system key is down: let go of it, or press it once if it has stuck."


class KeyGate:
    """The one way by which keys reach the game. It lets none down that would be modified, or go to another program."""

    def __init__(self, keyboard: Keyboard, windows: Windows) -> None:
        self.stop = keyboard.stop
        self.obstacle: Obstacle | None = None  # as of the last `hold`
        self._keyboard = keyboard
        self._windows = windows
        self._window = 0
        self.title = ""  # the window's, when it was aimed at
        self._point = (0, 0)
        self.is_shut = False  # if so, no key gets through, and nothing is an obstacle

    def aim(self, point: Point) -> None:
        """Take the window at `point` for the game's. Call this while the game is in view there."""
        self._window = self._windows.at(point)
        self._point = point
        self.title = self._windows.title(self._window)

    def hold(self, keys: frozenset[str] = frozenset()) -> None:
        """Hold just these keys, or none if there is an obstacle."""
        if self.is_shut:
            return
        self.obstacle = self._find_obstacle()
        self._keyboard.hold(frozenset() if self.obstacle else keys)

    def take_focus(self) -> None:
        if not self._windows.has_focus(self._window):
            self._windows.give_focus(self._window)

    @property
    def in_front(self) -> bool:
        """Whether no other window covers the point aimed at."""
        return self._windows.at(self._point) == self._window

    @property
    def has_closed(self) -> bool:
        """Whether the window is gone, and none with its title has taken its place."""
        windows = self._windows
        return not (windows.exists(self._window) or (self.title and self.title in map(windows.title, windows.listed())))

    def _find_obstacle(self) -> Obstacle | None:
        if not self._windows.has_focus(self._window):
            return Obstacle.UNFOCUSED
        if self._windows.is_grabbed():
            return Obstacle.GRABBED
        return Obstacle.MODIFIER if self._keyboard.users_modifiers() else None


class GameWindow:
    """An emulator's window. No key is down unless the game is in view and would get it.

    `key_choices` are the keys to try in turn, as it may not be known which of them start a game.
    """

    found: FoundGame  # where the game was first seen
    shared_ram: AleWindow | MameWindow | None = None  # only for measuring latency
    shot: Shot  # the latest
    patience = PATIENCE  # seconds for which the game may be out of reach

    def __init__(
        self,
        feed: Feed,
        gate: KeyGate,
        key_choices: list[Keys],
        known: KnownEmulator | None = None,
        launched: Launched | None = None,
        clock: Clock = time,
    ) -> None:
        self.feed = feed
        self.source: Source = feed  # to measure latency, the RAM may take its place
        self.gate = gate
        self.key_choices = key_choices
        self.known = known
        self.clock = clock
        self.coin_operated = takes_coins(feed.game)
        self.stick = Direction.NONE
        self.timeline = Timeline(feed)  # of the latest game
        self.prefer(key_choices[0])
        self._launched = launched
        self._away_since: float | None = None
        self._troubled_since: float | None = None
        self._reported: str | None = None

    @property
    def seconds_away(self) -> float:
        """The time for which the game has been out of view or frozen."""
        return 0.0 if self._away_since is None else self.clock.perf_counter() - self._away_since

    @property
    def between_games(self) -> bool:
        """Whether the game's own window is black but for a few things. On the cartridge, those move."""
        return self.feed.dark and (self.feed.moving or self.coin_operated) and self.gate.in_front

    def prefer(self, keys: Keys) -> None:
        """Steer with these keys from now on, and try them first when a game is to start."""
        self.keys = keys
        self.key_choices = [keys, *(other for other in self.key_choices if other != keys)]
        self._keys_by_stick = [keys.of(stick) for stick in Direction]

    def look(self, source: Source | None = None) -> Shot | None:
        """Return the next frame, or None if it is slow to come. Raise KeyboardInterrupt when asked to stop.

        Frames keep coming while keys can't be sent, so that a game which ends meanwhile is seen to end.
        """
        source = source or self.source
        was_away = source.trouble
        shot = source.next()
        if self.gate.stop.is_set():
            self.hold(Direction.NONE)
            raise KeyboardInterrupt
        if shot:
            self.shot = shot
            if was_away:
                self.gate.aim(self.feed.area.centre)
        else:
            self.hold(Direction.NONE if source.trouble or source.stalled else self.stick)
        self._away_since = (self._away_since or self.clock.perf_counter()) if source.trouble else None
        if source.trouble and not self.feed.moving and not self.between_games and self.gate.in_front:
            self.feed.stop_clock()  # the emulator is paused, or shows a menu
        self._report(source.trouble)
        return shot

    def hold(self, stick: Direction) -> None:
        """Hold the joystick's keys. Call this in answer to each shot, or they come up."""
        self.stick = stick
        self.gate.hold(self._keys_by_stick[stick])

    def tap(self, chord: str) -> None:
        self.gate.hold(keys_in(chord))
        self.clock.sleep(TAP)
        self.hold(Direction.NONE)

    def remedy_for_ignored_keys(self, usual: str = NAME_THE_KEYS) -> str:
        """Return `usual`, after a likelier remedy if this emulator is known to ignore keys unless we launch it."""
        likelier = self.known.ignored_keys_remedy() if self.known and not self._launched else None
        return f"{likelier} If that doesn't help: {usual}" if likelier else usual

    def _report(self, trouble: Trouble | None) -> None:
        """Tell the user of whatever keeps the keys up for long, and in the end give up."""
        cause = trouble or self.gate.obstacle
        if not cause:
            if self._reported:
                notes.print("Playing on.")
            self._troubled_since = self._reported = None
            return
        if self._launched:
            self._launched.check_running()
        now = self.clock.perf_counter()
        self._troubled_since = self._troubled_since or now
        seconds = now - self._troubled_since
        if trouble and seconds > REOPENING and self.gate.has_closed:
            raise EmulatorClosed("The game's window has closed. Open it again.")
        message = f"{cause} {self.feed.search_failure}".strip()
        if seconds > self.patience:
            raise InputError(f"{message} Gave up after {self.patience:.0f} seconds.")
        usual_pause = LONGEST_INTERMISSION if trouble and self.coin_operated else LONGEST_CARTRIDGE_PAUSE
        if seconds > usual_pause and cause != self._reported:
            notes.print(f"{message} Meanwhile no keys are sent.")
            self._reported = cause
