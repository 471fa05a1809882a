"""Reads a game from its frames alone. docs/internals/perception.md tells how."""

import numpy as np
from numpy.typing import NDArray

from ....game.atari import atari_world
from ....game.game_state import GameState
from ....game.state import Game
from ....simulator.rules import new_game
from .art import FRAME_SHAPE
from .belief import Belief
from .follower import follow
from .observation import UNKNOWN
from .scanner import Scanner

GUESSES = 13  # the likeliest game, and others that fit what has been seen


class PixelReader:
    shape = FRAME_SHAPE

    def __init__(self) -> None:
        self._scanner = Scanner()
        self._beliefs = Belief.zeros()
        first = new_game(atari_world())
        self._state = GameState(Game.zeros(GUESSES), first.worlds)
        for guess in range(GUESSES):
            self._state.games[guess] = first.game

    @property
    def sees_maze(self) -> bool:
        return self._scanner.maze != UNKNOWN

    def read(self, frame: NDArray[np.uint8], frames: int = 1, stick: int | None = None) -> GameState:
        """The state, in a record that the next call overwrites."""
        state = self._state
        seen = self._scanner.scan(frame)
        follow(state.games, self._beliefs, state.worlds, seen, int(frames), UNKNOWN if stick is None else int(stick))
        return state
