"""The 2600 cartridge or the arcade board in MAME, which waits for the player."""

import random
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any, NamedTuple

from ...bridge.ale import cartridge
from ...bridge.mame import ROM_REMEDY, open_lock_step, rom_folder
from ...game.direction import PARTS, Direction
from ...game.errors import InputError
from ...perception.arcade import addresses as at
from ...perception.reader import Reader
from ...support.progress import notes
from ..setup import Setup
from . import Emulator

PRESS = 6  # frames for which a switch is held: the coin needs two
PATIENCE = 2400  # frames, for the board's tests and its attract mode
LATEST_START = 256  # frames. MAME always plays alike, so the seed chooses the moment


class Machine(NamedTuple):
    """A platform as MAME has it."""

    addresses: range
    joystick: str  # its port
    # To start a game: each of these inputs is pressed, if any, and then memory must come to pass the test.
    start: tuple[tuple[str, Callable[[Any], bool]], ...]
    true_picture: bool = False  # as the pixel reader expects it


MACHINES: Mapping[str, Machine] = {
    "atari": Machine(range(0x80, 0x100), ":joyport1:joy:JOY", (("", lambda _: True), (":SWB=Reset Game", any))),
    "arcade": Machine(
        range(at.RAM_START, at.RAM_START + at.RAM_SHAPE[0]),  # reading anything else would upset its daughter board
        ":IN0",
        (
            # A coin before the red ghost has appeared would turn the first maze blue.
            ("", lambda ram: ram[at.MODE] == at.ATTRACT and ram[at.GHOST_PLACES] != 0),
            (":IN0=Coin 1", lambda ram: ram[at.MODE] == at.HAS_CREDIT and ram[at.CREDIT_STATE] == at.WAITING_FOR_START),
            (":IN1=1 Player Start", lambda ram: ram[at.MODE] == at.IN_GAME and ram[at.LIVES] != 0),
        ),
        true_picture=True,
    ),
}


class Mame(Emulator):
    games = tuple(MACHINES)
    sources = ("ram", "pixels")
    honours = frozenset({"sticky", "rom"})

    def __init__(self, setup: Setup) -> None:
        self._setup, self._machine, self._opened = setup, MACHINES[setup.game], ExitStack()
        self._rom = rom_folder(setup.rom) if setup.rom else cartridge()
        self._inputs = [[f"{self._machine.joystick}=P1 {way.name.title()}" for way in ways] for ways in PARTS]
        self._rectifier: Any = None

    def start(self, seed: int) -> None:
        self.mame = self._opened.enter_context(open_lock_step(self._setup.game, self._rom, self._machine.addresses))
        self._dice, self._reader, self._arrived = random.Random(seed), Reader("ram", self._setup.game), Direction.NONE
        for switch, done in self._machine.start:
            if switch:
                for frame in range(-PRESS - self._dice.randrange(LATEST_START), PRESS):
                    self.mame.step([switch] if frame >= 0 else [])
            self._await(done)
        if self.mame.wrong_files:
            notes.print(f"MAME doesn't know {', '.join(self.mame.wrong_files)}: this may be another game's program.")
        self._read()

    def observe(self) -> Any:
        return self.mame.ram if self._setup.source == "ram" else self.picture()

    def hold(self, stick: Direction) -> None:
        self.stick = stick
        if self._dice.random() >= self._setup.sticky:
            self._arrived = stick
        self.mame.step(self._inputs[self._arrived])
        self._read()

    def picture(self) -> Any:
        if self._picture is None:
            grab = self.mame.picture()
            self._picture = grab[..., 2::-1].copy() if self._machine.true_picture else self._as_in_ale(grab)
        return self._picture

    def close(self) -> None:
        self._opened.close()

    def _read(self) -> None:
        self.state, self._picture = self._reader.follow(self.mame.ram), None

    def _await(self, done: Callable[[Any], bool]) -> None:
        for _ in range(PATIENCE):
            self.mame.step()
            if done(self.mame.ram):
                return
        if wrong := self.mame.wrong_files:
            raise InputError(f"This ROM set is not Ms. Pac-Man's: {', '.join(wrong)} are wrong. {ROM_REMEDY}")
        raise InputError("The game didn't start in MAME as wakka expects. Please report this, with MAME's version.")

    def _as_in_ale(self, grab: Any) -> Any:
        """MAME draws the 2600 with borders and colours of its own, as any window might."""
        if not self._rectifier:
            from ...calibration.finder import find_maze
            from ...calibration.profile import learn_profile

            picture = grab[..., 2::-1].copy()
            self._rectifier = learn_profile(picture, find_maze(picture)).rectifier()
        left, top, width, height = self._rectifier.region
        return self._rectifier.frame(grab[top : top + height, left : left + width])
