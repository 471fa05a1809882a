"""Finds sprites by their ink, and places each where a shape fits best, though others may cover part of it."""

import numpy as np

from ....game.atari import LEFT_EDGE, WIDTH
from ....game.world import GHOST_COUNT
from ....support.kernel import inlined, kernel
from ....support.record import Array
from ....support.vectors import count_bits
from ..palette import PALETTE
from . import art
from .art import MAZE_BOTTOM, SPRITE_HEIGHT, SPRITE_LEFT, SPRITE_TOP, SPRITE_WIDTH
from .belief import UNKNOWN, Observation, Sighting

TAKEN = len(PALETTE)  # the ink given to pixels that a sprite has accounted for
SLACK = 2  # how far outside a sprite a stray pixel can be and still lead to it
SPAN_X, SPAN_Y = SPRITE_WIDTH + 2 * SLACK, SPRITE_HEIGHT + 2 * SLACK  # corners tried round a pixel
LEAST_FIT, LEAST_EYES_FIT = 14, 9  # in pixels; eyes have only 16
CLEAR_FAULTS = 6
MAX_SEARCHES = 120  # so that a frame of noise takes no longer than a few clean ones

# What an ink may be part of. Below these, a ghost's index.
PACMAN, BLUE, FRUIT, NOTHING = range(GHOST_COUNT, GHOST_COUNT + 4)


@kernel
def find_sprites(seen: Observation, inks: Array, lanes: Array) -> None:
    """Finds each sprite, and paints over it in `inks`. `lanes` marks the pixels where only sprites are ever drawn."""
    wall = art.WHITE if seen.white_walls else art.WALL_INKS[seen.maze]
    roles = _roles(seen)
    seen.pacman.seen = seen.fruit.seen = False
    for index in range(GHOST_COUNT):
        seen.ghosts[index].seen = seen.blues[index].seen = False
    fits = np.zeros(NOTHING, np.int64)
    rows = np.empty((2, SPAN_Y + SPRITE_HEIGHT), np.int64)
    searches = blues = 0
    for y in range(MAZE_BOTTOM):
        if not _has_other_ink(inks[y], lanes[y]):
            continue
        for x in range(WIDTH):
            ink = inks[y, x]
            role = roles[ink]
            if role == NOTHING or not lanes[y, x] or searches == MAX_SEARCHES:
                continue
            searches += 1
            left, top = x - SPRITE_WIDTH - SLACK + 1, y - SPRITE_HEIGHT - SLACK + 1
            _cut_out(rows, inks, lanes, left, top, ink, wall)
            fit, faults, shape, dx, dy = _fit(rows, _shapes(role, seen.fruit_kind))
            found = fit >= (LEAST_EYES_FIT if role < GHOST_COUNT and shape == art.EYES else LEAST_FIT)
            if not found:
                _take(inks, x - 1, y, ink, 3, 2)
                continue
            _take(inks, left + dx, top + dy, ink, SPRITE_WIDTH, SPRITE_HEIGHT)
            if role == BLUE and blues < GHOST_COUNT:
                _note(seen.blues[blues], left + dx, top + dy, shape, faults)
                seen.flashing = ink == art.WHITE
                blues = blues + 1
            elif role != BLUE and fit > fits[role]:
                fits[role] = fit
                sighting = seen.pacman if role == PACMAN else seen.fruit if role == FRUIT else seen.ghosts[role]
                _note(sighting, left + dx, top + dy, shape, faults)


@kernel
def _roles(seen: Observation) -> Array:
    roles = np.full(TAKEN + 1, NOTHING, np.int8)
    for kind in range(len(art.FRUIT_INKS)):
        if seen.fruit_kind == kind or seen.fruit_kind == UNKNOWN:
            roles[art.FRUIT_INKS[kind]] = FRUIT
    for index in range(GHOST_COUNT):
        roles[art.GHOST_INKS[index]] = index
    roles[art.PACMAN] = PACMAN
    roles[art.BLUE] = BLUE
    roles[art.WHITE] = NOTHING if seen.white_walls else BLUE
    return roles


@inlined
def _has_other_ink(inks: Array, lanes: Array) -> bool:
    """Whether any of these pixels may be a sprite's. It has no early exit, so that the loop is vectorised."""
    found = False
    for x in range(WIDTH):
        found |= (inks[x] != art.BACKGROUND) & (inks[x] != TAKEN) & (lanes[x] != 0)
    return found


@inlined
def _shapes(role: int, kind: int) -> Array:
    if role == FRUIT:
        return art.FRUIT_SHAPES if kind == UNKNOWN else art.FRUIT_SHAPES[kind : kind + 1]
    return art.PACMAN_SHAPES if role == PACMAN else art.BLUE_SHAPES if role == BLUE else art.GHOST_SHAPES


@kernel
def _cut_out(rows: Array, inks: Array, lanes: Array, left: int, top: int, ink: int, wall: int) -> None:
    """As rows of bits: the pixels of this ink, and those where the maze shows through."""
    for row in range(rows.shape[1]):
        own = bare = 0
        y = top + row
        if 0 <= y < MAZE_BOTTOM:
            for column in range(SPAN_X + SPRITE_WIDTH):
                x = _wrap(left + column)
                found = inks[y, x]
                own |= int((found == ink) & ((ink != wall) | (lanes[y, x] != 0))) << column  # pears are green too
                bare |= int((found == art.BACKGROUND) | ((found == wall) & (ink != wall))) << column
        rows[0, row] = own
        rows[1, row] = bare


@inlined
def _wrap(x: int) -> int:
    return x + WIDTH if x < 0 else x - WIDTH if x >= WIDTH else x


@kernel
def _fit(rows: Array, shapes: Array) -> tuple[int, int, int, int, int]:
    """The best fit, its wrong pixels, its shape and its corner. Pixels of other inks count neither way."""
    best = (0, 0, 0, 0, 0)
    for dx in range(SPAN_X):
        own_upper = own_lower = bare_upper = bare_lower = 0
        for row in range(rows.shape[1]):
            own_upper, own_lower = _slide(own_upper, own_lower, rows[0, row] >> dx)
            bare_upper, bare_lower = _slide(bare_upper, bare_lower, rows[1, row] >> dx)
            own = count_bits(own_upper) + count_bits(own_lower)
            if row < SPRITE_HEIGHT - 1 or own <= best[0]:
                continue
            for shape in range(len(shapes)):
                upper = shapes[shape, 0]
                lower = shapes[shape, 1]
                hits = count_bits(own_upper & upper) + count_bits(own_lower & lower)
                fit = 2 * hits - own - count_bits(bare_upper & upper) - count_bits(bare_lower & lower)
                if fit > best[0]:
                    faults = count_bits(own_upper ^ upper) + count_bits(own_lower ^ lower)
                    best = (fit, faults, shape, dx, row - SPRITE_HEIGHT + 1)
    return best


@inlined
def _slide(upper: int, lower: int, row: int) -> tuple[int, int]:
    """A packed box, moved down by one row."""
    return (upper >> 8) | ((lower & 255) << 32), (lower >> 8) | ((row & 255) << 32)


@kernel
def _take(inks: Array, left: int, top: int, ink: int, width: int, height: int) -> None:
    for y in range(max(top, 0), min(top + height, MAZE_BOTTOM)):
        for x in range(left, left + width):
            if inks[y, _wrap(x)] == ink:
                inks[y, _wrap(x)] = TAKEN


@inlined
def _note(sighting: Sighting, left: int, top: int, shape: int, faults: int) -> None:
    sighting.seen = True
    sighting.clear = faults <= CLEAR_FAULTS
    sighting.shape = shape
    sighting.x, sighting.y = (left - SPRITE_LEFT - LEFT_EDGE) % WIDTH + LEFT_EDGE, top - SPRITE_TOP
