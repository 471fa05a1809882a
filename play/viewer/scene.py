"""A scene: all that one picture needs, taken cheaply so that it can be drawn later or never."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...agents.agent import Thoughts
from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.platforms import Lens, platform_named
from ..loop import Match

Image = NDArray[np.uint8]  # rows, columns, RGB


class Scene(NamedTuple):
    frames: Sequence[Image]  # the newest first; older ones show through the floor, to hide flicker
    lens: Lens
    state: GameState
    stick: Direction
    thoughts: Thoughts


def thoughts_in(match: Match) -> Thoughts:
    thoughts = match.player and getattr(match.player.agent, "thoughts", None)
    return thoughts(match.player.state) if thoughts and match.player and match.player.state else Thoughts()


class Camera:
    """Call `shoot` every frame."""

    def __init__(self, game: str) -> None:
        self._lens = platform_named(game).lens
        self._frames: deque[Image] = deque(maxlen=self._lens.flicker)

    def shoot(self, match: Match) -> Scene:
        self._frames.appendleft(match.emulator.picture()[: self._lens.rows])
        return Scene(tuple(self._frames), self._lens, match.state.copy(), match.emulator.stick, thoughts_in(match))
