"""Matches the 2600's sprites to its ghosts, and corrects each ghost's place, heading and blue time by its sprite."""

from ....game.atari import COLUMNS
from ....game.direction import DOWN, LEFT, NONE, UP, allows, opposite, step_x, step_y
from ....game.maze import MAX_PIXELS, NEVER, Maze, onward_exits
from ....game.state import Game, Ghost, Mode, has_dot, is_eyes, is_roaming, take_dot
from ....game.world import GHOST_COUNT
from ....simulator.atari import ghosts as rules
from ....simulator.atari.ghosts import DOOR_X, DOOR_Y, PEN_BOTTOM, PEN_LEFT, PEN_RIGHT, PEN_TOP
from ....simulator.atari.pacman import through_tunnel
from ....simulator.atari.rules import blue_ticks_of_level
from ....support.kernel import inlined, kernel
from ....support.record import Array
from .art import EYES
from .belief import LATELY, Belief, Observation, Placed, Sighting, Trail, apart, gap
from .ghost_plans import ANYTHING, adopt_likeliest, expect, restart_trail, see_turn
from .particles import frighten_particles, nearest_particle

FLASH_TICKS = 14  # below this, blue ghosts are white for two ticks in four
PILL_REACH = 16  # pixels
# Doubts about a match, as the pixels of distance that each counts for.
NOT_EDIBLE = 6  # a blue sprite, for a ghost that wasn't thought to be blue
OTHER_SHAPE = 24  # eyes, for a ghost that wasn't thought to be eaten, or the reverse
OTHER_GHOST = 2  # a ghost's own colour, where another was thought to be
STALE = 32  # frames unseen after which a ghost may be twice as far from where it is believed to be
SNAP = 2  # pixels by which a sprite may be seen off its track
DETOUR = 8  # pixels by which a retraced way may be longer than the straight one


@kernel
def see_ghosts(belief: Belief, maze: Maze, seen: Observation) -> None:
    """Place the ghosts that show their own colours, and then the blue ones."""
    game = belief.game
    named = 0
    for index in range(game.ghost_count):
        sprite = seen.ghosts[index]
        if sprite.seen:
            if belief.trails[index].nameless:
                _identify_by_colour(belief, index, sprite)
            game.ghosts[index].edible = belief.trails[index].nameless = False
            _see_ghost(belief, maze, index, sprite, sprite.shape == EYES)
            named |= 1 << index
    if not seen.blues[0].seen:
        return
    if game.blue_ticks == 0:
        see_pill_eaten(belief, maze)
    if game.blue_ticks == 0:
        game.blue_ticks = 1 if seen.flashing else 2  # the least that fits, since more could be fatal
    if seen.flashing and game.blue_ticks >= FLASH_TICKS:
        game.blue_ticks = FLASH_TICKS - 1
    elif game.blue_ticks < FLASH_TICKS and seen.flashing != ((game.blue_ticks & 2) == 0):
        game.blue_ticks += 1 if game.blue_ticks & 1 else -1
    _see_blues(belief, maze, seen, named)


@kernel
def _identify_by_colour(belief: Belief, index: int, sprite: Sighting) -> None:
    """Take in a ghost that shows its colour again. If another was thought to be there, swap the two."""
    nearest = index
    least = _misfit(belief.game.ghosts[index], sprite) - OTHER_GHOST
    for other in range(belief.game.ghost_count):
        misfit = _misfit(belief.game.ghosts[other], sprite)
        if belief.trails[other].nameless and misfit < least:
            nearest = other
            least = misfit
    if nearest != index:
        _swap(belief.game.ghosts, index, nearest)
        _swap(belief.trails, index, nearest)
        for particle in belief.particles:
            _swap(particle.ghosts, index, nearest)


@inlined
def _misfit(ghost: Ghost, sprite: Sighting) -> int:
    return apart(ghost, sprite) + OTHER_SHAPE * (is_eyes(ghost) != (sprite.shape == EYES))


@kernel
def _swap(items: Array, one: int, other: int) -> None:
    saved = items.copy()
    items[one], items[other] = saved[other], saved[one]


@kernel
def _see_blues(belief: Belief, maze: Maze, seen: Observation, taken: int) -> None:
    """Pair the blue sprites with the ghosts whose bits are not in `taken`, the closest pair first."""
    game = belief.game
    paired = 0
    while True:
        best_blue = best = -1
        least = 1e9
        for blue, sprite in enumerate(seen.blues):
            for index in range(game.ghost_count):
                if sprite.seen and not (paired >> blue) & 1 and not (taken >> index) & 1:
                    cost = nearest_particle(belief, index, sprite)[1] + (0 if game.ghosts[index].edible else NOT_EDIBLE)
                    cost /= 1 + belief.trails[index].unseen / STALE
                    if cost < least:
                        best_blue, best = blue, index
                        least = cost
        if best < 0:
            return
        paired |= 1 << best_blue
        taken |= 1 << best
        game.ghosts[best].edible = belief.trails[best].nameless = True
        _see_ghost(belief, maze, best, seen.blues[best_blue], False)


@kernel
def see_pill_eaten(belief: Belief, maze: Maze) -> None:
    """Take in evidence that Ms. Pac-Man ate a pill: it must be the one that is still believed to be near her."""
    game = belief.game
    for pill in maze.pills[: maze.pill_count]:
        distance = gap(maze.cell_x[pill], maze.cell_y[pill], game.pacman.x, game.pacman.y)
        if has_dot(game, pill) and distance <= PILL_REACH:
            take_dot(game, pill)
            game.blue_ticks = blue_ticks_of_level(game.level)
            game.ghosts_eaten = GHOST_COUNT - game.ghost_count
            rules.frighten(game)
            frighten_particles(belief)
            for index in range(GHOST_COUNT):
                restart_trail(belief.trails[index], game.ghosts[index])


@kernel
def _see_ghost(belief: Belief, maze: Maze, index: int, sprite: Sighting, eyes: bool) -> None:
    """Put a ghost where it is seen, and retrace how it got there, which gives its heading and its turns."""
    ghost = belief.game.ghosts[index]
    trail = belief.trails[index]
    x, y = snap(maze, sprite, ghost, True)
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
        return
    if not foreseen and x < COLUMNS[0]:
        ghost.atari.wading = not ghost.atari.wading
    if _in_pen(trail.x, trail.y):
        trail.x, trail.y = DOOR_X, DOOR_Y
        trail.heading = UP
    # A step back of one pixel is more likely a blurred frame than a ghost turning round.
    if x != trail.x - step_x(trail.heading) or y != trail.y - step_y(trail.heading):
        expected = NONE
        if long_unseen:
            particle = belief.particles[nearest_particle(belief, index, ghost)[0]].ghosts[index]
            expected = particle.heading if apart(particle, ghost) <= SNAP else NONE
        _retrace(belief, maze, trail, x, y, expected)
    ghost.heading = trail.heading
    if eyes:
        ghost.mode = Mode.EYES
        ghost.atari.corner = ghost.atari.count = ghost.atari.other_plans = 0
    else:
        adopt_likeliest(belief, index)


@kernel
def snap(maze: Maze, sprite: Sighting, believed: Placed, pen: bool) -> tuple[int, int]:
    """Return the place on a track that is nearest a sprite, and then nearest `believed`. Its x is 0 if none is near."""
    best = (0, 0)
    least = NEVER
    for y in range(max(sprite.y - SNAP, 0), sprite.y + SNAP + 1):
        for unwrapped in range(sprite.x - SNAP, sprite.x + SNAP + 1):
            x = through_tunnel(unwrapped)
            if maze.exits[y, x] or (pen and _in_pen(x, y)):
                cost = MAX_PIXELS * gap(sprite.x, sprite.y, x, y) + gap(believed.x, believed.y, x, y)
                if cost < least:
                    best = (x, y)
                    least = cost
    return best


@inlined
def _in_pen(x: int, y: int) -> bool:
    """Tell whether a place is on the lap round the pen, or on the way between that and the door."""
    if PEN_LEFT <= x <= PEN_RIGHT and PEN_TOP <= y <= PEN_BOTTOM:
        return x == PEN_LEFT or x == PEN_RIGHT or y == PEN_TOP or y == PEN_BOTTOM
    return x == DOOR_X and DOOR_Y < y < PEN_TOP


@inlined
def _place_in_pen(ghost: Ghost, eyes: bool, foreseen: bool) -> None:
    ghost.atari.corner = ghost.atari.other_plans = 0
    if ghost.x == DOOR_X and ghost.y <= PEN_TOP and eyes:
        if ghost.mode != Mode.ENTERING:
            ghost.atari.count = 1  # most come to the door from the side
        ghost.mode = Mode.ENTERING
        ghost.heading = DOWN
    elif ghost.y < PEN_TOP:
        ghost.mode = Mode.LEAVING
        ghost.heading = UP
        ghost.atari.count = 0
    else:
        if ghost.mode != Mode.PEN:
            ghost.atari.count = 2 if is_eyes(ghost) else 1 if ghost.mode == Mode.LEAVING else 0
        elif not foreseen:
            ghost.atari.count ^= 1  # its speed tells whether the laps left are odd or even
        ghost.mode = Mode.PEN
        ghost.heading = rules.lap_heading(ghost.x, ghost.y)


@kernel
def move_trails(belief: Belief, before: Game) -> None:
    """Keep the trails in step with a frame that the rules have just played."""
    game = belief.game
    for index, trail in enumerate(belief.trails):
        ghost = game.ghosts[index]
        was = before.ghosts[index]
        trail.age += 1
        trail.unseen += 1
        moved = ghost.x != was.x or ghost.y != was.y
        if is_roaming(ghost) and not moved and ghost.heading != was.heading:  # only a pill does that
            restart_trail(trail, ghost)
        elif is_roaming(ghost) and moved and not trail.turned:
            last_x, last_y = ghost.x - step_x(ghost.heading), ghost.y - step_y(ghost.heading)
            trail.turned = _chooses_at(was.x, was.y) or _chooses_at(last_x, last_y)
            trail.pacman_x, trail.pacman_y = game.pacman.x, game.pacman.y
            trail.clock = game.clock


@inlined
def _chooses_at(x: int, y: int) -> bool:
    return rules.THINKING_COLUMN[x] and rules.THINKING_ROW[y]


@inlined
def _retrace(belief: Belief, maze: Maze, trail: Trail, x: int, y: int, expected: int) -> None:
    """Take a trail to a place. If the shortest way arrives against the `expected` heading, trust that heading."""
    from_x, from_y = trail.x, trail.y
    from_heading = trail.heading
    distance = gap(from_x, from_y, x, y)
    found = distance <= trail.age + DETOUR  # no ghost makes over a pixel a frame
    for learning in (False, True):  # the first walk only checks the way; the second learns from its turns
        trail.x, trail.y = from_x, from_y
        trail.heading = from_heading
        found = found and _walk(belief, maze, trail, x, y, learning) and opposite(trail.heading) != expected
    if not found:
        trail.x, trail.y = x, y
        trail.heading = LEFT
        least = 2 * MAX_PIXELS
        for heading in range(4):  # by which it may have come: the expected one, or else the most direct
            cost = -1 if heading == expected else gap(from_x, from_y, x - step_x(heading), y - step_y(heading))
            if allows(maze.exits[y, x], opposite(heading)) and cost < least:
                trail.heading = heading
                least = cost
        if distance > DETOUR:
            expect(trail, ANYTHING)
    trail.age = 0
    trail.turned = False


@kernel
def _walk(belief: Belief, maze: Maze, trail: Trail, x: int, y: int, learning: bool) -> bool:
    """Walk a trail to a place by the shortest way that doesn't turn back. Tell whether it got there within DETOUR."""
    goal = maze.cell_at[y, x]
    for _ in range(gap(trail.x, trail.y, x, y) + DETOUR):
        if (trail.x == x and trail.y == y) or not maze.exits[trail.y, trail.x]:
            break
        cell = maze.cell_at[trail.y, trail.x]
        heading = UP
        least = 2 * NEVER
        for way in range(4):
            if allows(onward_exits(maze.exits[trail.y, trail.x], trail.heading), way):
                if cell == goal:
                    cost = float(gap(trail.x + step_x(way), trail.y + step_y(way), x, y))
                else:
                    cost = maze.edge_frames[cell, way] + maze.travel[maze.neighbour[cell, way], goal]
                if cost < least:
                    heading = way
                    least = cost
        if learning and _chooses_at(trail.x, trail.y):
            see_turn(belief, maze, trail, heading)
        trail.x, trail.y = through_tunnel(trail.x + step_x(heading)), trail.y + step_y(heading)
        trail.heading = heading
    return trail.x == x and trail.y == y
