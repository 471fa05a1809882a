"""The start of a game, in closed loop: look, press a switch, and look again.

The same steps serve a window, where wakka sees pictures and presses keys, and MAME in lock step, where it reads memory.
"""

from collections.abc import Callable
from enum import Enum, auto
from math import inf
from typing import NamedTuple

LEAST_LOOKS = 10  # for the answer to a switch, however slowly they come
COIN_WAIT = 1.5  # seconds
# Seconds. A coin in the first two of the attract mode turns the first maze blue. The wait also outlasts GAME OVER.
ATTRACT_MODE_WAIT = 4.0


class View(Enum):
    """The screens that a game shows."""

    HIDDEN = auto()  # covered, or in the board's power-on test
    DARK = auto()  # a title, an intermission, or the board's prompt to press Start
    UNREADABLE = auto()  # a maze, in which the reader sees none
    GAME_OVER = auto()  # which the board's demo shows too
    NEW_GAME = auto()  # before her first move
    GAME = auto()


class Sight(NamedTuple):
    """The result of one look at a game."""

    view: View  # which no single misread frame changes
    age: float  # seconds for which the view has lasted
    now: float  # in seconds
    takes_keys: bool = True  # the game is running in view, and would get a press


def try_to_start(look: Callable[[], Sight], press: Callable[[str], None], takes_coins: bool, start_wait: float) -> bool:
    """Make one attempt, and tell whether a new game is then in view. `press` takes "coin" or "start".

    The cartridge's Game Reset switch starts a game at any time. The board has none, so a game on it is left to end.
    """

    def wait_until(condition: Callable[[Sight], bool], seconds: float = inf) -> Sight:
        first = sight = look()
        looks = 1
        while not condition(sight) and (looks < LEAST_LOOKS or sight.now - first.now < seconds):
            sight = look()
            looks += 1
        return sight

    def starts_with(switch: str, seconds: float) -> bool:
        wait_until(lambda sight: sight.takes_keys)
        press(switch)
        return wait_until(lambda sight: sight.view == View.NEW_GAME, seconds).view == View.NEW_GAME

    if takes_coins:
        view = wait_until(lambda sight: sight.view == View.NEW_GAME or _is_idle(sight)).view
        # A dark screen may be the prompt, with a credit that is left over or whose Start was lost.
        if view == View.NEW_GAME or (view == View.DARK and starts_with("start", start_wait)):
            return True
        if starts_with("coin", COIN_WAIT):
            return True
    return starts_with("start", start_wait)  # even with no sign of a credit, since that sign may be misread


def _is_idle(sight: Sight) -> bool:
    return sight.view in (View.DARK, View.GAME_OVER) and sight.age > ATTRACT_MODE_WAIT and sight.takes_keys
