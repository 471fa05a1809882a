"""Which level it is. The row of fruit tells the first six; later ones are counted, or inferred from how they play."""

from ....game.points import FRUIT_POINTS
from ....simulator.arcade.levels import GHOST_PATTERNS, HER_PATTERNS, blue_frames_of_level, maze_of_level
from ....support.kernel import inlined, kernel
from .belief import ArcadeBelief, Clues, Pace
from .observation import UNKNOWN, ArcadeObservation
from .tiles import MOST_FRUIT

LAST_NEW_LEVEL = 37  # from here on, every level is like an earlier one
SECOND_COLOURS = 14  # the first level on which a maze returns in other colours
LEAST_FRAMES = 100  # over which a pace is believed


@inlined
def forget_clues(clues: Clues, level: int) -> None:
    clues.counted = level
    clues.least_blue_frames = 0
    clues.ghosts.pixels = clues.ghosts.frames = clues.pacman.pixels = clues.pacman.frames = 0
    clues.blue_frames = clues.fruit_kind = UNKNOWN


@kernel
def likeliest_level(belief: ArcadeBelief, seen: ArcadeObservation) -> int:
    """The level that best fits the clues. Among equals, it is the nearest to the count of levels seen."""
    believed = belief.game.level
    if 0 < seen.fruit_icons < MOST_FRUIT and maze_of_level(seen.fruit_icons) == seen.maze:
        belief.level_known = True
        return seen.fruit_icons
    if belief.level_known:
        return max(believed, seen.fruit_icons)  # the seventh fruit may be drawn after the maze
    best = believed
    least = 1e9
    for level in range(1, max(believed, LAST_NEW_LEVEL) + 1):
        misfit = _misfit(belief.clues, seen, level) + abs(level - belief.clues.counted) / 1000
        if maze_of_level(level) == seen.maze and misfit < least:
            best = level
            least = misfit
    return best


@inlined
def _misfit(clues: Clues, seen: ArcadeObservation, level: int) -> float:
    """The count of clues that speak against a level; speeds count double."""
    speed_row = int(level >= 2) + int(level >= 5) + int(level >= 21)
    misfit = 2.0 * (
        _differs(clues.ghosts, GHOST_PATTERNS[speed_row, 0]) + _differs(clues.pacman, HER_PATTERNS[speed_row, 0])
    )
    misfit += clues.blue_frames != UNKNOWN and abs(clues.blue_frames - blue_frames_of_level(level)) > 20
    misfit += clues.least_blue_frames > blue_frames_of_level(level) + 20
    misfit += level <= len(FRUIT_POINTS) and clues.fruit_kind != UNKNOWN and clues.fruit_kind != level - 1
    misfit += seen.fruit_icons == MOST_FRUIT and level < MOST_FRUIT
    recoloured = level >= SECOND_COLOURS and (level - 6) % 16 >= 8
    return misfit + 0.5 * (recoloured != (seen.first_level >= SECOND_COLOURS))


@inlined
def _differs(pace: Pace, pattern: int) -> int:
    """Whether a measured speed rules out a step pattern. Levels differ by two pixels in 16 frames."""
    ones = 0
    for bit in range(32):
        ones += (pattern >> bit) & 1
    return int(pace.frames >= LEAST_FRAMES and abs(16 * pace.pixels / pace.frames - ones) > 1)
