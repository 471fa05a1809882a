"""`open_game_window`: launches an emulator or finds one, and opens all that playing in its window takes."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event

import numpy as np

from ..bridge import checks
from ..bridge.ale import cartridge
from ..bridge.ale_window import ale_window, room_beside
from ..bridge.desktops import Windows, open_windows
from ..bridge.displays import display_for_launch
from ..bridge.emulators import KNOWN, LAUNCHED, OUR_WINDOW, KnownEmulator, Launched, launch, recognise, takes_coins
from ..bridge.grabber import Area, Grabber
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

# All in seconds.
STILL_WAIT = 2.0  # for a maze, on a screen where nothing moves
TITLE_WAIT = 45.0  # and on one that may be showing a title. From power-on, the board shows no maze for about 32
RETRY_EVERY = 0.2

SAME_PLACE = 1.5  # pixels by which two measurements of one box may differ


@dataclass(frozen=True)
class WindowOptions:
    """The choice of a game: one that we launch, or else one that is on the screen already."""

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
    """Yield the window once its maze has been found. All that this starts ends with the block."""
    game = options.game or "atari"
    known = _emulator_to_launch(options.launch, game) if options.launch else None
    keys = options.keys.filled_from(known.keys[game]) if known else options.keys
    checks.require(checks.screen_extra())
    profile_path = options.profile
    if not (profile_path or known or options.ignore_saved_profile) and default_path().exists():
        profile_path = default_path()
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
        launched = shared_ram = None
        if known and known.launcher:
            more = SHARE_RAM if options.share_ram else ()
            launched = stack.enter_context(launch(known.launcher, game, options.rom or cartridge(), *more))
            shared_ram = MameWindow(launched) if options.share_ram else None
        elif known:
            shared_ram = stack.enter_context(ale_window(keys, options.mode, place))
            launched = shared_ram.launched

        options = replace(options, region=place or options.region)
        found = wait_for_game(grabber, windows, options, saved, launched, keyboard.stop)
        now = found.profile
        if saved and not (now.game == saved.game and np.allclose(now.box, saved.box, rtol=0, atol=SAME_PLACE)):
            notes.print(f"The profile {profile_path} is stale: the game is not where it says. Playing without it.")
            saved = None
        feed = Feed(grabber, saved or now, options.region)
        gate = KeyGate(keyboard, windows)
        gate.aim(feed.area.centre)
        gate.take_focus()

        known = known or recognise(gate.title)
        window = GameWindow(feed, gate, keys_to_try(keys, known, feed.game), known, launched)
        window.found = found
        window.shared_ram = shared_ram
        where = f" in {known.name}" if known else ""
        notes.print(f"Found the game{where}. Press {keys.stop.title()} to stop.")
        yield window


def keys_to_try(users: Keys, known: KnownEmulator | None, game: str) -> list[Keys]:
    """Complete the user's keys with this emulator's or, if it is unknown, with each harmless guess in turn."""
    if known and game in known.keys:
        return [users.filled_from(known.keys[game])]
    guesses = [each.keys[game] for each in KNOWN if game in each.keys]
    choices = []
    for guess in guesses:
        # Emulators save and load states with function keys: Stella's start key, F2, overwrites RetroArch's state.
        if keys_in(guess.start, guess.coin).isdisjoint(FUNCTION_KEYS):
            with suppress(InputError):  # the user has given that key another role
                choices.append(users.filled_from(guess))
    if not choices:
        raise InputError("The usual keys for starting a game have other roles. Name them with --keys.")
    return list(dict.fromkeys(choices))


def _emulator_to_launch(name: str, game: str) -> KnownEmulator:
    known = LAUNCHED.get(name.lower())
    if not known or game not in known.keys:
        cause = f"{known.name} can't run the {game} game" if known else f"There is no emulator called {name!r}"
        able = [each for each, emulator in LAUNCHED.items() if game in emulator.keys]
        raise InputError(f"{cause}. Launch {' or '.join(able)}.")
    if known.launcher:
        checks.require(checks.launchable(known.launcher))
    return known


def _compile_kernels(game: str) -> None:
    """Compile or load the reader, the tracker and the simulator, for which a running game wouldn't wait."""
    reader = Reader("pixels", game)
    state = reader.read(np.zeros(reader.shape, np.uint8))
    tracker = Tracker()
    tracker.sent(Direction.NONE)
    tracker.predict(state, 1)
    step(state, Direction.NONE)


def wait_for_game(
    grabber: Grabber,
    windows: Windows,
    options: WindowOptions,
    saved: Profile | None,
    launched: Launched | None,
    stop: Event,
    clock: Clock = time,
) -> FoundGame:
    """Return the running game once its maze shows. Of two, take the one where the `saved` profile has it."""
    start = clock.perf_counter()
    monitors = grabber.monitors()
    first_screens = list(map(grabber.grab, monitors))
    patience = PATIENCE if launched else None
    while not stop.is_set():
        if saved and not options.region:
            with suppress(InputError):
                return find_live_game(grabber, saved.box, options.game)
        try:
            return find_live_game(grabber, options.region, options.game)
        except InputError as error:
            if launched:
                launched.check_running()
            waited = clock.perf_counter() - start
            if patience is None and waited > STILL_WAIT:
                moving = not all(map(np.array_equal, first_screens, map(grabber.grab, monitors)))
                patience, reason = _patience_with(error, windows, moving)
                if patience:
                    notes.print(f"{reason} Waiting for up to {patience:.0f} seconds.")
            if patience is not None and waited > patience:
                raise _with_remedy(error, options.game, launched) from None
        clock.sleep(RETRY_EVERY)
    raise KeyboardInterrupt


def _patience_with(error: InputError, windows: Windows, moving: bool) -> tuple[float, str]:
    """Return for how many seconds to wait for a game that wasn't found, and the reason to hope for it."""
    known = next(filter(None, map(recognise, map(windows.title, windows.listed()))), None)
    if isinstance(error, CoveredError | OffScreenError) or (isinstance(error, StillError) and known):
        return PATIENCE, str(error)
    if isinstance(error, NoGameError) and known:
        return PATIENCE, f"{known.name} is open, but shows no maze: it is covered, or at its title."
    if isinstance(error, NoGameError) and moving:
        return TITLE_WAIT, "No maze is in view yet, but the game may be showing its title."
    return 0, ""


def _with_remedy(error: InputError, game: str | None, launched: Launched | None) -> InputError:
    if not isinstance(error, NoGameError):
        return error
    if game and takes_coins(game):  # with a credit, or on free play, the board runs no demo
        return InputError(f"{error} If its window waits for a key or for Start, press that while wakka is looking.")
    return error if launched else InputError(f"{error} Use --launch, or open the cartridge yourself: {cartridge()}")


def wait_until_put_away(game: Area, windows: Windows, stop: Event) -> None:
    """Have the user take their game off the desktop, before a window opens that might cover it."""
    window = windows.at(game.centre)
    notes.print("The next window can't be kept clear of your game. Minimise or close your emulator.")
    deadline = time.perf_counter() + PATIENCE
    while window and windows.at(game.centre) == window:
        if stop.wait(RETRY_EVERY):
            raise KeyboardInterrupt
        if time.perf_counter() > deadline:
            raise InputError("Your emulator was still in the way. Run again, and minimise it when asked.")
