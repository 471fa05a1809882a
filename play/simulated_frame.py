"""One frame of a simulated game, as the simulator's emulator, the compiled loop and the environments all play it."""

from typing import Any

from ..game.state import Game
from ..game.world import GHOST_COUNT
from ..simulator.arcade.team import Team
from ..simulator.arcade.teamplay import step_against
from ..simulator.rules import step
from ..support.kernel import inlined
from ..support.record import Records
from .sticky import Joystick, move_joystick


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

    Returns False, with the game as it was, if a ghost that is written in Python must first answer the team's question.
    """
    game = games[index]
    joystick = joysticks[index]
    if teams is None:  # settled while compiling, so that a game without a team never compiles the teams' code
        step(game, worlds[0], move_joystick(joystick, game, stick))
        return True
    question = teams[index].question
    question.frame_start = game
    held = joystick.stick
    step_against(game, worlds[0], teams[index], move_joystick(joystick, game, stick))
    if question.ways:
        games[index] = question.frame_start
        joystick.stick = held
        return False
    for ghost in range(GHOST_COUNT):
        question.answers[ghost] = 0
    return True
