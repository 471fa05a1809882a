"""What a result must carry to be repeated: the versions, the parameters, the seeds and the protocol."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from ..agents.registry import BUILT_IN
from ..game.platforms import PLATFORMS
from ..play.setup import SIMULATOR, Setup

PROTOCOL = (
    *("game", "emulator", "source", "mode", "sticky", "frame_skip"),
    *("delay", "compensate", "max_frames", "max_score", "ghosts", "maze"),
)
# A window's emulator has settings of its own, and its delay is measured as the game goes.
NOT_OF_THE_SETUP = {SIMULATOR: {"source": "state"}, "window": {"source": "screen", "sticky": None, "delay": None}}


def versions() -> dict[str, Any]:
    return {
        "wakka": version("wakka"),
        "ale_py": version("ale-py"),
        "rules": {name: platform.rules_version for name, platform in PLATFORMS.items()},
        "agents": {name: agent.version for name, agent in BUILT_IN.items()},
    }


def protocol_of(setup: Setup) -> dict[str, Any]:
    return {name: getattr(setup, name) for name in PROTOCOL} | NOT_OF_THE_SETUP.get(setup.emulator, {})


def provenance(setup: Setup, seeds: Iterable[int]) -> dict[str, Any]:
    """As JSON values."""
    played = {"agent": setup.agent, "params": setup.params, "seeds": list(seeds)}
    return played | {"protocol": protocol_of(setup), "versions": versions()}
