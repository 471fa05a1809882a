"""A search's folder: its files, its description in search.json, and whether another search may resume from it."""

import json
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field, ValidationError

from ..agents.agent import CompiledAgent
from ..agents.parameters import declared_in
from ..agents.registry import BUILT_IN, agent_class
from ..game.errors import InputError
from ..play.provenance import Versions
from ..support.files import IN_OWN_FOLDER, check_format, check_not_input, make_folder, read_text, write_text
from .search import Description, Search
from .space import PLAYER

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


# Compares a search with the one in its folder, which other versions of the rules or the agent may have played.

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
