"""The arcade reader's records: what one frame shows, and all that it remembers from one frame to the next."""

from typing import Annotated

import numpy as np

from ....game.maze import MAX_PIXELS
from ....game.state import Fruit, Game, Ghost, PacMan
from ....game.world import GHOST_COUNT
from ....support.kernel import inlined
from ....support.record import Array, Bool, Int8, Int16, Int32, Record, Records
from ...pixels import BLANK, BaseBelief, BaseObservation
from ..screen import COLUMNS, HEIGHT, ROWS, WIDTH
from .looks import LOOK_COUNT, SIDE, SpriteLook

NO_BANNER, READY, GAME_OVER = range(3)
# A sprite that is hidden may be where it was expected, under others or in a tunnel. One that is absent is not.
ABSENT, HIDDEN, SEEN = range(3)
AROUND = 6  # pixels that are searched each way from the centre of a tile
MOST_VOTES = 40
PARTICLES = 24


class Sighting(Record):
    status: Int8
    look: Int8
    x: Int16  # in maze pixels
    y: Int16
    fit: Int16  # pixels that agree with the look, less a price for those that don't
    gaze: Int8  # where a ghost's eyes point, or UNKNOWN


class Canvas(Record):
    """The picture in which sprites are looked for, the shapes to look for, and scratch space."""

    inks: Annotated[Array, np.uint8, HEIGHT, WIDTH]  # TAKEN where a wall, a dot or a sprite accounts for a pixel
    counts: Annotated[Array, np.uint8, ROWS, COLUMNS]  # each tile's lit pixels, less its wall's
    looks: Annotated[Records[SpriteLook], SpriteLook, LOOK_COUNT]
    digits: Annotated[Array, np.int8, BLANK + 1, 4, 4]
    rows: Annotated[Array, np.int64, 3, SIDE + 2 * AROUND]
    spare: Sighting


class Observation(BaseObservation):
    first_level: Int8  # the first with this maze in these colours
    banner: Int8
    score_right: Int8  # pixels from the board's place for the score
    score_down: Int8
    fruit_icons: Int8
    canvas: Canvas
    # The scanner leaves the sprites to `follow`, which knows where to expect them.
    pacman: Sighting
    ghosts: Annotated[Records[Sighting], Sighting, GHOST_COUNT]
    fruit: Sighting


class Clues(Record):
    """Evidence of which level it is, for when the screen doesn't show that."""

    counted: Int16  # the level before, plus one
    pixels: Int32  # that Ms. Pac-Man has gone at her plain speed
    frames: Int32  # that those took
    blue_frames: Int16  # or UNKNOWN
    fruit_kind: Int8  # likewise


class Belief(BaseBelief):
    before: Game  # at the last observation
    spare_life_memory: Int16  # counts down the frames of play since a spare life was last seen
    tracking: Bool  # sprites have been looked for since this level was taken up
    drawing: Int32  # frames of this pause in which the maze has looked half drawn
    gain: Int16  # points, at the last observation
    level_known: Bool
    clues: Clues
    last_pacman: Sighting  # at the last observation
    last_ghosts: Annotated[Records[Sighting], Sighting, GHOST_COUNT]
    step_phases: Annotated[Records[PacMan], PacMan, PARTICLES]  # guesses at her chewing and her step patterns
    lasted: Annotated[Array, np.int32, PARTICLES]  # observations for which each has been right
    since_dot: Int32  # frames, as are the next three
    since_points: Int32  # the score rose by a dot's
    since_pill: Int32
    since_flash: Int32  # blue ghosts were white
    flashed: Bool  # on this pill
    # The board's habits, which copies of the game may lack. Each is believed while its votes are above 0.
    lags: Int8  # sprites are drawn a frame later than tiles
    nudges: Int8  # on a pill she is drawn a pixel to the left, and red a pixel to the right
    foretells: Int8  # a ghost's eyes show its next heading
    square_votes: Int8  # against her cutting corners, which the reader must know to play a lagging picture on


Placed = PacMan | Ghost | Fruit | Sighting


@inlined
def vote(votes: int, aye: bool) -> int:
    return min(votes + 1, MOST_VOTES) if aye else max(votes - 1, -MOST_VOTES)


@inlined
def across(start: int, end: int) -> int:
    """Return the signed distance from one x to another, through a tunnel if that is shorter."""
    return (end - start + MAX_PIXELS // 2) % MAX_PIXELS - MAX_PIXELS // 2


@inlined
def apart(one: Placed, other: Placed) -> int:
    """Return the pixels between two things, across plus down."""
    return abs(across(one.x, other.x)) + abs(other.y - one.y)
