"""Trials, and the CSV file that holds each from the moment that it finishes."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ..agents.parameters import Params
from ..evaluation.run_folder import Log
from ..game.errors import InputError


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


class Journal(Log):
    """A search's log: a CSV table with a row for each trial."""

    def __init__(self, path: Path, names: Sequence[str], seeds: Sequence[int]) -> None:
        super().__init__(path)
        self._names = names
        self._header = ["trial", "mean", *names, *(f"seed_{seed}" for seed in seeds)]
        reader = csv.reader(self.lines())
        rows = filter(any, reader)
        try:
            if next(rows, self._header) != self._header:
                raise ValueError
            self.trials = {trial.number: trial for trial in map(self._parse, rows)}
        except (ValueError, csv.Error):
            raise InputError(
                f"Line {reader.line_num} of {path} is damaged. Restore it, with its columns as wakka wrote them "
                "and commas between them, or remove the file to play the trials again."
            ) from None

    def add(self, trial: Trial) -> None:
        self.append(_row(trial), sync=True)
        self.trials[trial.number] = trial

    def in_order(self) -> list[Trial]:
        return [self.trials[number] for number in sorted(self.trials)]

    def rewrite(self) -> None:
        """Write the file in order, without any half-written row."""
        csv.writer(header := io.StringIO(), lineterminator="").writerow(self._header)
        self.begin([header.getvalue(), *map(_row, self.in_order())])

    def _parse(self, row: list[str]) -> Trial:
        if len(row) != len(self._header):
            raise ValueError
        number, _mean, *cells = row
        params = {name: _number(text) for name, text in zip(self._names, cells, strict=False)}
        return Trial(int(number), params, tuple(map(int, cells[len(params) :])))


def _number(text: str) -> float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _row(trial: Trial) -> str:
    return ",".join(map(str, (trial.number, round(trial.mean, 2), *trial.params.values(), *trial.scores)))
