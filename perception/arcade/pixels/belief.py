"""The arcade reader's records: what one frame shows, and all that it remembers from one frame to the next."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ....game.maze import MAX_CELLS
from ....game.state import Game, PacMan
from ....game.world import GHOST_COUNT
from ....support.kernel import inlined
from ....support.record import Array, Bool, Int8, Int16, Int32, Record

# What one frame shows.

UNKNOWN = -1
EMPTY, LIT = range(2)  # a cell that nothing covers
NO_BANNER, READY, GAME_OVER = range(3)
# A sprite. One that is hidden may be where it was expected, under others or in a tunnel; one that is absent is not.
ABSENT, HIDDEN, SEEN = range(3)


class ArcadeSighting(Record):
    status: Int8
    look: Int8
    x: Int16  # in maze pixels
    y: Int16
    fit: Int16  # pixels that agree with the look, less a price for those that don't
    gaze: Int8  # where a ghost's eyes point, or UNKNOWN


class ArcadeObservation(Record):
    maze: Int8  # UNKNOWN if none is in view, and then the rest is stale
    first_level: Int8  # the first with this maze in these colours
    white_walls: Bool
    banner: Int8
    score: Int32  # or UNKNOWN
    score_right: Int8  # pixels from the board's place for it
    score_down: Int8
    spare_lives: Int8
    fruit_icons: Int8
    cells: Annotated[Array, np.int8, MAX_CELLS]  # LIT, EMPTY or UNKNOWN
    lit_count: Int16
    pacman: ArcadeSighting
    ghosts: Annotated[Sequence[ArcadeSighting], ArcadeSighting, GHOST_COUNT]
    fruit: ArcadeSighting
    spare: ArcadeSighting  # to work in
    stray: ArcadeSighting


# All that the reader remembers from one frame to the next.

LAP = 256  # x wraps here, out of sight
MOST_VOTES = 8
GUESSES = 24


class Pace(Record):
    pixels: Int32
    frames: Int32


class Clues(Record):
    """Evidence of which level it is, where the screen doesn't show that."""

    ghosts: Pace
    pacman: Pace
    blue_frames: Int16  # or UNKNOWN
    fruit_kind: Int8  # likewise
    least_blue_frames: Int16
    counted: Int16  # the level before, plus one


class ArcadeBelief(Record):
    game: Game  # at the moment that the sprites show
    before: Game  # at the last observation
    trial: Game  # to work in
    joined: Bool
    spare_life_memory: Int16  # counts down frames of play since a spare life was last seen
    tracking: Bool  # sprites have been looked for since this level was taken up
    drawing: Int32  # frames of this pause in which the maze has looked half drawn
    score: Int32  # as shown, with its roll-overs
    gain: Int16  # points, at the last observation
    level_known: Bool
    clues: Clues
    stick: Int8  # at the last observation
    last_pacman: ArcadeSighting  # where each was last seen, and its status at the last observation
    last_ghosts: Annotated[Sequence[ArcadeSighting], ArcadeSighting, GHOST_COUNT]
    step_phases: Annotated[Sequence[PacMan], PacMan, GUESSES]  # guesses at her chewing and her step patterns
    lasted: Annotated[Array, np.int32, GUESSES]  # observations for which each has been right
    disagreement: Annotated[Array, np.int16, MAX_CELLS]  # frames for which a cell has not looked as believed

    # Frames since...
    still: Int32  # anyone moved
    since_dot: Int32
    since_points: Int32  # the score rose by a dot's
    since_pill: Int32
    unflashed: Int32  # blue ghosts were last white
    flashed: Bool  # on this pill

    # The board's habits, which copies of the game may lack. Each is believed while its votes are above 0.
    lags: Int8  # sprites are drawn a frame later than tiles
    nudges: Int8  # on a pill she is drawn a pixel to the left, and red a pixel to the right
    foretells: Int8  # a ghost's eyes show its next heading
    square_votes: Int8  # against her cutting corners. A picture that lags is stepped on, so the reader must know too


@inlined
def vote(votes: int, aye: bool) -> int:
    return min(votes + 1, MOST_VOTES) if aye else max(votes - 1, -MOST_VOTES)


@inlined
def across(start: int, end: int) -> int:
    """The signed distance from one x to another, through a tunnel if that is shorter."""
    return ((end - start + LAP // 2) & (LAP - 1)) - LAP // 2


@inlined
def gap(x: int, y: int, other_x: int, other_y: int) -> int:
    return abs(across(x, other_x)) + abs(other_y - y)
