"""The reader's belief: its estimate of the game, and the prediction step that advances it by a frame."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ....game.atari import WIDTH
from ....game.maze import MAX_CELLS
from ....game.points import PILL_POINTS
from ....game.state import Game, Phase
from ....game.world import GHOST_COUNT, World
from ....simulator.atari.rules import step
from ....support.kernel import inlined, kernel
from ....support.record import Array, Bool, Float, Int8, Int16, Int32, Record
from .observation import Sighting

FEAST = 100  # points: only fruit and ghosts give so many at once
CYCLE = 32  # frames after which every speed pattern and animation repeats
CORNERS = 4
WANDERS = 8
PLANS = CORNERS + WANDERS + 1  # each corner, each count of cells left to wander, and the chase


class Trail(Record):
    """Where a ghost was last known to be, and the odds on its plans as of then."""

    x: Int16
    y: Int16
    heading: Int8
    age: Int32  # frames since
    unseen: Int32  # frames since it was on screen, which a pill's new start doesn't reset
    nameless: Bool  # last seen blue, so it may have been taken for another
    odds: Annotated[Array, np.float64, 2, PLANS]  # if the chase has not lately been called off, and if it has
    # The moment of its first turn since.
    turned: Bool
    pacman_x: Int16
    pacman_y: Int16
    clock: Int32


class Reading(Record):
    """A number on the screen, and for how many frames in a row it has read the same."""

    value: Int32
    streak: Int32


class Belief(Record):
    game: Game  # one frame before the last observation, as its sprites are
    trial: Game  # room to try things out
    undo: Game
    joined: Bool
    unseen: Int32  # frames since a maze was on screen
    stick: Int8  # in the last observation's frame
    clock_costs: Annotated[Array, np.float64, CYCLE]
    slip_rate: Float  # how often the count of frames has lately been wrong
    skew_x: Float  # how far off their tracks sprites have lately been drawn
    skew_y: Float
    called_off: Float  # the chance that the ghosts have lately all been sent to corners
    trails: Annotated[Sequence[Trail], Trail, GHOST_COUNT]
    disagreement: Annotated[Array, np.int8, MAX_CELLS]  # frames in a row that the screen has disagreed on a dot
    score: Int32
    gain: Int32  # at the last observation
    shown_score: Reading
    shown_lives: Reading
    # The ghosts' places, then hers, when each last moved.
    marks: Annotated[Sequence[Sighting], Sighting, GHOST_COUNT + 1]
    fruit_moves: Int32  # since it was seen, which is where `game` has it
    phase: Int8  # as of the last observation
    # Frames since: the phase began, anyone moved, a ghost was seen, the fruit was seen.
    phase_age: Int32
    still: Int32
    ghostless: Int32
    fruitless: Int32


@kernel
def pass_frame(belief: Belief, game: Game, world: World, stick: int, gain: int) -> None:
    """One frame by the rules, but for events that the screen announces better than the rules foretell them.

    Those are a new level or life, all that the fruit does, and eating a pill or a ghost, which is
    taken back unless the score has shown a `gain` to match.
    """
    if (game.phase == Phase.LEVEL_CHANGE and game.wait <= 1) or (game.phase == Phase.DYING and game.wait == 0):
        game.clock += 1
        return
    belief.undo = game
    before = belief.undo
    game.fruit.present = False
    step(game, world, stick)
    game.fruit = before.fruit
    if game.phase != Phase.OVER:
        game.lives = before.lives
    points = game.score - before.score
    if points >= PILL_POINTS and gain < (FEAST if points >= FEAST else PILL_POINTS):
        game.phase = Phase.PLAY
        game.wait = 0
        game.dots_left = before.dots_left
        game.blue_ticks = before.blue_ticks
        game.ghosts_eaten = before.ghosts_eaten
        _restore(game.dots, before.dots)
        _restore(game.ghosts, before.ghosts)


@inlined
def _restore(items: Array, saved: Array) -> None:
    for index in range(len(items)):
        items[index] = saved[index]


@inlined
def gap(x: int, y: int, other_x: int, other_y: int) -> int:
    """Pixels between two places, both axes added, through the tunnel if that is shorter."""
    across = abs(x - other_x)
    return min(across, WIDTH - across) + abs(y - other_y)
