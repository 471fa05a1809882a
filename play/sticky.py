"""Sticky actions: in each frame, by chance, the joystick stays where it was. ALE alone has its own."""

import numpy as np

from ..game.direction import NONE, Direction
from ..game.state import Game
from ..simulator.dice import chance
from ..support.kernel import inlined, kernel
from ..support.record import Float, Int8, Record, Records


class Joystick(Record):
    sticky: Float  # the chance that it ignores the player for a frame
    stick: Int8  # where it really is


def centred_joysticks(sticky: float, count: int = 1) -> Records[Joystick]:
    joysticks = Joystick.zeros(count)
    columns = np.asarray(joysticks)
    columns["sticky"] = sticky
    columns["stick"] = NONE
    return joysticks


@inlined
def move_joystick(joystick: Joystick, game: Game, stick: int) -> int:
    """Where the joystick is in this frame, when the player asks for `stick`. It rolls the game's dice."""
    if not chance(game, joystick.sticky):
        joystick.stick = stick
    return joystick.stick


class StickyJoystick:
    """Sticky actions for an emulator that has none of its own. Make one for each game."""

    def __init__(self, sticky: float, seed: int) -> None:
        self._joysticks = centred_joysticks(sticky)
        self._games = Game.zeros()  # only for its dice
        self._games[0].dice = np.uint64(seed)

    def move(self, stick: Direction) -> Direction:
        """Where the joystick is in this frame, when the player asks for `stick`."""
        return Direction(_move(self._joysticks, self._games, int(stick)))


@kernel
def _move(joysticks: Records[Joystick], games: Records[Game], stick: int) -> int:
    return move_joystick(joysticks[0], games[0], stick)
