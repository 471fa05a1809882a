"""A recording of states, shown one by one. A retry goes on in the simulator."""

from typing import Any

import numpy as np

from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.state import Game
from ..outcome import Ending, ending_in
from ..recordings import StateRecording
from ..recordings.blocks import BLOCK_FRAMES
from ..setup import Setup
from .replay import Replay
from .simulator import Simulator


class StateReplay(Replay):
    recording: StateRecording

    def __init__(self, setup: Setup, recording: StateRecording) -> None:
        super().__init__(setup, recording)
        self._simulator = Simulator(setup)
        self.state = GameState(Game.zeros(), self._simulator.worlds)
        self._block: tuple[int, Any] = (-1, None)

    def take_over(self, dice: int) -> None:
        super().take_over(dice)
        self.state.game.dice = np.uint64(dice)
        self._simulator.resume(self.state)

    def ending(self, state: GameState) -> Ending | None:
        """A misread state may show an end that the game didn't have."""
        cut_off = super().ending(state)
        return (ending_in(state) or cut_off) if self.obeys or cut_off else None

    def _start_before(self, frame: int) -> int:
        return frame

    def _rewind(self, frame: int) -> None:
        self.stick = self._load(max(frame - 1, 0))

    def _show_next(self) -> Direction:
        return self._load(self.frame)

    def _play(self, stick: Direction) -> None:
        self._simulator.hold(stick)

    def _load(self, index: int) -> Direction:
        block, row = divmod(index, BLOCK_FRAMES)
        if self._block[0] != block:
            self._block = block, self.recording.block(block)
        frame = self._block[1][row]
        self.state.games[0] = frame.game
        return Direction(frame.stick)
