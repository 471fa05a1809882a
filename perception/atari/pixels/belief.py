"""The 2600 reader's records, of what one frame shows and of the game that it believes in, and the prediction step."""

from typing import Annotated

import numpy as np

from ....game.atari import WIDTH
from ....game.state import Fruit, Game, Ghost, PacMan, Phase, is_eyes
from ....game.world import FIRST_GHOST_POINTS, GHOST_COUNT, PILL_POINTS, PRIZE_UNIT, World
from ....simulator.atari.rules import TOUCHING, end_blue, run_down_blue, step
from ....support.kernel import inlined, kernel
from ....support.record import Array, Bool, Float, Int8, Int16, Int32, Record, Records
from ...pixels import BaseBelief, BaseObservation

CYCLE = 32  # frames after which every speed pattern and animation repeats
LATELY = 8  # frames since a ghost was seen, in which it can't have gone far astray
CORNERS, WANDERS = 4, 8
PLANS = CORNERS + WANDERS + 1  # that a ghost may have: each corner, each count of cells left to wander, and the chase
PARTICLES = 96


class Sighting(Record):
    """A sprite, at the place that RAM held one frame earlier."""

    seen: Bool
    clear: Bool  # so nearly whole that its shape, and not only its place, can be trusted
    shape: Int8  # in its sheet in art.py
    x: Int16
    y: Int16


class Observation(BaseObservation):
    pacman: Sighting
    ghosts: Annotated[Records[Sighting], Sighting, GHOST_COUNT]  # those in their own colours
    blues: Annotated[Records[Sighting], Sighting, GHOST_COUNT]  # in no order: they all look alike
    flashing: Bool  # the blue ghosts are white
    fruit: Sighting
    fruit_kind: Int8  # as the panel shows it, or UNKNOWN
    ghost_count: Int8  # likewise


class Trail(Record):
    """Where one ghost was last known to be, the odds on its plans as of then, and the weights of its particles."""

    x: Int16
    y: Int16
    heading: Int8
    age: Int32  # frames since then
    unseen: Int32  # frames since it was on screen. A pill restarts the trail, but not this count
    nameless: Bool  # last seen blue, so it may have been taken for another
    odds: Annotated[Array, np.float64, 2, PLANS]  # if the chase has not lately been called off, and if it has
    # Whether it has come to a turn since then, and her place and the clock at the first.
    turned: Bool
    pacman_x: Int16
    pacman_y: Int16
    clock: Int32
    # Its particles.
    restarted: Bool  # they are due to be drawn again
    eyes: Bool  # as they have it
    plans: Annotated[Array, np.int8, PARTICLES]  # with which each set out
    fit: Annotated[Array, np.float64, PARTICLES]  # the likelihood of what has been seen since
    drawn: Annotated[Array, np.int16, PLANS]  # how many set out with each plan


class Reading(Record):
    """A number on the screen, and for how many frames in a row it has read the same."""

    value: Int32
    streak: Int32


class Belief(BaseBelief):
    undo: Game  # scratch space for `pass_frame`
    unseen: Int32  # frames since a maze was on screen
    skew: Annotated[Array, np.float64, 2]  # pixels across and down by which sprites have lately been off their tracks
    clock_costs: Annotated[Array, np.float64, CYCLE]
    slip_rate: Float  # how often the caller's count of frames has lately been wrong
    called_off: Float  # the chance that the ghosts have lately all been sent to corners
    trails: Annotated[Records[Trail], Trail, GHOST_COUNT]
    particles: Annotated[Records[Game], Game, PARTICLES]  # ways in which each ghost may have gone on since it was seen
    ahead: Int32  # points that the last observation showed for the frame after its sprites
    feasted: Bool  # the last observation showed points for a ghost or a fruit
    shown_score: Reading
    shown_lives: Reading
    marks: Annotated[Records[Sighting], Sighting, GHOST_COUNT + 1]  # where each ghost, then she, last moved to
    fruit_moves: Int32  # since it was seen, which is where `game` has it
    phase: Int8  # as of the last observation
    phase_age: Int32  # frames
    ghostless: Int32  # frames since a ghost was seen
    fruitless: Int32  # and since the fruit was


Placed = PacMan | Ghost | Fruit | Sighting | Trail


@inlined
def gap(x: int, y: int, other_x: int, other_y: int) -> int:
    """Return the pixels between two places, across plus down, through the tunnel if that is shorter."""
    across = abs(x - other_x)
    return min(across, WIDTH - across) + abs(y - other_y)


@inlined
def apart(one: Placed, other: Placed) -> int:
    return gap(one.x, one.y, other.x, other.y)


@inlined
def touches_her(ghost: Ghost, game: Game) -> bool:
    return abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y) <= TOUCHING and not is_eyes(ghost)


@kernel
def pass_frame(belief: Belief, game: Game, world: World, stick: int) -> None:
    """Play one frame by the rules, but without the events that the screen tells better than the rules foretell them.

    Those are a new level or life, all that the fruit does, being caught by a ghost that is out of sight,
    and eating a pill or a ghost, which is taken back unless the score has shown points for it.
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
    game.score = before.score
    shown = unexplained(belief, game)
    taken_back = False
    if points >= PRIZE_UNIT and shown >= PRIZE_UNIT:
        explain_prize(belief, game, True)
    elif PILL_POINTS <= points < PRIZE_UNIT and shown >= PILL_POINTS:
        game.score += PILL_POINTS
    elif points >= PILL_POINTS:
        taken_back = True
        game.dots = before.dots
        game.dots_left = before.dots_left
        game.ghosts = before.ghosts
        game.ghosts_eaten = before.ghosts_eaten
        game.blue_ticks = before.blue_ticks
    elif game.phase == Phase.DYING and before.phase != Phase.DYING:
        taken_back = True
        for index in range(game.ghost_count):
            taken_back &= not touches_her(game.ghosts[index], game) or belief.trails[index].unseen > LATELY
    if taken_back:  # finish the frame that its pause cut short
        game.phase = Phase.PLAY
        game.wait = 0
        run_down_blue(game)


@inlined
def unexplained(belief: Belief, game: Game) -> int:
    """Return the points shown that no pill, ghost or fruit in `game` has earned, so that no gain counts twice."""
    return belief.score - game.score


@inlined
def explain_prize(belief: Belief, game: Game, is_ghost: bool) -> None:
    """Put the unexplained points down to a fruit or a ghost. A ghost's tell how many she has eaten on this pill."""
    points = unexplained(belief, game) // PRIZE_UNIT * PRIZE_UNIT
    game.score += points
    for eaten in range(GHOST_COUNT):
        if is_ghost and points == FIRST_GHOST_POINTS << eaten and game.blue_ticks:
            game.ghosts_eaten = eaten + 1
    if is_ghost and game.ghosts_eaten == GHOST_COUNT:
        end_blue(game)
