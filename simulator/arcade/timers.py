"""Pauses and blue time, exactly. A state holds each as whole ticks, and the part spent of the first."""

from ...game.arcade import BEAT, ArcadeWorld
from ...game.state import TICK, Game, Phase
from ...game.world import GHOST_COUNT
from ...support.kernel import inlined
from .levels import blue_frames_of_level

# Frames, at the most: all but a death end on the beat. The board's intermissions are left out.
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
    """Returns how long a timer of `frames` lasts if it is set now. It ends on the last beat that fits."""
    return frames - (game.clock + game.arcade.beat + frames) % world.beat


@inlined
def pause(game: Game, phase: Phase, frames: int) -> None:
    game.phase = phase
    game.wait = (frames + TICK - 1) // TICK
    game.arcade.wait_spent = -frames % TICK


@inlined
def pause_left(game: Game) -> int:
    """The frames that are left of the pause."""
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
    """The half frames that are left of the blue time."""
    return 2 * TICK * game.blue_ticks - game.arcade.blue_spent


@inlined
def end_pill(game: Game) -> None:
    set_blue_time(game, 0)
    for index in range(GHOST_COUNT):
        game.ghosts[index].edible = False


@inlined
def flashing_frames(pill: int) -> int:
    """Returns the frames that are left of a pill at its first flash. The board looks every 14, from the pill on."""
    return min(pill, FLASHING_FRAMES - (FLASHING_FRAMES - pill) % FLASH_FRAMES)


@inlined
def is_flashing(game: Game) -> bool:
    """Whether blue ghosts are white just now."""
    since_first = flashing_frames(pill_frames(game)) - 1 - blue_time(game) // 2
    return game.blue_ticks > 0 and since_first >= 0 and since_first // FLASH_FRAMES % 2 == 0
