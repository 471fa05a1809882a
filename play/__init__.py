"""Play: perception, an agent and a joystick, joined into a game."""

from ..perception.arrays import ACTION_DIRECTIONS
from ..simulator.frame import StickyJoystick
from .emulators import Emulator
from .gym import GymPlayer
from .player import Player

__all__ = ["ACTION_DIRECTIONS", "Emulator", "GymPlayer", "Player", "StickyJoystick"]
