"""Launches an emulator or finds one, and opens all that playing in its window takes."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..bridge import checks
from ..bridge.ale import cartridge
from ..bridge.ale_window import ale_window
from ..bridge.desktops import open_windows
from ..bridge.displays import display_for_launch
from ..bridge.emulators import KNOWN, LAUNCHED, KnownEmulator, recognise
from ..bridge.grabber import Grabber
from ..bridge.keyboard import open_keyboard
from ..bridge.keys import Keys
from ..bridge.launch import launch
from ..bridge.mame_window import SHARE_RAM, MameWindow
from ..calibration.profile import Profile, default_path
from ..game.direction import Direction
from ..game.errors import InputError
from ..perception.grabs.scenery import Rect
from ..perception.reader import Reader
from ..perception.tracker import Tracker
from ..support.progress import notes
from .controls import Controls
from .emulator import WindowEmulator
from .feed import Feed
from .finding import Lookout


@dataclass(frozen=True)
class WindowOptions:
    """Which game to use: one that we launch, or else one that is on the screen already."""

    launch: str | None = None
    keys: Keys = field(default_factory=Keys)
    region: Rect | None = None
    profile: Path | None = None
    mode: int = 0
    afresh: bool = False  # ignore the last profile saved
    game: str | None = "atari"  # None for whichever is on the screen
    rom: Path | None = None  # the folder of the arcade's
    share_ram: bool = False  # have MAME do so, as our own window always does


@contextmanager
def open_window_emulator(options: WindowOptions) -> Iterator[WindowEmulator]:
    """All that it starts ends with the block."""
    game = options.game or "atari"
    known = _to_launch(options.launch, game) if options.launch else None
    keys = options.keys.filled_from(known.keys[game]) if known else options.keys
    checks.require(checks.screen_extra())
    usual = not (known or options.afresh) and default_path().exists()
    path = options.profile or (default_path() if usual else None)
    saved = Profile.load(path) if path else None
    reader = Reader("pixels", game)
    # A running game wouldn't wait for their kernels to compile.
    (tracker := Tracker()).sent(Direction.NONE)
    tracker.predict(reader.read(np.zeros(reader.shape, np.uint8)), 1)
    with ExitStack() as stack:
        if known:
            stack.enter_context(display_for_launch(keys.sent, notes.print))
        checks.require(*checks.desktop_checks())
        keyboard = stack.enter_context(open_keyboard(keys))
        own = launched = None
        if known and known.launcher:
            more = SHARE_RAM if options.share_ram else ()
            launched = stack.enter_context(launch(known.launcher, game, options.rom or cartridge(), *more))
            own = MameWindow(launched) if more else None
        elif known:
            own = stack.enter_context(ale_window(keys, options.mode))
            launched = own.launched
        grabber, windows = stack.enter_context(Grabber()), stack.enter_context(closing(open_windows()))
        lookout = Lookout(grabber, windows, options.region, options.game)
        found = saved and lookout.where_saved(saved)
        if saved and not found:
            notes.print(f"The profile {path} is stale: no running game is where it says. Looking for the game afresh.")
        profile = saved if found else None
        found = found or lookout.wait(launched, keyboard.stop)
        feed, controls = Feed(grabber, profile or found.profile, options.region), Controls(keyboard, windows)
        controls.aim(feed.centre)
        controls.take_focus()
        known = known or recognise(controls.title)
        window = WindowEmulator(feed, controls, keys_to_try(keys, known, feed.game), launched)
        window.found, window.own, window.delay.least = found, own, known.least_delay if known else 0
        notes.print(f"Found the game{f' in {known.name}' if known else ''}. Press {keys.stop.title()} to stop.")
        yield window


def keys_to_try(users: Keys, known: KnownEmulator | None, game: str) -> list[Keys]:
    """The user's keys, completed with this emulator's or, if it is unknown, with each one's in turn."""
    if known and game in known.keys:
        return [users.filled_from(known.keys[game])]
    choices = []
    for each in KNOWN:
        with suppress(InputError):  # the user has given that key another role
            choices += [users.filled_from(each.keys[game])] if game in each.keys else []
    if not choices:
        raise InputError("The usual keys for starting a game have other roles. Name them with --keys.")
    return list(dict.fromkeys(choices))


def _to_launch(name: str, game: str) -> KnownEmulator:
    able = [name for name, known in LAUNCHED.items() if game in known.keys]
    if (name := name.lower()) not in able:
        cause = f"{LAUNCHED[name].name} can't run the {game} game" if name in LAUNCHED else None
        raise InputError(f"{cause or f'There is no emulator called {name!r}'}. Launch {' or '.join(able)}.")
    if launcher := LAUNCHED[name].launcher:
        checks.require(checks.launchable(launcher))
    return LAUNCHED[name]
