"""The start of a game in a window: which keys to try, what to tell the user, and her first moves."""

from ..game.direction import Direction
from ..game.errors import InputError
from ..play.starting import Sight, View, try_to_start
from ..support.progress import notes
from .watchers import UNREADABLE, Watcher
from .window import GameWindow

ROUNDS = 3  # of all the keys to try

# All in seconds.
START_WAIT = 2.5
UNREADABLE_WAIT = 10.0
GAME_WAIT = 300.0  # with nobody steering, five lives last about a minute

# Each of her first two runs lasts `seed * step % period` frames. The steps exceed the jitter of real keys, and the
# periods are coprime, so that 899 seeds in a row differ. Seed 0 has no such moves.
RIGHT_STEP, RIGHT_PERIOD = 11, 31
LEFT_STEP, LEFT_PERIOD = 7, 29


def start_game(window: GameWindow) -> None:
    """Return once a new game has been seen, before her first move. The window keeps the keys that worked."""
    watcher = Watcher(window)
    told_of_wait = False

    def look() -> Sight:
        nonlocal told_of_wait
        sight = watcher.glance()
        if sight.view == View.UNREADABLE and sight.age > UNREADABLE_WAIT:
            raise InputError(UNREADABLE.format("its walls are not recognised"))
        if sight.view == View.GAME and window.coin_operated:
            if not told_of_wait:
                notes.print("Waiting for the game in progress to end.")
                told_of_wait = True
            if sight.age > GAME_WAIT:
                remedy = "Reset the emulator, and run again."
                raise InputError(f"The game in progress has not ended in {GAME_WAIT:.0f} seconds. {remedy}")
        return sight

    def press(switch: str) -> None:
        nonlocal watcher
        window.tap(getattr(keys, switch))
        watcher = Watcher(window)  # what was seen before the press must not count as its answer

    for keys in window.key_choices * ROUNDS:
        if try_to_start(look, press, window.coin_operated, START_WAIT):
            return window.prefer(keys)
    raise InputError(_failure(window))


def _failure(window: GameWindow) -> str:
    if window.coin_operated:
        tried = f"the coin key {window.keys.coin!r} and the start key {window.keys.start!r}"
        roles = "keys with --keys start=KEY,coin=KEY"
    else:
        tried = "the key " + " or ".join(repr(keys.start) for keys in window.key_choices)
        roles = "Game Reset key with --keys start=KEY"
    remedy = f"Name the emulator's {roles}, and run wakka doctor to see whether keys can be sent at all."
    if len(window.key_choices) > 1:
        remedy += " wakka doesn't guess F2, Stella's key, or any function key: in some emulators those save or load."
    return f"No new game was seen after {tried}. {window.remedy_for_ignored_keys(remedy)}"


def first_moves(seed: int) -> list[Direction]:
    """Return the joystick's position in each of the first frames: right and then left, before any ghost is near.

    They make each seed's game differ, as no-op starts do in ALE. Without sticky actions the cartridge is deterministic,
    and the moment of the reset changes nothing, so an emulator that keeps good time would always play the same game.
    """
    return [Direction.RIGHT] * (seed * RIGHT_STEP % RIGHT_PERIOD) + [Direction.LEFT] * (seed * LEFT_STEP % LEFT_PERIOD)
