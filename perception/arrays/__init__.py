"""Games as arrays for a network. They show only what a player could see, and mean the same from any source."""

from typing import Any

from ...game.direction import Direction
from ...game.errors import InputError
from ...support.record import Records
from .grid import Grid
from .objects import Objects

# The nine actions of `ALE/MsPacman-v5`, in its order.
_NAMES = ("NONE", "UP", "RIGHT", "LEFT", "DOWN", "UP_RIGHT", "UP_LEFT", "DOWN_RIGHT", "DOWN_LEFT")
ACTION_DIRECTIONS = tuple(Direction[name] for name in _NAMES)

Observer = Objects | Grid
OBSERVERS: dict[str, type[Observer]] = {"objects": Objects, "grid": Grid}
OBS_TYPES = (*OBSERVERS, "ram", "pixels")  # with an emulator's own

# Shared, as their tables take megabytes. Each holds on to its world, so no other can come to have that id.
_made: dict[tuple[str, int], Observer] = {}


def make_observer(obs_type: str, worlds: Records[Any]) -> Observer:
    if obs_type not in OBSERVERS:
        raise InputError(f"There is no obs_type called {obs_type!r}. Choose from {', '.join(OBSERVERS)}.")
    if (key := (obs_type, id(worlds))) not in _made:
        _made[key] = OBSERVERS[obs_type](worlds)
    return _made[key]
