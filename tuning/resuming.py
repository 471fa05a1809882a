"""Compares a search with the one in its folder, which other versions of the rules or the agent may have played."""

from dataclasses import replace
from itertools import cycle
from pathlib import Path

from ..agents.agent import CompiledAgent
from ..agents.parameters import declared_in
from ..agents.registry import BUILT_IN, agent_class
from ..game.errors import InputError
from ..play.setup import Versions
from .folder import Description, StoredSearch
from .search import Search
from .sides import PLAYER

LAST_UNTUNED_FORMAT = 2  # up to this format, starts were filled in from the agent's source, without its tuned values


def check_same_options(search: Search, stored: StoredSearch, versions: Versions, folder: Path) -> None:
    """Refuses a folder whose search was asked for with other options."""
    if stored.versions.get("agent") == versions["agent"]:
        wanted = as_begun(search, stored).description()
    else:
        wanted = _with_stored_defaults(search, stored.description)
    if changed := [key for key in wanted if stored.description.get(key) != wanted[key]]:
        raise InputError(
            f"{folder} holds a different search: it differs in {', '.join(changed)}. Choose another folder."
        )


def as_begun(search: Search, stored: StoredSearch) -> Search:
    """The search, with its starts filled in as they were by the release that began it."""
    agent = agent_class(search.agent)
    if stored.format > LAST_UNTUNED_FORMAT or search.side != PLAYER or not issubclass(agent, CompiledAgent):
        return search
    untuned = {parameter.name: parameter.default for parameter in declared_in(agent.state_type)}
    return replace(search, starts=[{**untuned, **start} for start in search.starts])


def changed_by_user(agent: str, stored: StoredSearch, versions: Versions) -> bool:
    """Whether the user's own agent, model or team has changed, rather than only what an upgrade of wakka changes."""
    of_wakka = {"rules"}
    if agent in BUILT_IN or stored.format == 1:  # which recorded no version of anyone's agent
        of_wakka.add("agent")
    return any(versions.get(part) != version for part, version in stored.versions.items() if part not in of_wakka)


def describe_change(stored: StoredSearch, versions: Versions) -> str:
    """A clause that says why the stored trials can't be ranked with new ones."""
    parts = [part for part in stored.versions | versions if stored.versions.get(part) != versions.get(part)]
    changes = [f"{part} {stored.versions.get(part, 'unknown')}, now {versions.get(part, 'none')}" for part in parts]
    return stored.flaw or f"its trials were played under other versions ({'; '.join(changes)})"


def _with_stored_defaults(search: Search, stored: Description) -> Description:
    """The search's description, with the stored ranges and starts wherever the user gave none.

    Another version of the agent may have had other parameters, ranges and defaults.
    """
    wanted = search.description()
    varied = [*(search.only or stored["ranges"]), *search.ranges]
    ranges = {name: (wanted if name in search.ranges else stored)["ranges"].get(name) for name in varied}
    starts = [
        stored_start | {name: value for name, value in start.items() if name in given}
        for stored_start, start, given in zip(cycle(stored["starts"]), wanted["starts"], search.starts)
    ]
    # A grid's size follows from its ranges.
    trials = stored["trials"] if search.method == "grid" else wanted["trials"]
    return wanted | {"trials": trials, "ranges": ranges, "starts": starts}
