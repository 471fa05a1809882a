"""`Person`: whoever may take the joystick from the agent."""

from dataclasses import dataclass

from ..game.direction import Direction

HUMAN = "human"  # as an --agent, and as the player of a game


@dataclass
class Person:
    steers: bool = False
    stick: Direction = Direction.NONE
    hints: bool = False  # they see the agent's thoughts while they steer
