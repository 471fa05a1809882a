"""Emulators: where a game runs."""

from abc import ABC, abstractmethod
from typing import Any

from ...game.direction import Direction
from ...game.game_state import GameState
from ..outcome import Ending
from ..player import Player
from ..referee import Official, Referee

# Those that wait for the player, each made from a `Setup`. A window on the desktop has to be found: see window.py.
EMULATORS = {
    "ale": "play.emulators.ale:Ale",
    "simulator": "play.emulators.simulator:Simulator",
    "mame": "play.emulators.mame:Mame",
}


class Emulator(ABC):
    state: GameState | None = None  # the truth, where it can be had. It is for spectators, never for the player
    stick = Direction.NONE
    takes_input = True
    elapsed = 1  # frames between the last two observations

    @abstractmethod
    def start(self, seed: int) -> None:
        """Begin a game."""

    @abstractmethod
    def observe(self) -> Any:
        """RAM, a frame or a state, which is the player's to keep. In real time, None if it is slow to come."""

    @abstractmethod
    def hold(self, stick: Direction) -> None:
        """Put the joystick at `stick`. An emulator that waits for the player then plays one frame."""

    def official(self, player: Player | None) -> Official:
        """Who keeps the books of the game just started."""
        assert self.state
        return Referee(self.state)

    def picture(self) -> Any:
        """The screen in RGB, for viewers, if there is one."""
        return None

    def sound(self) -> Any:
        """The last frame's 512 samples, as 16-bit integers, if it has any and the setup asks for them."""
        return None

    def ending(self, state: GameState) -> Ending | None:
        return None if state.lives else Ending.GAME_OVER

    def close(self) -> None:
        """The game is done: let go of it."""
        return
