"""Starts a game on the arcade board in closed loop: it looks at memory, presses a switch, looks again, and retries.

The addresses and timings come from a listing, and have not been tried on the real program. So no step waits for one
sign alone, and no sign counts until it has lasted.
"""

import random
from collections.abc import Callable

from ..bridge.mame import LockStep
from ..perception.arcade import addresses as at
from ..perception.arcade.ram import is_testing_memory

COIN = ":IN0=Coin 1"
START = ":IN1=1 Player Start"
ATTEMPTS = 6

# All in frames.
STEADY = 12  # each pattern of the power-on test stays for three
PRESS = 6  # the coin needs two. Each attempt holds the switches for so much longer
LATEST_PRESS = 256  # MAME always plays alike, so the seed chooses the moment
ATTRACT_MODE_WAIT = 1200  # the listing has it after 293, and red soon after
CREDIT_WAIT = 90
GAME_WAIT = 400  # the listing has it 138 after Start

Witness = Callable[[str], object]  # is told of each step, as it is taken


def start_on_board(mame: LockStep, dice: random.Random, witness: Witness) -> bool:
    """Returns whether a game has started."""
    board = _Board(mame, dice, witness)
    # A coin before the red ghost has appeared would turn the first maze blue.
    board.wait_for("red in the attract mode", board.shows_red, ATTRACT_MODE_WAIT)
    for attempt in range(1, ATTEMPTS + 1):
        if not board.holds(board.has_credit):
            board.press(COIN, attempt * PRESS)
            board.wait_for("a credit", board.has_credit, CREDIT_WAIT)
        board.press(START, attempt * PRESS)  # even with no sign of a credit, since that sign may be the wrong one
        if board.wait_for("a game", board.is_in_game, GAME_WAIT):
            return True
    return False


class _Board:
    def __init__(self, mame: LockStep, dice: random.Random, witness: Witness) -> None:
        self._mame = mame
        self._dice = dice
        self._witness = witness

    def shows_red(self) -> bool:
        return self._mame.ram[at.MODE] == at.ATTRACT and self._mame.ram[at.GHOST_PLACES] != 0

    def has_credit(self) -> bool:
        return self._mame.ram[at.MODE] == at.HAS_CREDIT

    def is_in_game(self) -> bool:
        return self._mame.ram[at.MODE] == at.IN_GAME and self._mame.ram[at.LIVES] != 0

    def press(self, switch: str, frames: int) -> None:
        """After a pause of the seed's choosing, unless a game starts in it."""
        for _ in range(PRESS + self._dice.randrange(LATEST_PRESS)):
            self._mame.step()
            if self.holds(self.is_in_game):
                return
        for _ in range(frames):
            self._mame.step([switch])
        self._witness(f"Pressed {switch} for {frames} frames")

    def wait_for(self, name: str, sign: Callable[[], bool], frames: int) -> bool:
        deadline = self._mame.frames + frames
        while not (seen := self.holds(sign)) and self._mame.frames < deadline:
            self._mame.step()
        self._witness(f"Saw {name}" if seen else f"Waited {frames} frames for {name}, in vain")
        return seen

    def holds(self, sign: Callable[[], bool]) -> bool:
        """Whether memory shows the sign now, and goes on showing it. It plays frames only while it does."""
        for _ in range(STEADY):
            if not sign() or is_testing_memory(self._mame.ram):
                return False
            self._mame.step()
        return True
