"""The 2600 cartridge or the arcade board in MAME, which waits for the player."""

import random
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any, NamedTuple

from ...bridge.ale import cartridge
from ...bridge.mame import ROM_REMEDY, LockStep, open_lock_step, rom_folder
from ...game.direction import PARTS, Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ...perception.arcade import addresses as at
from ...perception.reader import Reader
from ...simulator.frame import StickyJoystick
from ...support.progress import notes
from ..outcome import Ending, ending_in
from ..setup import Setup
from ..starting import LATEST_PRESS, PRESS, Witness, start_on_board
from . import Emulator

ENDING_FRAMES = 4  # in a row, since memory can be caught between two writes


class Machine(NamedTuple):
    """A platform as MAME has it."""

    addresses: range
    joystick: str  # its port
    start: Callable[[LockStep, random.Random, Witness], bool]  # returns whether a game has started
    true_picture: bool = False  # as the pixel reader expects it


def _reset_cartridge(mame: LockStep, dice: random.Random, witness: Witness) -> bool:
    """The Game Reset switch starts a game at any time."""
    for _ in range(1 + PRESS + dice.randrange(LATEST_PRESS)):
        mame.step()
    for _ in range(PRESS):
        mame.step([":SWB=Reset Game"])
    mame.step()
    return bool(mame.ram.any())


MACHINES: Mapping[str, Machine] = {
    "atari": Machine(range(0x80, 0x100), ":joyport1:joy:JOY", _reset_cartridge),
    # Reading any other address would upset the daughter board.
    "arcade": Machine(range(at.RAM_START, at.RAM_START + at.RAM_SHAPE[0]), ":IN0", start_on_board, true_picture=True),
}


class Mame(Emulator):
    games = tuple(MACHINES)
    sources = ("ram", "pixels")
    honours = ("sticky", "rom")

    def __init__(self, setup: Setup, witness: Witness = lambda _: None) -> None:
        super().__init__(setup)
        self._witness = witness
        self._machine = MACHINES[setup.game]
        self._opened = ExitStack()
        self._rom = rom_folder(setup.rom) if setup.rom else cartridge()
        self._inputs = [[f"{self._machine.joystick}=P1 {way.name.title()}" for way in ways] for ways in PARTS]
        self._rectifier: Any = None
        self._picture: Any = None
        self._picture_frame = -1

    def start(self, seed: int) -> None:
        self.mame = self._opened.enter_context(open_lock_step(self.setup.game, self._rom, self._machine.addresses))
        self._joystick = StickyJoystick(self.setup.sticky, seed)
        self._reader = Reader("ram", self.setup.game)
        self._frames_ended = 0
        self._picture_frame = -1
        started = self._machine.start(self.mame, random.Random(seed), self._witness)
        wrong_files = ", ".join(self.mame.wrong_files)
        if not started and wrong_files:
            raise InputError(f"This ROM set is not Ms. Pac-Man's: {wrong_files} are wrong. {ROM_REMEDY}")
        if not started:
            raise InputError(
                "No game started in MAME, after several coins and presses of Start. "
                "Run wakka doctor with the same --game and --rom, and send wakka's authors its report."
            )
        if wrong_files:
            notes.print(f"MAME doesn't know {wrong_files}: this may be another game's program.")
        self.state = self._reader.follow(self.mame.ram)

    def observe(self) -> Any:
        return self.mame.ram if self.setup.source == "ram" else self.picture()

    def hold(self, stick: Direction) -> None:
        self.mame.step(self._inputs[self._joystick.move(stick)])
        self.state = self._reader.follow(self.mame.ram)
        self._frames_ended = self._frames_ended + 1 if ending_in(self.state) else 0

    def ending(self, state: GameState) -> Ending | None:
        return ending_in(state) if self._frames_ended >= ENDING_FRAMES else None

    def picture(self) -> Any:
        if self._picture_frame != self.mame.frames:
            grab = self.mame.picture()
            self._picture = grab[..., 2::-1].copy() if self._machine.true_picture else self._as_in_ale(grab)
            self._picture_frame = self.mame.frames
        return self._picture

    def close(self) -> None:
        self._opened.close()

    def _as_in_ale(self, grab: Any) -> Any:
        """MAME draws the 2600 with borders and colours of its own, as any window might."""
        if not self._rectifier:
            from ...calibration.finder import find_maze
            from ...calibration.profile import learn_profile

            picture = grab[..., 2::-1].copy()
            self._rectifier = learn_profile(picture, find_maze(picture)).rectifier()
        left, top, width, height = self._rectifier.region
        return self._rectifier.frame(grab[top : top + height, left : left + width])
