"""Wires perception, an agent and a joystick into a game."""

from .arrays import ACTION_DIRECTIONS
from .player import GymPlayer, Player

__all__ = ["ACTION_DIRECTIONS", "GymPlayer", "Player"]
