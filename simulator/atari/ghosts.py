"""The 2600's ghosts: how they move, when a ghost's plan changes, and which way they turn.

They move on odd frames, by up to two steps of a pixel.
"""

import numpy as np

from ...game.atari import COLUMNS, LEFT_EDGE, ROWS, WIDTH
from ...game.direction import DOWN, LEFT, RIGHT, STEPS, UP, allows, is_horizontal, only_way, opposite, step_x, step_y
from ...game.maze import MAX_PIXELS, Maze, onward_exits
from ...game.state import Game, Ghost, Mode, is_eyes, is_roaming, obey
from ...game.world import GHOST_COUNT
from ...support.kernel import inlined, kernel
from ..dice import roll
from .pacman import through_tunnel


def _strides(*patterns: tuple[str, str]) -> np.ndarray:
    return np.array([[[int(steps) for steps in axis] for axis in pair] for pair in patterns], np.int8)


# Steps on each of a cycle's 16 beats: up or down, then across.
STRIDES = _strides(
    ("1212121212121212", "1111111111111111"),  # orange
    ("2122212121222121", "1112111111121111"),  # cyan
    ("2221222122212221", "1211121112111211"),  # pink
    ("2212222222122222", "2111212121112121"),  # red
    ("1111111111111111", "0111011101110111"),  # any blue ghost
    ("2222222222222222", "2222222222222222"),  # eyes
)
BLUE = 4
EYES = 5
CHERRY = 0  # on its levels, ghosts rest on the last beat

# Ghosts think only where such a column crosses a row: the dots' lattice, but for two columns.
THINKING_COLUMN = np.isin(np.arange(MAX_PIXELS), list({*COLUMNS, 166} - {94}))
THINKING_ROW = np.isin(np.arange(MAX_PIXELS), ROWS)


def _plain_steps() -> np.ndarray:
    """Tabulate, by heading and place on that axis, how many steps (up to two) pass nothing that needs a rule."""
    x = np.arange(MAX_PIXELS)
    across = ~THINKING_COLUMN & (x > COLUMNS[0]) & (x < COLUMNS[-1])
    down = ~THINKING_ROW & (x > ROWS[0]) & (x < ROWS[-1])
    ways = [(across, dx) if dx else (down, dy) for dx, dy in STEPS]
    return np.array([plain * (1 + np.roll(plain, -step)) for plain, step in ways], np.int8)


PLAIN_STEPS = _plain_steps()

PEN_LEFT, PEN_RIGHT = 82, 94
PEN_TOP, PEN_BOTTOM = 66, 80
FIRST_LAPS = (0, 2, 3)  # orange, cyan and pink; red starts outside

SPELL_BITS = np.array([3, 5, 6, 7])  # by maze: a spell is 2 to this power frames
MOST_SPELLS = 8


@kernel
def place_ghosts(game: Game) -> None:
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        ghost.edible = ghost.atari.wading = False
        ghost.atari.corner = ghost.atari.count = ghost.atari.other_plans = 0
        ghost.x = DOOR_X
        if index < len(FIRST_LAPS):
            ghost.y = PEN_BOTTOM
            ghost.heading = RIGHT
            ghost.mode = Mode.PEN
            ghost.atari.count = FIRST_LAPS[index]
        else:
            ghost.y = DOOR_Y
            ghost.heading = UP
            _scatter(game, ghost)


@inlined
def move_ghosts(game: Game, maze: Maze) -> None:
    beat = (game.clock >> 1) & 15
    if beat == 15 and game.fruit.kind == CHERRY:
        return
    # Only one ghost thinks in a frame, red first. Any other that needs to stands still.
    thought = False
    for index in range(GHOST_COUNT - 1, -1, -1):
        ghost = game.ghosts[index]
        if _glide(ghost, index, beat):
            continue
        for stride in range(2):
            gait = BLUE if ghost.edible else EYES if ghost.mode == Mode.EYES else index
            if stride >= STRIDES[gait, _paces_across(ghost), beat]:
                break
            if is_roaming(ghost) or ghost.mode == Mode.EYES:
                thought = _roam(game, maze, ghost, thought)
            else:
                _pace_pen(game, maze, ghost)


@inlined
def _glide(ghost: Ghost, index: int, beat: int) -> bool:
    """Move a roaming ghost that only goes straight on, as most do. Return whether this fast path applied."""
    heading = np.uint8(ghost.heading)
    across = np.uint8(heading & 1)
    steps = STRIDES[np.uint8(BLUE if ghost.edible else index), across, np.uint8(beat)]
    plain = PLAIN_STEPS[heading, np.uint8(ghost.x if across else ghost.y)]
    if (steps > plain) | (not is_roaming(ghost)) | (ghost.x < COLUMNS[0]) | (ghost.x > COLUMNS[-1]):
        return False
    ghost.x += steps * step_x(ghost.heading)
    ghost.y += steps * step_y(ghost.heading)
    return True


@inlined
def _paces_across(ghost: Ghost) -> int:
    """Return 1 if a ghost moves at its horizontal speed. Entering the pen, it keeps the speed that it came with."""
    if ghost.mode == Mode.PEN or ghost.mode == Mode.ENTERING:
        return ghost.atari.count & 1
    return int(is_horizontal(ghost.heading))


@inlined
def _roam(game: Game, maze: Maze, ghost: Ghost, thought: bool) -> bool:
    """Move a ghost a step through the maze. Return whether any ghost has now thought in this frame."""
    if ghost.x < COLUMNS[0] or ghost.x == LEFT_EDGE + WIDTH - 1:
        ghost.atari.wading = not ghost.atari.wading
        if ghost.atari.wading:
            return thought
    elif ghost.mode == Mode.EYES and ghost.x == DOOR_X and ghost.y == DOOR_Y:
        ghost.mode = Mode.ENTERING
        ghost.atari.count = is_horizontal(ghost.heading)
        ghost.heading = DOWN
    elif THINKING_COLUMN[ghost.x] and THINKING_ROW[ghost.y]:
        if thought:
            return True
        thought = True
        _think(game, maze, ghost)
    _advance(ghost)
    return thought


@inlined
def _advance(ghost: Ghost) -> None:
    ghost.x = through_tunnel(ghost.x + step_x(ghost.heading))
    ghost.y = (ghost.y + step_y(ghost.heading)) & (MAX_PIXELS - 1)  # one read from nonsense RAM may be inside a wall


@kernel
def _think(game: Game, maze: Maze, ghost: Ghost) -> None:
    ghost.heading = choose_turn(game, maze, ghost)
    if ghost.mode == Mode.WANDER:
        if ghost.atari.count == 0:
            ghost.mode = Mode.CHASE
        else:
            ghost.atari.count -= 1
    elif (
        ghost.mode == Mode.SCATTER
        and ghost.x == CORNER_X[ghost.atari.corner]
        and ghost.y == CORNER_Y[ghost.atari.corner]
    ):
        ghost.mode = Mode.WANDER
        ghost.atari.corner = 0
        ghost.atari.count = roll(game, 8)


@kernel
def _pace_pen(game: Game, maze: Maze, ghost: Ghost) -> None:
    """Move a ghost a step: in through the door, anticlockwise round the pen, or out again."""
    if ghost.mode == Mode.LEAVING:
        if ghost.y == DOOR_Y:
            _scatter(game, ghost)
            ghost.heading = choose_turn(game, maze, ghost)
    elif ghost.x == DOOR_X and ghost.y == PEN_TOP:
        if ghost.mode == Mode.ENTERING:
            ghost.mode = Mode.PEN
            ghost.atari.count = roll(game, 4)
        elif ghost.atari.count == 0:
            ghost.mode = Mode.LEAVING
            ghost.heading = UP
        else:
            ghost.atari.count -= 1
    if ghost.mode == Mode.PEN:
        ghost.heading = lap_heading(ghost.x, ghost.y)
    _advance(ghost)


@inlined
def lap_heading(x: int, y: int) -> int:
    if y == PEN_TOP and x > PEN_LEFT:
        return LEFT
    if x == PEN_LEFT and y < PEN_BOTTOM:
        return DOWN
    return RIGHT if x < PEN_RIGHT else UP


@inlined
def _scatter(game: Game, ghost: Ghost) -> None:
    ghost.mode = Mode.SCATTER
    ghost.atari.corner = roll(game, 4)
    ghost.atari.count = 0
    game.atari.spells = 0


@kernel
def frighten(game: Game) -> None:
    for index in range(GHOST_COUNT):
        ghost = game.ghosts[index]
        ghost.edible = not is_eyes(ghost)
        if is_roaming(ghost):
            ghost.heading = opposite(ghost.heading)
            _scatter(game, ghost)


@inlined
def call_off_chase(game: Game) -> None:
    """End the chase, by chance, as each spell ends. The ROM draws its length at the start, which would tell it."""
    if spells_begun(game, game.clock) == spells_begun(game, game.clock - 1) or not all_chase(game):
        return
    if roll(game, MOST_SPELLS - game.atari.spells):
        game.atari.spells += 1
    else:
        for index in range(GHOST_COUNT):
            _scatter(game, game.ghosts[index])


@inlined
def spells_begun(game: Game, clock: int) -> int:
    return (clock + (1 << (SPELL_BITS[game.maze] - 1))) >> SPELL_BITS[game.maze]


@inlined
def all_chase(game: Game) -> bool:
    chasers = 0
    for index in range(GHOST_COUNT):
        chasers += game.ghosts[index].mode == Mode.CHASE
    return chasers == GHOST_COUNT


# Which way a ghost turns.

# Clockwise from the top left. The lower two are a row above the maze's own corners.
CORNER_X = np.array([18, 158, 158, 18])
CORNER_Y = np.array([2, 2, 146, 146])
DOOR_X, DOOR_Y = 88, 50

# A wanderer heads for one of these offsets at each junction: always sideways, mostly right and down.
# The ROM draws by its clock. The dice draw here, so that no agent foresees the choice.
WHIM_X = np.array([9, 9, 9, 9, 9, -9, -9, -9])
WHIM_Y = np.array([-1, 1, 1, 1, 1, 1, -1, -1])


@inlined
def choose_turn(game: Game, maze: Maze, ghost: Ghost) -> int:
    exits = onward_exits(maze.exits[ghost.y, ghost.x], ghost.heading)
    if (exits & (exits - 1)) == 0:
        return only_way(exits)
    if ghost.mode == Mode.CHASE:
        x, y = int(game.pacman.x), int(game.pacman.y)
    elif ghost.mode == Mode.SCATTER:
        x, y = CORNER_X[ghost.atari.corner], CORNER_Y[ghost.atari.corner]
    elif ghost.mode == Mode.WANDER:
        whim = roll(game, len(WHIM_X))
        x, y = ghost.x + WHIM_X[whim], ghost.y + WHIM_Y[whim]
    else:
        x, y = DOOR_X, DOOR_Y
    way = toward(exits, x - ghost.x, y - ghost.y, game.clock)
    return obey(ghost, exits, way) if ghost.order else way


@inlined
def toward(exits: int, dx: int, dy: int, clock: int) -> int:
    """Return the exit that best closes an offset: along its longer axis in tiles, its shorter, or their opposites."""
    across = RIGHT if dx >= 0 else LEFT
    upright = DOWN if dy > 0 or (dy == 0 and (clock & 2) == 0) else UP
    first, second = (across, upright) if 3 * abs(dx) > 2 * abs(dy) else (upright, across)
    if allows(exits, first):
        return first
    if allows(exits, second):
        return second
    return opposite(second) if allows(exits, opposite(second)) else opposite(first)
