"""Frame stacking for a whole batch, as Gymnasium's `FrameStackObservation` does it for one game."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray


class Stack:
    """Each game's last observations, the newest last. With a `size` of None it hands them on as they are."""

    def __init__(self, size: int | None, count: int, space: spaces.Box) -> None:
        self.space = space
        self._held: Any = None
        if size:
            low, high = (np.stack([bound] * size) for bound in (space.low, space.high))
            self.space = spaces.Box(low, high, dtype=low.dtype.type)
            self._held = np.zeros((count, *low.shape), low.dtype)

    def push(self, observations: NDArray[Any]) -> NDArray[Any]:
        if self._held is None:
            return observations
        self._held = np.concatenate([self._held[:, 1:], observations[:, None]], axis=1)
        return self._held.copy()

    def restart(self, observations: NDArray[Any], chosen: NDArray[np.bool_]) -> NDArray[Any]:
        """Fill the stacks of the chosen games, which have just begun."""
        if self._held is None:
            return observations
        self._held = self._held.copy()  # a saved state may share it
        self._held[chosen] = observations[chosen, None]
        return self._held.copy()
