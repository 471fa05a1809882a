"""A search's folder: its files, its description in search.json, and the earlier searches that it keeps."""

import json
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from ..game.errors import InputError
from ..play.setup import Versions
from ..support.files import IN_OWN_FOLDER, check_format, check_not_input, make_folder, read_text, write_text

FORMAT = 3  # of search.json
MAX_BYTES = 10_000_000

SEARCH = "search.json"
TRIALS = "trials.csv"
BEST = "best.toml"
REPORT = "report.json"
PROGRESS_PLOT = "progress.png"
PARAMETERS_PLOT = "parameters.png"
UNFINISHED_GAMES = "unfinished.jsonl"  # the games of a trial or a check that has more to play
RESULT_FILES = (TRIALS, BEST, REPORT, PROGRESS_PLOT, PARAMETERS_PLOT, UNFINISHED_GAMES)
EARLIER = "earlier"  # holds a numbered subfolder for each search that was set aside

Description = dict[str, Any]  # a search's options, as JSON values


class StoredSearch(NamedTuple):
    """What search.json says, whatever its format."""

    format: int
    description: Description
    versions: Versions  # under which the search began
    flaw: str  # why its trials can't be ranked against each other by score, if they can't


class _OlderTrials(BaseModel):
    versions: Versions
    trials: list[int]


class _SearchFile(BaseModel, extra="allow"):
    """The entries that are used, where the others are only compared. The defaults stand for those that a format lacks.

    Format 1 had no versions. Format 2 had no frame skip or level, and its searches could have two flaws.
    """

    format: int = 1
    trials: int = 0
    frame_skip: int = 1
    level: int = 1
    ranges: dict[str, tuple[float, float, float]] = {}
    starts: list[dict[str, float]] = Field([{}], min_length=1)
    versions: Versions = {"rules": 1, "agent": 1}
    earlier: list[_OlderTrials] = []  # format 2: trials that were played before the versions changed
    sharp: bool | None = None  # format 2: the scores are estimates, which left out her lives


def read_search(folder: Path) -> StoredSearch | None:
    """The search that a folder holds. A folder with results and no search is refused, as they are someone else's."""
    path = folder / SEARCH
    if not path.exists():
        for name in RESULT_FILES:
            if (folder / name).exists():
                raise InputError(f"{folder} holds a {name} that is not this search's. Choose another folder.")
        return None
    text = read_text(path, "search's description", MAX_BYTES)
    try:
        entries = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path} does not describe a search. Choose another folder.") from None
    check_format(path, entries.get("format", 1), FORMAT)
    try:
        return _migrated(_SearchFile.model_validate(entries))
    except ValidationError as error:
        entry = error.errors()[0]["loc"][0]
        raise InputError(f"In {path}, {entry} is damaged. Restore it, or choose another folder.") from None


def _migrated(file: _SearchFile) -> StoredSearch:
    versions = file.earlier[0].versions if file.earlier else file.versions
    flaw = ""
    if file.sharp:
        flaw = "its scores are estimates by --sharp, which has been removed"
    elif file.earlier:
        flaw = "its trials were played under more than one version"
    description = file.model_dump(mode="json", exclude={"format", "versions", "earlier", "sharp"})
    return StoredSearch(file.format, description, versions, flaw)


def write_search(folder: Path, description: Description, versions: Versions) -> None:
    entries = {"format": FORMAT, **description, "versions": versions}
    write_text(folder / SEARCH, json.dumps(entries, indent=1) + "\n", IN_OWN_FOLDER)


def set_aside(folder: Path) -> Path:
    """Moves the folder's search, unchanged, into a new subfolder, and returns that."""
    subfolders = (folder / EARLIER / str(number) for number in count(1))
    # search.json goes last, so a move that was cut short is finished by the next run, into the same subfolder.
    subfolder = next(each for each in subfolders if not (each / SEARCH).exists())
    files = [folder / name for name in (*RESULT_FILES, SEARCH) if (folder / name).exists()]
    for file in files:
        check_not_input(file)
        if (subfolder / file.name).exists():
            raise InputError(f"Can't move {file} to {subfolder}, which has a file of that name. Move that one away.")
    make_folder(subfolder)
    for file in files:
        try:
            file.rename(subfolder / file.name)
        except OSError as error:
            raise InputError(f"Can't move {file}: {error.strerror}. Put that right and run again.") from None
    return subfolder


def earlier_searches(folder: Path) -> list[str]:
    """The subfolders of the searches that were set aside, oldest first, relative to the folder."""
    names = [path.parent.name for path in folder.glob(f"{EARLIER}/*/{SEARCH}")]
    return [f"{EARLIER}/{name}" for name in sorted(filter(str.isdecimal, names), key=int)]


def locked(folder: Path) -> AbstractContextManager[Any]:
    """Sole use of a folder. The system frees the lock if the process dies."""
    try:
        return FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is using {folder}. Wait for it, or choose another folder.") from None
