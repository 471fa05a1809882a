"""Results that `eval --json` or `compare --json` printed, read back from a file."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from ..game.errors import InputError
from ..play.outcome import Ending, Outcome, Protocol
from ..play.setup import SIMULATOR
from ..support.files import check_format, parse_json, read_bytes
from .summary import FORMAT, Summary, figures_of

MAX_BYTES = 200_000_000

Count = Annotated[int, Field(ge=0, le=10**18)]


class _Game(BaseModel, extra="allow"):
    seed: Count
    score: Count
    frames: Count
    levels: Count
    ending: Ending
    accounts: list[Any] = []


class _Versions(BaseModel, extra="allow"):
    wakka: str
    ale_py: str
    rules: dict[str, int]
    agents: dict[str, int] = {}


class _Result(BaseModel, extra="allow"):
    name: str = ""  # these two only within a comparison
    ghosts: str = ""
    games: list[_Game]
    games_planned: Count = 0
    protocol: dict[str, Any]
    versions: _Versions


def read_results(path: Path) -> list[Summary]:
    """Return one result, or a comparison's several. Each has the "name" that it was given there, which may be empty."""
    entries = parse_json(read_bytes(path, "saved result", MAX_BYTES), path)
    results = entries.get("agents", [entries] if "games" in entries else None) if isinstance(entries, dict) else None
    if not (results and isinstance(results, list)):
        raise InputError(f"{path} is not a saved result. Save one with: wakka eval --json > FILE.json")
    check_format(path, entries.get("format", 1), FORMAT)
    try:
        return [_summary(_Result.model_validate(result), path) for result in results]
    except ValidationError as error:
        entry = ".".join(map(str, error.errors()[0]["loc"][:3])) or "a result"
        raise InputError(f"In {path}, {entry} is missing or damaged. Play those games again.") from None


def _summary(result: _Result, path: Path) -> Summary:
    """Work out the figures anew from the games, as for games that have just been played."""
    if result.protocol.get("sharp"):  # an option that has been removed
        raise InputError(f"{path} holds estimates by --sharp, and not scores. Play those games again.")
    protocol = _protocol_in(result)
    outcomes = [
        Outcome(game.seed, game.score, game.frames, game.levels, game.ending, game.accounts, game.model_extra or {})
        for game in sorted(result.games, key=lambda game: game.seed)
    ]
    figures = figures_of(outcomes, max(result.games_planned, len(outcomes)), protocol.sticky)
    if not figures["seeds"] or len(set(figures["seeds"])) < len(figures["seeds"]):
        raise InputError(f"{path} holds no game that counts, or holds a seed twice. Play those games again.")
    about = {
        "name": result.name,
        "ghosts": result.ghosts or str(protocol.ghosts),
        "versions": result.versions.model_dump(),
        "saved_in": str(path),
    }
    return figures | protocol.as_result() | about


def _protocol_in(result: _Result) -> Protocol:
    """Return the result's protocol, with what earlier releases said elsewhere or had no need to say."""
    stored = (result.model_extra or {}) | result.protocol
    agent_version = result.versions.agents.get(str(stored.get("agent")))
    implied = {
        "level": 1,
        "simulated": stored.get("emulator") == SIMULATOR,
        "rules_version": result.versions.rules.get(str(stored.get("game"))),
        "agent_version": None if agent_version is None else str(agent_version),
    }
    return Protocol.read(implied | stored)
