"""A team of ghosts: each one's rules and memory. It lives outside `Game`, which searches copy."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

import numpy as np

from ...game.arcade import TILE
from ...game.maze import MAX_CELLS, Maze
from ...game.state import Game
from ...game.world import GHOST_COUNT
from ...support.kernel import inlined
from ...support.record import Array, Bool, Float, Int8, Int16, Int32, Record

MAX_ROUTE = 64  # tiles that an ant walks before it gives up


class Proposal(IntEnum):
    """How a ghost comes by the move that it considers. Team files choose one by name."""

    MEMORYLESS = 0
    MEMORY_BASED = 1
    BOTH = 2
    RANDOM = 3
    CLASSIC = 4
    ANTS = 5
    PYTHON = 6  # a user's class is asked


class Acceptance(IntEnum):
    """How a ghost decides whether to make that move. VSA and MSA are the annealing schedules of Hoque's thesis."""

    ALWAYS = 0
    HILL_CLIMB = 1
    VSA = 2
    REVERSE_VSA = 3
    MSA = 4
    MSA_PRINTED = 5
    BLOCKING = 6


class Member(Record):
    temperature: Float  # the schedule's hottest
    cooling: Float
    epsilon: Float
    speed_error: Float  # the most by which its speed is off, as a share
    whim: Float  # the share of its classic choices that it makes at random instead
    aim_error: Int8  # the most tiles by which its classic target is off, on each axis
    aim_across: Int8  # the tiles by which its target is off in this life
    aim_down: Int8
    clockwise: Bool  # the order in which it breaks ties, from up
    late: Bool  # it makes its classic choice at the junction, and not a tile before
    iteration: Int32  # decisions in this life
    proposal: Int8
    acceptance: Int8
    separation: Int8  # tiles
    resting: Int8  # strides for which it still stays, after a refused move


class Colony(Record):
    ants: Int32  # explorers, and hunters of each ghost
    greed: Float  # the chance that an ant takes the most attractive way rather than drawing one
    evaporation: Float
    pheromone: Annotated[Array, np.float32, MAX_CELLS]
    route: Annotated[Array, np.int16, MAX_ROUTE]
    best_route: Annotated[Array, np.int16, MAX_ROUTE]
    # Each ghost's next move, and the cell that it is for.
    way: Annotated[Array, np.int8, GHOST_COUNT]
    planned_at: Annotated[Array, np.int16, GHOST_COUNT]
    best_length: Int16


class Question(Record):
    """A choice that is put to a ghost written in Python.

    A kernel can't call Python. So it asks, undoes the frame, and plays it again once it has the answer.
    """

    ways: Int8  # one bit for each that the ghost may take; 0 while nothing is asked
    ghost: Int8
    game: Game  # at that moment
    answers: Annotated[Array, np.int8, GHOST_COUNT]  # in this frame: each ghost's way as one bit, or 0
    frame_start: Game


class Team(Record):
    members: Annotated[Sequence[Member], Member, GHOST_COUNT]
    colony: Colony
    question: Question
    waves: Bool  # the opening and the reversals are the board's; otherwise it chases from the start
    reversals: Float  # unforeseeable reversals a minute
    # The rest of the game may be wrong too.
    her_speed: Float  # a share of the board's
    blue_time: Float  # a share of the board's
    cornering: Bool


@inlined
def manhattan(maze: Maze, one: int, other: int) -> int:
    """Return the Manhattan distance in tiles, through walls and never through a tunnel."""
    return (abs(maze.cell_x[one] - maze.cell_x[other]) + abs(maze.cell_y[one] - maze.cell_y[other])) // TILE
