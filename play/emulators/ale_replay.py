"""A recording of inputs, played again on the ROM."""

from bisect import bisect_right
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from ...bridge.ale import stick_of
from ...game.direction import Direction
from ...game.game_state import GameState
from ..outcome import Ending
from ..recordings import Recording
from ..setup import Setup
from .ale import Ale
from .replay import Replay

CHECKPOINT_EVERY = 120  # frames, at least
NEGLIGIBLE = 1e-9  # a chance


class Checkpoint(NamedTuple):
    """ALE's saved state lacks the action that a sticky frame repeats.

    So one is taken only where an action has been held for so long that it must be that one.
    """

    frame: int
    console: Any
    reader: Any
    held: int  # frames, for the action to take


class AleReplay(Replay):
    """Sends the recorded actions just as they are, with the button.

    Its checkpoints only go back to frames of the recording. No player can reach them, and a retry takes none.
    """

    replayable = True

    def __init__(self, setup: Setup, recording: Recording) -> None:
        super().__init__(setup, recording)
        self._rom = Ale(setup)
        self._actions = np.fromiter(recording.frames(), np.int8)
        self._checkpoints: list[Checkpoint] = []
        self._held = 0

    def picture(self) -> Any:
        return self._rom.picture()

    def sound(self) -> Any:
        return self._rom.sound()

    def ending(self, state: GameState) -> Ending | None:
        return self._rom.ending(state) or super().ending(state)

    def _checkpoint_before(self, frame: int) -> Checkpoint | None:
        index = bisect_right(self._checkpoints, frame, key=lambda checkpoint: checkpoint.frame)
        return self._checkpoints[index - 1] if index else None

    def _start_before(self, frame: int) -> int:
        checkpoint = self._checkpoint_before(frame - 1)  # a saved state has no picture, until a frame is played
        return checkpoint.frame if checkpoint else 0

    def _rewind(self, frame: int) -> None:
        rom = self._rom
        self._held = 0
        if checkpoint := self._checkpoint_before(frame):
            rom.ale.restoreState(checkpoint.console)
            for _ in range(checkpoint.held):
                rom.ale.act(int(self._actions[frame - 1]))
            rom.ale.restoreState(checkpoint.console)
            rom.reader = deepcopy(checkpoint.reader)
            rom.read()
        else:
            rom.start(self.recording.seed)
        self.state = rom.state

    def _show_next(self) -> Direction:
        frame = self.frame
        action = int(self._actions[frame])
        self._held = self._held + 1 if action == self._actions[frame - 1] else 1
        self._rom.ale.act(action)
        self._rom.read()
        due = frame >= (self._checkpoints[-1].frame if self._checkpoints else 0) + CHECKPOINT_EVERY
        if due and self.setup.sticky**self._held < NEGLIGIBLE:
            console = self._rom.ale.cloneState(include_rng=True)
            self._checkpoints.append(Checkpoint(frame + 1, console, deepcopy(self._rom.reader), self._held))
        return stick_of(action)

    def _play(self, stick: Direction) -> None:
        self._rom.hold(stick)
