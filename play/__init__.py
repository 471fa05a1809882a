"""Wires perception, an agent and a joystick into a game."""

from ..perception.arrays import ACTION_DIRECTIONS
from .emulators import Emulator
from .gym import GymPlayer
from .player import Player
from .sticky import StickyJoystick

__all__ = ["ACTION_DIRECTIONS", "Emulator", "GymPlayer", "Player", "StickyJoystick"]
