"""Pauses and blue time, exactly. A state holds each as whole ticks, and the part spent of the first."""

from ...game.state import TICK, Game, Phase
from ...game.world import GHOST_COUNT
from ...support.kernel import inlined

# Frames. The board's intermissions are left out.
OPENING_FRAMES = 258
READY_FRAMES = 120
EATING_FRAMES = 60
DYING_FRAMES = 220
LEVEL_CHANGE_FRAMES = 234
FLASH_FRAMES = 14
FLASHING_FRAMES = 126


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
def is_flashing(game: Game) -> bool:
    """Whether blue ghosts are white just now."""
    frames = (blue_time(game) + 1) // 2
    return 0 < frames <= FLASHING_FRAMES and (frames - 1) // FLASH_FRAMES % 2 == 0
