"""Agents by name: the built-in ones, and users' own as `module:Class`."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from inspect import getmodule
from pathlib import Path
from traceback import FrameSummary, extract_tb
from typing import Any, TypeGuard

from ..game.errors import InputError
from ..game.state import Game
from ..game.world import World
from ..support.kernel import by_record
from ..support.record import Records
from .agent import Agent, CompiledAgent
from .influence import Influence
from .lookahead import Lookahead
from .paper import Paper
from .parameters import Parameter, Params, complete, read_params

BUILT_IN: dict[str, type[CompiledAgent]] = {"paper": Paper, "influence": Influence, "lookahead": Lookahead}
DEFAULT_AGENT = "lookahead"

AgentChoice = str | type[Any] | Agent  # a name, a class or an instance

_plug_ins: dict[str, str] = {}  # the source files of users' agents, with their names


def agent_class(agent: AgentChoice) -> type[Any]:
    if isinstance(agent, str) and agent in BUILT_IN:
        return BUILT_IN[agent]
    found = _load(agent) if isinstance(agent, str) else agent if isinstance(agent, type) else type(agent)
    if not isinstance(found, type) or not hasattr(found, "decide"):
        raise InputError(f"{agent!r} is not an agent. It must be a class with a method decide(state).")
    for base in found.__mro__:
        if not base.__module__.startswith("wakka.") and (file := getattr(getmodule(base), "__file__", None)):
            _plug_ins[file] = name_of(agent)
    return found


def name_of(agent: AgentChoice) -> str:
    if isinstance(agent, str):
        return agent
    found = agent if isinstance(agent, type) else type(agent)
    return next((name for name in BUILT_IN if BUILT_IN[name] is found), f"{found.__module__}:{found.__name__}")


def _load(name: str) -> Any:
    module, _, attribute = name.partition(":")
    if not module or not attribute:
        raise InputError(f"There is no agent called {name!r}. Choose {', '.join(BUILT_IN)}, or module:Class.")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        return getattr(import_module(module.removesuffix(".py")), attribute)
    except Exception as error:  # importing runs the user's code, which can raise anything
        hint = " Other processes can't see a class in the script itself: move it to a module." * (module == "__main__")
        own = [frame for frame in extract_tb(error.__traceback__) if frame.name == "<module>"]
        raise InputError(f"Can't load the agent {name!r}: {_described(error, own[:1])}{hint}") from None


@contextmanager
def blaming_plug_ins() -> Iterator[None]:
    """An exception that came through a user's agent becomes a message, with their file and line."""
    try:
        yield
    except Exception as error:
        own = [frame for frame in extract_tb(error.__traceback__) if frame.filename in _plug_ins]
        if isinstance(error, InputError) or not own:
            raise
        raise InputError(f"The agent {_plug_ins[own[-1].filename]} raised {_described(error, own[-1:])}") from error


def _described(error: Exception, frames: Sequence[FrameSummary]) -> str:
    return f"{type(error).__name__}: {error}" + "".join(f" ({each.filename}, line {each.lineno})" for each in frames)


def raw_source_of(agent: AgentChoice) -> str | None:
    """The source that an agent must be played from, if it asks for the RAM or the frame itself."""
    observes = getattr(agent_class(agent) if isinstance(agent, str) else agent, "observes", None)
    return observes if observes in ("ram", "pixels") else None


def parameters_of(name: AgentChoice) -> Sequence[Parameter]:
    return getattr(agent_class(name), "parameters", ())


def load_params(name: AgentChoice, source: Mapping[str, object] | str | os.PathLike[str] | None) -> Params:
    """All of an agent's parameters, checked, with those from a mapping or a TOML file in place of the defaults."""
    parameters = parameters_of(name)
    if not isinstance(name, str | type):
        if source:
            raise InputError("An agent that is already made takes no params. Give its class instead.")
        return {}
    if source is None or isinstance(source, Mapping):
        return complete(parameters, source or {})
    given = read_params(Path(source), name_of(name))
    try:
        return complete(parameters, given)
    except InputError as error:
        raise InputError(f"In {source}: {error}") from None


def make_agent(name: AgentChoice, params: Mapping[str, object] | None = None) -> Agent:
    """An instance is used as it is, after its `reset()` if it has one."""
    if isinstance(name, str | type):
        return agent_class(name)(**load_params(name, params))
    getattr(name, "reset", lambda: None)()
    return name


def is_built_in(agent: object) -> TypeGuard[CompiledAgent]:
    """Whether `think` decides as it does, which a subclass with a decision of its own would not."""
    own = getattr(type(agent), "decide", None), getattr(agent, "kernel", None)
    return any(own[0] is each.decide and own[1] is each.kernel for each in BUILT_IN.values())


@by_record("minds", {agent.mind: agent.kernel for agent in BUILT_IN.values()})
def think(minds: Records[Any], games: Records[Game], worlds: Records[World]) -> int:
    """The decision of whichever built-in agent has this kind of mind. Kernels can call it."""
    ...
