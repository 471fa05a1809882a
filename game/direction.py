"""Directions, for headings and for the joystick."""

from enum import IntEnum

from ..support.kernel import inlined

# Kernels compute with directions, so they use plain integers; `Direction` names the same values.
UP, RIGHT, DOWN, LEFT, NONE = range(5)
UP_RIGHT, UP_LEFT, DOWN_RIGHT, DOWN_LEFT = range(5, 9)


class Direction(IntEnum):
    """A heading (the first four, in the ROM's order) or a position of the joystick."""

    UP = UP
    RIGHT = RIGHT
    DOWN = DOWN
    LEFT = LEFT
    NONE = NONE
    UP_RIGHT = UP_RIGHT
    UP_LEFT = UP_LEFT
    DOWN_RIGHT = DOWN_RIGHT
    DOWN_LEFT = DOWN_LEFT


# For each position of the joystick, the headings that it is made of.
PARTS = [[Direction[name] for name in stick.name.split("_") if name != "NONE"] for stick in Direction]
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # by heading


@inlined
def opposite(heading: int) -> int:
    return heading ^ 2


@inlined
def is_horizontal(heading: int) -> bool:
    return (heading & 1) == 1


@inlined
def step_x(heading: int) -> int:
    return int(heading == RIGHT) - int(heading == LEFT)


@inlined
def step_y(heading: int) -> int:
    return int(heading == DOWN) - int(heading == UP)


@inlined
def allows(exits: int, direction: int) -> bool:
    """Tell whether a set of exits, one bit a heading, holds `direction`."""
    return ((exits >> direction) & 1) == 1


@inlined
def only_way(exits: int) -> int:
    """Return the heading in a set of exits that holds only one."""
    return (exits >> 1) - (exits >> 3)
