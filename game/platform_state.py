"""The parts of a game's state that only one platform has. On the other they stay zero."""

from typing import Annotated

import numpy as np

from ..support.record import Array, Bool, Int8, Int16, Int32, Record

OWN_COUNTERS = -1  # for `ArcadeGame.shared_dots`
HER = 4  # among the movers, after the ghosts
MOVERS = HER + 1
WHOLE_STEP = 8192  # the unit of `Dynamics.haste` and `lead` is a step divided by this


class AtariGhost(Record):
    corner: Int8  # in SCATTER: clockwise from the top left
    count: Int8  # in WANDER, cells until it chases; in the PEN, laps until it leaves; ENTERING, 1 if it came across
    wading: Bool  # in a tunnel's mouth it takes every other step: whether the next one counts
    # Other plans that fit what a reader has seen: bits 0 to 3 for the corners, 4 for WANDER, 5 for CHASE.
    other_plans: Int8


class AtariFruit(Record):
    moves: Int16  # made so far
    route: Int8  # of those that fit its way so far, the first to leave


class AtariGame(Record):
    spells: Int8  # that all four ghosts have been chasing for


class ArcadePacMan(Record):
    rotations: Annotated[Array, np.int8, 2]  # of her step patterns, 0 to 31: the plain one, and that on a pill


class ArcadeGhost(Record):
    turn: Int8  # its heading from the next tile's centre. NONE is chosen at the end of the frame
    reversing: Bool  # at the next centre, in place of that turn
    dots: Int8  # counted toward its leaving the pen
    rotations: Annotated[Array, np.int8, 5]  # of its step patterns, 0 to 31, by `Gait`


class ArcadeFruit(Record):
    routes: Annotated[int, np.uint16]  # one bit for each route that it may still be on
    stride: Int8  # frames gone of the 16 in a leg; negative while it idles before one
    points_frames: Int8  # for which a caught one's points still show. Then whatever fruit is out is removed


class Dynamics(Record):
    """How a copy of the game departs from the board's rules. All zeros is the board itself."""

    haste: Annotated[Array, np.int16, MOVERS]  # what each mover gains on every step
    lead: Annotated[Array, np.int16, MOVERS]  # what it has gained, and has yet to take
    extra_blue: Int8  # per cent of the blue time
    late: Int8  # pixels after the board's moment, a tile before a junction, at which chasing ghosts choose
    square_turns: Bool  # she can't cut corners


class ArcadeGame(Record):
    """The board does most things twice a frame, so its finest time is the half frame."""

    wave_clock: Int32  # frames of play in this life, without those on a pill
    idle: Int16  # frames since the last dot, or since that last freed a ghost
    shared_dots: Int16  # the pen's one counter after a death, or OWN_COUNTERS
    elroy: Int8  # red's two speed-ups: 0, 1 or 2
    caught: Int8  # while EATING, which ghost
    blue_spent: Int8  # half frames gone of the first of `blue_ticks`
    wait_spent: Int8  # frames gone of the first of the ticks in `wait`
    pen_rests: Bool  # those in the pen move every other frame: whether they skip the next
    beat: Int8  # added to `Game.clock`, it gives the phase of the board's six-frame clock
    dynamics: Dynamics
