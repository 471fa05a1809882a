"""Hoque's ghosts (2019): a heuristic proposes a neighbouring tile, and a rule accepts it or not."""

import math

from ...game.direction import DOWN, LEFT, NONE, RIGHT, UP, allows, opposite
from ...game.maze import Maze
from ...game.state import Game
from ...support.kernel import inlined, kernel
from ..dice import roll
from .steering import random_way
from .team import Acceptance, Member, Proposal

ITERATIONS = 400  # of one of his trials; reverse vSA is hottest from then on
UPDATE_EVERY = 10


@kernel
def temperature(member: Member, distance: int) -> float:
    iteration = member.iteration // UPDATE_EVERY * UPDATE_EVERY
    if member.acceptance == Acceptance.VSA:
        power = float(iteration)
    elif member.acceptance == Acceptance.REVERSE_VSA:
        power = float(max(ITERATIONS - iteration, 0))
    elif member.acceptance == Acceptance.MSA_PRINTED:
        power = 2.0**distance
    else:
        power = 1 + (distance - 1) * 999 / 49  # his plots run distances 1 to 50 over 1,000 points
    return max(member.temperature * member.cooling**power, 1e-300)


@kernel
def acceptance(member: Member, distance: int, better: bool) -> float:
    """The chance that a ghost `distance` tiles from her takes a proposed move."""
    rule = member.acceptance
    if rule == Acceptance.ALWAYS or (better and rule <= Acceptance.REVERSE_VSA):
        return 1.0
    if rule == Acceptance.HILL_CLIMB:
        return 0.0
    if rule <= Acceptance.REVERSE_VSA:
        return math.exp(-1 / temperature(member, distance))
    eager = 1 / (1 + math.exp(-6 * distance / temperature(member, distance)))
    if rule == Acceptance.BLOCKING:
        return max(eager - member.epsilon, 0.0) if better else member.epsilon
    return eager if better else 1 - eager


@inlined
def propose(member: Member, game: Game, maze: Maze, cell: int, heading: int, exits: int, goal: int) -> int:
    """One of `exits`, for a ghost that came to `cell` by `heading`."""
    if member.proposal == Proposal.RANDOM:
        return random_way(game, exits)
    straight = maze.exits[maze.cell_y[cell], maze.cell_x[cell]] == ((1 << heading) | (1 << opposite(heading)))
    if straight and allows(exits, heading) and member.iteration > 0:
        # Here alone the two heuristics can differ, and a ghost that has both tosses a coin.
        tossed = member.proposal == Proposal.BOTH and roll(game, 2) == 0
        if tossed or member.proposal == Proposal.MEMORY_BASED:
            return heading
    across, upright = maze.cell_x[goal] - maze.cell_x[cell], maze.cell_y[goal] - maze.cell_y[cell]
    first = RIGHT if across > 0 else LEFT if across < 0 else NONE
    second = DOWN if upright > 0 else UP if upright < 0 else NONE
    if abs(upright) > abs(across):
        first, second = second, first
    if allows(exits, first):
        return first
    return second if allows(exits, second) else random_way(game, exits)
