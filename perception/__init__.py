"""From RAM or pixels to the state of the game."""

from .reader import Reader

__all__ = ["Reader"]
