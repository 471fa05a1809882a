"""Starts a game in a window, with the first of several sets of keys that does."""

from typing import TYPE_CHECKING

from ..bridge.keys import Keys, keys_in
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.points import LIVES
from ..game.state import Phase
from ..perception.reader import Reader
from ..support.progress import notes

if TYPE_CHECKING:
    from .emulator import WindowEmulator

ROUNDS = 3

# All in seconds.
TAP = 0.15  # an emulator looks at its keys once a frame, and less often on a busy machine
COIN_WAIT = 0.5
START_WAIT = 2.0


def start_game(window: "WindowEmulator", choices: list[Keys]) -> Keys:
    """Returns the keys that worked."""
    window.hold(Direction.NONE)
    if window.coin_operated:
        _await_game_over(window)
    for keys in choices * ROUNDS:
        if keys.coin:
            _tap(window, keys.coin)
            window.clock.sleep(COIN_WAIT)
        _tap(window, keys.start)
        if _begins(window):
            return keys
    tried = " or ".join(repr(keys.start) for keys in choices)
    roles = "keys with --keys start=KEY,coin=KEY" if window.coin_operated else "Game Reset key with --keys start=KEY"
    raise InputError(
        f"No new game was seen after the key {tried}. Name the emulator's {roles}, "
        "and run wakka doctor to see whether keys can be sent at all."
    )


def _tap(window: "WindowEmulator", chord: str) -> None:
    """As soon as the window shows the game, or the black screen that comes between two."""
    while True:
        if window.look(window.feed) or window.between_games():
            window.controls.hold(keys_in(chord))
            if not window.controls.obstacle:
                break
    window.clock.sleep(TAP)
    window.hold(Direction.NONE)


def _begins(window: "WindowEmulator") -> bool:
    deadline = window.clock.perf_counter() + START_WAIT
    while window.clock.perf_counter() < deadline:
        if shot := window.look(window.feed):
            state = Reader("pixels", window.feed.game).read(shot.observation)
            if state.score == 0 and state.lives == LIVES:  # the demonstration has no spare lives
                return True
    return False


def _await_game_over(window: "WindowEmulator") -> None:
    """The board has no reset switch."""
    reader, said = Reader("pixels", window.feed.game), False
    while not window.between_games():
        if shot := window.look(window.feed):
            window.hold(Direction.NONE)
            if reader.follow(shot.observation, shot.frames).phase == Phase.OVER:
                return
            if not said:
                notes.print("Waiting for the game in progress to end.")
                said = True
