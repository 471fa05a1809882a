"""A search's folder: what the search is, and each trial from the moment that it finishes."""

import csv
import io
import json
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from ..agents.parameters import Params
from ..game.errors import InputError
from ..play.setup import Versions
from ..support.files import check_format, make_folder, read_text, write_text

FORMAT = 2  # of search.json. Format 1 had a hash of the source where this has versions
SEARCH, TRIALS, BEST, REPORT = "search.json", "trials.csv", "best.toml", "report.json"
PROGRESS_PLOT, PARAMETERS_PLOT = "progress.png", "parameters.png"
MAX_SEARCH_BYTES, MAX_TRIALS_BYTES = 10_000_000, 200_000_000


class Trial(NamedTuple):
    number: int  # from 0
    params: Params
    scores: tuple[int, ...]  # one a seed

    @property
    def mean(self) -> float:
        return fmean(self.scores)


class _Earlier(BaseModel):
    versions: Versions
    trials: list[int]


class _Held(BaseModel):
    """What is read from search.json, and not only compared with."""

    versions: Versions = {"rules": 1, "agent": 1}  # format 1 has none
    earlier: list[_Earlier] = []
    ranges: dict[str, tuple[float, float, float]] = {}
    starts: list[dict[str, float]] = Field([{}], min_length=1)


class Journal:
    """The CSV file of trials. A row counts once its line is ended, so a kill can cost only the row being written."""

    def __init__(self, path: Path, names: Sequence[str], seeds: Sequence[int]) -> None:
        self.path, self._names = path, names
        self._header = ["trial", "mean", *names, *(f"seed_{seed}" for seed in seeds)]
        self.trials = {trial.number: trial for trial in self._read()} if path.exists() else {}
        self.caution = ""
        self.tidy()

    def note_versions(self, versions: Versions, going_on: bool) -> None:
        """Say which trials were played under other versions. Before any are added to them, write that down."""
        held = held_in(self.path.parent)
        if held["versions"] != versions:
            listed = {number for part in held["earlier"] for number in part["trials"]}
            held["earlier"].append({"versions": held["versions"], "trials": sorted(self.trials.keys() - listed)})
            if going_on:
                _write(self.path.with_name(SEARCH), held | {"format": FORMAT, "versions": versions})
        if parts := [
            f"{len(part['trials'])} under {_named(part['versions'])}" for part in held["earlier"] if part["trials"]
        ]:
            self.caution = (
                f"This wakka has {_named(versions)}. Of the trials in {self.path}, it keeps {' and '.join(parts)}. "
                "Their scores are not comparable with newer ones: to rank fairly, search again in another folder."
            )
            logging.getLogger(__name__).warning(self.caution)

    def add(self, trial: Trial) -> None:
        try:
            with open(self.path, "a", encoding="utf-8", newline="") as file:
                file.write(_lines([_row(trial)]))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"Can't write {self.path}: {error.strerror}. Put that right and run again.") from None
        self.trials[trial.number] = trial

    def in_order(self) -> list[Trial]:
        return [self.trials[number] for number in sorted(self.trials)]

    def tidy(self) -> None:
        """Rewrite the file in order, without any half-written row."""
        write_text(self.path, _lines([self._header, *map(_row, self.in_order())]))

    def _read(self) -> Iterator[Trial]:
        ended, _, _ = read_text(self.path, "table of trials", MAX_TRIALS_BYTES).rpartition("\n")
        rows, games_from = csv.reader(ended.splitlines()), 2 + len(self._names)
        try:
            if next(rows, self._header) != self._header:
                raise ValueError
            for row in filter(None, rows):
                if len(row) != len(self._header):
                    raise ValueError
                values = [int(text) if text.lstrip("-").isdigit() else float(text) for text in row[2:games_from]]
                yield Trial(int(row[0]), dict(zip(self._names, values, strict=True)), tuple(map(int, row[games_from:])))
        except (ValueError, csv.Error):
            raise InputError(
                f"Line {rows.line_num} of {self.path} is damaged. Restore it, or choose another folder."
            ) from None


@contextmanager
def claimed(folder: Path, search: dict[str, Any], versions: Versions) -> Iterator[None]:
    """Sole use of a folder that is new or holds this very search."""
    make_folder(folder)
    search = json.loads(json.dumps(search))
    _check_holds(folder, search)  # before the lock, so that a refusal leaves no trace
    with locked(folder):
        _check_holds(folder, search)
        if not (folder / SEARCH).exists():
            _write(folder / SEARCH, {"format": FORMAT} | search | {"versions": versions, "earlier": []})
        yield


def locked(folder: Path) -> AbstractContextManager[Any]:
    """The system frees the lock if the process dies."""
    try:
        return FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is using {folder}. Wait for it, or choose another folder.") from None


def held_in(folder: Path) -> dict[str, Any]:
    """The search that a folder holds, if any."""
    if not (path := folder / SEARCH).exists():
        return {}
    try:
        held = dict(json.loads(read_text(path, "search's description", MAX_SEARCH_BYTES)))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path} does not describe a search. Choose another folder.") from None
    check_format(path, held.get("format", 1), FORMAT)
    try:
        return held | _Held.model_validate(held).model_dump(mode="json", include={"versions", "earlier"})
    except ValidationError as error:
        raise InputError(f"In {path}, {error.errors()[0]['loc'][0]} is damaged. Choose another folder.") from None


def _check_holds(folder: Path, search: dict[str, Any]) -> None:
    if not (held := held_in(folder)):
        for name in (TRIALS, BEST, REPORT, PROGRESS_PLOT, PARAMETERS_PLOT):
            if (folder / name).exists():
                raise InputError(f"{folder} holds a {name} that is not this search's. Choose another folder.")
    elif changed := [key for key in search if held.get(key) != search[key]]:
        raise InputError(
            f"{folder} holds a different search: it differs in {', '.join(changed)}. Choose another folder."
        )


def _write(path: Path, search: dict[str, Any]) -> None:
    write_text(path, json.dumps(search, indent=1) + "\n")


def _named(versions: Versions) -> str:
    return ", ".join(f"{name} version {version}" for name, version in versions.items())


def _row(trial: Trial) -> list[float]:
    return [trial.number, round(trial.mean, 2), *trial.params.values(), *trial.scores]


def _lines(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
