"""Scenarios: the one model of what can go wrong. Play, training and the review all draw from it.

A scenario may differ from the likeliest future in the dice, the ghosts' hidden plans, when her keys land, where the
movers really are, and which way the ghosts turn. How often the last three go wrong is in `Game.rates`.
"""

import numpy as np

from ..game.arcade import ArcadeWorld
from ..game.state import Game, Mode, Phase, is_roaming
from ..game.world import World
from ..support.kernel import by_record, inlined, kernel
from .arcade.levels import set_blue_time
from .arcade.motion import step_pacman
from .arcade.rules import step_ghost
from .dice import chance, roll
from .rules import stray

# The rates that `Game.rates` chooses among. A move is 8 frames.
LATE_RATES = np.array([0, 0.1, 0.25, 0.45, 0.65])  # the chance that a key stays away for one more frame
SLIP_RATES = np.array([0, 0.03, 0.12, 0.35])  # that a move leaves a mover off its pixel
STRAY_RATES = np.array([0, 0.0025, 0.005, 0.01, 0.02, 0.045, 0.09])  # that in a move a ghost turns against the rules

MOST_LATE = 4  # frames
MEAN_HOLD = 2  # frames for which a slip holds her back
IMPULSES = 8  # to stray, of which one changes a ghost's way: few find it before a junction, and half of those agree
TURNING_BACK = 0.02  # the share of those impulses that reverse it instead
OTHER_PLAN_WANDER, OTHER_PLAN_CHASE = 4, 5  # bits of `AtariGhost.other_plans`


@inlined
def draw_hidden_plans(game: Game) -> None:
    """Give each ghost one of the plans that fit what has been seen of it."""
    for index in range(game.ghost_count):
        ghost = game.ghosts[index]
        other_plans = ghost.atari.other_plans
        ghost.atari.other_plans = 0
        if not other_plans or not is_roaming(ghost) or roll(game, 3) == 0:
            continue
        plan = roll(game, OTHER_PLAN_CHASE + 1)
        while not (other_plans >> plan) & 1:
            plan = roll(game, OTHER_PLAN_CHASE + 1)
        if plan == OTHER_PLAN_CHASE:
            ghost.mode = Mode.CHASE
        elif plan == OTHER_PLAN_WANDER:
            ghost.mode = Mode.WANDER
            ghost.atari.count = roll(game, 4)
        else:
            ghost.mode = Mode.SCATTER
            ghost.atari.corner = plan


@inlined
def draw_lateness(game: Game) -> int:
    """Draw the frames by which a key lands late."""
    late = 0
    while late < MOST_LATE and game.rates.late and chance(game, LATE_RATES[game.rates.late]):
        late += 1
    return late


@inlined
def chance_of_lateness(rate: float, late: int) -> float:
    """Return the chance that `draw_lateness` gives `late` frames, at this rate."""
    share = 1.0 if late == MOST_LATE else 1 - rate
    for _ in range(late):
        share *= rate
    return share


@kernel
def disturb(game: Game, world: World) -> None:
    """Draw whatever goes wrong with the movers in one move."""
    draw_hidden_plans(game)
    if game.phase != Phase.PLAY:
        return
    for index in range(game.ghost_count if game.rates.stray else 0):
        if chance(game, IMPULSES * STRAY_RATES[game.rates.stray]):
            stray(game, world, index, roll(game, 2) == 0)
            game.ghosts[index].arcade.reversing |= chance(game, TURNING_BACK)
    if game.rates.slip:
        _slip(game, world)


@inlined
def _slip_on_arcade(game: Game, world: ArcadeWorld) -> None:
    """Let each mover gain a step, Ms. Pac-Man be held back, and a pill that is nearly over end at once.

    When she is held back, a turn, a dot or a catch that she has counted on may not come.
    """
    maze = world.mazes[game.maze]
    rate = SLIP_RATES[game.rates.slip]
    if chance(game, rate):
        step_pacman(game.pacman, world, maze, game.pacman.heading, False)
    if chance(game, rate / MEAN_HOLD):  # so that her speed is the same on average
        game.pacman.chewing += 2 * (1 + roll(game, 2 * MEAN_HOLD - 1))
    for index in range(game.ghost_count):
        if is_roaming(game.ghosts[index]) and chance(game, rate):
            step_ghost(game, world, maze, index)
    if game.blue_ticks == 1 and chance(game, rate):
        set_blue_time(game, 1)


@inlined
def _stay(game: Game, world: World) -> None:
    """Let nothing slip: the 2600's speeds are proven, and a user's own platform defines its own."""


@by_record("world", {ArcadeWorld: _slip_on_arcade}, default=_stay)
def _slip(game: Game, world: World) -> None: ...
