"""A result's provenance, by which it can be repeated: its protocol, seeds, and versions of rules, code and weights."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from numbers import Real
from pathlib import Path
from types import CodeType
from typing import Any
from zlib import crc32

from ..agents.parameters import complete
from ..agents.registry import BUILT_IN, agent_class, load_params
from ..game.errors import InputError
from ..game.platforms import PLATFORMS, platform_named
from ..support.plug_ins import source_files
from ..support.progress import printable
from ..support.source_digest import source_digest
from .emulators import emulator_of
from .outcome import Protocol
from .setup import Setup
from .teams import TEAMS, load_team, python_team

DIGEST_LENGTH = 16  # hexadecimal digits kept of a checksum

# The fields that a protocol takes from a setup as they are.
AS_ASKED = (
    *("params", "game", "emulator", "mode", "level", "maze"),
    *("sticky", "frame_skip", "delay", "compensate", "max_frames", "max_score"),
)

Versions = dict[str, int | str]


def files_of(setup: Setup) -> list[Path]:
    """Return every file that the setup's agent and ghosts are known to read: their code, weights and models."""
    team = python_team(setup.ghosts)
    team_files = [Path(setup.ghosts), *source_files(team.ghosts_class)] if team else []
    return source_files(agent_class(setup.agent)) + _data_files(setup) + team_files


def protocol_of(setup: Setup) -> Protocol:
    """Return what is known of a setup's games before they are played."""
    emulator = emulator_of(setup)
    team = python_team(setup.ghosts)
    protocol = Protocol(
        **{name: getattr(setup, name) for name in AS_ASKED},
        **version_fields(versions_of(setup, trusting=False)),
        agent=str(setup.agent),
        source="state" if emulator.shows_state else setup.source,
        simulated=emulator.simulated,
        ghosts=printable(os.path.basename(setup.ghosts)),
        ghost_params=complete(team.parameters, setup.ghost_params) if team else {},
    )
    return emulator.promised(protocol)


def version_fields(versions: Versions) -> dict[str, Any]:
    """Return these versions as fields of a `Protocol`."""
    return {
        "rules_version": versions["rules"],
        "agent_version": "+".join(str(versions[name]) for name in ("agent", "files") if name in versions),
        "ghosts_version": str(versions["team"]) if "team" in versions else None,
    }


def versions_of(setup: Setup, trusting: bool = True) -> Versions:
    """Return the versions of all that decides a score.

    A user's code has a checksum for a version, unless it declares one and the caller is `trusting`.
    """
    agent = agent_class(setup.agent)
    versions: Versions = {
        "rules": platform_named(setup.game).rules_version,
        "agent": _version_of(agent, trusting or setup.agent in BUILT_IN),
    }
    if team := python_team(setup.ghosts):
        values = {each.name: each.default for each in team.parameters}
        versions["team"] = f"{_version_of(team.ghosts_class, trusting)}+{crc32(repr((team.name, values)).encode())}"
    elif setup.ghosts not in TEAMS:
        versions["team"] = crc32(load_team(setup.ghosts).tobytes())
    # A built-in agent's version covers its weights.
    if setup.agent not in BUILT_IN and (files := _data_files(setup)):
        versions["files"] = "+".join(_checksum(path, path.stat().st_ino, path.stat().st_mtime_ns) for path in files)
    return versions


def _version_of(plug_in: type, trusting: bool) -> int | str:
    if trusting and (declared := vars(plug_in).get("version")):
        return declared
    if source_files(plug_in):
        return source_digest(plug_in.__module__, loaded=plug_in)[:DIGEST_LENGTH]
    members = {name: getattr(member, "__code__", member) for name, member in vars(plug_in).items()}  # a notebook's
    return hashlib.sha256(_spelt_out(tuple(members.items())).encode()).hexdigest()[:DIGEST_LENGTH]


def _spelt_out(value: object) -> str:
    """Return code and plain values as text that is the same in any process. Other objects count for nothing."""
    if isinstance(value, CodeType):
        value = value.co_code, value.co_consts, value.co_names
    if isinstance(value, tuple | list):
        return f"({','.join(map(_spelt_out, value))})"
    return repr(value) if isinstance(value, Real | str | bytes) else ""


def _data_files(setup: Setup) -> list[Path]:
    """Return the files that the agent names in its attribute `weights`, or in a text parameter."""
    weights = getattr(agent_class(setup.agent), "weights", None)
    values = [weights, *load_params(setup.agent, setup.params).values()]
    paths = [os.path.expanduser(value) for value in values if isinstance(value, str | os.PathLike)]
    return [Path(path) for path in paths if os.path.isfile(path)]


@cache
def _checksum(path: Path, *_stamp: int) -> str:
    """Return a file's checksum. Every game asks for it, so the file is read again only if the stamp has changed."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]
    except OSError as error:
        raise InputError(f"Can't read the agent's file {path}: {error.strerror}. Check its permissions.") from None


def versions() -> dict[str, Any]:
    """Return the versions of wakka, ale-py, the built-in agents, and the built-in games' rules and readers."""
    return {
        "wakka": version("wakka"),
        "ale_py": version("ale-py"),
        "rules": {name: platform_named(name).rules_version for name in PLATFORMS},
        "readers": {name: platform_named(name).readers_version for name in PLATFORMS},
        "agents": {name: agent.version for name, agent in BUILT_IN.items()},
    }


def provenance(played: Protocol | Setup, seeds: Iterable[int]) -> dict[str, Any]:
    """Return how to play these games again, as JSON values. A setup stands for games that kept no protocol."""
    protocol = protocol_of(played) if isinstance(played, Setup) else played
    return protocol.as_result() | {"seeds": list(seeds), "versions": versions()}
