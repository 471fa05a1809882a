"""One frame as an emulator plays it: the joystick may stick, and then the rules run, with any team of ghosts."""

from typing import Any

import numpy as np

from ..game.direction import NONE, Direction
from ..game.state import Game
from ..game.world import GHOST_COUNT
from ..support.kernel import inlined, kernel
from ..support.record import Float, Int8, Record, Records
from .arcade.team import Team
from .arcade.teamplay import step_against
from .dice import chance
from .rules import step

# Sticky actions: in each frame, by chance, the joystick stays where it was. ALE alone has its own.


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
def _move_joystick(joystick: Joystick, game: Game, stick: int) -> int:
    """Return where the joystick is in this frame, when the player asks for `stick`. This rolls the game's dice."""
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
        """Return where the joystick is in this frame, when the player asks for `stick`."""
        return Direction(_move(self._joysticks, self._games, int(stick)))


@kernel
def _move(joysticks: Records[Joystick], games: Records[Game], stick: int) -> int:
    return _move_joystick(joysticks[0], games[0], stick)


# The frame itself, as the simulator's emulator, the compiled loop and the environments all play it.


@inlined
def play_frame(
    games: Records[Game],
    worlds: Records[Any],
    teams: Records[Team] | None,
    joysticks: Records[Joystick],
    index: int,
    stick: int,
) -> bool:
    """Advance the game at `index`, whose player asks for `stick`. Without `teams`, the ghosts are the game's own.

    Return False, with the game as it was, if a ghost that is written in Python must first answer the team's question.
    """
    game = games[index]
    joystick = joysticks[index]
    if teams is None:  # settled while compiling, so that a game without a team never compiles the teams' code
        step(game, worlds[0], _move_joystick(joystick, game, stick))
        return True
    question = teams[index].question
    question.frame_start = game
    held = joystick.stick
    step_against(game, worlds[0], teams[index], _move_joystick(joystick, game, stick))
    if question.ways:
        games[index] = question.frame_start
        joystick.stick = held
        return False
    for ghost in range(GHOST_COUNT):
        question.answers[ghost] = 0
    return True
