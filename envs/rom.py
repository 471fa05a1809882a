"""The cartridge in ALE, as an environment needs it: with ALE's own observations, and open to copying."""

from collections import deque
from typing import Any

from ale_py import ALEState

from ..bridge.ale import ACTIONS, load_rom
from ..game.direction import Direction
from ..perception.atari.ram import RamReader
from ..play.emulators.ale import Ale

RAW_SHAPES = {"rgb": (210, 160, 3), "grayscale": (210, 160), "ram": (128,)}  # by `obs_type`
STRETCH = 256  # frames


class CopyableAle(Ale):
    """ALE's saved state lacks the screen, and the last action, which a sticky one repeats.

    So a copy first plays the last stretch or two again, from a state that was saved before them.
    """

    def start(self, seed: int) -> None:
        super().start(seed)
        self._stretches = deque([(self.ale.cloneState(include_rng=True), list[Direction]())], maxlen=2)

    def hold(self, stick: Direction) -> None:
        if len(self._stretches[-1][1]) == STRETCH:
            self._stretches.append((self.ale.cloneState(include_rng=True), []))
        self._stretches[-1][1].append(stick)
        super().hold(stick)

    def restore(self, console: ALEState, reader: RamReader) -> None:
        """Goes to a saved state. The reader knows what the RAM doesn't hold, such as the score's millions."""
        self.ale.restoreState(console)
        self.reader = reader
        self.read()
        self._stretches.append((self.ale.cloneState(include_rng=True), []))

    def raw(self, obs_type: str) -> Any:
        """One of `RAW_SHAPES`."""
        return {"rgb": self.ale.getScreenRGB, "grayscale": self.ale.getScreenGrayscale, "ram": self.ale.getRAM}[
            obs_type
        ]()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"ale": self.ale.cloneState(include_rng=True)} if self.state else {})

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        if not self.state:
            return
        self.ale = load_rom(0, self.setup.sticky, self.setup.mode)
        for console, sticks in self._stretches:
            self.ale.restoreState(console)
            for stick in sticks:
                self.ale.act(ACTIONS[stick])
        self.ale.restoreState(saved["ale"])
