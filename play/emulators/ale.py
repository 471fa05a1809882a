"""The 2600 cartridge in ALE, played or replayed."""

from collections.abc import Iterator
from typing import Any

from ...bridge.ale import ACTIONS, load_rom, stick_of
from ...game.direction import Direction
from ...game.game_state import GameState
from ...perception.atari.ram import RamReader
from ..outcome import Ending
from ..setup import Setup
from . import Emulator

SILENT, LOUDNESS = 128, 60  # ALE's samples are bytes that rise from the first


class Ale(Emulator):
    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def start(self, seed: int) -> None:
        setup = self._setup
        self.ale, self._reader = load_rom(seed, setup.sticky, setup.mode, setup.sound), RamReader()
        self._read()

    def observe(self) -> Any:
        return self._ram if self._setup.source == "ram" else self.picture()

    def hold(self, stick: Direction) -> None:
        self.stick = stick
        self.ale.act(ACTIONS[stick])
        self._read()

    def picture(self) -> Any:
        return self.ale.getScreenRGB()

    def sound(self) -> Any:
        return (self.ale.getAudio().astype("int16") - SILENT) * LOUDNESS if self._setup.sound else None

    def ending(self, state: GameState) -> Ending | None:
        return Ending.GAME_OVER if self.ale.game_over() else None

    def _read(self) -> None:
        self._ram = self.ale.getRAM()
        self.state = self._reader.read(self._ram)


class Replay(Ale):
    """Sends recorded actions just as they are, button and all, whatever it is told to hold."""

    takes_input = False

    def __init__(self, setup: Setup, actions: Iterator[int]) -> None:
        super().__init__(setup)
        self._actions, self._next = actions, next(actions, None)

    def hold(self, stick: Direction) -> None:
        assert self._next is not None
        self.ale.act(self._next)
        self.stick, self._next = stick_of(self._next), next(self._actions, None)
        self._read()

    def ending(self, state: GameState) -> Ending | None:
        return super().ending(state) or (Ending.END_OF_RECORDING if self._next is None else None)
