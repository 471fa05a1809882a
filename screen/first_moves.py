"""The moves that make a seed's game differ from another's, as no-op starts do in ALE.

Without sticky actions the cartridge is deterministic, and the moment of the reset changes nothing. So an emulator that
keeps good time would play the same game on every seed. She runs right and then left, before any ghost is near.
"""

from ..game.direction import Direction

# Each run's length in frames is `seed * step % period`. The steps exceed the jitter of real keys, and the periods are
# coprime, so that 899 seeds in a row differ. Seed 0 has no such moves.
RIGHT_STEP = 11
RIGHT_PERIOD = 31
LEFT_STEP = 7
LEFT_PERIOD = 29


def first_moves(seed: int) -> list[Direction]:
    """The joystick's position in each of the first frames of play."""
    right = (seed * RIGHT_STEP) % RIGHT_PERIOD
    left = (seed * LEFT_STEP) % LEFT_PERIOD
    return [Direction.RIGHT] * right + [Direction.LEFT] * left
