"""An emulator of your own. From this folder: wakka play --launch own_emulator:Cartridge

This example merely wraps ale-py, to show what wakka asks of an emulator.
"""

from ale_py import Action, ALEInterface, roms
from numpy.typing import ArrayLike

from wakka.agents import Direction
from wakka.perception import Reader
from wakka.play import Emulator, StickyJoystick


class Cartridge(Emulator):
    games = ("atari",)
    sources = ("ram",)
    honours = ("sticky",)  # so --mode, --level, --ghosts, --maze and --rom are refused

    def start(self, seed: int) -> None:
        self.ale = ALEInterface()
        self.ale.setFloat("repeat_action_probability", 0)
        self.ale.loadROM(roms.get_rom_path("ms_pacman"))
        self.joystick = StickyJoystick(self.setup.sticky, seed)
        self.reader = Reader("ram")
        self.state = self.reader.read(self.observe())

    def observe(self) -> ArrayLike:
        return self.ale.getRAM()

    def hold(self, stick: Direction) -> None:
        name = self.joystick.move(stick).name.replace("_", "").replace("NONE", "NOOP")
        self.ale.act(getattr(Action, name))
        self.state = self.reader.read(self.observe())
