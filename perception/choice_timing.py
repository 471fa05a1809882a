"""Finds out when the game's ghosts choose: a tile before a junction, as the board does, or later."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ..game.arcade import TILE, ArcadeWorld
from ..game.direction import NONE, opposite
from ..game.state import Game
from ..game.world import GHOST_COUNT
from ..simulator.arcade.ghosts import is_chasing
from ..simulator.arcade.motion import to_centre
from ..simulator.arcade.steering import choices, classic_turn
from ..support.kernel import inlined, kernel
from ..support.record import Array, Int8, Record

MOMENTS = 3  # the board's, on entering the junction's tile, and on its centre
APART = TILE // 2  # pixels between them
MEMORY = 40  # choices on which the moments differ
SURE_LEAD = 3  # such choices, by which a later moment must beat the board's


class Approach(Record):
    """One ghost's, to a junction."""

    ways: Annotated[Array, np.int8, MOMENTS]  # what it would choose at each moment
    heading: Int8
    distance: Int8  # plus 1; 0 while it approaches none


class ChoiceTiming(Record):
    approaches: Annotated[Sequence[Approach], Approach, GHOST_COUNT]
    hits: Annotated[Array, np.float64, MOMENTS]


@kernel
def time_choices(timing: ChoiceTiming, game: Game, world: ArcadeWorld) -> int:
    """Take in one more frame. Returns `Dynamics.late`, and corrects the turns that have been chosen by then."""
    best = 0
    for moment in range(1, MOMENTS):
        if timing.hits[moment] > max(timing.hits[best], timing.hits[0] + SURE_LEAD):
            best = moment
    for index in range(game.ghost_count):
        approach = timing.approaches[index]
        ghost = game.ghosts[index]
        distance = to_centre(ghost)
        if approach.distance and (distance >= approach.distance or ghost.heading != approach.heading):
            _vote(timing, approach, ghost.heading)
        _follow(approach, game, world, index)
        if best and approach.distance and distance < TILE - best * APART:
            ghost.arcade.turn = approach.ways[best]
    return best * APART


@inlined
def _follow(approach: Approach, game: Game, world: ArcadeWorld, index: int) -> None:
    ghost = game.ghosts[index]
    maze = world.mazes[game.maze]
    ways = choices(ghost, world, maze)
    distance = to_centre(ghost)
    began = approach.distance > 0 or distance > APART
    if not (began and ways & (ways - 1) and is_chasing(ghost) and ghost.arcade.turn != NONE):
        approach.distance = 0
        return
    approach.heading = ghost.heading
    approach.distance = distance + 1
    if distance > APART:
        approach.ways[0] = ghost.arcade.turn
    for moment in range(1, MOMENTS):
        if distance >= TILE - moment * APART:
            approach.ways[moment] = classic_turn(game, world, maze, index)


@inlined
def _vote(timing: ChoiceTiming, approach: Approach, taken: int) -> None:
    """For a ghost that has just left the junction, or turned back."""
    differ = approach.ways[0] != approach.ways[1] or approach.ways[0] != approach.ways[2]
    if differ and approach.distance <= APART and taken != opposite(approach.heading):
        for moment in range(MOMENTS):
            timing.hits[moment] += (approach.ways[moment] == taken) - timing.hits[moment] / MEMORY
    approach.distance = 0
