"""What an agent is, and what the built-in ones share."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from ..game.direction import Direction
from ..game.game_state import GameState, Point
from ..support.record import Record, Records
from .parameters import Parameter, complete, declared_in, located_in, read_params

TUNED = Path(__file__).parent / "tuned"
DIRECTIONS = tuple(Direction)


class Agent(Protocol):
    """Made anew for each game, with its `parameters`, if it declares any, as keyword arguments."""

    def decide(self, state: GameState) -> Direction:
        """Where to hold the joystick, given the game as it will be when that input lands."""
        ...


def guesses_for(agent: object) -> int:
    """How many guesses at the present the tracker puts in `state.games` when observations are late."""
    return getattr(agent, "guesses", 1)


def tell_frame_limit(agent: object, max_frames: int) -> None:
    """Before a game, if the agent has a method `set_frame_limit` to hear it. 0 is no limit."""
    if hear := getattr(agent, "set_frame_limit", None):
        hear(max_frames)


@dataclass
class Thoughts:
    """Why an agent moved, from its optional method `thoughts(state)`. The viewer draws it."""

    influence: NDArray[np.floating] | None = None  # one value a cell
    route: list[Point] = field(default_factory=list)
    ghost_routes: list[list[Point]] = field(default_factory=list)  # in the order of `GameState.ghosts`
    causes: Mapping[str, NDArray[np.floating]] = field(default_factory=dict)  # they add up to `influence`
    moves: dict[Direction, dict[str, float]] = field(default_factory=dict)  # each open move's value, by cause
    choice: Direction | None = None  # the best of those


class CompiledAgent:
    """An agent whose parameters and memory are one record, its state, and whose decision is one kernel."""

    version: ClassVar[int]  # raise it whenever it would play differently, as with a new file in tuned/
    parameters: ClassVar[Sequence[Parameter]]
    retired: ClassVar[Collection[str]] = ()  # parameters of earlier releases, which are taken and have no effect
    state_type: ClassVar[type[Record]]
    kernel: ClassVar[Any]  # (agents, games, worlds) -> direction

    def __init_subclass__(cls, name: str = "", state: type[Record] | None = None, decide: Any = None) -> None:
        if state is None:  # a plain subclass keeps its base's
            return
        cls.state_type = state
        cls.kernel = staticmethod(decide)
        path = TUNED / f"{name}.toml"
        tuned = read_params(path, name) if path.exists() else {}
        cls.parameters = [replace(each, default=tuned.get(each.name, each.default)) for each in declared_in(state)]

    def __init__(self, **params: float) -> None:
        self.states: Records[Any] = self.state_type.zeros()
        values = complete(self.parameters, params, self.retired)
        for (*records, field_name), parameter in located_in(self.state_type):
            setattr(reduce(getattr, records, self.states[0]), field_name, values[parameter.name])

    @classmethod
    def idle_on(cls, game: str) -> set[str]:
        """The parameters that make no difference on that platform."""
        return set()

    def decide(self, state: GameState) -> Direction:
        return DIRECTIONS[self.kernel(self.states, state.games, state.worlds)]
