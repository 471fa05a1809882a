"""A search's folder: its files, and search.json, the manifest that tells whether a search may resume there."""

import json
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from ..agents.registry import BUILT_IN
from ..evaluation.run_folder import RunFolder
from ..game.errors import InputError
from ..play.provenance import Versions
from ..support.files import check_format, read_text, write_text
from .search import Description, Search

FORMAT = 3  # of search.json
MAX_BYTES = 10_000_000

SEARCH = "search.json"
TRIALS = "trials.csv"
BEST = "best.toml"
REPORT = "report.json"
PROGRESS_PLOT = "progress.png"
PARAMETERS_PLOT = "parameters.png"
UNFINISHED_GAMES = "unfinished.jsonl"  # the games of a trial or a check that has more to play


class _OlderTrials(BaseModel):
    versions: Versions


class StoredSearch(BaseModel, extra="allow"):
    """The entries of search.json that are used. The others are only compared.

    The defaults fill in older formats: format 1 had no versions, and format 2 no frame skip or level.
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

    def model_post_init(self, _: object) -> None:
        if self.earlier:  # the options were given under the first versions
            self.versions = self.earlier[0].versions

    @property
    def description(self) -> Description:
        return self.model_dump(mode="json", exclude={"format", "versions", "earlier", "sharp"})

    @property
    def flaw(self) -> str:
        """Say why the trials can't be ranked even against each other, if they can't."""
        if self.sharp:
            return "its scores are estimates by --sharp, which has been removed"
        return "its trials were played under more than one version" if self.earlier else ""

    def change(self, versions: Versions) -> str:
        """Say why the trials can't be ranked with new ones of these versions, if they can't."""
        then, now = self.versions, versions
        changed = [part for part in then | now if then.get(part) != now.get(part)]
        changes = "; ".join(f"{part} {then.get(part, 'unknown')}, now {now.get(part, 'none')}" for part in changed)
        return self.flaw or (changes and f"its trials were played under other versions ({changes})")

    def changed_by_user(self, agent: str, versions: Versions) -> bool:
        """Tell whether the user's own agent, model or team has changed, and not only what an upgrade changes."""
        of_wakka = {"rules", "agent"} if agent in BUILT_IN or self.format == 1 else {"rules"}
        return any(versions.get(part) != version for part, version in self.versions.items() if part not in of_wakka)


class SearchFolder(RunFolder):
    def __init__(self, path: Path) -> None:
        super().__init__(path, SEARCH, (TRIALS, BEST, REPORT, PROGRESS_PLOT, PARAMETERS_PLOT, UNFINISHED_GAMES))

    def read(self) -> StoredSearch | None:
        if not self.manifest.exists():
            return None
        text = read_text(self.manifest, "search's description", MAX_BYTES)
        try:
            entries = dict(json.loads(text))
        except (ValueError, TypeError, RecursionError):
            raise InputError(f"{self.manifest} does not describe a search. Choose another folder.") from None
        check_format(self.manifest, entries.get("format", 1), FORMAT)
        try:
            return StoredSearch.model_validate(entries)
        except ValidationError as error:
            entry = error.errors()[0]["loc"][0]
            raise InputError(f"In {self.manifest}, {entry} is damaged. Restore it, or choose another folder.") from None

    def write(self, description: Description, versions: Versions) -> None:
        write_text(self.manifest, json.dumps({"format": FORMAT, **description, "versions": versions}, indent=1) + "\n")

    def as_begun(self, search: Search, stored: StoredSearch, versions: Versions) -> Search:
        """Return the search with the defaults that it had when it was begun. Refuse one with other options."""
        description = stored.description
        if stored.versions.get("agent") != versions["agent"]:
            wanted = _with_stored_defaults(search, description)
        else:
            if stored.format < FORMAT:  # those releases filled in the starts without the agent's tuned values
                search = replace(
                    search, starts=[{**old, **new} for old, new in zip(cycle(stored.starts), search.starts)]
                )
            wanted = search.description()
        if changed := ", ".join(key for key in wanted if description.get(key) != wanted[key]):
            raise InputError(f"{self.path} holds a different search: it differs in {changed}. Choose another folder.")
        return search


def _with_stored_defaults(search: Search, stored: Description) -> Description:
    """Return the search's description, with the stored ranges and starts wherever the user gave none.

    Another version of the agent may have had other parameters, ranges and defaults.
    """
    wanted = search.description()
    varied = [*(search.only or stored["ranges"]), *search.ranges]
    ranges = {name: (wanted if name in search.ranges else stored)["ranges"].get(name) for name in varied}
    starts = [
        stored_start | {name: value for name, value in start.items() if name in given}
        for stored_start, start, given in zip(cycle(stored["starts"]), wanted["starts"], search.starts)
    ]
    trials = stored["trials"] if search.method == "grid" else wanted["trials"]  # a grid's size follows from its ranges
    return wanted | {"trials": trials, "ranges": ranges, "starts": starts}
