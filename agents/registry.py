"""Agents by name: the built-in ones, and users' own as `module:Class`."""

import logging
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeGuard

from ..game.errors import InputError
from ..game.state import Game
from ..game.world import World
from ..support.kernel import by_record
from ..support.plug_ins import check_constructor, check_method, load_plug_in, watch_plug_in
from ..support.record import Records
from .agent import Agent, CompiledAgent, MapAgent
from .influence import Influence
from .lookahead import Lookahead
from .paper import Paper
from .parameters import Parameter, Params, complete, declared_by, read_params

BUILT_IN: dict[str, type[CompiledAgent]] = {"paper": Paper, "influence": Influence, "lookahead": Lookahead}
DEFAULT_AGENT = "lookahead"
OPTIONAL_METHODS = {"set_frame_limit": ["max_frames"], "ponder": ["state"], "thoughts": ["state"]}

AgentChoice = str | type[Any] | Agent  # a name, a class or an instance
ParamsChoice = Mapping[str, object] | str | os.PathLike[str] | None  # values, or the path of a TOML file of them

logger = logging.getLogger(__name__)


def agent_class(agent: AgentChoice) -> type[Any]:
    if not isinstance(agent, str):
        found = agent if isinstance(agent, type) else type(agent)
    elif agent in BUILT_IN:
        return BUILT_IN[agent]
    elif ":" in agent:
        found = load_plug_in(agent, "agent")
    else:
        raise InputError(f"There is no agent called {agent!r}. Choose {', '.join(BUILT_IN)}, or module:Class.")
    if not isinstance(found, type) or not callable(getattr(found, "decide", None)):
        raise InputError(f"{agent!r} is not an agent. It must be a class with a method decide(state).")
    watch_plug_in(found, title_of(agent))
    return found


def name_of(agent: AgentChoice) -> str:
    """Return an agent's name, as `--agent` would take it."""
    if isinstance(agent, str):
        return agent
    found = agent if isinstance(agent, type) else type(agent)
    built_in_names: dict[type, str] = {built_in: name for name, built_in in BUILT_IN.items()}
    return built_in_names.get(found, f"{found.__module__}:{found.__name__}")


def title_of(agent: AgentChoice) -> str:
    """Return what messages call an agent, after "The"."""
    return f"agent {name_of(agent)}"


def raw_source_of(agent: AgentChoice) -> str | None:
    """Return the source that an agent must be played from, if it asks for the RAM or the frame itself."""
    observes = getattr(agent_class(agent) if isinstance(agent, str) else agent, "observes", None)
    return observes if observes in ("ram", "pixels") else None


def parameters_of(agent: AgentChoice) -> Sequence[Parameter]:
    return declared_by(agent_class(agent), title_of(agent))


def retired_from(agent: AgentChoice) -> Collection[str]:
    found = agent_class(agent)
    return found.retired if issubclass(found, CompiledAgent) else ()


def idle_parameters(agent: AgentChoice, game: str) -> set[str]:
    """Return the parameters that make no difference in that game."""
    found = agent_class(agent)
    return {*found.idle_on(game), *found.retired} if issubclass(found, CompiledAgent) else set()


def load_params(agent: AgentChoice, source: ParamsChoice, game: str | None = None) -> Params:
    """Return all of an agent's parameters, checked, with those from `source` in place of the defaults.

    Given the `game`, it warns of whatever in a file has no effect there.
    """
    parameters = parameters_of(agent)
    retired = retired_from(agent)
    if not isinstance(agent, str | type):
        if source:
            raise InputError("An agent that is already made takes no params. Give its class instead.")
        return {}
    if source is None or isinstance(source, Mapping):
        return complete(parameters, source or {}, retired)
    given = read_params(Path(source), name_of(agent))
    try:
        params = complete(parameters, given, retired)
    except InputError as error:
        raise InputError(f"In {source}: {error}") from None
    if game and not given:
        logger.warning(f"{source} sets no parameter, so the agent plays with its defaults.")
    elif game and (idle := [name for name in given if name in idle_parameters(agent, game)]):
        logger.warning(f"In {source}, {len(idle)} of {len(given)} values have no effect on {game}: {', '.join(idle)}.")
    return params


def make_agent(name: AgentChoice, params: Mapping[str, object] | None = None) -> Agent:
    """Return an agent that is ready for a new game. An instance is used as it is, after its `reset()` if it has one."""
    if isinstance(name, str | type):
        found = agent_class(name)
        values = load_params(name, params)
        check_constructor(found, title_of(name), keywords=list(values))
        return _checked(found(**values), title_of(name))
    check_method(name, title_of(name), "reset")
    if reset := getattr(name, "reset", None):
        reset()
    return _checked(name, title_of(name))


def _checked(agent: Agent, title: str) -> Agent:
    """Refuse an agent whose members can't be used as wakka uses them."""
    if isinstance(agent, CompiledAgent) and not hasattr(agent, "states"):
        raise InputError(f"The {title} was never set up. Begin its __init__ with: super().__init__(**params)")
    for method, arguments in OPTIONAL_METHODS.items():
        check_method(agent, title, method, *arguments)
    if isinstance(agent, MapAgent):
        check_method(agent, title, "layer", "state")
    return agent


def is_built_in(agent: object) -> TypeGuard[CompiledAgent]:
    """Tell whether `think` decides as this agent does. It doesn't for a subclass with its own decision or layer."""
    if not isinstance(agent, CompiledAgent) or getattr(agent, "layer", None) is not None:
        return False
    return any(type(agent).decide is each.decide and agent.kernel is each.kernel for each in BUILT_IN.values())


@by_record("agents", {agent.state_type: agent.kernel for agent in BUILT_IN.values()})
def think(agents: Records[Any], games: Records[Game], worlds: Records[World]) -> int:
    """Decide from within a kernel, as whichever built-in agent keeps its state in records of this type."""
    ...
