"""Our own rules as an emulator."""

from typing import Any

from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.platforms import check_customisable, world_named
from ...game.state import Dynamics
from ...game.world import GHOST_COUNT
from ...simulator.arcade.team import Team
from ...simulator.frame import centred_joysticks, play_frame
from ...simulator.rules import check_level, new_game
from ...support.record import Records
from ..setup import Setup
from ..teams import CLASSIC, PythonGhosts, load_team, python_team
from . import Emulator


class Simulator(Emulator):
    """The simulator, which has no RAM or screen. Its player is shown the state, without the dice or the dynamics."""

    honours = ("sticky", "mode", "level", "ghosts", "maze")
    simulated = True
    shows_state = True
    starts_quickly = True

    state: Any

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.worlds = world_named(setup.game, setup.maze)
        self.ghost_count = setup.mode or GHOST_COUNT
        self.python_team = python_team(setup.ghosts)

    @classmethod
    def check(cls, setup: Setup) -> None:
        super().check(setup)
        check_level(world_named(setup.game, setup.maze), setup.level)
        if setup.ghosts != CLASSIC:
            check_customisable(setup.game, "ghosts")
            load_team(setup.ghosts)
            Simulator(setup)._new_python_ghosts()

    def start(self, seed: int) -> None:
        self.resume(new_game(self.worlds, seed, self.ghost_count, level=self.setup.level))

    def resume(self, state: GameState) -> None:
        """Play on from any state, which is kept up to date."""
        self.state = state
        self.joysticks = centred_joysticks(self.setup.sticky)
        self.teams: Any = self.new_teams()
        self._python_ghosts: Any = self._new_python_ghosts()

    def new_teams(self) -> Records[Team] | None:
        """Return the ghosts' team as a game starts, or None if they are the game's own."""
        return None if self.setup.ghosts == CLASSIC else load_team(self.setup.ghosts)

    def _new_python_ghosts(self) -> PythonGhosts | None:
        return self.python_team and PythonGhosts(self.python_team, self.setup.ghost_params)

    def answer(self) -> None:
        """Have the ghosts that are written in Python answer their team's question."""
        self._python_ghosts.answer(self.teams, 0, self.state.worlds)

    def observe(self) -> GameState:
        shown = self.state.copy()
        shown.game.dice = 0
        shown.game.arcade.dynamics = Dynamics.zeros()[0]
        return shown

    def hold(self, stick: Direction) -> None:
        while not play_frame(self.state.games, self.state.worlds, self.teams, self.joysticks, 0, int(stick)):
            self.answer()
