"""What a search may vary, and how far. Methods see it as a unit cube."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..agents.agent import CompiledAgent
from ..agents.parameters import Parameter, Params, complete, declared_in, read_params
from ..agents.registry import agent_class, parameters_of
from ..game.errors import InputError

Point = NDArray[np.float64]


class Range(NamedTuple):
    """Both ends are included, and equal ends fix the parameter. A step of 0 allows any value."""

    low: float
    high: float
    step: float = 0

    @property
    def steps(self) -> int:
        # The allowance is for ranges like 0:0.3:0.1, whose quotient falls just short of 3.
        return math.floor((self.high - self.low) / self.step + 1e-9)

    def at(self, share: float) -> float:
        """The allowed value nearest to a share of the way along."""
        offset = min(max(share, 0.0), 1.0) * (self.high - self.low)
        if self.step:
            value = round(self.low + min(round(offset / self.step), self.steps) * self.step, 12)
        else:
            # A ten-thousandth of the range is finer than any score can tell, and keeps files readable.
            value = round(self.low + offset, 4 - math.floor(math.log10(self.high - self.low)))
        return min(max(value, self.low), self.high)


def parse_ranges(texts: Iterable[str]) -> dict[str, Range]:
    """From NAME=LOW:HIGH, NAME=LOW:HIGH:STEP or NAME=VALUE."""
    ranges = {}
    for text in texts:
        name, _, numbers = (part.strip() for part in text.partition("="))
        try:
            low, *rest = map(float, numbers.split(":"))
            span = Range(low, *(rest or [low]))
        except (ValueError, TypeError):
            raise InputError(f"Can't read the range {text!r}. Write NAME=LOW:HIGH[:STEP] or NAME=VALUE.") from None
        if name in ranges:
            raise InputError(f"{name} has two ranges. Remove one of them.")
        ranges[name] = span
    return ranges


def declared_parameters(agent: str) -> Sequence[Parameter]:
    """With the defaults in the source, not the tuned ones, so that shipping a result doesn't change its search."""
    found = agent_class(agent)
    return declared_in(found.mind) if issubclass(found, CompiledAgent) else parameters_of(agent)


def worth_varying(agent: str, game: str) -> list[str]:
    found = agent_class(agent)
    idle = found.idle_on(game) if issubclass(found, CompiledAgent) else set()
    return [each.name for each in declared_parameters(agent) if not each.is_text and each.name not in idle]


def read_start(agent: str, path: Path) -> Params:
    given = read_params(path, agent)
    return {name: value for name, value in complete(declared_parameters(agent), given).items() if name in given}


class Space:
    def __init__(
        self, agent: str, ranges: Mapping[str, Range], only: Sequence[str] = (), names: Sequence[str] = ()
    ) -> None:
        self._texts = {each.name for each in declared_parameters(agent) if each.is_text}
        if texts := self._texts & {*ranges, *only}:
            raise InputError(f"{min(texts)} is text, which can't be tuned. Set it with --params.")
        declared = {each.name: each for each in declared_parameters(agent) if not each.is_text}
        self.parameters = [declared[name] for name in names or declared if name in declared]
        if not self.parameters:
            raise InputError(f"{agent} declares no parameters to tune. Give its class a list called parameters.")
        defaults = complete(self.parameters, {})
        complete(self.parameters, {name: defaults.get(name) for name in (*ranges, *only)})  # finds misspelt names
        self.ranges = {
            each.name: _checked(each, ranges.get(each.name, Range(each.low, each.high)))
            for each in self.parameters
            if not only or each.name in only or each.name in ranges
        }
        self.free = {name: span for name, span in self.ranges.items() if span.low < span.high}
        if not self.free:
            raise InputError("Every range is a single value, so there is nothing to tune. Widen one.")
        self.whole = {each.name for each in self.parameters if each.whole}

    def inside(self, given: Mapping[str, float]) -> Params:
        """A value for every parameter, moved into its range if need be."""
        params = complete(self.parameters, {name: given[name] for name in given if name not in self._texts})
        moved = {name: min(max(params[name], span.low), span.high) for name, span in self.ranges.items()}
        return complete(self.parameters, params | moved)

    def point_of(self, params: Params) -> Point:
        return np.array([(params[name] - span.low) / (span.high - span.low) for name, span in self.free.items()])

    def params_at(self, point: Iterable[float], others: Params) -> Params:
        values = {name: span.at(float(share)) for (name, span), share in zip(self.free.items(), point, strict=True)}
        return others | {name: round(value) if name in self.whole else float(value) for name, value in values.items()}


def _checked(parameter: Parameter, span: Range) -> Range:
    name = parameter.name
    if not name.isidentifier() or math.isinf(span.high - span.low):
        raise InputError(f"The parameter {name!r} can't be tuned. It needs a Python name and a finite range.")
    low, high = parameter.checked(span.low), parameter.checked(span.high)
    if low > high:
        raise InputError(f"The range of {name} is empty: {low:g} is above {high:g}. Give the lower end first.")
    if span.step and low < high and not 1e-9 <= span.step <= high - low:
        raise InputError(f"The step of {name} is {span.step:g}. It must be above 0, and fit in the range.")
    if parameter.whole and span.step % 1:
        raise InputError(f"The step of {name} is {span.step:g}, but must be a whole number.")
    return Range(low, high, float(span.step))
