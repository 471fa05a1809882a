"""What a player from pixels doesn't know, laid over a training game's true state. It stands in for the pixel reader."""

from ...agents.clock import frames_since
from ...agents.lookahead.moves import hold
from ...game.state import Game, is_roaming
from ...game.world import World
from ...simulator.dice import chance
from ...support.kernel import kernel
from ...support.record import Float, Record

LONGEST_MOVE = 40  # frames, with the pause for a catch. After a longer gap she has died, and sees all afresh


class Hiding(Record):
    """Chances for each ghost, at each move."""

    place: Float  # that it isn't seen, as under frame skip
    plan: Float  # that nothing shows its plan to be other than she thinks
    believed: Game  # at the last move


@kernel
def hide(hiding: Hiding, shown: Game, world: World, stick: int) -> None:
    """Give some of the ghosts in `shown` the plans, or the places too, that she expected of them."""
    believed = hiding.believed
    frames = frames_since(believed.clock, shown.clock)
    if 0 < frames <= LONGEST_MOVE and believed.level == shown.level:
        hold(believed, world, stick, frames)
        for index in range(shown.ghost_count):
            true = shown.ghosts[index]
            expected = believed.ghosts[index]
            if not (is_roaming(true) and is_roaming(expected) and true.edible == expected.edible):
                continue
            if chance(believed, hiding.place):
                shown.ghosts[index] = expected
            elif true.heading == expected.heading and chance(believed, hiding.plan):
                true.mode = expected.mode
                true.atari.corner = expected.atari.corner
                true.atari.count = expected.atari.count
    dice = believed.dice
    hiding.believed = shown
    believed.dice = dice
