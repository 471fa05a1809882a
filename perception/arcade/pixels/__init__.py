"""Reads an arcade game from its frames alone. docs/internals/perception.md tells how."""

import numpy as np
from numpy.typing import NDArray

from ....game.game_state import GameState
from ....game.platforms import world_named
from ....simulator.rules import new_game
from ..screen import HEIGHT, WIDTH
from .belief import ArcadeBelief
from .fitting import new_rows
from .follower import follow
from .looks import looks
from .observation import UNKNOWN
from .scanner import ArcadeScanner


class ArcadePixelReader:
    shape = (HEIGHT, WIDTH, 3)

    def __init__(self) -> None:
        self._scanner = ArcadeScanner()
        self._beliefs = ArcadeBelief.zeros()
        self._state = new_game(world_named("arcade"))
        self._looks = looks()
        self._rows = new_rows()

    @property
    def sees_maze(self) -> bool:
        return self._scanner.sees_maze

    def read(self, frame: NDArray[np.uint8], frames: int = 1, stick: int | None = None) -> GameState:
        """The state, in a record that the next call overwrites."""
        state = self._state
        scanner = self._scanner
        scanner.scan(frame)
        canvas = scanner.inks, scanner.counts, self._looks, self._rows
        stick = UNKNOWN if stick is None else int(stick)
        follow(state.games, self._beliefs, scanner.worlds, scanner.seen, *canvas, int(frames), stick)
        return state
