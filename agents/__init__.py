"""The agents, each of which turns a game's state into a direction for the joystick."""

from ..game.direction import Direction
from ..game.game_state import GameState, GhostState
from ..game.state import Mode, Phase
from .agent import Agent, Thoughts
from .parameters import Parameter
from .registry import make_agent

__all__ = ["Agent", "Direction", "GameState", "GhostState", "Mode", "Parameter", "Phase", "Thoughts", "make_agent"]
