"""Matches the 2600's sprites to its ghosts, and corrects each ghost's place, heading and blue time by its sprite."""

from ....game.atari import COLUMNS
from ....game.direction import DOWN, LEFT, NONE, RIGHT, UP, allows, opposite, step_x, step_y
from ....game.maze import MAX_PIXELS, NEVER, Maze, onward_exits
from ....game.state import Game, Ghost, Mode, has_dot, is_eyes, is_roaming, take_dot
from ....game.world import GHOST_COUNT
from ....simulator.atari.ghosts import (
    DOOR_X,
    DOOR_Y,
    PEN_BOTTOM,
    PEN_LEFT,
    PEN_RIGHT,
    PEN_TOP,
    THINKING_COLUMN,
    THINKING_ROW,
    frighten,
    lap_heading,
)
from ....simulator.atari.pacman import through_tunnel
from ....simulator.atari.rules import blue_ticks_of_level
from ....support.kernel import inlined, kernel
from .art import EYES
from .belief import LATELY, Belief, Observation, Sighting, Trail, gap, swap
from .ghost_plans import adopt_likeliest, expect_anything, expect_scatter, see_turn
from .particles import frighten_particles, nearest_particle, swap_particles

FLASH_TICKS = 14  # below this, blue ghosts are white for two ticks in four
PILL_REACH = 16  # pixels
NOT_EDIBLE = 6  # pixels' worth of doubt that a blue sprite is a ghost that wasn't thought to be blue
OTHER_SHAPE = 24  # and that eyes are a ghost that wasn't thought to be eaten, or the reverse
STALE = 32  # frames unseen after which a ghost may be twice as far from where it is believed to be


@kernel
def see_ghosts(belief: Belief, maze: Maze, seen: Observation) -> None:
    game = belief.game
    named = 0
    for index in range(game.ghost_count):
        sprite = seen.ghosts[index]
        if sprite.seen:
            _identify_by_colour(belief, index, sprite)
            game.ghosts[index].edible = belief.trails[index].nameless = False
            _see_ghost(belief, maze, index, sprite.x, sprite.y, sprite.shape == EYES)
            named |= 1 << index
    if seen.blues[0].seen:
        if game.blue_ticks == 0:
            see_pill_eaten(belief, maze)
        _see_blue_time(game, seen.flashing)
        _see_blues(belief, maze, seen, named)


@kernel
def _identify_by_colour(belief: Belief, index: int, sprite: Sighting) -> None:
    """Identifies a ghost that shows its colour again. If another was thought to be there, the two are swapped."""
    ghosts = belief.game.ghosts
    trails = belief.trails
    if not trails[index].nameless:
        return
    nearest = index
    least = _misfit(ghosts[index], sprite) - 2
    for other in range(belief.game.ghost_count):
        distance = _misfit(ghosts[other], sprite)
        if trails[other].nameless and distance < least:
            nearest = other
            least = distance
    if nearest != index:
        swap(ghosts, index, nearest)
        swap(trails, index, nearest)
        swap_particles(belief.particles, index, nearest)


@inlined
def _misfit(ghost: Ghost, sprite: Sighting) -> int:
    return gap(ghost.x, ghost.y, sprite.x, sprite.y) + OTHER_SHAPE * (is_eyes(ghost) != (sprite.shape == EYES))


@kernel
def _see_blues(belief: Belief, maze: Maze, seen: Observation, taken: int) -> None:
    """Pair blue sprites with ghosts, the closest pair first."""
    game = belief.game
    paired = 0
    for _ in range(GHOST_COUNT):
        best_blue = best = -1
        least = 1e9
        for blue in range(GHOST_COUNT):
            sprite = seen.blues[blue]
            for index in range(game.ghost_count):
                if sprite.seen and not (paired >> blue) & 1 and not (taken >> index) & 1:
                    ghost = game.ghosts[index]
                    cost = nearest_particle(belief, index, sprite.x, sprite.y)[1] + (0 if ghost.edible else NOT_EDIBLE)
                    cost /= 1 + belief.trails[index].unseen / STALE
                    if cost < least:
                        best_blue = blue
                        best = index
                        least = cost
        if best < 0:
            return
        paired = paired | (1 << best_blue)
        taken = taken | (1 << best)
        sprite = seen.blues[best_blue]
        game.ghosts[best].edible = belief.trails[best].nameless = True
        _see_ghost(belief, maze, best, sprite.x, sprite.y, False)


@kernel
def _see_blue_time(game: Game, flashing: bool) -> None:
    if game.blue_ticks == 0:
        game.blue_ticks = 1 if flashing else 2  # the least that fits, since more could be fatal
    ticks = game.blue_ticks
    if flashing and ticks >= FLASH_TICKS:
        game.blue_ticks = FLASH_TICKS - 1
    elif ticks < FLASH_TICKS and flashing != ((ticks & 2) == 0):
        game.blue_ticks += 1 if ticks & 1 else -1


@kernel
def see_pill_eaten(belief: Belief, maze: Maze) -> None:
    """Takes in evidence that she ate a pill. One that is still believed to be near her is taken as eaten."""
    game = belief.game
    for index in range(maze.pill_count):
        pill = maze.pills[index]
        if (
            has_dot(game, pill)
            and gap(maze.cell_x[pill], maze.cell_y[pill], game.pacman.x, game.pacman.y) <= PILL_REACH
        ):
            take_dot(game, pill)
            game.blue_ticks = blue_ticks_of_level(game.level)
            game.ghosts_eaten = GHOST_COUNT - game.ghost_count
            frighten(game)
            frighten_particles(belief)
            for ghost in range(GHOST_COUNT):
                restart_trail(belief.trails[ghost], game.ghosts[ghost])
                expect_scatter(belief.trails[ghost])


# Puts a ghost where it was seen, and retraces how it got there: that gives its heading and its turns.

SNAP = 2  # pixels by which a sprite may be seen off its track
DETOUR = 8  # how much longer than the straight way a retraced one may be


@inlined
def _in_pen(x: int, y: int) -> bool:
    """On the lap round the pen, or on the way between that and the door."""
    if PEN_LEFT <= x <= PEN_RIGHT and PEN_TOP <= y <= PEN_BOTTOM:
        return x == PEN_LEFT or x == PEN_RIGHT or y == PEN_TOP or y == PEN_BOTTOM
    return x == DOOR_X and DOOR_Y < y < PEN_TOP


@kernel
def snap(maze: Maze, x: int, y: int, near_x: int, near_y: int, pen: bool) -> tuple[int, int]:
    """The closest place that an actor can be, with ties going to those nearer another; x is 0 if there is none."""
    best_x = best_y = 0
    least = NEVER
    for other_y in range(max(y - SNAP, 0), y + SNAP + 1):
        for unwrapped in range(x - SNAP, x + SNAP + 1):
            other_x = through_tunnel(unwrapped)
            if maze.exits[other_y, other_x] or (pen and _in_pen(other_x, other_y)):
                cost = MAX_PIXELS * gap(x, y, other_x, other_y) + gap(near_x, near_y, other_x, other_y)
                if cost < least:
                    best_x, best_y = other_x, other_y
                    least = cost
    return best_x, best_y


@inlined
def restart_trail(trail: Trail, ghost: Ghost) -> None:
    trail.x, trail.y = ghost.x, ghost.y
    trail.heading = ghost.heading
    trail.age = 0
    trail.turned = False


@inlined
def _thinks_at(x: int, y: int) -> bool:
    return THINKING_COLUMN[x] and THINKING_ROW[y]


@kernel
def note_frame(belief: Belief, before: Game) -> None:
    """Keep the trails in step with a frame that the rules have just played."""
    game = belief.game
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        was = before.ghosts[index]
        trail = belief.trails[index]
        trail.age = trail.age + 1
        trail.unseen = trail.unseen + 1
        if not is_roaming(ghost):
            continue
        moved = ghost.x != was.x or ghost.y != was.y
        if not moved and ghost.heading != was.heading:  # only a pill does that
            restart_trail(trail, ghost)
            expect_scatter(trail)
        elif moved and not trail.turned:
            last_x, last_y = ghost.x - step_x(ghost.heading), ghost.y - step_y(ghost.heading)
            trail.turned = _thinks_at(was.x, was.y) or _thinks_at(last_x, last_y)
            trail.pacman_x, trail.pacman_y = game.pacman.x, game.pacman.y
            trail.clock = game.clock


@kernel
def _see_ghost(belief: Belief, maze: Maze, index: int, x: int, y: int, eyes: bool) -> None:
    ghost = belief.game.ghosts[index]
    trail = belief.trails[index]
    x, y = snap(maze, x, y, ghost.x, ghost.y, True)
    if x == 0:
        return
    foreseen = x == ghost.x and y == ghost.y
    long_unseen = trail.unseen > LATELY
    ghost.x, ghost.y = x, y
    trail.unseen = 0
    trail.restarted = True
    if _in_pen(x, y):
        _place_in_pen(ghost, eyes, foreseen)
        restart_trail(trail, ghost)
        expect_scatter(trail)
        return
    if not foreseen and x < COLUMNS[0]:
        ghost.atari.wading = not ghost.atari.wading
    if _in_pen(trail.x, trail.y):
        trail.x, trail.y = DOOR_X, DOOR_Y
        trail.heading = UP
    # A step back of one pixel is more likely a blurred frame than a ghost turning round.
    if x != trail.x - step_x(trail.heading) or y != trail.y - step_y(trail.heading):
        _move_trail(belief, maze, trail, x, y, _expected_heading(belief, index, x, y) if long_unseen else NONE)
    ghost.heading = trail.heading
    if eyes:
        ghost.mode = Mode.EYES
        ghost.atari.corner = 0
        ghost.atari.count = 0
        ghost.atari.other_plans = 0
    else:
        adopt_likeliest(belief, index)


@inlined
def _place_in_pen(ghost: Ghost, eyes: bool, foreseen: bool) -> None:
    x, y = ghost.x, ghost.y
    ghost.atari.corner = ghost.atari.other_plans = 0
    if x == DOOR_X and y <= PEN_TOP and eyes:
        if ghost.mode != Mode.ENTERING:
            ghost.atari.count = 1  # most come to the door from the side
        ghost.mode = Mode.ENTERING
        ghost.heading = DOWN
    elif y < PEN_TOP:
        ghost.mode = Mode.LEAVING
        ghost.heading = UP
        ghost.atari.count = 0
    else:
        if ghost.mode != Mode.PEN:
            ghost.atari.count = 2 if is_eyes(ghost) else 1 if ghost.mode == Mode.LEAVING else 0
        elif not foreseen:
            ghost.atari.count ^= 1  # its speed tells whether the laps left are odd or even
        ghost.mode = Mode.PEN
        ghost.heading = lap_heading(x, y)


@inlined
def _expected_heading(belief: Belief, index: int, x: int, y: int) -> int:
    """That of a particle at this very place, or NONE."""
    ghost = belief.particles.games[nearest_particle(belief, index, x, y)[0]].ghosts[index]
    return ghost.heading if gap(ghost.x, ghost.y, x, y) <= SNAP else NONE


@inlined
def _move_trail(belief: Belief, maze: Maze, trail: Trail, x: int, y: int, expected: int) -> None:
    """The shortest way to a place may arrive from the wrong side. Then the `expected` heading is trusted."""
    from_x, from_y = trail.x, trail.y
    from_heading = trail.heading
    distance = gap(from_x, from_y, x, y)
    # No ghost makes over a pixel a frame. The first walk only checks the way; the second learns from its turns.
    found = distance <= trail.age + DETOUR
    for learning in (False, True):
        trail.x, trail.y = from_x, from_y
        trail.heading = from_heading
        found = found and _walk(belief, maze, trail, x, y, learning) and opposite(trail.heading) != expected
    if not found:
        trail.x, trail.y = x, y
        fits = expected != NONE and allows(maze.exits[y, x], opposite(expected))
        trail.heading = expected if fits else _arrival(maze, from_x, from_y, x, y)
        if distance > DETOUR:
            expect_anything(trail)
    trail.age = 0
    trail.turned = False


@kernel
def _walk(belief: Belief, maze: Maze, trail: Trail, x: int, y: int, learning: bool) -> bool:
    """Take the trail to a place by the shortest way that doesn't turn back, if that is no great detour."""
    for _ in range(gap(trail.x, trail.y, x, y) + DETOUR):
        if (trail.x == x and trail.y == y) or not maze.exits[trail.y, trail.x]:
            break
        heading = _way_to(maze, trail, x, y)
        if learning and _thinks_at(trail.x, trail.y):
            see_turn(belief, maze, trail, heading)
        trail.x, trail.y = through_tunnel(trail.x + step_x(heading)), trail.y + step_y(heading)
        trail.heading = heading
    return trail.x == x and trail.y == y


@kernel
def _way_to(maze: Maze, trail: Trail, x: int, y: int) -> int:
    exits = onward_exits(maze.exits[trail.y, trail.x], trail.heading)
    cell = maze.cell_at[trail.y, trail.x]
    goal = maze.cell_at[y, x]
    best = UP
    least = 2 * NEVER
    for heading in range(4):
        if allows(exits, heading):
            if cell == goal:
                cost = float(gap(trail.x + step_x(heading), trail.y + step_y(heading), x, y))
            else:
                cost = maze.edge_frames[cell, heading] + maze.travel[maze.neighbour[cell, heading], goal]
            if cost < least:
                best = heading
                least = cost
    return best


@kernel
def _arrival(maze: Maze, from_x: int, from_y: int, x: int, y: int) -> int:
    """The heading by which one who came from a place most likely reached another."""
    best = LEFT
    least = 2 * MAX_PIXELS
    for heading in (UP, RIGHT, DOWN, LEFT):
        distance = gap(from_x, from_y, x - step_x(heading), y - step_y(heading))
        if allows(maze.exits[y, x], opposite(heading)) and distance < least:
            best = heading
            least = distance
    return best
