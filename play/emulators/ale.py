"""The 2600 cartridge in ALE."""

from typing import Any

import numpy as np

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
        self.ale = load_rom(self.console_seed(seed), self.setup.sticky, self.setup.mode, self.setup.sound)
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


class GymnasiumAle(Ale):
    """ALE as Gymnasium seeds it, so that a seed gives the game that it gives in `env.reset(seed=seed)`."""

    @staticmethod
    def console_seed(seed: int) -> int:
        _, for_ale = np.random.SeedSequence(seed).generate_state(2).view(np.int32)
        return int(for_ale)
