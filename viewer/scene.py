"""A `Scene`: all that one frame's picture and sound need, taken cheaply so that it can be drawn later or never."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..agents.agent import Thoughts
from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.platforms import Viewport
from ..game.state import Phase
from ..game.world import FRAME_RATE

# Sound comes a frame at a time. ALE gives the cartridge's own; any other game gets tones made from its state.

Sound = NDArray[np.int16]

SAMPLES = 512  # a frame, as ALE gives them
SILENCE: Sound = np.zeros(SAMPLES, np.int16)
LOUDNESS = 3000
SECONDS = np.arange(1, SAMPLES + 1) / (SAMPLES * FRAME_RATE)  # into a frame, at each sample

# Each is a pitch in hertz for every frame.
CHOMPS = (np.linspace(520, 240, 6), np.linspace(240, 520, 6))
TUNES = {
    Phase.INTRO: np.repeat([392, 523, 659, 0, 587, 784], 7),
    Phase.EATING: np.geomspace(200, 1600, 22),
    Phase.DYING: np.geomspace(900, 110, 80) * np.tile([1, 1.06, 1.12, 1.06], 20),
    Phase.LEVEL_CHANGE: np.repeat([523, 659, 784, 1047, 784, 1047], 8),
}
SIREN = np.linspace(130, 330, 10)  # while the ghosts are blue


class Tones:
    """The sound of a game that has none of its own. Call it with every frame's state."""

    def __init__(self) -> None:
        self._pitches = deque[float]()
        self._phase = Phase.OVER
        self._dots_left = 0
        self._cycles = 0.0

    def __call__(self, state: GameState) -> Sound:
        if state.phase != self._phase and state.phase in TUNES:
            self._pitches = deque(TUNES[state.phase])
        elif state.dots_left < self._dots_left:
            self._pitches = deque(CHOMPS[state.dots_left % 2])
        elif not self._pitches and state.blue_frames and state.phase == Phase.PLAY:
            self._pitches = deque(SIREN)
        self._phase = state.phase
        self._dots_left = state.dots_left
        if not self._pitches or not (pitch := self._pitches.popleft()):
            return SILENCE
        cycles = (self._cycles + pitch * SECONDS) % 1  # going on from the last frame's, or it would click
        self._cycles = cycles[-1]
        return (LOUDNESS * (4 * abs(cycles - 0.5) - 1)).astype(np.int16)


Image = NDArray[np.uint8]  # rows, columns, RGB


class Scene(NamedTuple):
    frames: Sequence[Image]  # the newest first, and as many as it takes to hide the flicker
    viewport: Viewport
    state: GameState
    stick: Direction
    thoughts: Thoughts
    sound: Sound = SILENCE
    frame: int = 0
    player: str = ""
    explained: bool = False  # the agent's thoughts are shown, though in some frames it has none
    prompt: str = ""  # what the game is waiting for
    backdrop: Image | None = None  # of a painted frame: its walls alone
