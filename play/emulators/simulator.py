"""Our own rules as an emulator. What it shows is the state itself, without the dice."""

from typing import Any

from ...game.arcade import ArcadeWorld
from ...game.direction import NONE, Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ...game.platforms import world_named
from ...game.state import Game
from ...simulator.arcade.team import Team
from ...simulator.arcade.teamplay import step_against
from ...simulator.dice import chance
from ...simulator.rules import new_game, step
from ...support.kernel import kernel
from ...support.record import Float, Int8, Record, Records
from ..setup import Setup
from ..teams import CLASSIC, load_team
from . import Emulator


class Joystick(Record):
    sticky: Float
    stick: Int8  # where it really is


class Simulator(Emulator):
    state: Any

    def __init__(self, setup: Setup) -> None:
        self._setup, self.worlds = setup, world_named(setup.game, setup.maze)
        if setup.ghosts != CLASSIC and self.worlds.dtype != ArcadeWorld.dtype:
            raise InputError("The 2600's game has its own ghosts only. Choose the game arcade or thesis.")

    def start(self, seed: int) -> None:
        self.resume(new_game(self.worlds, seed))

    def resume(self, state: GameState) -> None:
        """Play on from any state, which is kept up to date."""
        self.state, self.joysticks = state, Joystick.zeros()
        self.joysticks[0].sticky, self.joysticks[0].stick = self._setup.sticky, NONE
        self.teams = None if self._setup.ghosts == CLASSIC else load_team(self._setup.ghosts)

    def observe(self) -> GameState:
        shown = self.state.copy()
        shown.game.dice = 0
        return shown

    def hold(self, stick: Direction) -> None:
        self.stick = stick
        play_frame(self.state.games, self.state.worlds, self.teams, self.joysticks, int(stick))


@kernel
def play_frame(
    games: Records[Game], worlds: Records[Any], teams: Records[Team] | None, joysticks: Records[Joystick], stick: int
) -> None:
    joystick = joysticks[0]
    if not chance(games[0], joystick.sticky):
        joystick.stick = stick
    if teams is None:  # settled as it compiles, so that a game without a team never compiles theirs
        step(games[0], worlds[0], joystick.stick)
    else:
        step_against(games[0], worlds[0], teams[0], joystick.stick)
