"""Agents' parameters: their declared ranges, and the TOML files that set them."""

import difflib
import math
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from inspect import get_annotations
from numbers import Real
from pathlib import Path
from typing import Any, cast

from ..game.errors import InputError
from ..support.files import read_toml

FORMAT = 1
MAX_BYTES = 64_000

Params = dict[str, Any]  # numbers, and a plug-in's texts


@dataclass(frozen=True)
class Parameter:
    """A setting of an agent. If its default is text, such as a checkpoint's path, it takes any text and isn't tuned."""

    name: str
    default: Any
    low: float = -math.inf
    high: float = math.inf
    meaning: str = ""
    whole: bool = False  # integers only

    @property
    def is_text(self) -> bool:
        return isinstance(self.default, str | os.PathLike)

    def checked(self, value: Any) -> Any:
        if self.is_text:
            if not isinstance(value, str | os.PathLike):
                raise InputError(f"{self.name} is {value!r}, which is not text. Write it like '{self.default}'.")
            return os.fspath(value)
        if isinstance(value, bool) or not isinstance(value, Real):
            raise InputError(f"{self.name} is {value!r}, which is not a number. Write it like {self.default:g}.")
        value = cast(float, value)
        if not self.low <= value <= self.high or abs(value) == math.inf:
            raise InputError(f"{self.name} is {value}, out of range. Choose from {self.low:g} to {self.high:g}.")
        if self.whole and value != int(value):
            raise InputError(f"{self.name} is {value}, but must be a whole number.")
        return int(value) if self.whole else float(value)


def tunable(default: float, low: float, high: float, meaning: str, whole: bool = False, name: str = "") -> Any:
    """Declare a parameter as a field of a record. Users' files call it by the field's name, or else by `name`."""
    return Parameter(name, default, low, high, meaning, whole)


def declared_in(record: type) -> tuple[Parameter, ...]:
    return tuple(parameter for _, parameter in located_in(record))


def located_in(record: type, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Parameter]]:
    """Yield each parameter of a record and of the records within it, with the fields that lead to it."""
    for name, hint in get_annotations(record).items():
        if isinstance(hint, type):
            yield from located_in(hint, (*path, name))
        elif isinstance(value := getattr(record, name, None), Parameter):
            yield (*path, name), replace(value, name=value.name or name)


def declared_by(plug_in: type, title: str) -> Sequence[Parameter]:
    """Return the parameters that a class lists in its attribute `parameters`."""
    parameters = getattr(plug_in, "parameters", ())
    if callable(parameters):  # a PyTorch module has a method of this name
        return ()
    if not isinstance(parameters, Sequence) or not all(isinstance(each, Parameter) for each in parameters):
        raise InputError(
            f"The {title} has parameters that wakka can't read. "
            "Write: parameters = [Parameter(name, default, low, high)]"
        )
    return parameters


def complete(parameters: Sequence[Parameter], given: Mapping[str, object], retired: Collection[str] = ()) -> Params:
    """Return a checked value for every parameter: the given one, or else its default."""
    names = [parameter.name for parameter in parameters]
    for name in given:
        if name not in names and name not in retired:
            close = difflib.get_close_matches(str(name).lower(), names, 1)
            remedy = f"Did you mean {close[0]}?" if close else f"The parameters are: {', '.join(names) or 'none'}."
            raise InputError(f"There is no parameter called {name!r}. {remedy}")
    return {each.name: each.checked(given.get(each.name, each.default)) for each in parameters}


def _read_toml(path: Path) -> dict[str, Any]:
    return read_toml(path, "parameter file", MAX_BYTES, "name = 1.5")


def agent_named_in(path: Path) -> str:
    return str(_read_toml(path).get("agent", ""))


def read_params(path: Path, agent: str) -> dict[str, Any]:
    """Return a file's values for `agent`, still unchecked. They stand at the top level or under [params]."""
    values = _read_toml(path)
    if (owner := values.pop("agent", agent)) != agent:
        raise InputError(
            f"{path} is for the agent {owner!r}, not {agent!r}. Correct that line, or choose that --agent."
        )
    table = values.pop("params") if isinstance(values.get("params"), dict) else {}
    if twice := table.keys() & values.keys():
        raise InputError(f"{path} sets {min(twice)} twice. Remove one of them.")
    return values | table
