"""Starts a game in closed loop: it looks, presses a key, looks again, and retries."""

from collections.abc import Callable

from ..bridge.keys import Keys
from ..game.direction import Direction
from ..game.errors import InputError
from ..support.progress import notes
from .watchers import UNREADABLE, View, ViewWatcher
from .window import GameWindow

ROUNDS = 3  # of all the keys to try
LEAST_LOOKS = 10  # for an answer to a key, however slowly they come

# All in seconds.
START_WAIT = 2.5
COIN_WAIT = 1.5
# A coin in the first moments of the attract mode turns the first maze blue. The wait also outlasts GAME OVER.
ATTRACT_MODE_WAIT = 4.0
UNREADABLE_WAIT = 10.0
GAME_WAIT = 300.0  # with nobody steering, five lives last about a minute

IDLE = (View.DARK, View.GAME_OVER)


def start_game(window: GameWindow) -> None:
    """Returns when a new game has been seen, before her first move. The window keeps the keys that worked."""
    starter = _Starter(window)
    attempt = starter.insert_coin_and_start if window.coin_operated else starter.reset
    for keys in window.key_choices * ROUNDS:
        if attempt(keys):
            window.prefer(keys)
            return
    raise InputError(_failure(window))


class _Starter:
    """Each attempt returns whether a new game is in view."""

    def __init__(self, window: GameWindow) -> None:
        self._window = window
        self._watcher = ViewWatcher(window)
        self._told_of_wait = False

    def reset(self, keys: Keys) -> bool:
        """The cartridge's Game Reset switch starts a game at any time."""
        self._wait_until(lambda: self._watcher.takes_keys)
        self._window.tap(keys.start)
        self._watcher.forget()
        return self._watch_for_new_game(START_WAIT)

    def insert_coin_and_start(self, keys: Keys) -> bool:
        """The board has no reset switch, so a game in progress is left to end."""
        # A dark screen may be the prompt, with a credit that is left over or whose Start was lost.
        if self._wait_until_idle(0) or self._press_start(keys):
            return True
        if self._wait_until_idle(ATTRACT_MODE_WAIT):
            return True
        self._window.tap(keys.coin)
        return self._watch_for_new_game(COIN_WAIT) or self._press_start(keys)

    def _press_start(self, keys: Keys) -> bool:
        if self._watcher.view != View.DARK:  # a credit ends the demo
            return False
        self._window.tap(keys.start)
        return self._watch_for_new_game(START_WAIT)

    def _wait_until_idle(self, seconds: float) -> bool:
        """Until the board has shown one screen outside a game for over `seconds`, or a new game has begun."""
        watcher = self._watcher

        def idle() -> bool:
            return watcher.view in IDLE and watcher.age > seconds and watcher.takes_keys

        self._wait_until(lambda: watcher.view == View.NEW_GAME or idle())
        return watcher.view == View.NEW_GAME

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        self._look()
        while not condition():
            self._look()
            if self._window.coin_operated and self._watcher.view == View.GAME:
                self._bear_with_game_in_progress()

    def _watch_for_new_game(self, seconds: float) -> bool:
        clock = self._window.clock
        deadline = clock.perf_counter() + seconds
        looks = 0
        while looks < LEAST_LOOKS or clock.perf_counter() < deadline:
            self._look()
            looks += 1
            if self._watcher.view == View.NEW_GAME:
                return True
        return False

    def _look(self) -> None:
        self._watcher.look()
        if self._watcher.view == View.UNREADABLE and self._watcher.age > UNREADABLE_WAIT:
            raise InputError(UNREADABLE.format("its walls are not recognised"))

    def _bear_with_game_in_progress(self) -> None:
        if not self._told_of_wait:
            notes.print("Waiting for the game in progress to end.")
            self._told_of_wait = True
        if self._watcher.age > GAME_WAIT:
            raise InputError(
                f"The game in progress has not ended in {GAME_WAIT:.0f} seconds. Reset the emulator, and run again."
            )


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


# The moves that make a seed's game differ from another's, as no-op starts do in ALE.
# Without sticky actions the cartridge is deterministic, and the moment of the reset changes nothing. So an emulator
# that keeps good time would play the same game on every seed. She runs right and then left, before any ghost is near.

# Each run's length in frames is `seed * step % period`. The steps exceed the jitter of real keys, and the periods are
# coprime, so that 899 seeds in a row differ. Seed 0 has no such moves.
RIGHT_STEP = 11
RIGHT_PERIOD = 31
LEFT_STEP = 7
LEFT_PERIOD = 29


def first_moves(seed: int) -> list[Direction]:
    """The joystick's position in each of the first frames of play."""
    right = (seed * RIGHT_STEP) % RIGHT_PERIOD
    left = (seed * LEFT_STEP) % LEFT_PERIOD
    return [Direction.RIGHT] * right + [Direction.LEFT] * left
