"""Wires perception, an agent and a joystick into a game."""

from ..perception.arrays import ACTION_DIRECTIONS
from .gym import GymPlayer
from .player import Player

__all__ = ["ACTION_DIRECTIONS", "GymPlayer", "Player"]
