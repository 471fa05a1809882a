"""Agents by name: the built-in ones, and users' own as `module:Class`."""

import os
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from ..game.errors import InputError
from ..game.kernel import by_record
from ..game.record import Records
from ..game.state import Game
from ..game.world import World
from .agent import Agent, CompiledAgent
from .influence import Influence
from .lookahead import Lookahead
from .paper import Paper
from .parameters import Parameter, Params, complete, read_params

BUILT_IN: dict[str, type[CompiledAgent]] = {"paper": Paper, "influence": Influence, "lookahead": Lookahead}
DEFAULT_AGENT = "lookahead"


def agent_class(name: str) -> type[Any]:
    if name in BUILT_IN:
        return BUILT_IN[name]
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise InputError(f"There is no agent called {name!r}. Choose {', '.join(BUILT_IN)}, or module:Class.")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(import_module(module.removesuffix(".py")), attribute)
    except Exception as error:  # importing runs the user's code, which can raise anything
        raise InputError(f"Can't load the agent {name!r}: {type(error).__name__}: {error}") from None
    if not isinstance(found, type) or not hasattr(found, "decide"):
        raise InputError(f"{name!r} is not an agent. It must be a class with a method decide(state).")
    return found


def parameters_of(name: str) -> Sequence[Parameter]:
    return getattr(agent_class(name), "parameters", ())


def load_params(name: str, source: Mapping[str, object] | str | os.PathLike[str] | None) -> Params:
    """All of an agent's parameters, checked, with those from a mapping or a TOML file in place of the defaults."""
    parameters = parameters_of(name)
    if source is None or isinstance(source, Mapping):
        return complete(parameters, source or {})
    given = read_params(Path(source), name)
    try:
        return complete(parameters, given)
    except InputError as error:
        raise InputError(f"In {source}: {error}") from None


def make_agent(name: str, params: Mapping[str, object] | None = None) -> Agent:
    return agent_class(name)(**load_params(name, params))


@by_record("minds", {agent.mind: agent.kernel for agent in BUILT_IN.values()})
def think(minds: Records[Any], games: Records[Game], worlds: Records[World]) -> int:
    """The decision of whichever built-in agent has this kind of mind. Kernels can call it."""
    ...
