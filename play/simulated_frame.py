"""One frame of a simulated game, as the simulator's emulator, the compiled loop and the environments all play it."""

from typing import Any

from ..game.state import Game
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
) -> None:
    """Advance the game at `index`, whose player asks for `stick`. Without `teams`, the ghosts are the game's own."""
    game = games[index]
    stick = move_joystick(joysticks[index], game, stick)
    if teams is None:  # settled while compiling, so that a game without a team never compiles the teams' code
        step(game, worlds[0], stick)
    else:
        step_against(game, worlds[0], teams[index], stick)
