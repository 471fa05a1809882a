"""Time between decisions, by the game's clock, of which a reader may know only the low eight bits."""

from ..support.kernel import inlined

PERIOD = 256


@inlined
def frames_since(earlier: int, now: int) -> int:
    """From 0 to 255."""
    return (now - earlier) % PERIOD


@inlined
def frames_between(earlier: int, now: int) -> int:
    """From -128 to 127: with a changing delay, the predicted clock can step back."""
    return (now - earlier + PERIOD // 2) % PERIOD - PERIOD // 2
