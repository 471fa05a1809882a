"""The board's tables and timers: each level's maze, speeds, waves and pen, and how long pauses and pills last."""

from enum import IntEnum

import numpy as np

from ...game.arcade import BEAT, ArcadeWorld
from ...game.state import TICK, Game, Phase
from ...game.world import FRAME_RATE, GHOST_COUNT
from ...support.kernel import inlined

LAST_SLOW_LEVEL = 3  # on which tunnels slow the ghosts
ELROY_DOTS = 244  # the board counts down from here, whatever the maze holds

# By level; the last holds from then on.
BLUE_SECONDS = np.array([6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1, 0])
ELROY_LEADS = np.array([20, 30, 40, 40, 40, 50, 50, 50, 60, 60, 60, 80, 80, 80, 100, 100, 100, 100, 120])
PEN_LIMITS = np.array([(60, 30, 0), (50, 0, 0), (0, 0, 0)])  # dots, for orange, cyan and pink


class Gait(IntEnum):
    """Which of a ghost's step patterns is in use."""

    PLAIN = 0
    BLUE = 1
    TUNNEL = 2
    ELROY = 3
    ELROY_2 = 4


# A pattern rotates left every half frame that it is in use, and each 1 that comes out is a step of a pixel.
# The rows are level 1, levels 2 to 4, 5 to 20, and 21 on. In the last, the thesis's, she and the ghosts step by turns.
HER_PATTERNS = np.array([
    (0x55555555, 0x6AD56AD5),
    (0x6AD56AD5, 0x5AD6B5AD),
    (0x6D6D6D6D, 0x6D6D6D6D),
    (0x6AD56AD5, 0x6AD56AD5),
    (0x55555555, 0x55555555),
])  # fmt: skip
GHOST_PATTERNS = np.array([
    (0x2AAA5555, 0x24922492, 0x22222222, 0x55555555, 0x6AD56AD5),
    (0x6AAAD555, 0x24924925, 0x24489122, 0x6AD56AD5, 0x5AD6B5AD),
    (0x5AD6B5AD, 0x25252525, 0x24489122, 0x6D6D6D6D, 0x6DB6DB6D),
    (0x5AD6B5AD, 0x24489122, 0x24489122, 0x6D6D6D6D, 0x6DB6DB6D),
    (0xAAAAAAAA,) * len(Gait),
])  # fmt: skip
# The same, as pixels in 16 frames.
HER_SPEEDS = np.vectorize(int.bit_count)(HER_PATTERNS.astype(object))
GHOST_SPEEDS = np.vectorize(int.bit_count)(GHOST_PATTERNS.astype(object))


@inlined
def speed_row(game: Game, world: ArcadeWorld) -> int:
    """Return this level's row in the tables of step patterns."""
    return 4 if world.equal_speeds else int(game.level >= 2) + int(game.level >= 5) + int(game.level >= 21)


@inlined
def maze_of_level(level: int) -> int:
    return 0 if level <= 2 else 1 if level <= 5 else 2 + (level - 6) // 4 % 2


@inlined
def blue_frames_of_level(level: int) -> int:
    return FRAME_RATE * BLUE_SECONDS[min(level, len(BLUE_SECONDS)) - 1]


@inlined
def elroy_of_level(level: int, eaten: int) -> int:
    """Return how many of red's speed-ups are due."""
    lead = ELROY_LEADS[min(level, len(ELROY_LEADS)) - 1]
    return int(eaten >= ELROY_DOTS - lead) + int(eaten >= ELROY_DOTS - lead // 2)


@inlined
def reversals_of_level(level: int) -> tuple[int, int]:
    """Return the frames of a life at which the ghosts turn back. The first ends the opening."""
    return (420, 1620) if level < 5 else (300, 1500)


@inlined
def pen_limit_of_level(level: int, index: int) -> int:
    return PEN_LIMITS[min(level, len(PEN_LIMITS)) - 1, index]


@inlined
def idle_limit_of_level(level: int) -> int:
    """Return the frames without a dot after which a ghost is freed."""
    return 4 * FRAME_RATE if level < 5 else 3 * FRAME_RATE


# Pauses and blue time, to the frame. A state holds each as whole ticks, and the part spent of the first tick.

# The most frames that each lasts: all but a death end on the beat. The board's intermissions are left out.
OPENING_FRAMES = 258
READY_FRAMES = 120
EATING_FRAMES = 60
DYING_FRAMES = 220
LEVEL_CHANGE_FRAMES = 234
FRUIT_POINTS_FRAMES = 120
EARLY = BEAT - 1  # frames by which the beat may cut one of those short

FLASH_FRAMES = 14
FLASHING_FRAMES = 128  # the most that are left of a pill at its first flash


@inlined
def to_beat(game: Game, world: ArcadeWorld, frames: int) -> int:
    """Return how long a timer of `frames` lasts if it is set now. It ends on the last beat that fits."""
    return frames - (game.clock + game.arcade.beat + frames) % world.beat


@inlined
def pause(game: Game, phase: Phase, frames: int) -> None:
    game.phase = phase
    game.wait = (frames + TICK - 1) // TICK
    game.arcade.wait_spent = -frames % TICK


@inlined
def pause_left(game: Game) -> int:
    """Return the frames that are left of the pause."""
    return TICK * game.wait - game.arcade.wait_spent


@inlined
def pill_frames(game: Game) -> int:
    return blue_frames_of_level(game.level) * (100 + game.arcade.dynamics.extra_blue) // 100


@inlined
def set_blue_time(game: Game, halves: int) -> None:
    game.blue_ticks = (halves + 2 * TICK - 1) // (2 * TICK)
    game.arcade.blue_spent = -halves % (2 * TICK)


@inlined
def blue_time(game: Game) -> int:
    """Return the half frames that are left of the blue time."""
    return 2 * TICK * game.blue_ticks - game.arcade.blue_spent


@inlined
def end_pill(game: Game) -> None:
    set_blue_time(game, 0)
    for index in range(GHOST_COUNT):
        game.ghosts[index].edible = False


@inlined
def flashing_frames(pill: int) -> int:
    """Return the frames that are left of a pill at its first flash. The board looks every 14, from the pill on."""
    return min(pill, FLASHING_FRAMES - (FLASHING_FRAMES - pill) % FLASH_FRAMES)


@inlined
def is_flashing(game: Game) -> bool:
    """Tell whether blue ghosts are white just now."""
    since_first = flashing_frames(pill_frames(game)) - 1 - blue_time(game) // 2
    return game.blue_ticks > 0 and since_first >= 0 and since_first // FLASH_FRAMES % 2 == 0
