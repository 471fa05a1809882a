"""The simulated arcade, played from nothing but painted pictures."""

from pathlib import Path
from types import MappingProxyType

from wakka.perception.rectifier import Pixels
from wakka.play.emulators.simulator import Simulator
from wakka.play.loop import play_game
from wakka.play.outcome import Outcome
from wakka.play.setup import Setup

from .artwork import Artwork, artwork_in
from .painter import Painter

PAINTED = "lab.arcade.pictures:PaintedSimulator"  # for a setup's emulator


class PaintedSimulator(Simulator):
    sources = ("pixels",)
    shows_state = False
    protocol = MappingProxyType({})

    def __init__(self, setup: Setup, artwork: Artwork) -> None:
        super().__init__(setup)
        self._painter = Painter(artwork)

    def observe(self) -> Pixels:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self._painter.paint(self.state.games)


def play_from_pictures(setup: Setup, seed: int, artwork: Path) -> Outcome:
    return play_game(setup, seed, emulator=PaintedSimulator(setup, artwork_in(artwork)))
