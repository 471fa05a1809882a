"""Wires perception, an agent and a joystick into a game."""

from .player import GymPlayer, Player

__all__ = ["GymPlayer", "Player"]
