"""The 2600 reader's records, of what one frame shows and of the game that it believes in, and the prediction step."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ....game.atari import WIDTH
from ....game.maze import MAX_CELLS
from ....game.state import Game, Ghost, Phase, is_eyes
from ....game.world import FIRST_GHOST_POINTS, GHOST_COUNT, PILL_POINTS, World
from ....simulator.atari.rules import TOUCHING, end_blue, run_down_blue, step
from ....support.kernel import inlined, kernel
from ....support.record import Array, Bool, Float, Int8, Int16, Int32, Record

# An `Observation`: what one frame shows, and nothing that has to be inferred.

UNKNOWN = -1
EMPTY = 0
LIT = 1


class Sighting(Record):
    """A sprite, at the place that RAM held one frame earlier."""

    seen: Bool
    clear: Bool  # so nearly whole that its shape, and not only its place, can be trusted
    shape: Int8  # in its sheet in art.py
    x: Int16
    y: Int16


class Observation(Record):
    maze: Int8  # UNKNOWN if the frame shows none, and then the other fields are stale
    white_walls: Bool
    cells: Annotated[Array, np.int8, MAX_CELLS]  # EMPTY, LIT, or UNKNOWN under a sprite
    lit_count: Int16
    pacman: Sighting
    ghosts: Annotated[Sequence[Sighting], Sighting, GHOST_COUNT]  # those in their own colours
    blues: Annotated[Sequence[Sighting], Sighting, GHOST_COUNT]  # in no order: they all look alike
    flashing: Bool  # the blue ghosts are white
    fruit: Sighting
    # Below the maze. Each may be UNKNOWN.
    score: Int32
    spare_lives: Int8
    fruit_kind: Int8
    ghost_count: Int8


# The reader's belief: its estimate of the game, and the prediction step that advances it by a frame.

FEAST = 100  # points: only fruit and ghosts give so many at once
CYCLE = 32  # frames after which every speed pattern and animation repeats
LATELY = 8  # frames since a ghost was seen, in which it can't have gone far astray
CORNERS = 4
WANDERS = 8
PLANS = CORNERS + WANDERS + 1  # each corner, each count of cells left to wander, and the chase
PARTICLES = 96


class Trail(Record):
    """Where a ghost was last known to be, and the odds on its plans as of then."""

    x: Int16
    y: Int16
    heading: Int8
    age: Int32  # frames since
    unseen: Int32  # frames since it was on screen, which a pill's new start doesn't reset
    restarted: Bool  # and its particles are yet to be drawn again
    eyes: Bool  # as its particles have it
    nameless: Bool  # last seen blue, so it may have been taken for another
    odds: Annotated[Array, np.float64, 2, PLANS]  # if the chase has not lately been called off, and if it has
    # The moment of its first turn since.
    turned: Bool
    pacman_x: Int16
    pacman_y: Int16
    clock: Int32


class Particles(Record):
    """Ways in which the ghosts may have gone on since each was last seen. Each ghost is weighed by itself."""

    games: Annotated[Sequence[Game], Game, PARTICLES]
    # By ghost and particle:
    plans: Annotated[Array, np.int8, GHOST_COUNT, PARTICLES]  # with which it set out
    fit: Annotated[Array, np.float64, GHOST_COUNT, PARTICLES]  # the likelihood of what has been seen since
    drawn: Annotated[Array, np.int16, GHOST_COUNT, PLANS]  # how many set out with each plan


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
    particles: Particles
    disagreement: Annotated[Array, np.int8, MAX_CELLS]  # frames in a row that the screen has disagreed on a dot
    score: Int32
    ahead: Int32  # points that the last observation showed for the frame after its sprites
    feasted: Bool  # the last observation showed points for a ghost or a fruit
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
def pass_frame(belief: Belief, game: Game, world: World, stick: int) -> None:
    """One frame by the rules, but for events that the screen announces better than the rules foretell them.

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
    if points >= FEAST and shown >= FEAST:
        explain_ghost(belief, game)
    elif PILL_POINTS <= points < FEAST and shown >= PILL_POINTS:
        game.score += PILL_POINTS
    elif points >= PILL_POINTS:
        game.dots_left = before.dots_left
        game.blue_ticks = before.blue_ticks
        game.ghosts_eaten = before.ghosts_eaten
        _restore(game.dots, before.dots)
        _restore(game.ghosts, before.ghosts)
        _play_on(game)
    elif game.phase == Phase.DYING and before.phase != Phase.DYING and not _touches_seen_ghost(belief, game):
        _play_on(game)


@inlined
def _play_on(game: Game) -> None:
    """Finish a frame that a pause has cut short, as if there had been none."""
    game.phase = Phase.PLAY
    game.wait = 0
    run_down_blue(game)


@inlined
def unexplained(belief: Belief, game: Game) -> int:
    """Points just shown that no pill, ghost or fruit in `game` has earned. So one gain never counts for two."""
    return belief.score - game.score


@inlined
def explain_feast(belief: Belief, game: Game) -> int:
    """Returns the points that it earned."""
    points = unexplained(belief, game) // FEAST * FEAST
    game.score += points
    return points


@inlined
def explain_ghost(belief: Belief, game: Game) -> None:
    """Its points tell how many she has eaten on this pill."""
    points = explain_feast(belief, game)
    for eaten in range(GHOST_COUNT):
        if points == FIRST_GHOST_POINTS << eaten and game.blue_ticks:
            game.ghosts_eaten = eaten + 1
    if game.ghosts_eaten == GHOST_COUNT:
        end_blue(game)


@inlined
def _touches_seen_ghost(belief: Belief, game: Game) -> bool:
    for index in range(game.ghost_count):
        if touches_her(game.ghosts[index], game) and belief.trails[index].unseen <= LATELY:
            return True
    return False


@inlined
def touches_her(ghost: Ghost, game: Game) -> bool:
    touching = abs(ghost.x - game.pacman.x) + abs(ghost.y - game.pacman.y) <= TOUCHING
    return touching and not is_eyes(ghost)


@inlined
def _restore(items: Array, saved: Array) -> None:
    for index in range(len(items)):
        items[index] = saved[index]


@kernel
def swap(items: Array, one: int, other: int) -> None:
    saved = items.copy()
    items[one] = saved[other]
    items[other] = saved[one]


@inlined
def gap(x: int, y: int, other_x: int, other_y: int) -> int:
    """Pixels between two places, both axes added, through the tunnel if that is shorter."""
    across = abs(x - other_x)
    return min(across, WIDTH - across) + abs(y - other_y)
