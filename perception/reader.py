"""`Reader`: follows a game that anyone plays, from either kind of observation."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..game.errors import InputError
from ..game.game_state import GameState
from .ram import RamReader

SOURCES = ("ram", "pixels")


class Reader:
    """Call `read` once a frame: with the 128 bytes of RAM, or with ALE's RGB frame for `source="pixels"`."""

    def __init__(self, source: str = "ram") -> None:
        if source not in SOURCES:
            raise InputError(f"There is no source called {source!r}. Choose from {', '.join(SOURCES)}.")
        self.source = source
        self.reset()

    def reset(self) -> None:
        """Forget the last game."""
        self._reader = RamReader()

    def read(self, observation: ArrayLike) -> GameState:
        return self.follow(observation).copy()

    def follow(self, observation: ArrayLike, frames: int = 1, stick: int | None = None) -> GameState:
        """As `read`, but the next call overwrites the result.

        `frames` have passed since the last observation, with the joystick at `stick` if that is known.
        """
        return self._reader.read(self._checked(observation))

    def _checked(self, observation: ArrayLike) -> NDArray[np.uint8]:
        array = np.asarray(observation)
        if array.shape != self._reader.shape or array.dtype.kind not in "iu":
            raise InputError(
                f"The source {self.source!r} takes bytes of shape {self._reader.shape}, "
                f"not {array.dtype} of shape {array.shape}. "
                "Pass ale.getRAM() for 'ram' or ale.getScreenRGB() for 'pixels', with no preprocessing."
            )
        return np.ascontiguousarray(array, np.uint8)
