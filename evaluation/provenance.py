"""What a result must carry to be repeated: the versions, the parameters, the seeds and the protocol."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from ..agents.parameters import complete
from ..agents.registry import BUILT_IN
from ..game.platforms import PLATFORMS, platform_named
from ..play.emulators.simulator import Simulator
from ..play.setup import Setup
from ..play.teams import python_team

# The fields of a `Setup` that make up the protocol.
WHERE = ("game", "emulator", "source", "mode", "level", "ghosts", "maze")
TIMING = ("sticky", "frame_skip", "delay", "compensate")
LIMITS = ("max_frames", "max_score")


def versions(*other_games: str) -> dict[str, Any]:
    """Those of wakka, ale-py, the built-in agents, and the rules and readers of the built-in games and any others."""
    return {
        "wakka": version("wakka"),
        "ale_py": version("ale-py"),
        "rules": {name: platform_named(name).rules_version for name in (*PLATFORMS, *other_games)},
        "readers": {name: platform_named(name).readers_version for name in (*PLATFORMS, *other_games)},
        "agents": {name: agent.version for name, agent in BUILT_IN.items()},
    }


def protocol_of(setup: Setup) -> dict[str, Any]:
    """The conditions of a setup's games. An emulator may know better than the setup, as a window does of its delay."""
    protocol = {name: getattr(setup, name) for name in (*WHERE, *TIMING, *LIMITS)}
    protocol["simulated"] = issubclass(setup.emulator_class, Simulator)
    if team := python_team(setup.ghosts):
        protocol["ghost_params"] = complete(team.parameters, setup.ghost_params)
    return protocol | dict(setup.emulator_class.protocol)


def provenance(setup: Setup, seeds: Iterable[int]) -> dict[str, Any]:
    """How to play these games again, as JSON values."""
    return {
        "agent": setup.agent,
        "params": setup.params,
        "seeds": list(seeds),
        "protocol": protocol_of(setup),
        "versions": versions(setup.game),
    }
