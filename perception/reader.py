"""`Reader`: follows a game that anyone plays, from either kind of observation."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..game.direction import DOWN_LEFT
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.platforms import part, platform_named


class Reader:
    """A reader of one game. Call `read` once a frame: with its RAM, or with its RGB frame for `source="pixels"`."""

    def __init__(self, source: str = "ram", game: str = "atari") -> None:
        readers = platform_named(game).readers
        if source not in readers:
            raise InputError(f"There is no source called {source!r} for {game}. Choose from {', '.join(readers)}.")
        self.source = source
        self._kind = part(readers[source])
        self.reset()

    def reset(self) -> None:
        """Forget the last game."""
        self._reader = self._kind()
        self._saw_maze = False

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the observations that it takes."""
        return self._reader.shape

    @property
    def sees_maze(self) -> bool:
        """Whether the last observation showed a maze. If not, the state was left as it had been."""
        return self._reader.sees_maze

    def read(self, observation: ArrayLike) -> GameState:
        """Return the state that an observation shows, one frame after the last."""
        return self.follow(observation).copy()

    def follow(self, observation: ArrayLike, frames: int = 1, stick: int | None = None) -> GameState:
        """Return the state as `read` does, but in a record that the next call overwrites.

        `frames` have passed since the last observation, with the joystick at `stick` if that is known.
        """
        if frames < 0 or not (stick is None or 0 <= stick <= DOWN_LEFT):
            raise InputError(f"Pass frames from 0 and a Direction or None, not {frames} and {stick}.")
        state = self._reader.read(array := self._checked(observation), frames, stick)
        self._saw_maze |= self.sees_maze
        if not self._saw_maze and array.ndim == 3:
            (swapped := self._kind()).read(np.ascontiguousarray(array[..., ::-1]), 1, None)
            if swapped.sees_maze:
                raise InputError("This frame's red and blue are swapped, as in OpenCV's BGR. Pass frame[..., ::-1].")
        return state

    def _checked(self, observation: ArrayLike) -> NDArray[np.uint8]:
        array = np.asarray(observation)
        if array.shape != self._reader.shape or array.dtype.kind not in "iu":
            raise InputError(
                f"The source {self.source!r} takes bytes of shape {self._reader.shape}, "
                f"not {array.dtype} of shape {array.shape}. "
                "Pass ale.getRAM() for 'ram' or ale.getScreenRGB() for 'pixels', with no preprocessing."
            )
        if array.dtype != np.uint8 and not 0 <= array.min() <= array.max() <= 255:
            raise InputError(f"Bytes go from 0 to 255, and these from {array.min()} to {array.max()}. Pass them raw.")
        return np.ascontiguousarray(array, np.uint8)
