"""A game in a window, with its joystick and start switch. No key is down unless the game is in view."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import Popen
from typing import Any

import numpy as np

from ...bridge import checks
from ...bridge.ale_window import AleWindow, ale_window
from ...bridge.focus import open_focus
from ...bridge.grabber import Grabber, Image
from ...bridge.keyboard import Keyboard, open_keyboard
from ...bridge.keys import Keys
from ...bridge.stella import stella
from ...bridge.xvfb import virtual_display
from ...calibration.desktop import FoundGame, find_live_game
from ...calibration.finder import NO_GAME
from ...calibration.profile import Profile, default_path
from ...game.direction import Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ...game.points import LIVES
from ...game.state import Phase
from ...perception.grabs.scenery import BLANK_FRAME, Rect
from ...perception.reader import Reader
from ..outcome import Ending
from ..player import Player
from ..progress import notes
from ..screen.feed import Clock, Feed, Shot, Source, Trouble
from ..screen.key_delay import DelayEstimate
from ..screen.stopwatch import Stopwatch, handling
from . import Emulator

EMULATORS = ("ale", "stella")

# All in seconds.
MENTION = 3.0  # of trouble before the user hears of it: the game's own pauses are shorter
PATIENCE = 60.0  # of trouble before giving up
START_WAIT = 2.0
LAUNCH_WAIT = 60.0
STILL_WAIT = 2.0  # for a maze, on a screen where nothing moves
TITLE_WAIT = 35.0  # and on one that may be showing the title, which lasts about 26


@dataclass(frozen=True)
class WindowOptions:
    """Which game to use: one that we launch, or else one that is on the screen already."""

    launch: str | None = None
    keys: Keys = field(default_factory=Keys)
    region: Rect | None = None
    profile: Path | None = None
    mode: int = 0
    afresh: bool = False  # ignore the last profile saved


class WindowEmulator(Emulator):
    found: FoundGame  # the first
    own: AleWindow | None = None  # if the game runs in our own window
    shot: Shot  # the last observed

    def __init__(
        self, feed: Feed, keyboard: Keyboard, emulator: Popen[bytes] | None = None, clock: Clock = time
    ) -> None:
        self.feed, self.clock, self.keys = feed, clock, keyboard.keys
        self.source: Source = feed  # measurements may put our own window's RAM in its place
        self.delay = DelayEstimate(feed.profile.key_delay_ms)  # what is learnt of it carries over from game to game
        self.stopwatches: list[Stopwatch] = []  # one a game
        self._keyboard, self._emulator = keyboard, emulator
        self._troubled: float | None = None  # since when
        self._mentioned: Trouble | None = None

    def observe(self) -> Image | None:
        if shot := self.look():
            self.shot, self.elapsed = shot, shot.frames
        return shot.observation if shot else None

    def totals(self, games: int) -> dict[str, Any]:
        return handling(self.stopwatches[:games])

    def official(self, player: Player | None) -> Stopwatch:
        assert player
        self.stopwatches.append(Stopwatch(self, player))
        return self.stopwatches[-1]

    def close(self) -> None:
        self.hold(Direction.NONE)

    def picture(self) -> Image:
        return self.shot.observation

    def look(self, source: Source | None = None) -> Shot | None:
        """The next frame, or None if it is slow to come. Raises KeyboardInterrupt when asked to stop."""
        source = source or self.source
        shot = source.next()
        if self._keyboard.stop.is_set():
            self.hold(Direction.NONE)
            raise KeyboardInterrupt
        if not shot:
            self.hold(Direction.NONE if source.trouble else self.stick)
        self._report(source.trouble)
        return shot

    def hold(self, stick: Direction) -> None:
        """Call it only in answer to a shot."""
        self.stick = stick
        self._keyboard.hold(stick)

    def wait(self) -> Shot:
        while not (shot := self.look(self.feed)):
            pass
        return shot

    def ending(self, state: GameState) -> Ending | None:
        """After her last life ALE holds still, and other emulators show a black screen."""
        still = (self.feed.trouble and state.phase == Phase.DYING) or self.feed.blacked_out
        return Ending.GAME_OVER if state.phase == Phase.OVER or (state.lives <= 1 and still) else None

    def start(self, seed: int = 0) -> None:
        self.hold(Direction.NONE)
        for _ in range(3):
            while not (self.look(self.feed) or (self.feed.blacked_out and self.feed.has_focus())):
                pass
            self._keyboard.tap_start()
            deadline = self.clock.perf_counter() + START_WAIT
            while self.clock.perf_counter() < deadline:
                if (shot := self.look(self.feed)) and _is_new_game(Reader("pixels").read(shot.observation)):
                    return
        raise InputError(
            f"The key {self.keys.start!r} didn't start a game. Name the emulator's Game Reset key "
            "with --keys start=KEY, and run wakka doctor to see whether keys can be sent at all."
        )

    def _report(self, trouble: Trouble | None) -> None:
        now = self.clock.perf_counter()
        if not trouble:
            if self._mentioned:
                notes.print("The game is back.")
            self._troubled = self._mentioned = None
            return
        self._troubled = self._troubled or now
        cause = f"{trouble} {self.feed.detail}".strip()
        _check_running(self._emulator)
        if now - self._troubled > PATIENCE:
            raise InputError(f"{cause} Gave up after {PATIENCE:.0f} seconds.")
        if now - self._troubled > MENTION and trouble != self._mentioned:
            notes.print(f"{cause} No keys are sent until it is back.")
            self._mentioned = trouble


@contextmanager
def open_window_emulator(options: WindowOptions) -> Iterator[WindowEmulator]:
    """Launches or finds the game. All that it starts ends with the block."""
    if options.launch not in (None, *EMULATORS):
        raise InputError(f"There is no emulator called {options.launch!r}. Launch {' or '.join(EMULATORS)}.")
    checks.require(checks.screen_extra())
    usual = not (options.launch or options.afresh) and default_path().exists()
    path = options.profile or (default_path() if usual else None)
    saved = Profile.load(path) if path else None
    Reader("pixels").read(BLANK_FRAME)  # a running game wouldn't wait for its kernels to compile
    with ExitStack() as stack:
        if options.launch and checks.needs_virtual_display():
            stack.enter_context(virtual_display())
        checks.require(*checks.desktop_checks())
        keyboard = stack.enter_context(open_keyboard(options.keys))
        window = stack.enter_context(ale_window(options.keys, options.mode)) if options.launch == "ale" else None
        emulator = stack.enter_context(stella()) if options.launch == "stella" else window and window.process
        grabber = stack.enter_context(Grabber())
        found = saved and _where_saved(grabber, saved, options.region)
        if saved and not found:
            notes.print(f"The profile {path} is stale: no running game is where it says. Looking for the game afresh.")
        profile = saved if found else None
        found = found or _await_game(grabber, options.region, emulator, keyboard)
        feed = Feed(grabber, stack.enter_context(closing(open_focus())), profile or found.profile, options.region)
        feed.take_focus()
        opened = WindowEmulator(feed, keyboard, emulator)
        opened.found, opened.own = found, window
        notes.print(f"Found the game. Press {options.keys.stop.upper()} to stop.")
        yield opened


def _where_saved(grabber: Grabber, saved: Profile, region: Rect | None) -> FoundGame | None:
    try:
        found = find_live_game(grabber, region or saved.box)
    except InputError:
        return None
    return found if np.allclose(found.profile.box, saved.box, rtol=0, atol=1.5) else None


def _await_game(grabber: Grabber, region: Rect | None, emulator: Popen[bytes] | None, keyboard: Keyboard) -> FoundGame:
    start, said = time.monotonic(), False
    first = [grabber.grab(monitor) for monitor in grabber.monitors()]
    while not keyboard.stop.is_set():
        try:
            return find_live_game(grabber, region)
        except InputError as error:
            _check_running(emulator)
            waited = time.monotonic() - start
            if waited > (LAUNCH_WAIT if emulator else TITLE_WAIT):
                raise
            if not emulator and waited > STILL_WAIT and not said:
                still = all(map(np.array_equal, first, map(grabber.grab, grabber.monitors())))
                if still or not str(error).startswith(NO_GAME):
                    raise
                notes.print("No maze is in view yet. Waiting, in case the game is showing its title.")
                said = True
        time.sleep(0.2)
    raise KeyboardInterrupt


def _check_running(emulator: Popen[bytes] | None) -> None:
    if emulator and emulator.poll() is not None:
        raise InputError(f"The emulator has closed, with exit code {emulator.returncode}. Launch it again.")


def _is_new_game(state: GameState) -> bool:
    """The demonstration has no spare lives."""
    return state.score == 0 and state.lives == LIVES
