"""Brings the ghosts into line with what is seen of them: place, heading, next turn, mode and blue time."""

from ....game.arcade import MIDDLE, TILE, ArcadeWorld
from ....game.direction import DOWN, LEFT, NONE, RIGHT, UP, allows, is_horizontal, opposite, step_x, step_y
from ....game.maze import Maze
from ....game.state import OWN_COUNTERS, Game, Ghost, Mode, is_eyes, is_roaming
from ....game.world import GHOST_COUNT
from ....simulator.arcade import levels
from ....simulator.arcade.ghosts import RED, choices, gait_of, home_x, next_centre, wave_mode
from ....simulator.arcade.levels import FLASH_FRAMES, FLASHING_FRAMES, blue_time, set_blue_time
from ....simulator.arcade.motion import on_centre
from ....support.kernel import inlined, kernel
from ...pixels import UNKNOWN
from .belief import HIDDEN, SEEN, Belief, Observation, Sighting, across, apart, vote
from .looks import BLUE_GHOST, EYES, WHITE_GHOST
from .sprites import FAINT, in_pen, in_tunnel

PLAIN_SIGHT = 70  # a fit that is surely right to the pixel
LONGEST_PILL = 400  # frames
PILL_GRACE = 3  # frames that ghosts may take to turn blue


@kernel
def see_blue(belief: Belief, seen: Observation, frames: int) -> None:
    """Correct the blue time by when the ghosts flash and recover, which matters while the level is unknown."""
    game = belief.game
    blue = white = over = False
    for index, found in enumerate(seen.ghosts):
        if found.status == SEEN and found.fit >= FAINT:
            blue = blue or found.look == BLUE_GHOST
            white = white or found.look == WHITE_GHOST
            over = over or (found.look < BLUE_GHOST and game.ghosts[index].edible)
    belief.since_flash = belief.since_flash + frames if blue else 0
    timed = belief.since_pill < LONGEST_PILL  # or else it was eaten unseen
    if (blue or white) and not game.blue_ticks:  # the rules ended the pill too soon, for those out of sight too
        for index in range(GHOST_COUNT):
            game.ghosts[index].edible = belief.before.ghosts[index].edible
    if white:
        if timed and not belief.flashed and belief.since_pill > 2 * FLASH_FRAMES:
            belief.clues.blue_frames = belief.since_pill + FLASHING_FRAMES
        if not (belief.flashed or game.blue_ticks):
            set_blue_time(game, 2 * levels.blue_frames_of_level(game.level))
        belief.flashed = True
        set_blue_time(game, min(max(blue_time(game), 2), 2 * FLASHING_FRAMES))
    elif blue:
        # Copies of the game start to flash at different times, so the count from the pill is trusted while it lasts.
        counted = timed and belief.level_known
        unflashing = belief.since_flash > FLASH_FRAMES + PILL_GRACE or game.blue_ticks == 0
        early = unflashing and not (belief.flashed or counted)
        set_blue_time(game, max(blue_time(game), 2 * FLASHING_FRAMES + 2 if early else 2))
    elif over and belief.since_pill > PILL_GRACE:
        belief.clues.blue_frames = belief.since_pill if timed else UNKNOWN
        set_blue_time(game, 0)
    if not game.blue_ticks:
        belief.flashed = False
        levels.end_pill(game)


@kernel
def see_ghost(belief: Belief, world: ArcadeWorld, found: Sighting, index: int) -> None:
    """Correct one ghost by its sighting, and learn from that which of the board's habits this copy has."""
    game = belief.game
    last = belief.last_ghosts[index]
    ghost = game.ghosts[index]
    maze = world.mazes[game.maze]
    if found.status == HIDDEN and in_tunnel(ghost.x) and in_tunnel(found.x):
        ghost.x = found.x  # it is due out, but hasn't come
    if found.status != SEEN:
        return
    if found.fit >= FAINT and (found.look >= BLUE_GHOST or belief.since_pill > PILL_GRACE):
        ghost.edible = BLUE_GHOST <= found.look < EYES
    eyes = found.look >= EYES if found.fit >= FAINT else is_eyes(ghost)
    if in_pen(found):
        _see_in_pen(game, world, found, last, index, eyes)
        return
    at_gate = ghost.mode == Mode.ENTERING and ghost.x == found.x == world.pen_x and found.y == maze.cell_y[maze.door]
    if not (eyes and at_gate) and (eyes or not is_roaming(ghost)):
        ghost.mode = Mode.EYES if eyes else wave_mode(game, index)
    if index == RED and game.blue_ticks and found.fit >= PLAIN_SIGHT and found.y % TILE != MIDDLE:
        belief.nudges = vote(belief.nudges, (found.x + (belief.nudges > 0)) % TILE != MIDDLE)
    off_x, off_y = found.x % TILE - MIDDLE, found.y % TILE - MIDDLE
    if abs(off_x) < abs(off_y):  # put it on the middle of its corridor
        found.x -= off_x
    else:
        found.y -= off_y
    if apart(ghost, found):
        _correct(belief, world, maze, found, index)
    if found.gaze != UNKNOWN and allows(choices(ghost, world, maze), found.gaze):
        if found.gaze != ghost.heading and not on_centre(ghost) and last.status == SEEN:
            belief.foretells = vote(belief.foretells, True)
        if found.gaze != ghost.heading or belief.foretells > 2:
            ghost.arcade.turn = found.gaze


@kernel
def _correct(belief: Belief, world: ArcadeWorld, maze: Maze, found: Sighting, index: int) -> None:
    """Move a ghost to where it is. It keeps a turn that was chosen for the centre that it is now making for."""
    game = belief.game
    ghost = game.ghosts[index]
    before = belief.before.ghosts[index]
    heading = _heading(ghost, before, maze, found, belief.last_ghosts[index])
    due = next_centre(ghost, world)
    lead = across(ghost.x, found.x) * step_x(heading) + (found.y - ghost.y) * step_y(heading)
    as_due = heading == ghost.heading
    if as_due and is_roaming(ghost):
        gait = gait_of(game, world, index)
        ghost.arcade.rotations[gait] = (ghost.arcade.rotations[gait] + (1 if lead > 0 else -1)) & 31
    ghost.x, ghost.y = found.x, found.y
    ghost.heading = heading
    if heading == before.heading and next_centre(ghost, world) == next_centre(before, world):
        ghost.arcade.turn = before.arcade.turn
        ghost.arcade.reversing |= before.arcade.reversing
    elif not as_due or next_centre(ghost, world) != due:
        ghost.arcade.turn = NONE
        ghost.arcade.reversing &= not before.arcade.reversing and heading != opposite(before.heading)


@inlined
def _heading(ghost: Ghost, before: Ghost, maze: Maze, found: Sighting, last: Sighting) -> int:
    """Return a ghost's heading: by its motion if that was seen, or else by the rules or by where its eyes point."""
    on_row, on_column = found.x % TILE != MIDDLE, found.y % TILE != MIDDLE  # between two tiles' centres
    near = apart(ghost, found) <= 2 * TILE
    sideways, down = across(last.x, found.x), found.y - last.y
    if near and last.status == SEEN:
        way = before.heading
        if sideways and (on_row or (not on_column and abs(sideways) >= abs(down))):
            way = RIGHT if sideways > 0 else LEFT
        elif down and not on_row:
            way = DOWN if down > 0 else UP
        sure = way != opposite(before.heading) or min(found.fit, last.fit) >= (FAINT if is_eyes(ghost) else PLAIN_SIGHT)
        if sure and _fits(way, found):
            return way
    if near and _fits(ghost.heading, found):
        return ghost.heading
    if found.gaze != UNKNOWN and _fits(found.gaze, found):
        return found.gaze
    return DOWN if on_column or not (on_row or allows(maze.exits[found.y, found.x], LEFT)) else RIGHT


@inlined
def _fits(heading: int, found: Sighting) -> bool:
    return (found.y if is_horizontal(heading) else found.x) % TILE == MIDDLE


@kernel
def _see_in_pen(game: Game, world: ArcadeWorld, found: Sighting, last: Sighting, index: int, eyes: bool) -> None:
    """Place a ghost that is seen in the pen or its gate, and tell from its motion whether it is waiting there."""
    ghost = game.ghosts[index]
    down = found.y - last.y if last.status == SEEN and found.x == last.x else 0
    at_home = found.x == home_x(world, index) and found.y >= world.pen_y - MIDDLE and index != RED
    if eyes:
        ghost.mode = Mode.ENTERING
    elif not at_home:
        ghost.mode = Mode.LEAVING
    elif ghost.mode != Mode.PEN and (ghost.mode != Mode.LEAVING or down > 0 or (down < 0 and found.x != world.pen_x)):
        if ghost.mode == Mode.LEAVING:  # the counters were wrong, as after joining in mid-game
            ghost.arcade.dots = 0
            if game.arcade.shared_dots == OWN_COUNTERS and levels.pen_limit_of_level(game.level, index) == 0:
                game.arcade.shared_dots = 0
        ghost.mode = Mode.PEN
    if ghost.mode == Mode.PEN and (down or is_horizontal(ghost.heading)):
        ghost.heading = DOWN if down > 0 else UP
    if not eyes and last.status == SEEN and apart(last, found) == 1:
        game.arcade.pen_rests = True
    ghost.x, ghost.y = found.x if found.y >= world.pen_y - TILE else world.pen_x, found.y
