"""Finds each of the arcade's sprites by template matching: near where the rules expect it, or else anywhere."""

from typing import NamedTuple

import numpy as np

from ....game.arcade import MIDDLE, TILE
from ....game.maze import NO_CELL, Maze
from ....game.state import Fruit, Game, Ghost, is_eyes
from ....game.world import GHOST_COUNT
from ....simulator.arcade.ghosts import RED
from ....support.kernel import inlined, kernel
from ....support.record import Array, Records
from ....support.vectors import count_bits
from ..screen import BLACK, BOTTOM, COLUMNS, FIRST_ROW, MAZE_ROWS, TOP, WIDTH
from .belief import ABSENT, HIDDEN, LAP, SEEN, UNKNOWN, ArcadeObservation, ArcadeSighting, gap
from .looks import BLUE_GHOST, EYES, FRUIT, GHOST, HER, LOOK_COUNT, SIDE, WHITE_GHOST, SpriteLook
from .scanner import DOT_PIXELS, TAKEN

# Template matching for one sprite. Other inks count neither way, so a sprite may be mostly covered.

FAULT = 3  # the price of a black pixel where the sprite should be; a pixel of its own is worth 1
AROUND = 6  # pixels that are searched each way from the centre of a tile
WORST = -999
MOST_TILES = 40  # searched for one look, so that a frame of noise takes little longer than a clean one


class Canvas(NamedTuple):
    inks: Array  # of the pixels that no wall, dot or sprite has accounted for yet
    counts: Array  # each tile's lit pixels, less its wall's
    looks: Records[SpriteLook]
    rows: Array  # [3, SIDE + 2 * AROUND], to work in


@inlined
def wrapped(x: int) -> int:
    """An x, wrapped to the board's range of -15 to 240."""
    return ((x + 15) & (LAP - 1)) - 15


@kernel
def _fit_near(
    best: ArcadeSighting, canvas: Canvas, first: int, count: int, x: int, y: int, reach: int, reach_y: int
) -> None:
    """Replaces `best` if one of `count` looks with the same inks fits better within reach of a place.

    Of equal fits, the nearest wins.
    """
    inks, _, looks, rows = canvas
    body_inks = looks[first].body_inks
    mark_inks = looks[first].mark_inks
    height = SIDE + 2 * reach_y
    left = (x - TILE - reach) & (LAP - 1)
    start, end = (LAP - left, SIDE + 2 * reach) if left >= WIDTH else (0, min(SIDE + 2 * reach, WIDTH - left))
    for row in range(height):
        body = marks = bare = 0
        down = y + TOP - TILE - reach_y + row
        for column in range(start, end if TOP <= down < BOTTOM else 0):
            ink = 1 << inks[np.uint64(down), np.uint64((left + column) & (LAP - 1))]
            body |= int((body_inks & ink) != 0) << column
            marks |= int((mark_inks & ink) != 0) << column
            bare |= ((ink >> BLACK) & 1) << column
        rows[0, row] = body
        rows[1, row] = marks
        rows[2, row] = bare
    nearest = 0
    for dx in range(2 * reach + 1):
        for dy in range(2 * reach_y + 1):
            for index in range(first, first + count):
                look = looks[index]
                fit = 0
                for row in range(SIDE):
                    at = np.uint64(dy + row)
                    fit += count_bits(((rows[0, at] >> dx) & look.body[row]) | ((rows[1, at] >> dx) & look.marks[row]))
                    fit -= FAULT * count_bits((rows[2, at] >> dx) & look.solid[row])
                distance = abs(dx - reach) + abs(dy - reach_y)
                if fit > best.fit or (fit == best.fit and distance < nearest):
                    best.fit = fit
                    best.look = index
                    nearest = distance
                    best.x, best.y = wrapped(x + dx - reach), y + dy - reach_y


@kernel
def _fit_anywhere(best: ArcadeSighting, canvas: Canvas, first: int, count: int) -> None:
    """Tries round each tile that still has some of the looks' ink."""
    inks, counts, looks, _ = canvas
    body_inks = looks[first].body_inks
    tried = 0
    for row in range(FIRST_ROW, FIRST_ROW + MAZE_ROWS):
        for column in range(COLUMNS):
            if counts[row, column] <= 2 * DOT_PIXELS or tried == MOST_TILES:
                continue
            own = 0
            for y in range(TILE * row, TILE * row + TILE):
                for x in range(TILE * column, TILE * column + TILE):
                    own += (body_inks >> inks[y, x]) & 1
            if own > DOT_PIXELS:
                tried += 1
                _fit_near(best, canvas, first, count, TILE * column + MIDDLE, TILE * row + MIDDLE - TOP, AROUND, AROUND)


@kernel
def _take(canvas: Canvas, index: int, x: int, y: int) -> None:
    """Marks a sprite's own pixels, so that no other can be fitted to them."""
    inks = canvas.inks
    look = canvas.looks[index]
    for row in range(SIDE):
        down = y + TOP - TILE + row
        body = look.body[row]
        marks = look.marks[row]
        for column in range(SIDE if TOP <= down < BOTTOM and body | marks else 0):
            across = (x - TILE + column) & (LAP - 1)
            if across < WIDTH:
                ink = inks[down, across]
                if (((body >> column) & (look.body_inks >> ink)) | ((marks >> column) & (look.mark_inks >> ink))) & 1:
                    inks[down, across] = TAKEN


def new_rows() -> Array:
    return np.zeros((3, SIDE + 2 * AROUND), np.int64)


# Finds each sprite: first near where the rules expect it, and failing that anywhere.
# The surest come first, and take their pixels. So no belief can put one sprite on another that is plainly drawn.

REACH, TUNNEL_REACH, HER_TUNNEL_REACH = 2, 12, 22  # pixels; she may turn back unseen
MOST_CLIMBS = 8  # of REACH each, which is a sprite's width
LEAST_SEEN_FIT = 3
LEAST_HIDDEN_FIT = -6
FAINT = 24  # a fit below this may be of scraps of another sprite
LEAST_COLOURED = 47  # a third of a ghost. Nothing else in its colour fits nearly so well
LEAST_EYES = 27  # more than their whites alone


@inlined
def in_pen(x: int, y: int) -> bool:
    """Whether a place is in the pen, or on the way through its gate."""
    return (92 <= x <= 132 and 108 <= y <= 124) or (110 <= x <= 114 and 93 <= y < 108)


@inlined
def in_tunnel(x: int) -> bool:
    """Whether a sprite there is more than half out of sight."""
    return not 0 <= x <= WIDTH


@kernel
def _look_near(found: ArcadeSighting, canvas: Canvas, first: int, count: int, x: int, y: int) -> None:
    """Searches round the predicted place, by hill climbing while the best fit is at the window's edge."""
    if in_tunnel(x):
        _fit_near(found, canvas, first, count, x, y, HER_TUNNEL_REACH if first == HER else TUNNEL_REACH, 0)
        return
    for _ in range(MOST_CLIMBS):
        fit = found.fit
        _fit_near(found, canvas, first, count, x, y, REACH, REACH)
        if found.fit <= max(fit, LEAST_SEEN_FIT) or gap(x, y, found.x, found.y) < REACH:
            return
        x, y = found.x, found.y


@kernel
def _look_anywhere(found: ArcadeSighting, spare: ArcadeSighting, canvas: Canvas, first: int, count: int) -> bool:
    """Returns whether a plain sight of one of the looks has replaced `found`."""
    if found.fit >= canvas.looks[first].size // 2 and found.fit > FAINT:
        return False
    spare.fit = WORST
    alike = count if first == HER or first == EYES else 1  # looks that share their inks
    for look in range(first, first + count, alike):
        _fit_anywhere(spare, canvas, look, alike)
    least = LEAST_EYES if first == EYES else max(canvas.looks[spare.look].size // (2 if first == FRUIT else 3), FAINT)
    if spare.fit < least or spare.fit <= found.fit:
        return False
    found.fit = spare.fit
    found.look = spare.look
    found.x, found.y = spare.x, spare.y
    return True


@kernel
def _settle(found: ArcadeSighting, spare: ArcadeSighting, canvas: Canvas, maze: Maze) -> None:
    """Judge the best fit, and take its pixels."""
    found.status = SEEN if found.fit >= LEAST_SEEN_FIT else HIDDEN if found.fit >= LEAST_HIDDEN_FIT else ABSENT
    found.gaze = UNKNOWN
    in_maze = 0 <= found.y < BOTTOM - TOP and maze.cell_at[found.y, found.x] != NO_CELL
    if not (in_maze or found.look >= FRUIT or (found.look >= GHOST and in_pen(found.x, found.y))):
        found.status = ABSENT
    if found.status != SEEN:
        return
    _take(canvas, found.look, found.x, found.y)
    if EYES <= found.look < FRUIT:
        found.gaze = found.look - EYES
    elif GHOST <= found.look < BLUE_GHOST:
        spare.fit = WORST
        _fit_near(spare, canvas, EYES, FRUIT - EYES, found.x, found.y, 0, 0)
        if spare.fit >= FAINT:
            found.gaze = spare.look - EYES
            _take(canvas, spare.look, found.x, found.y)


@inlined
def _in_layer(layer: int, nudge: int) -> int:
    """Returns the ghost that is so far from the top of the pile. A nudged red is at the bottom."""
    return (RED - layer - nudge) % GHOST_COUNT


@kernel
def sight_coloured_ghosts(seen: ArcadeObservation, canvas: Canvas, maze: Maze, game: Game, nudge: int) -> None:
    """Finds the ghosts that plainly show their own colours, whatever is believed of them."""
    for layer in range(GHOST_COUNT):
        index = _in_layer(layer, nudge)
        found = seen.ghosts[index]
        found.fit = WORST
        _look_near(found, canvas, GHOST + index, 1, game.ghosts[index].x, game.ghosts[index].y)
        _look_anywhere(found, seen.spare, canvas, GHOST + index, 1)
        if found.fit >= LEAST_COLOURED:
            _settle(found, seen.spare, canvas, maze)


@kernel
def sight_her(seen: ArcadeObservation, canvas: Canvas, maze: Maze, x: int, y: int, nudge: int) -> None:
    found = seen.pacman
    found.fit = WORST
    _look_near(found, canvas, HER, GHOST - HER, x - nudge, y)
    _look_anywhere(found, seen.spare, canvas, HER, GHOST - HER)
    _settle(found, seen.spare, canvas, maze)
    found.x = wrapped(found.x + nudge)


@kernel
def sight_other_ghosts(
    seen: ArcadeObservation, canvas: Canvas, maze: Maze, game: Game, before: Game, nudge: int
) -> None:
    """Finds those that are blue, eyes or mostly covered, from the top down. Eyes come last, as all have them."""
    for eyes in range(2):
        for layer in range(GHOST_COUNT):
            index = _in_layer(layer, nudge)
            ghost = game.ghosts[index]
            found = seen.ghosts[index]
            was_eyes = is_eyes(ghost) or is_eyes(before.ghosts[index])
            if was_eyes != eyes or (found.look == GHOST + index and found.fit >= LEAST_COLOURED):
                continue
            x, y = ghost.x + nudge * (index == RED), ghost.y
            found.fit = WORST
            _look_near(found, canvas, GHOST + index, 1, x, y)
            if was_eyes:
                _look_near(found, canvas, EYES, FRUIT - EYES, x, y)
            elif ghost.edible or before.ghosts[index].edible:
                _look_near(found, canvas, BLUE_GHOST, 1, x, y)
            if was_eyes or ghost.edible or before.ghosts[index].edible:  # eyes would fit anywhere on a white ghost
                _look_near(found, canvas, WHITE_GHOST, 1, x, y)
            _settle(found, seen.spare, canvas, maze)
    _adopt_strays(seen, canvas, maze, game, BLUE_GHOST, EYES - BLUE_GHOST)
    _adopt_strays(seen, canvas, maze, game, EYES, FRUIT - EYES)
    seen.ghosts[RED].x = wrapped(seen.ghosts[RED].x - nudge)


@kernel
def _adopt_strays(seen: ArcadeObservation, canvas: Canvas, maze: Maze, game: Game, first: int, count: int) -> None:
    """Blue ghosts and eyes all look alike. One that nobody expected belongs to the nearest ghost that is missing."""
    stray = seen.stray
    for _ in range(GHOST_COUNT):
        missing = False
        stray.fit = WORST
        for index in range(GHOST_COUNT):
            missing |= seen.ghosts[index].fit < FAINT
        if not missing or not _look_anywhere(stray, seen.spare, canvas, first, count):
            return
        owner = 0
        least = 1 << 30
        for index in range(GHOST_COUNT):
            cost = _distance(game.ghosts[index], stray) + 64 * (seen.ghosts[index].status != ABSENT)
            if seen.ghosts[index].fit < FAINT and cost < least:
                owner = index
                least = cost
        found = seen.ghosts[owner]
        found.fit = stray.fit
        found.look = stray.look
        found.x, found.y = stray.x, stray.y
        _settle(found, seen.spare, canvas, maze)


@inlined
def _distance(ghost: Ghost, found: ArcadeSighting) -> int:
    return gap(ghost.x, ghost.y, found.x, found.y)


@kernel
def sight_fruit(seen: ArcadeObservation, canvas: Canvas, maze: Maze, fruit: Fruit, search: bool) -> None:
    found = seen.fruit
    found.fit = WORST
    found.look = FRUIT
    found.x, found.y = 0, 0
    if fruit.present:
        _look_near(found, canvas, FRUIT + fruit.kind, 1, fruit.x, fruit.y)
    if search:
        _look_anywhere(found, seen.spare, canvas, FRUIT, LOOK_COUNT - FRUIT)
    _settle(found, seen.spare, canvas, maze)
