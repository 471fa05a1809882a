"""A scene: all that one picture needs, taken cheaply so that it can be drawn later or never."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...agents.agent import Thoughts
from ...game.direction import Direction
from ...game.game_state import GameState
from ..loop import Moment

Image = NDArray[np.uint8]  # rows, columns, RGB


class Lens(NamedTuple):
    """How a game's coordinates fall on its frames, and how frames are enlarged."""

    offset: tuple[float, float]  # from an actor's position to the centre of its sprite
    zoom: tuple[int, int]
    floor: tuple[int, int, int]  # the corridors' colour


ROM_LENS = Lens(offset=(-8, 6), zoom=(4, 2), floor=(0, 28, 136))
ROM_ROWS = 198  # below the score there is nothing
FLICKER = 4  # frames in which every ghost is nearly always drawn once


class Scene(NamedTuple):
    frames: Sequence[Image]  # the newest first; older ones show through the floor, to hide flicker
    lens: Lens
    state: GameState
    stick: Direction
    thoughts: Thoughts


def thoughts_of(agent: object, state: GameState | None) -> Thoughts:
    thoughts = getattr(agent, "thoughts", None)
    return thoughts(state) if thoughts and state else Thoughts()


class RomCamera:
    """Call `shoot` every frame."""

    def __init__(self) -> None:
        self._frames: deque[Image] = deque(maxlen=FLICKER)

    def shoot(self, moment: Moment) -> Scene:
        self._frames.appendleft(moment.ale.getScreenRGB()[:ROM_ROWS])
        player = moment.player
        thoughts = thoughts_of(player.agent, player.state) if player else Thoughts()
        return Scene(tuple(self._frames), ROM_LENS, moment.referee.state.copy(), moment.stick, thoughts)
