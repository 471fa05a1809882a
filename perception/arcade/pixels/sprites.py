"""Finds each of the arcade's sprites by template matching: near where the rules expect it, or else anywhere.

Other inks count neither way, so a sprite may be mostly covered. The surest are found first, and take their pixels.
So no belief can put one sprite on another that is plainly drawn.
"""

import numpy as np

from ....game.arcade import MIDDLE, TILE
from ....game.maze import MAX_PIXELS, NO_CELL, Maze
from ....game.state import Fruit, Game, Ghost, PacMan, Phase, is_eyes, is_roaming
from ....game.world import GHOST_COUNT
from ....simulator.arcade.ghosts import RED
from ....support.kernel import inlined, kernel
from ....support.vectors import count_bits
from ...pixels import BLACK, TAKEN, UNKNOWN
from ..screen import BOTTOM, TOP, WIDTH
from .belief import ABSENT, AROUND, HIDDEN, SEEN, Canvas, Observation, Sighting, across, apart
from .looks import BLUE_GHOST, EYES, FRUIT, GHOST, HER, LOOK_COUNT, SIDE, WHITE_GHOST
from .scanner import DOT_PIXELS

REACH, TUNNEL_REACH, HER_TUNNEL_REACH = 2, 12, 22  # pixels; Ms. Pac-Man may turn back unseen
MOST_CLIMBS = 8  # of REACH each, which makes a sprite's width
MOST_TILES = 40  # searched for one look, so that a frame of noise takes little longer than a clean one
MAYBE_HIDDEN = 64  # pixels' worth of doubt that a stray sprite is a ghost that may be where it was expected
# Fits. A pixel of the sprite's own is worth 1.
FAULT = 3  # the price of a black pixel where the sprite should be
WORST, LEAST_HIDDEN_FIT, LEAST_SEEN_FIT = -999, -6, 3
FAINT = 24  # a fit below this may be of scraps of another sprite
LEAST_EYES = 27  # more than their whites alone
LEAST_COLOURED = 47  # a third of a ghost. Nothing else in its colour fits nearly so well


@inlined
def wrapped(x: int) -> int:
    """Return an x in the board's range of -15 to 240."""
    return (x + 15) % MAX_PIXELS - 15


@inlined
def in_pen(found: Sighting) -> bool:
    """Tell whether a sprite is in the pen, or on the way through its gate."""
    return (92 <= found.x <= 132 and 108 <= found.y <= 124) or (110 <= found.x <= 114 and 93 <= found.y < 108)


@inlined
def in_tunnel(x: int) -> bool:
    """Tell whether a sprite there is more than half out of sight."""
    return not 0 <= x <= WIDTH


@kernel
def sight_coloured_ghosts(seen: Observation, maze: Maze, game: Game, nudge: int) -> None:
    """Find the ghosts that plainly show their own colours, whatever is believed of them."""
    for layer in range(GHOST_COUNT):
        index = (RED - layer - nudge) % GHOST_COUNT  # from the top of the pile down; a nudged red is at the bottom
        found = seen.ghosts[index]
        found.fit = WORST
        _look_near(found, seen.canvas, GHOST + index, 1, game.ghosts[index].x, game.ghosts[index].y)
        if _look_anywhere(seen.canvas, GHOST + index, 1, found.fit):
            seen.ghosts[index] = seen.canvas.spare
        if found.fit >= LEAST_COLOURED:
            _settle(found, seen.canvas, maze)


@kernel
def sight_her(seen: Observation, maze: Maze, expected: PacMan, nudge: int) -> None:
    found = seen.pacman
    found.fit = WORST
    _look_near(found, seen.canvas, HER, GHOST - HER, expected.x - nudge, expected.y)
    if _look_anywhere(seen.canvas, HER, GHOST - HER, found.fit):
        seen.pacman = seen.canvas.spare
    _settle(found, seen.canvas, maze)
    found.x = wrapped(found.x + nudge)


@kernel
def sight_other_ghosts(seen: Observation, maze: Maze, game: Game, before: Game, nudge: int) -> None:
    """Find the ghosts that are blue, eyes or mostly covered, from the top down. Eyes come last, as all have them."""
    for eyes in range(2):
        for layer in range(GHOST_COUNT):
            index = (RED - layer - nudge) % GHOST_COUNT
            ghost = game.ghosts[index]
            found = seen.ghosts[index]
            was_eyes = is_eyes(ghost) or is_eyes(before.ghosts[index])
            if was_eyes != eyes or (found.look == GHOST + index and found.fit >= LEAST_COLOURED):
                continue
            x, y = ghost.x + nudge * (index == RED), ghost.y
            found.fit = WORST
            _look_near(found, seen.canvas, GHOST + index, 1, x, y)
            if was_eyes or ghost.edible or before.ghosts[index].edible:
                first, count = (EYES, FRUIT - EYES) if was_eyes else (BLUE_GHOST, 1)
                _look_near(found, seen.canvas, first, count, x, y)
                _look_near(found, seen.canvas, WHITE_GHOST, 1, x, y)  # eyes would fit anywhere on a white ghost
            _settle(found, seen.canvas, maze)
    _adopt_strays(seen, maze, game, BLUE_GHOST, EYES - BLUE_GHOST)
    _adopt_strays(seen, maze, game, EYES, FRUIT - EYES)
    seen.ghosts[RED].x = wrapped(seen.ghosts[RED].x - nudge)
    for index in range(GHOST_COUNT):
        if seen.ghosts[index].status == ABSENT and is_roaming(game.ghosts[index]) and game.phase == Phase.PLAY:
            _look_under_others(seen, game.ghosts[index], seen.ghosts[index])


@inlined
def _look_under_others(seen: Observation, ghost: Ghost, found: Sighting) -> None:
    """Take a ghost that has vanished beside another to be under it. The rules may have parted them wrongly."""
    for other in seen.ghosts:
        if other.status == SEEN and other.look < EYES and other.fit >= LEAST_COLOURED and apart(ghost, other) < TILE:
            found.status = SEEN
            found.fit = LEAST_SEEN_FIT
            found.x, found.y = other.x, other.y


@kernel
def _adopt_strays(seen: Observation, maze: Maze, game: Game, first: int, count: int) -> None:
    """Give each blue ghost or pair of eyes that nobody expected to the nearest missing ghost: they all look alike."""
    for _ in range(GHOST_COUNT):
        missing = False
        for found in seen.ghosts:
            missing |= found.fit < FAINT
        if not missing or not _look_anywhere(seen.canvas, first, count, WORST):
            return
        owner = 0
        least = 1 << 30
        for index, found in enumerate(seen.ghosts):
            cost = apart(game.ghosts[index], seen.canvas.spare) + MAYBE_HIDDEN * (found.status != ABSENT)
            if found.fit < FAINT and cost < least:
                owner = index
                least = cost
        seen.ghosts[owner] = seen.canvas.spare
        _settle(seen.ghosts[owner], seen.canvas, maze)


@kernel
def sight_fruit(seen: Observation, maze: Maze, fruit: Fruit, search: bool) -> None:
    found = seen.fruit
    found.fit = WORST
    if fruit.present:
        _look_near(found, seen.canvas, FRUIT + fruit.kind, 1, fruit.x, fruit.y)
    if search and _look_anywhere(seen.canvas, FRUIT, LOOK_COUNT - FRUIT, found.fit):
        seen.fruit = seen.canvas.spare
    _settle(found, seen.canvas, maze)


@kernel
def _look_near(found: Sighting, canvas: Canvas, first: int, count: int, x: int, y: int) -> None:
    """Search round a place for `count` looks from `first`, by hill climbing while the best is at the window's edge."""
    if in_tunnel(x):
        _fit_near(found, canvas, first, count, x, y, HER_TUNNEL_REACH if first == HER else TUNNEL_REACH, 0)
        return
    for _ in range(MOST_CLIMBS):
        fit = found.fit
        _fit_near(found, canvas, first, count, x, y, REACH, REACH)
        if found.fit <= max(fit, LEAST_SEEN_FIT) or abs(across(x, found.x)) + abs(found.y - y) < REACH:
            return
        x, y = found.x, found.y


@kernel
def _look_anywhere(canvas: Canvas, first: int, count: int, to_beat: int) -> bool:
    """Search round each tile that has some of the looks' ink. Tell whether `canvas.spare` is now a plain sighting."""
    if to_beat >= canvas.looks[first].size // 2 and to_beat > FAINT:
        return False
    best = canvas.spare
    best.fit = WORST
    alike = count if first == HER or first == EYES else 1  # looks that share their inks
    for look in range(first, first + count, alike):
        tried = 0
        for top in range(TOP, BOTTOM, TILE):
            for left in range(0, WIDTH, TILE):
                if canvas.counts[top // TILE, left // TILE] <= 2 * DOT_PIXELS or tried == MOST_TILES:
                    continue
                own = 0
                for y in range(top, top + TILE):
                    for x in range(left, left + TILE):
                        own += (canvas.looks[look].body_inks >> canvas.inks[y, x]) & 1
                if own > DOT_PIXELS:
                    tried += 1
                    _fit_near(best, canvas, look, alike, left + MIDDLE, top + MIDDLE - TOP, AROUND, AROUND)
    least = LEAST_EYES if first == EYES else max(canvas.looks[best.look].size // (2 if first == FRUIT else 3), FAINT)
    return best.fit >= least and best.fit > to_beat


@kernel
def _fit_near(best: Sighting, canvas: Canvas, first: int, count: int, x: int, y: int, reach: int, reach_y: int) -> None:
    """Replace `best` if one of `count` looks with the same inks fits better near a place. The nearest wins a tie."""
    inks, looks, rows = canvas.inks, canvas.looks, canvas.rows
    body_inks, mark_inks = looks[first].body_inks, looks[first].mark_inks
    left = (x - TILE - reach) % MAX_PIXELS
    start, end = (MAX_PIXELS - left, SIDE + 2 * reach) if left >= WIDTH else (0, min(SIDE + 2 * reach, WIDTH - left))
    for row in range(SIDE + 2 * reach_y):
        body = marks = bare = 0
        down = y + TOP - TILE - reach_y + row
        for column in range(start, end if TOP <= down < BOTTOM else 0):
            ink = 1 << inks[np.uint64(down), np.uint64((left + column) % MAX_PIXELS)]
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
def _settle(found: Sighting, canvas: Canvas, maze: Maze) -> None:
    """Judge a sprite's best fit. If it is seen, take its pixels and read its gaze."""
    found.status = SEEN if found.fit >= LEAST_SEEN_FIT else HIDDEN if found.fit >= LEAST_HIDDEN_FIT else ABSENT
    found.gaze = UNKNOWN
    in_maze = 0 <= found.y < BOTTOM - TOP and maze.cell_at[found.y, found.x] != NO_CELL
    if not (in_maze or found.look >= FRUIT or (found.look >= GHOST and in_pen(found))):
        found.status = ABSENT
    if found.status != SEEN:
        return
    _take(canvas, found)
    if EYES <= found.look < FRUIT:
        found.gaze = found.look - EYES
    elif GHOST <= found.look < BLUE_GHOST:
        eyes = canvas.spare
        eyes.fit = WORST
        _fit_near(eyes, canvas, EYES, FRUIT - EYES, found.x, found.y, 0, 0)
        if eyes.fit >= FAINT:
            found.gaze = eyes.look - EYES
            _take(canvas, eyes)


@kernel
def _take(canvas: Canvas, found: Sighting) -> None:
    """Mark a sprite's own pixels, so that no other can be fitted to them."""
    look = canvas.looks[found.look]
    for row in range(SIDE):
        y = found.y + TOP - TILE + row
        body, marks = look.body[row], look.marks[row]
        for column in range(SIDE if TOP <= y < BOTTOM and body | marks else 0):
            x = (found.x - TILE + column) % MAX_PIXELS
            if x < WIDTH:
                ink = canvas.inks[y, x]
                if (((body >> column) & (look.body_inks >> ink)) | ((marks >> column) & (look.mark_inks >> ink))) & 1:
                    canvas.inks[y, x] = TAKEN
