"""All that changes during a game, as one small record that kernels step and copy.

Each field means the same on every platform. What only one has stands under `atari` or `arcade`.
"""

from enum import IntEnum
from typing import Annotated

import numpy as np

from ..support.kernel import inlined
from ..support.record import Array, Bool, Int8, Int16, Int32, Record, Records, UInt64
from .direction import only_way
from .maze import DOT_WORDS
from .world import BONUS_LIFE_SCORE, GHOST_COUNT, World

# The parts of a game's state that only one platform has. On the other they stay zero.

OWN_COUNTERS = -1  # in `ArcadeGame.shared_dots`: each ghost in the pen counts dots for itself
HER = 4  # Ms. Pac-Man's index among the movers, after the ghosts
MOVERS = HER + 1
WHOLE_STEP = 8192  # the unit of `Dynamics.haste` and `lead` is a step divided by this


class AtariGhost(Record):
    corner: Int8  # in SCATTER: clockwise from the top left
    count: Int8  # in WANDER, cells until it chases; in the PEN, laps until it leaves; ENTERING, 1 if it came across
    wading: Bool  # in a tunnel's mouth it takes every other step: whether the next one counts
    # The ghost's other plans that fit what a reader has seen: bits 0 to 3 for the corners, 4 for WANDER, 5 for CHASE.
    other_plans: Int8


class AtariFruit(Record):
    moves: Int16  # made so far
    route: Int8  # of the routes that fit its way so far, the one that turns off soonest


class AtariGame(Record):
    spells: Int8  # the spells (see SPELL_BITS) for which all four ghosts have been chasing


class ArcadePacMan(Record):
    rotations: Annotated[Array, np.int8, 2]  # of her step patterns, 0 to 31: the plain one, and that on a pill


class ArcadeGhost(Record):
    turn: Int8  # its heading from the next tile's centre; if NONE, one is chosen at the end of the frame
    reversing: Bool  # it turns back at the next centre, in place of that turn
    dots: Int8  # counted toward its leaving the pen
    rotations: Annotated[Array, np.int8, 5]  # of its step patterns, 0 to 31, by `Gait`


class ArcadeFruit(Record):
    routes: Annotated[int, np.uint16]  # one bit for each route that it may still be on
    stride: Int8  # frames gone of the 16 in a leg; negative while it idles before one
    points_frames: Int8  # left for a caught fruit's points to show; any fruit that is then out is removed


class Dynamics(Record):
    """How a copy of the game departs from the board's rules. All zeros is the board itself."""

    haste: Annotated[Array, np.int16, MOVERS]  # what each mover gains on every step
    lead: Annotated[Array, np.int16, MOVERS]  # what it has gained, and has yet to take
    extra_blue: Int8  # per cent of the blue time
    late: Int8  # pixels after the board's moment, a tile before a junction, at which chasing ghosts choose
    square_turns: Bool  # she can't cut corners


class ArcadeGame(Record):
    """The arcade's own timers and counters. The board does most things twice a frame, so some count half frames."""

    wave_clock: Int32  # frames of play in this life, without those on a pill
    idle: Int16  # frames since the last dot, or since that last freed a ghost
    shared_dots: Int16  # the pen's one counter after a death, or OWN_COUNTERS
    elroy: Int8  # red's two speed-ups: 0, 1 or 2
    caught: Int8  # while EATING, the index of the ghost that was caught
    blue_spent: Int8  # half frames gone of the first of `blue_ticks`
    wait_spent: Int8  # frames gone of the first of the ticks in `wait`
    pen_rests: Bool  # those in the pen move every other frame: whether they skip the next
    beat: Int8  # added to `Game.clock`, it gives the phase of the board's six-frame clock
    dynamics: Dynamics


GHOST_NAMES = ("orange", "cyan", "pink", "red")
TICK = 8  # frames: pauses and blue time are counted in these, rounded up
STRIDE = 8  # frames in a move: the search holds the joystick for that long, and the tracker counts mishaps by the move


class Phase(IntEnum):
    INTRO = 0  # before the first move of a game, a life or a level
    PLAY = 1
    EATING = 2  # the short freeze after a ghost, or on the 2600 a fruit
    DYING = 3
    LEVEL_CHANGE = 4
    OVER = 5


class Mode(IntEnum):
    """What a ghost is doing. The first three roam the maze; a ghost in any but the last two can be blue."""

    SCATTER = 0  # making for a corner
    WANDER = 1  # turning at random
    CHASE = 2
    PEN = 3
    LEAVING = 4  # the pen
    EYES = 5
    ENTERING = 6  # the pen, still as eyes


class PacMan(Record):
    x: Int16
    y: Int16
    heading: Int8
    chewing: Int8  # chances to step that the last dot still costs her
    arcade: ArcadePacMan


class Ghost(Record):
    x: Int16
    y: Int16
    heading: Int8
    mode: Int8
    edible: Bool
    atari: AtariGhost
    arcade: ArcadeGhost
    order: Int8  # from `step(ghosts=...)`: its way at its next junction, as one bit. 0 leaves the choice to it


class Fruit(Record):
    present: Bool
    kind: Int8  # of the one that is out, or else of the level's latest or next
    x: Int16
    y: Int16
    heading: Int8
    legs: Int8  # cells passed
    toward: Int16  # the next cell
    atari: AtariFruit
    arcade: ArcadeFruit


class Rates(Record):
    """How often things go wrong in this game, as the tracker measures it. All zeros is never."""

    late: Int8  # her keys. This and the next two are indices in the tables of simulator/scenarios.py
    slip: Int8  # a mover is off its pixel
    stray: Int8  # a ghost turns against the rules
    stuck: Int16  # one bit for each position of the joystick that should have moved her just now, and didn't


class Game(Record):
    pacman: PacMan
    ghosts: Annotated[Records[Ghost], Ghost, GHOST_COUNT]
    ghost_count: Int8  # the first this many are in the game; the others move, but unseen and harmless
    unsteered: Bool  # the reader was not told the joystick, as when someone else plays
    fruit: Fruit
    phase: Int8
    wait: Int8  # ticks until the phase ends
    blue_ticks: Int16
    ghosts_eaten: Int8  # on this pill, counting those that the game lacks
    maze: Int8
    lives: Int8  # with the one in play; 0 at game over
    level: Int16  # from 1
    dots_left: Int16  # pills included
    clock: Int32  # frames; a reader may know only its low eight bits
    score: Int32
    atari: AtariGame
    arcade: ArcadeGame
    rates: Rates
    dots: Annotated[Array, np.uint64, DOT_WORDS]  # one bit a cell, pills included
    dice: UInt64  # the simulator's own generator, never the ROM's


@inlined
def has_dot(game: Game, cell: int) -> bool:
    return ((game.dots[cell >> 6] >> np.uint64(cell & 63)) & np.uint64(1)) != 0


@inlined
def put_dot(game: Game, cell: int) -> None:
    game.dots[cell >> 6] |= np.uint64(1) << np.uint64(cell & 63)


@inlined
def take_dot(game: Game, cell: int) -> None:
    game.dots[cell >> 6] &= ~(np.uint64(1) << np.uint64(cell & 63))
    game.dots_left -= 1


@inlined
def award(game: Game, points: int) -> None:
    """Add points to the score, and a life if they pass the bonus."""
    if game.score < BONUS_LIFE_SCORE <= game.score + points:
        game.lives += 1
    game.score += points


@inlined
def is_won(game: Game, world: World) -> bool:
    """Tell whether she has just cleared the last level of a game that has one."""
    return world.has_end and game.level == world.last_level and game.phase == Phase.LEVEL_CHANGE


@inlined
def is_roaming(ghost: Ghost) -> bool:
    return ghost.mode <= Mode.CHASE


@inlined
def is_eyes(ghost: Ghost) -> bool:
    return ghost.mode >= Mode.EYES


@inlined
def obey(ghost: Ghost, ways: int, own_way: int) -> int:
    """Return which of `ways` a ghost takes. A junction uses up its `order`, even one that it can't obey there."""
    if (ways & (ways - 1)) == 0 or not is_roaming(ghost):
        return own_way
    ordered = ghost.order & ways
    ghost.order = 0
    return only_way(ordered) if ordered else own_way


@inlined
def laps_left(ghost: Ghost) -> int:
    """Return the laps of the pen that a ghost has yet to make. In the arcade, whose pen counts dots, that is 0."""
    return ghost.atari.count


# Time between decisions, by the game's clock, of which a reader may know only the low eight bits.

PERIOD = 256


@inlined
def frames_since(earlier: int, now: int) -> int:
    """Return the frames from one reading of the clock to a later one, from 0 to 255."""
    return (now - earlier) % PERIOD


@inlined
def frames_between(earlier: int, now: int) -> int:
    """Return the frames between two readings, from -128 to 127: if the delay changes, the clock can step back."""
    return (now - earlier + PERIOD // 2) % PERIOD - PERIOD // 2
