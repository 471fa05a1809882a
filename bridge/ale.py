"""The ROM, running in the Arcade Learning Environment."""

from contextlib import redirect_stdout
from pathlib import Path

from ale_py import Action, ALEInterface, LoggerMode, roms

from ..game.direction import Direction
from ..game.errors import InputError

STICKY = 0.25  # the standard protocol's
MODES = range(4)
MAX_SEED = 2**31 - 1

# Indexed by `Direction`.
ACTIONS = (
    Action.UP,
    Action.RIGHT,
    Action.DOWN,
    Action.LEFT,
    Action.NOOP,
    Action.UPRIGHT,
    Action.UPLEFT,
    Action.DOWNRIGHT,
    Action.DOWNLEFT,
)


def stick_of(action: int) -> Direction:
    """Return where an `ale_py.Action` value puts the joystick. The game ignores the button."""
    name = Action(action).name.removesuffix("FIRE") or "NOOP"
    return Direction(ACTIONS.index(getattr(Action, name)))


def cartridge() -> Path:
    """Return the path of the Atari 2600 ROM that comes with ale-py."""
    try:
        with redirect_stdout(None):  # ale-py announces ALE_ROMS_DIR there, which would spoil --json
            return Path(str(roms.get_rom_path("ms_pacman")))
    except OSError as error:
        remedy = "Put it in the folder that ALE_ROMS_DIR names, or unset that; or else reinstall ale-py."
        raise InputError(f"Can't load ms_pacman.bin: {' '.join(str(error).split())}. {remedy}") from None


def load_rom(seed: int = 0, sticky: float = STICKY, mode: int = 0, sound: bool = False) -> ALEInterface:
    """Return a new emulator, at the first frame of a game."""
    ALEInterface.setLoggerMode(LoggerMode.Error)
    ale = ALEInterface()
    ale.setInt("random_seed", seed)
    ale.setFloat("repeat_action_probability", sticky)
    ale.setBool("sound_obs", sound)
    ale.loadROM(cartridge())  # a Path, since Windows would misread an accent in a str
    if mode:
        ale.setMode(mode)
        ale.reset_game()
    return ale
