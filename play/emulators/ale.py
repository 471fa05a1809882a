"""The 2600 cartridge in ALE."""

from typing import Any

from ...bridge.ale import ACTIONS, load_rom
from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.platforms import PLATFORMS
from ...perception.atari.ram import RamReader
from ..outcome import Ending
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
        self.reader = RamReader()
        self.read()

    def observe(self) -> Any:
        return self._ram if self.setup.source == "ram" else self.picture()

    def hold(self, stick: Direction) -> None:
        self.ale.act(ACTIONS[stick])
        self.read()

    def picture(self) -> Any:
        return self.ale.getScreenRGB()

    def sound(self) -> Any:
        if not self.setup.sound:
            return None
        return (self.ale.getAudio().astype("int16") - SILENT_SAMPLE) * GAIN

    def ending(self, state: GameState) -> Ending | None:
        return Ending.GAME_OVER if self.ale.game_over() else None

    def read(self) -> None:
        """Bring `state` up to date with the RAM."""
        self._ram = self.ale.getRAM()
        self.state = self.reader.read(self._ram)
