"""Results that `eval --json` or `compare --json` printed, read back from a file."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from ..game.errors import InputError
from ..play.outcome import Ending, Outcome
from ..play.setup import SIMULATOR
from ..support.files import check_format, read_bytes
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


class _Protocol(BaseModel, extra="allow"):
    """The defaults stand for what earlier releases left out."""

    game: str
    emulator: str
    source: str
    mode: int
    sticky: Annotated[float, Field(ge=0, le=1)] | None
    frame_skip: int
    delay: int | None
    compensate: bool
    max_frames: int
    max_score: int
    ghosts: str
    maze: list[str] | None
    level: int = 1
    ghost_params: dict[str, Any] = {}
    simulated: bool = False
    sharp: bool = False  # the scores are estimates, by an option that has been removed


class _Versions(BaseModel, extra="allow"):
    wakka: str
    ale_py: str
    rules: dict[str, int]


class _Result(BaseModel):
    name: str = ""  # only within a comparison
    agent: str
    params: dict[str, Any]
    games: list[_Game]
    games_planned: Count = 0
    protocol: _Protocol
    versions: _Versions


def read_results(path: Path) -> list[Summary]:
    """One result, or a comparison's several. Each has the "name" that it was given there, which may be empty."""
    content = read_bytes(path, "saved result", MAX_BYTES)
    refusal = f"{path} is not a saved result. Save one with: wakka eval --json > FILE.json"
    try:
        entries = dict(json.loads(content, parse_constant=int))  # which refuses NaN
        results = list(entries.get("agents", [entries]))
    except (ValueError, TypeError, RecursionError):
        raise InputError(refusal) from None
    if "games" not in entries and not ("agents" in entries and results):
        raise InputError(refusal)
    check_format(path, entries.get("format", 1), FORMAT)
    try:
        return [_summary(_Result.model_validate(result), path) for result in results]
    except ValidationError as error:
        entry = ".".join(map(str, error.errors()[0]["loc"])) or "a result"
        raise InputError(f"In {path}, {entry} is missing or damaged. Play those games again.") from None


def _summary(result: _Result, path: Path) -> Summary:
    """The figures are worked out anew from the games, as they are for games that have just been played."""
    if result.protocol.sharp:
        raise InputError(f"{path} holds estimates by --sharp, and not scores. Play those games again.")
    outcomes = [
        Outcome(game.seed, game.score, game.frames, game.levels, game.ending, game.accounts, game.model_extra or {})
        for game in sorted(result.games, key=lambda game: game.seed)
    ]
    figures = figures_of(outcomes, max(result.games_planned, len(outcomes)), result.protocol.sticky)
    if not figures["seeds"] or len(set(figures["seeds"])) < len(figures["seeds"]):
        raise InputError(f"{path} holds no game that counts, or holds a seed twice. Play those games again.")
    result.protocol.simulated |= result.protocol.emulator == SIMULATOR
    about = result.model_dump(exclude={"games": True, "games_planned": True, "protocol": {"sharp"}})
    return figures | about | {"saved_in": str(path)}
