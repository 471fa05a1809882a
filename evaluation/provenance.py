"""What a result must carry to be repeated: the versions, the parameters, the seeds and the protocol."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from ..agents.registry import BUILT_IN
from ..game.platforms import PLATFORMS, platform_named
from ..play.protocol import Protocol
from ..play.setup import Setup, protocol_of


def versions() -> dict[str, Any]:
    """Those of wakka, ale-py, the built-in agents, and the rules and readers of the built-in games."""
    return {
        "wakka": version("wakka"),
        "ale_py": version("ale-py"),
        "rules": {name: platform_named(name).rules_version for name in PLATFORMS},
        "readers": {name: platform_named(name).readers_version for name in PLATFORMS},
        "agents": {name: agent.version for name, agent in BUILT_IN.items()},
    }


def provenance(played: Protocol | Setup, seeds: Iterable[int]) -> dict[str, Any]:
    """How to play these games again, as JSON values. A setup stands for games that kept no protocol of their own."""
    protocol = protocol_of(played) if isinstance(played, Setup) else played
    return protocol.as_result() | {"seeds": list(seeds), "versions": versions()}
