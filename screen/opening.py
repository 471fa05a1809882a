"""Launches an emulator or finds one, and opens all that playing in its window takes."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np

from ..bridge import checks
from ..bridge.ale import cartridge
from ..bridge.ale_window import AleWindow, ale_window, room_beside
from ..bridge.desktops import Windows, open_windows
from ..bridge.displays import display_for_launch
from ..bridge.emulators import KNOWN, LAUNCHED, OUR_WINDOW, KnownEmulator, Launched, launch, recognise, takes_coins
from ..bridge.grabber import Area, Grabber, Image
from ..bridge.keyboard import open_keyboard
from ..bridge.keys import FUNCTION_KEYS, Keys, keys_in
from ..bridge.mame import SHARE_RAM, MameWindow
from ..calibration.desktop import FoundGame, find_live_game
from ..calibration.finder import CoveredError, NoGameError, OffScreenError, StillError
from ..calibration.profile import Profile, default_path
from ..game.direction import Direction
from ..game.errors import InputError
from ..perception.reader import Reader
from ..perception.rectifier import Rect
from ..perception.tracker import Tracker
from ..simulator import step
from ..support.progress import notes
from .feed import Clock, Feed
from .window import PATIENCE, GameWindow, KeyGate


@dataclass(frozen=True)
class WindowOptions:
    """Which game to use: one that we launch, or else one that is on the screen already."""

    launch: str | None = None
    keys: Keys = field(default_factory=Keys)
    region: Rect | None = None
    profile: Path | None = None
    mode: int = 0
    ignore_saved_profile: bool = False
    game: str | None = "atari"  # None for whichever is on the screen
    rom: Path | None = None  # the folder that holds the arcade's ROM set
    share_ram: bool = False  # have MAME share it, as our own window always does
    sends_keys: bool = True
    beside: Area | None = None  # where the user's own game is, which the one that we launch must not cover


@contextmanager
def open_game_window(options: WindowOptions) -> Iterator[GameWindow]:
    """Yields the window once its maze has been found. All that it starts ends with the block."""
    game = options.game or "atari"
    known = _emulator_to_launch(options.launch, game) if options.launch else None
    keys = options.keys.filled_from(known.keys[game]) if known else options.keys
    checks.require(checks.screen_extra())
    profile_path = _profile_path(options)
    saved = Profile.load(profile_path) if profile_path else None
    _compile_kernels(game)
    with ExitStack() as stack:
        if known:
            stack.enter_context(display_for_launch(keys.sent, notes.print))
        checks.require(*checks.desktop_checks())
        keyboard = stack.enter_context(open_keyboard(keys if options.sends_keys else keys.only_stop))
        grabber = stack.enter_context(Grabber())
        windows = stack.enter_context(closing(open_windows()))
        # Only our own window can be told where to open.
        place = room_beside(options.beside, grabber.monitors()) if options.beside and known == OUR_WINDOW else None
        if options.beside and not place:
            wait_until_put_away(options.beside, windows, keyboard.stop)
        launched, shared_ram = stack.enter_context(_launched(known, game, keys, options, place))

        region = place or options.region
        found = GameFinder(grabber, windows, region, options.game).wait(saved, launched, keyboard.stop)
        if saved and not is_where_saved(found.profile, saved):
            notes.print(f"The profile {profile_path} is stale: the game is not where it says. Playing without it.")
            saved = None
        feed = Feed(grabber, saved or found.profile, region)
        gate = KeyGate(keyboard, windows)
        gate.aim(feed.centre)
        gate.take_focus()

        known = known or recognise(gate.title)
        window = GameWindow(feed, gate, keys_to_try(keys, known, feed.game), known, launched)
        window.found = found
        window.shared_ram = shared_ram
        where = f" in {known.name}" if known else ""
        notes.print(f"Found the game{where}. Press {keys.stop.title()} to stop.")
        yield window


def keys_to_try(users: Keys, known: KnownEmulator | None, game: str) -> list[Keys]:
    """The user's keys, completed with this emulator's or, if it is unknown, with each harmless guess in turn."""
    if known and game in known.keys:
        return [users.filled_from(known.keys[game])]
    guesses = [each.keys[game] for each in KNOWN if game in each.keys]
    choices = []
    for guess in filter(_is_harmless, guesses):
        with suppress(InputError):  # the user has given that key another role
            choices.append(users.filled_from(guess))
    if not choices:
        raise InputError("The usual keys for starting a game have other roles. Name them with --keys.")
    return list(dict.fromkeys(choices))


def _is_harmless(guess: Keys) -> bool:
    """Emulators save and load states with function keys: Stella's start key, F2, overwrites RetroArch's state."""
    return keys_in(guess.start, guess.coin).isdisjoint(FUNCTION_KEYS)


def _emulator_to_launch(name: str, game: str) -> KnownEmulator:
    known = LAUNCHED.get(name.lower())
    if not known or game not in known.keys:
        cause = f"{known.name} can't run the {game} game" if known else f"There is no emulator called {name!r}"
        able = [each for each, emulator in LAUNCHED.items() if game in emulator.keys]
        raise InputError(f"{cause}. Launch {' or '.join(able)}.")
    if known.launcher:
        checks.require(checks.launchable(known.launcher))
    return known


def _profile_path(options: WindowOptions) -> Path | None:
    """The one that the user names, or else the last one saved, for a game that is on the screen already."""
    if options.profile or options.launch or options.ignore_saved_profile:
        return options.profile
    return default_path() if default_path().exists() else None


def _compile_kernels(game: str) -> None:
    """Those of the reader, the tracker and the timeline, for which a running game wouldn't wait."""
    reader = Reader("pixels", game)
    state = reader.read(np.zeros(reader.shape, np.uint8))
    tracker = Tracker()
    tracker.sent(Direction.NONE)
    tracker.predict(state, 1)
    step(state, Direction.NONE)


@contextmanager
def _launched(
    known: KnownEmulator | None, game: str, keys: Keys, options: WindowOptions, place: Area | None
) -> Iterator[tuple[Launched | None, AleWindow | MameWindow | None]]:
    """Runs the emulator, if there is one to launch. Yields its process, and its RAM if it shares that."""
    if not known:
        yield None, None
    elif known.launcher:
        more = SHARE_RAM if options.share_ram else ()
        with launch(known.launcher, game, options.rom or cartridge(), *more) as launched:
            yield launched, MameWindow(launched) if options.share_ram else None
    else:
        with ale_window(keys, options.mode, place) as window:
            yield window.launched, window


# `GameFinder`: waits for the game to show on the desktop, for as long as there is reason to.

STILL_WAIT = 2.0  # for a maze, on a screen where nothing moves
TITLE_WAIT = 45.0  # and on one that may be showing a title. From power-on, the board shows no maze for about 32
RETRY_EVERY = 0.2

SAME_PLACE = 1.5  # pixels by which two measurements of one box may differ


class _Patience(NamedTuple):
    seconds: float
    reason: str = ""


class GameFinder:
    def __init__(
        self, grabber: Grabber, windows: Windows, region: Rect | None, game: str | None, clock: Clock = time
    ) -> None:
        self._grabber = grabber
        self._windows = windows
        self._region = region
        self._game = game
        self._clock = clock

    def wait(self, saved: Profile | None, launched: Launched | None, stop: Event) -> FoundGame:
        """The running game, once its maze shows. Of two, it takes the one where the `saved` profile has it."""
        start = self._clock.perf_counter()
        first_screens = self._screens()
        patience = _Patience(PATIENCE) if launched else None
        while not stop.is_set():
            try:
                return self._find(saved)
            except InputError as error:
                if launched:
                    launched.check_running()
                waited = self._clock.perf_counter() - start
                if patience is None and waited > STILL_WAIT:
                    moving = not all(map(np.array_equal, first_screens, self._screens()))
                    patience = self._patience_with(error, moving)
                    if patience.seconds:
                        notes.print(f"{patience.reason} Waiting for up to {patience.seconds:.0f} seconds.")
                if patience is not None and waited > patience.seconds:
                    raise self._with_remedy(error, launched) from None
            self._clock.sleep(RETRY_EVERY)
        raise KeyboardInterrupt

    def _find(self, saved: Profile | None) -> FoundGame:
        if saved and not self._region:
            with suppress(InputError):
                return find_live_game(self._grabber, saved.box, self._game)
        return find_live_game(self._grabber, self._region, self._game)

    def _patience_with(self, error: InputError, moving: bool) -> _Patience:
        titles = map(self._windows.title, self._windows.listed())
        known = next(filter(None, map(recognise, titles)), None)
        match error:
            case CoveredError() | OffScreenError():
                return _Patience(PATIENCE, str(error))
            case StillError() if known:
                return _Patience(PATIENCE, str(error))
            case NoGameError() if known:
                return _Patience(PATIENCE, f"{known.name} is open, but shows no maze: it is covered, or at its title.")
            case NoGameError() if moving:
                return _Patience(TITLE_WAIT, "No maze is in view yet, but the game may be showing its title.")
        return _Patience(0)

    def _with_remedy(self, error: InputError, launched: Launched | None) -> InputError:
        if not isinstance(error, NoGameError):
            return error
        if self._game and takes_coins(self._game):
            # With a credit, or on free play, the board runs no demo.
            return InputError(f"{error} If its window waits for a key or for Start, press that while wakka is looking.")
        return error if launched else InputError(f"{error} Use --launch, or open the cartridge yourself: {cartridge()}")

    def _screens(self) -> list[Image]:
        return [self._grabber.grab(monitor) for monitor in self._grabber.monitors()]


def is_where_saved(found: Profile, saved: Profile) -> bool:
    return found.game == saved.game and np.allclose(found.box, saved.box, rtol=0, atol=SAME_PLACE)


def wait_until_put_away(game: Area, windows: Windows, stop: Event) -> None:
    """Has the user take their game off the desktop, before a window opens that might cover it."""
    window = windows.at(game.centre)
    notes.print("The next window can't be kept clear of your game. Minimise or close your emulator.")
    deadline = time.perf_counter() + PATIENCE
    while window and windows.at(game.centre) == window:
        if stop.wait(RETRY_EVERY):
            raise KeyboardInterrupt
        if time.perf_counter() > deadline:
            raise InputError("Your emulator was still in the way. Run again, and minimise it when asked.")
