"""Trials, and the CSV file that holds each from the moment that it finishes."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ..agents.parameters import Params
from ..game.errors import InputError
from ..support.files import IN_OWN_FOLDER, read_text, write_text

MAX_BYTES = 200_000_000


class Trial(NamedTuple):
    """One candidate's games."""

    number: int  # from 0
    params: Params
    scores: tuple[int, ...]  # one for each seed

    @property
    def mean(self) -> float:
        return fmean(self.scores)


def best_of(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.mean)


class Journal:
    """A search's table of trials. A row counts once its line is ended, so a kill can't leave a cut-off score."""

    def __init__(self, path: Path, names: Sequence[str], seeds: Sequence[int]) -> None:
        self.path = path
        self._names = names
        self._header = ["trial", "mean", *names, *(f"seed_{seed}" for seed in seeds)]
        self.trials = {trial.number: trial for trial in self._read()} if path.exists() else {}

    def add(self, trial: Trial) -> None:
        try:
            with open(self.path, "a", encoding="utf-8", newline="") as file:
                file.write(_csv_text([_row(trial)]))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"Can't write {self.path}: {error.strerror}. Put that right and run again.") from None
        self.trials[trial.number] = trial

    def in_order(self) -> list[Trial]:
        return [self.trials[number] for number in sorted(self.trials)]

    def rewrite(self) -> None:
        """Writes the file in order, without any half-written row."""
        write_text(self.path, _csv_text([self._header, *map(_row, self.in_order())]), IN_OWN_FOLDER)

    def _read(self) -> Iterator[Trial]:
        ended_lines, _, _ = read_text(self.path, "table of trials", MAX_BYTES).rpartition("\n")
        reader = csv.reader(ended_lines.splitlines())
        rows = (row for row in reader if any(row))
        try:
            if next(rows, self._header) != self._header:
                raise ValueError
            yield from map(self._parse, rows)
        except (ValueError, csv.Error):
            raise InputError(
                f"Line {reader.line_num} of {self.path} is damaged. Restore it, with its columns as wakka wrote them "
                "and commas between them, or remove the file to play the trials again."
            ) from None

    def _parse(self, row: list[str]) -> Trial:
        if len(row) != len(self._header):
            raise ValueError
        number, _mean, *cells = row
        params = {name: _number(text) for name, text in zip(self._names, cells, strict=False)}
        scores = tuple(map(int, cells[len(params) :]))
        return Trial(int(number), params, scores)


def _number(text: str) -> float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _row(trial: Trial) -> list[float]:
    return [trial.number, round(trial.mean, 2), *trial.params.values(), *trial.scores]


def _csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
