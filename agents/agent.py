"""What an agent is, and what the built-in ones share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..game.direction import NONE, Direction
from ..game.errors import InputError
from ..game.game_state import GameState, Point
from ..support.record import Record, Records
from .influence_map import NO_PLAN, InfluenceMap, best_way
from .parameters import Parameter, complete, declared_in, located_in, read_params

TUNED = Path(__file__).parent / "tuned"
DIRECTIONS = tuple(Direction)


class Agent(Protocol):
    """A player, made anew for each game. Any `parameters` that it declares arrive as keyword arguments."""

    def decide(self, state: GameState) -> Direction:
        """Return where to hold the joystick, given the game as it will be when that input lands."""
        ...


def guesses_for(agent: object) -> int:
    """Return how many guesses at the present this agent wants in `state.games` when observations are late."""
    return getattr(agent, "guesses", 1)


def tell_frame_limit(agent: object, max_frames: int) -> None:
    """Tell an agent when its next game will be cut off, if it has a method `set_frame_limit`. 0 is never."""
    if hear := getattr(agent, "set_frame_limit", None):
        hear(max_frames)


@dataclass
class Thoughts:
    """The reasons for an agent's move, as its optional method `thoughts(state)` gives them to the viewer."""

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
        """Return the parameters that make no difference on that platform."""
        return set()

    def decide(self, state: GameState) -> Direction:
        return DIRECTIONS[self.kernel(self.states, state.games, state.worlds)]


# Agents that steer by an `InfluenceMap` share two things in Python: a user's layer, and the map as `Thoughts`.

LAYER = "layer"  # the cause that a user's layer is counted under
LARGEST_INFLUENCE = 1e12  # in a user's layer; beside larger values, the agent's own would be lost in rounding


class Legend(NamedTuple):
    """How to read an agent's map."""

    causes: Sequence[str]
    # Beyond the cells that her plans reach, the map falls by `fall` a frame of travel, and this cause is blamed.
    fall: float
    fall_cause: str


class MapAgent(CompiledAgent):
    """An agent that steers by a map. A subclass may define `layer(state)`, to add a value to each cell."""

    layer: Callable[[GameState], ArrayLike] | None = None

    def decide(self, state: GameState) -> Direction:
        if self.layer is not None:
            values = _relative_to_her(self.layer(state), state)
            for influence in self._maps():
                influence.layer[: len(values)] = values
        return super().decide(state)

    def thoughts(self, state: GameState) -> Thoughts:
        """Return the numbers behind the last decision. This changes nothing."""
        influence, legend = self._deciding_map()
        shown = {name: index for index, name in enumerate(legend.causes) if name != LAYER or self.layer is not None}
        way = best_way(influence)
        choice = Direction(way if way == NONE else influence.sticks[way])
        is_stale = influence.cell_count != state.layout.cell_count  # a misread maze can change between two searches
        if choice == Direction.NONE or is_stale:
            blank = np.zeros(state.layout.cell_count)
            return Thoughts(blank, causes={name: blank.copy() for name in shown}, choice=choice)
        by_cell = _causes_by_cell(influence, legend, state)
        causes = {name: by_cell[:, index] for name, index in shown.items()}
        # The choice goes first, as it wins any tie. A turn that is held early has the value of the plan that it begins.
        rows = {choice: way} | {Direction(row): row for row in _open_rows(influence) if row != choice}
        entries = {move: _best_entry(influence, row) for move, row in rows.items()}
        moves = {move: {name: float(entry[index]) for name, index in shown.items()} for move, entry in entries.items()}
        return Thoughts(np.sum(list(causes.values()), axis=0), causes=causes, moves=moves, choice=choice)

    def _maps(self) -> Sequence[InfluenceMap]:
        """Return every map that the agent may steer by."""
        raise NotImplementedError

    def _deciding_map(self) -> tuple[InfluenceMap, Legend]:
        """Return the map that made the last decision, and how to read it."""
        raise NotImplementedError


def _relative_to_her(layer: Any, state: GameState) -> NDArray[np.float64]:
    """Check a user's layer, and subtract its value where she is.

    Only differences should steer her. Otherwise a high layer would keep her from ending a level, or a route.
    """
    count = int(state.layout.cell_count)
    try:
        values = np.asarray(layer, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"layer(state) returned a {type(layer).__name__}. Return an array of floats.") from None
    if values.shape != (count,):
        raise InputError(
            f"layer(state) returned the shape {values.shape}. "
            f"Return one value for each of the {count} cells in state.graph.places."
        )
    if not (np.abs(values) <= LARGEST_INFLUENCE).all():
        raise InputError(f"layer(state) returned NaN, or a value beyond ±{LARGEST_INFLUENCE:g}. Keep it within that.")
    return values - values[state.graph.cell(*state.pacman)]


def _open_rows(influence: InfluenceMap) -> list[int]:
    return [row for row, stick in enumerate(influence.sticks.tolist()) if stick != NONE]


def _best_entry(influence: InfluenceMap, row: int) -> NDArray[np.float64]:
    return influence.causes[row, np.argmax(influence.values[row, : influence.cell_count])]


def _causes_by_cell(influence: InfluenceMap, legend: Legend, state: GameState) -> NDArray[np.float64]:
    """Return each cell's best entry among the open ways. A cell with none takes it from the nearest that has one."""
    rows = np.array(_open_rows(influence))
    values = influence.values[rows, : influence.cell_count]
    cells = np.arange(influence.cell_count)
    causes = influence.causes[rows[values.argmax(axis=0)], cells]
    best = values.max(axis=0)
    here = state.graph.cell(*state.pacman)
    causes[here] = causes[best.argmax()]  # every plan goes through her own cell
    reached = (best > NO_PLAN) | (cells == here)
    distances = state.graph.distances[:, reached]
    causes = causes[reached][distances.argmin(axis=1)]
    causes[:, legend.causes.index(legend.fall_cause)] -= legend.fall * distances.min(axis=1)
    return causes
