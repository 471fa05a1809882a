"""From a game's state to a direction."""

from ..game.direction import Direction
from ..game.game_state import GameState
from .agent import Agent, Thoughts
from .parameters import Parameter
from .registry import make_agent

__all__ = ["Agent", "Direction", "GameState", "Parameter", "Thoughts", "make_agent"]
