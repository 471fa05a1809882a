"""The look-ahead agent's parameters and working memory. Values are points; times are frames."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...game.maze import MAX_CELLS
from ...game.record import Array, Bool, Float, Int8, Int16, Int32, Int64, Record, Records, UInt64
from ...game.state import Game
from ..influence.mind import InfluenceMind
from ..parameters import tunable

STRIDE = 8  # frames for which a move holds the joystick
MAX_DEPTH = 96  # moves in a plan
MAX_WIDTH = 1024  # lines kept at each depth
POOL = 4 * MAX_WIDTH + 4
PLACES = MAX_CELLS * 4 * 2 * 4  # cell, heading, half of the edge, pills eaten


class Line(Record):
    """A sequence of moves, as the game that it leads to."""

    game: Game
    earned: Float  # on the way, discounted
    value: Float  # that, and what the position promises
    trust: Float  # how likely the ghosts are to be where it has them
    pills: Int8  # eaten on the way
    planned: Bool  # it follows the last plan


class LookaheadMind(Record):
    strength: Float = tunable(1, 0, 8, "Scales the search and its time; 0 plays by the influence map alone")
    depth: Int64 = tunable(44, 8, MAX_DEPTH, "Moves of 8 frames that a plan looks ahead", whole=True)
    discount: Float = tunable(0.99, 0.9, 1, "Worth of a point one move later")

    dot_worth: Float = tunable(30, 0, 200, "Worth of the time that a dot eaten now saves")
    run_cost: Float = tunable(70, 0, 400, "Cost of each separate run of dots left behind")
    remoteness: Float = tunable(0.7, 0, 4, "Extra worth of a dot, a frame of its mean distance from the others")
    scent: Float = tunable(1.2, 0, 4, "Cost of a frame's distance from the nearest dot")

    pill_worth: Float = tunable(300, 0, 3000, "Worth of a pill kept, if blue time is short: a plan must expect more")
    dots_a_pill: Float = tunable(15, 1, 40, "Dots left for each pill, at which she makes for the pills")
    last_pill_cost: Float = tunable(400, 0, 1000, "Cost of leaving a pill for last, if blue time is short")
    long_pill_worth: Float = tunable(1600, 0, 3000, "The same if blue time is long")
    long_blue: Float = tunable(200, 70, 500, "Blue time that counts as long")
    patience: Float = tunable(800, 100, 6000, "Time without a dot after which a kept pill is worth nothing")
    gather_worth: Float = tunable(300, 0, 2000, "Promise of having every ghost beside her at a pill")
    gather_range: Float = tunable(150, 10, 600, "Time to an ambush at which it counts half")
    gather_spread: Float = tunable(25, 5, 80, "Lag behind the first ghost at which another counts as half gathered")
    trust: Float = tunable(0.95, 0.5, 1, "Share of an ambush's worth left after each random choice before it")
    prey_flight: Float = tunable(1.3, 1, 3, "How much longer than its distance a blue ghost takes to catch")
    prey_hope: Float = tunable(0.9, 0, 1, "Share of a catchable blue ghost's points promised before the catch")
    fruit_urgency: Float = tunable(0.3, 0.02, 2, "Share of a fruit's points that waiting is feared to lose")

    berth: Float = tunable(9, 0, 30, "Distance from a hostile ghost within which she is uneasy")
    unease: Float = tunable(8, 0, 300, "Cost of each frame's distance inside that berth")
    futures: Int64 = tunable(24, 0, 64, "Random futures in which each first move must leave an escape", whole=True)
    slip: Float = tunable(0.2, 0, 1, "Weight of a future in which input is two frames late; squared, four")
    escape_depth: Int64 = tunable(12, 2, 30, "Moves that such an escape must last", whole=True)
    death_cost: Float = tunable(50000, 0, 200000, "Cost of a life")

    instinct: Annotated[Records[InfluenceMind], InfluenceMind, 1]
    hurry: Float  # the share of the search that a slow machine has no time for
    dice: UInt64  # for the random futures
    likely_dice: UInt64  # for the beam's one future

    clock: Int32  # at the last decision
    held: Int32  # frames between the last two decisions
    beat: Int32  # moves end where the clock is this, modulo STRIDE
    dots_left: Int32
    dots_at_fruit: Int32  # left when it came out
    hunger: Float  # frames since the last dot
    surprise: Float  # how often she has lately been away from where the plan had her

    plan: Annotated[Array, np.int8, MAX_DEPTH + 1]
    plan_length: Int16
    frames_left: Int16  # of the plan's first move
    replanned: Bool  # within this move
    sent: Int8  # the last decision
    sent_for: Int32  # frames
    expected: Game  # the state at the last decision, to be stepped and compared with the next
    scratch: Game

    # Prices, set before each search.
    kept_pill: Float
    last_pill: Float  # the cost of leaving only pills
    dot_map: Annotated[Array, np.float64, MAX_CELLS]  # each dot's worth
    scent_map: Annotated[Array, np.float64, MAX_CELLS]  # the cost of being at each cell
    arrivals: Annotated[Array, np.float64, 4]  # each ghost's, at a pill
    risk: Annotated[Array, np.float64, 4]  # of each first move

    lines: Annotated[Sequence[Line], Line, 2 * POOL]  # this depth's and the next's
    kept: Annotated[Array, np.int16, POOL]  # the lines to extend
    found: Annotated[Array, np.int16, POOL]  # their children that are best at their place
    parent: Annotated[Array, np.int16, MAX_DEPTH, POOL]  # with `stick`, the way back from a line to its moves
    stick: Annotated[Array, np.int8, MAX_DEPTH, POOL]
    rival: Annotated[Array, np.int16, PLACES]  # the best line so far to each place
    rival_stamp: Annotated[Array, np.int64, PLACES]
    stamp: Int64  # raised to empty the table above without writing to it

    trail: Annotated[Array, Game, MAX_DEPTH]  # an escape's states
    untried: Annotated[Array, np.int8, MAX_DEPTH]  # and the moves left at each
