"""The 2600 cartridge in ALE, played or replayed."""

from collections.abc import Iterator
from typing import Any

from ...bridge.ale import ACTIONS, load_rom, stick_of
from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.platforms import PLATFORMS
from ...perception.atari.ram import RamReader
from ..outcome import Ending
from ..setup import Setup
from . import Emulator

SILENT_SAMPLE = 128  # ALE's samples are bytes that rise from this
GAIN = 60  # from those bytes to 16 bits


class Ale(Emulator):
    games = tuple(name for name, platform in PLATFORMS.items() if platform.in_ale)
    sources = ("ram", "pixels")
    honours = ("sticky", "mode")
    replayable = True
    starts_quickly = True

    def start(self, seed: int) -> None:
        self.ale = load_rom(seed, self.setup.sticky, self.setup.mode, self.setup.sound)
        self._reader = RamReader()
        self._read()

    def observe(self) -> Any:
        return self._ram if self.setup.source == "ram" else self.picture()

    def hold(self, stick: Direction) -> None:
        self.ale.act(ACTIONS[stick])
        self._read()

    def picture(self) -> Any:
        return self.ale.getScreenRGB()

    def sound(self) -> Any:
        if not self.setup.sound:
            return None
        return (self.ale.getAudio().astype("int16") - SILENT_SAMPLE) * GAIN

    def ending(self, state: GameState) -> Ending | None:
        return Ending.GAME_OVER if self.ale.game_over() else None

    def _read(self) -> None:
        self._ram = self.ale.getRAM()
        self.state = self._reader.read(self._ram)


class Replay(Ale):
    """Sends recorded actions just as they are, with the button, and ignores the stick that it is given."""

    takes_input = False

    def __init__(self, setup: Setup, actions: Iterator[int]) -> None:
        super().__init__(setup)
        self._actions = actions
        self._next_action = next(actions, None)

    def hold(self, stick: Direction) -> None:
        assert self._next_action is not None
        self.ale.act(self._next_action)
        self.stick = stick_of(self._next_action)
        self._next_action = next(self._actions, None)
        self._read()

    def ending(self, state: GameState) -> Ending | None:
        if ending := super().ending(state):
            return ending
        return Ending.END_OF_RECORDING if self._next_action is None else None
