"""The 2600 cartridge or the arcade board in MAME, which waits for the player."""

import random
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from math import inf
from typing import Any, NamedTuple

from ...bridge.ale import cartridge
from ...bridge.mame import ROM_REMEDY, LockStep, open_lock_step, rom_folder
from ...game.direction import PARTS, Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ...game.world import FRAME_RATE
from ...perception.arcade import addresses as at
from ...perception.arcade.ram import is_testing_memory
from ...perception.reader import Reader
from ...simulator.frame import StickyJoystick
from ...support.progress import notes
from ..outcome import Ending, ending_in
from ..setup import Setup
from ..starting import Sight, View, try_to_start
from . import Emulator

ATTEMPTS = 6  # to start a game

# All in frames. The board's come from a listing, and have not been tried on the real program.
ENDING_FRAMES = 4  # in a row, since memory can be caught between two writes
PRESS = 6  # the coin needs two. Each attempt holds the switches this much longer
LATEST_PRESS = 256  # MAME always plays alike, so the seed chooses the moment
ATTRACT_MODE_DUE = 1200  # the listing has it after 293, and red soon after
GAME_WAIT = 400  # the listing has it 138 after Start

Witness = Callable[[str], object]  # is told of each step of the start
SIGNS = {View.GAME_OVER: "red in the attract mode", View.DARK: "a credit", View.NEW_GAME: "a game"}  # for the witness


class Machine(NamedTuple):
    """A platform as MAME has it."""

    addresses: range
    joystick: str  # its port
    switches: dict[str, str]  # MAME's names for those that start a game
    view_in: Callable[[Any], View]  # reads from memory which screen is showing
    steady: int  # frames for which a view must last to count
    true_picture: bool = False  # as the pixel reader expects it


def _view_on_cartridge(ram: Any) -> View:
    """Take any running program for a new game, since Game Reset never fails."""
    return View.NEW_GAME if ram.any() else View.HIDDEN


def _view_on_board(ram: Any) -> View:
    if is_testing_memory(ram):
        return View.HIDDEN
    if ram[at.MODE] == at.IN_GAME and ram[at.LIVES]:
        return View.NEW_GAME
    if ram[at.MODE] == at.ATTRACT and ram[at.GHOST_PLACES]:  # once red has appeared
        return View.GAME_OVER
    return View.DARK if ram[at.MODE] == at.HAS_CREDIT else View.HIDDEN


MACHINES = {
    "atari": Machine(range(0x80, 0x100), ":joyport1:joy:JOY", {"start": ":SWB=Reset Game"}, _view_on_cartridge, 1),
    "arcade": Machine(
        range(at.RAM_START, at.RAM_START + at.RAM_SHAPE[0]),  # reading any other would upset the daughter board
        ":IN0",
        {"coin": ":IN0=Coin 1", "start": ":IN1=1 Player Start"},
        _view_on_board,
        steady=12,  # each pattern of the power-on test stays for three
        true_picture=True,
    ),
}


class _Starter:
    """The eyes and hands with which `try_to_start` works in MAME."""

    def __init__(self, mame: LockStep, machine: Machine, seed: int, witness: Witness) -> None:
        self._mame = mame
        self._machine = machine
        self._dice = random.Random(seed)
        self._witness = witness
        self._view = View.HIDDEN
        self._lasted = 0  # frames

    def start(self) -> bool:
        takes_coins = "coin" in self._machine.switches
        presses = (partial(self._press, frames=attempt * PRESS) for attempt in range(1, ATTEMPTS + 1))
        return any(try_to_start(self._look, press, takes_coins, GAME_WAIT / FRAME_RATE) for press in presses)

    def _look(self) -> Sight:
        mame = self._mame
        mame.step()
        view = self._machine.view_in(mame.ram)
        self._lasted = self._lasted + 1 if view == self._view else 1
        self._view = view
        now = mame.frames / FRAME_RATE
        if view == View.HIDDEN or self._lasted < self._machine.steady:
            # The listing may have the attract mode's signs wrong, so in the end a coin goes in without them.
            return Sight(View.GAME_OVER if mame.frames > ATTRACT_MODE_DUE else View.HIDDEN, inf, now)
        if self._lasted == self._machine.steady:
            self._witness(f"Saw {SIGNS[view]}")
        return Sight(view, self._lasted / FRAME_RATE, now)

    def _press(self, switch: str, frames: int) -> None:
        name = self._machine.switches[switch]
        if switch == "coin" or "coin" not in self._machine.switches:  # the first switch of a game
            for _ in range(PRESS + self._dice.randrange(LATEST_PRESS)):
                self._mame.step()
        for _ in range(frames):
            self._mame.step([name])
        self._witness(f"Pressed {name} for {frames} frames")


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

    def start(self, seed: int) -> None:
        self.mame = self._opened.enter_context(open_lock_step(self.setup.game, self._rom, self._machine.addresses))
        self._joystick = StickyJoystick(self.setup.sticky, seed)
        self._reader = Reader("ram", self.setup.game)
        self._frames_ended = 0
        self._picture_frame = -1
        started = _Starter(self.mame, self._machine, seed, self._witness).start()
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
        """Rectify MAME's picture of the 2600, which has borders and colours of its own, as any window might."""
        if not self._rectifier:
            from ...calibration.finder import find_maze
            from ...calibration.profile import learn_profile

            picture = grab[..., 2::-1].copy()
            self._rectifier = learn_profile(picture, find_maze(picture)).rectifier()
        left, top, width, height = self._rectifier.region
        return self._rectifier.frame(grab[top : top + height, left : left + width])
