"""The search space: whose parameters vary, which of them, and how far. The methods see it as a unit cube."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tomli_w
from numpy.typing import NDArray

from ..agents.parameters import FORMAT, Parameter, Params, complete, read_params
from ..agents.registry import idle_parameters, load_params, parameters_of, retired_from
from ..game.errors import InputError
from ..play.setup import Setup
from ..play.teams import CLASS, python_team
from ..support.files import write_text

CubePoint = NDArray[np.float64]  # for each parameter that varies, a share of the way along its range

PLAYER = "player"
GHOSTS = "ghosts"

LEAST_STEP = 1e-9
ROUNDING_ALLOWANCE = 1e-9  # for ranges like 0:0.3:0.1, whose quotient falls just short of 3
STEPPED_DECIMALS = 12  # enough for any step, and few enough to hide binary rounding
RANGE_DIGITS = 4  # a ten-thousandth of a range is finer than any score can tell, and keeps files readable


class Side:
    """Those whose parameters are searched: the agent, or else a team of ghosts that is written in Python.

    The ghosts' score is Ms. Pac-Man's, negated, so for either side the best trial has the highest.
    """

    def __init__(self, side: str, agent: str, game: str, ghosts: str) -> None:
        self._team = team = python_team(ghosts) if side == GHOSTS else None
        if side == GHOSTS and not team:
            raise InputError(f"Only ghosts in Python can be tuned, and {ghosts!r} is none. Give --ghosts module:Class.")
        self.name = team.name if team else agent
        self.sign = -1 if team else 1
        self.parameters = team.parameters if team else parameters_of(agent)
        self.retired = frozenset[str]() if team else retired_from(agent)
        self.idle = () if team else idle_parameters(agent, game)

    def with_params(self, setup: Setup, params: Params) -> Setup:
        return replace(setup, ghost_params=params) if self._team else replace(setup, params=setup.params | params)

    def write(self, path: Path, winner: Setup, comment: str) -> None:
        """Write the winner's values as a file for --ghosts, or for --params."""
        if self._team:
            defaults = {each.name: each.checked(each.default) for each in self.parameters}
            entries = {CLASS: self.name, "params": defaults | winner.ghost_params}
        else:
            in_use = {name: value for name, value in winner.params.items() if name not in self.idle}
            entries = {"agent": self.name, "params": in_use}
        header = "".join(f"# {line}\n" for line in comment.splitlines())
        write_text(path, header + tomli_w.dumps({"format": FORMAT} | entries))


class Range(NamedTuple):
    """A parameter's range, with both ends included. Equal ends fix the parameter, and a step of 0 allows any value."""

    low: float
    high: float
    step: float = 0

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def steps(self) -> int:
        """Return how many whole steps fit in the range."""
        return math.floor(self.width / self.step + ROUNDING_ALLOWANCE)

    def at(self, share: float) -> float:
        """Return the allowed value that is nearest to a share of the way along."""
        offset = min(max(share, 0.0), 1.0) * self.width
        if self.step:
            steps = min(round(offset / self.step), self.steps)
            return self.clamp(round(self.low + steps * self.step, STEPPED_DECIMALS))
        decimals = RANGE_DIGITS - math.floor(math.log10(self.width))
        return self.clamp(round(self.low + offset, decimals))

    def clamp(self, value: float) -> float:
        return min(max(value, self.low), self.high)


def parse_ranges(texts: Iterable[str]) -> dict[str, Range]:
    """Read texts of the forms NAME=LOW:HIGH, NAME=LOW:HIGH:STEP and NAME=VALUE."""
    ranges = {}
    for text in texts:
        name, _, numbers = (part.strip() for part in text.partition("="))
        try:
            low, *rest = map(float, numbers.split(":"))
            span = Range(low, *rest) if rest else Range(low, low)
        except (ValueError, TypeError):
            raise InputError(f"Can't read the range {text!r}. Write NAME=LOW:HIGH[:STEP] or NAME=VALUE.") from None
        if name in ranges:
            raise InputError(f"{name} has two ranges. Remove one of them.")
        ranges[name] = span
    return ranges


def read_start(agent: str, path: Path, game: str) -> Params:
    """Return the values that a parameter file sets, checked."""
    given = read_params(path, agent)
    return {name: value for name, value in load_params(agent, path, game).items() if name in given}


class Space:
    """The `ranges` of the parameters that a search sets. Those that are wider than one value are `free`."""

    def __init__(self, side: Side, ranges: Mapping[str, Range], only: Sequence[str]) -> None:
        only = only or [each.name for each in side.parameters if not each.is_text and each.name not in side.idle]
        named = [*ranges, *only]
        self._texts = {each.name for each in side.parameters if each.is_text}
        if texts := self._texts.intersection(named):
            raise InputError(f"{min(texts)} is text, which can't be tuned. Set it with --params.")
        self._retired = side.retired
        self._parameters = [each for each in side.parameters if not each.is_text]
        if not self._parameters:
            raise InputError(f"{side.name} declares no parameters to tune. Give its class a list called parameters.")
        defaults = complete(self._parameters, {})
        complete(self._parameters, {name: defaults.get(name) for name in named})  # refuses misspelt names
        self.ranges = {
            each.name: _checked(each, ranges.get(each.name, Range(each.low, each.high)))
            for each in self._parameters
            if each.name in named
        }
        self.free = {name: span for name, span in self.ranges.items() if span.width > 0}
        if not self.free:
            raise InputError("Every range is a single value, so there is nothing to tune. Widen one.")
        self.integers = {each.name for each in self._parameters if each.whole}

    def clamped(self, given: Mapping[str, Any]) -> Params:
        """Return a value for every numeric parameter: the given one or else the default, moved into its range."""
        numbers = {name: value for name, value in given.items() if name not in self._texts}
        params = complete(self._parameters, numbers, self._retired)
        moved = {name: span.clamp(params[name]) for name, span in self.ranges.items()}
        return complete(self._parameters, params | moved)

    def point_of(self, params: Params) -> CubePoint:
        return np.array([(params[name] - span.low) / span.width for name, span in self.free.items()])

    def params_at(self, point: Iterable[float], others: Params) -> Params:
        """Return the parameters at a point of the cube. Those that don't vary are taken from `others`."""
        params = dict(others)
        for (name, span), share in zip(self.free.items(), point, strict=True):
            value = span.at(float(share))
            params[name] = round(value) if name in self.integers else float(value)
        return params


def _checked(parameter: Parameter, span: Range) -> Range:
    name = parameter.name
    if not name.isidentifier() or math.isinf(span.width):
        raise InputError(f"The parameter {name!r} can't be tuned. It needs a Python name and a finite range.")
    low = parameter.checked(span.low)
    high = parameter.checked(span.high)
    if low > high:
        raise InputError(f"The range of {name} is empty: {low:g} is above {high:g}. Give the lower end first.")
    if span.step and low < high and not LEAST_STEP <= span.step <= high - low:
        raise InputError(f"The step of {name} is {span.step:g}. It must be above 0, and fit in the range.")
    if parameter.whole and span.step % 1:
        raise InputError(f"The step of {name} is {span.step:g}, but must be a whole number.")
    return Range(low, high, float(span.step))
