"""Waits for the game to show on the desktop, for as long as there is reason to."""

import time
from threading import Event

import numpy as np

from ..bridge.ale import cartridge
from ..bridge.desktops import Windows
from ..bridge.emulators import recognise
from ..bridge.grabber import Grabber
from ..bridge.launch import Launched
from ..calibration.desktop import STILL, FoundGame, find_live_game
from ..calibration.finder import COVERED, NO_GAME
from ..calibration.profile import Profile
from ..game.errors import InputError
from ..perception.grabs.scenery import Rect
from ..support.progress import notes

# All in seconds.
PATIENCE = 60.0  # with any trouble, before giving up
STILL_WAIT = 2.0  # for a maze, on a screen where nothing moves
TITLE_WAIT = 35.0  # and on one that may be showing the title, which lasts about 26


class Lookout:
    def __init__(self, grabber: Grabber, windows: Windows, region: Rect | None, game: str | None) -> None:
        self._grabber, self._windows, self._region, self._game = grabber, windows, region, game

    def where_saved(self, saved: Profile) -> FoundGame | None:
        try:
            found = find_live_game(self._grabber, self._region or saved.box, self._game)
        except InputError:
            return None
        same = found.profile.game == saved.game and np.allclose(found.profile.box, saved.box, rtol=0, atol=1.5)
        return found if same else None

    def wait(self, launched: Launched | None, stop: Event) -> FoundGame:
        start, first = time.monotonic(), self._screens()
        patience = PATIENCE if launched else None
        while not stop.is_set():
            try:
                return find_live_game(self._grabber, self._region, self._game)
            except InputError as error:
                if launched:
                    launched.check_running()
                cause, waited = str(error), time.monotonic() - start
                if patience is None and waited > STILL_WAIT:
                    moving = not all(map(np.array_equal, first, self._screens()))
                    patience, reason = self._patience_with(cause, moving)
                    if patience:
                        notes.print(f"{reason} Waiting for up to {patience:.0f} seconds.")
                if patience is not None and waited > patience:
                    hint = f" Use --launch, or open the cartridge yourself: {cartridge()}"
                    needed = cause.startswith(NO_GAME) and not launched and self._game != "arcade"
                    raise InputError(cause + hint * needed) from None
            time.sleep(0.2)
        raise KeyboardInterrupt

    def _patience_with(self, cause: str, moving: bool) -> tuple[float, str]:
        """How long to wait, and why."""
        titles = map(self._windows.title, self._windows.listed())
        known = next(filter(None, map(recognise, titles)), None)
        if cause == COVERED or "partly off screen" in cause or (known and cause == STILL):
            return PATIENCE, cause
        if known and cause.startswith(NO_GAME):
            return PATIENCE, f"{known.name} is open, but shows no maze: it is covered, or at the game's title."
        if moving and cause.startswith(NO_GAME):
            return TITLE_WAIT, "No maze is in view yet, but the game may be showing its title."
        return 0, cause

    def _screens(self) -> list[np.ndarray]:
        return [self._grabber.grab(monitor) for monitor in self._grabber.monitors()]
