"""A scene: all that one picture needs, taken cheaply so that it can be drawn later or never."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..agents.agent import Thoughts
from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.platforms import Lens, platform_named
from ..play.loop import Match
from .sound import SILENCE, Sound, Tones

FRAME_RATE = 60

Image = NDArray[np.uint8]  # rows, columns, RGB


class Scene(NamedTuple):
    frames: Sequence[Image]  # the newest first; older ones show through the floor, to hide flicker
    lens: Lens
    state: GameState
    stick: Direction
    thoughts: Thoughts
    sound: Sound = SILENCE


def thoughts_in(match: Match) -> Thoughts:
    thoughts = match.player and getattr(match.player.agent, "thoughts", None)
    return thoughts(match.player.state) if thoughts and match.player and match.player.state else Thoughts()


class Camera:
    """Call `shoot` every frame."""

    def __init__(self, game: str) -> None:
        self._lens = platform_named(game).lens
        self._frames: deque[Image] = deque(maxlen=self._lens.flicker)
        self._tones = Tones(FRAME_RATE)

    def shoot(self, match: Match) -> Scene:
        self._frames.appendleft(match.emulator.picture()[: self._lens.rows])
        state, sound = match.state.copy(), match.emulator.sound()
        sound = self._tones(state) if sound is None else sound
        return Scene(tuple(self._frames), self._lens, state, match.emulator.stick, thoughts_in(match), sound)
