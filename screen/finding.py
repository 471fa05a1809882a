"""`GameFinder`: waits for the game to show on the desktop, for as long as there is reason to."""

import time
from contextlib import suppress
from threading import Event
from typing import NamedTuple

import numpy as np

from ..bridge.ale import cartridge
from ..bridge.desktops import Windows
from ..bridge.emulators import recognise, takes_coins
from ..bridge.grabber import Area, Grabber, Image
from ..bridge.launch import Launched
from ..calibration.desktop import FoundGame, find_live_game
from ..calibration.faults import CoveredError, NoGameError, OffScreenError, StillError
from ..calibration.profile import Profile
from ..game.errors import InputError
from ..perception.grabs.scenery import Rect
from ..support.progress import notes
from .feed import Clock

# All in seconds.
PATIENCE = 60.0  # with any trouble, before giving up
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
