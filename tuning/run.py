"""Running a search in its folder. It resumes wherever it was stopped, and ranks only trials of the same versions."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..agents.parameters import Params
from ..evaluation.run_folder import GameLog, locked
from ..evaluation.workers import Workers, open_workers
from ..game.errors import InputError
from ..play.provenance import Versions, versions_of
from ..support.files import make_folder
from .folder import (
    TRIALS,
    UNFINISHED_GAMES,
    StoredSearch,
    as_begun,
    changed_by_user,
    check_same_options,
    describe_change,
    read_search,
    set_aside,
    write_search,
)
from .journal import Journal, Trial
from .methods import METHODS
from .search import Description, Search

GAMES_AT_ONCE = 20_000  # bounds the memory that a batch of candidates takes

OnTrial = Callable[[Trial], object]

logger = logging.getLogger(__name__)


def run_search(
    search: Search, out: Path, jobs: int = 0, scheduler: str | None = None, finished: OnTrial = lambda _: None
) -> list[Trial]:
    """All of a search's trials, in order. Those that the folder `out` already holds are not played again."""
    # The workers come first, so that a wrong address leaves no folder behind.
    with open_workers(jobs, scheduler) as workers, open_search(search, out, workers) as run:
        return run.finish(finished)


@dataclass
class SearchRun:
    """A search that has the use of its folder."""

    search: Search
    description: Description
    versions: Versions  # of all its trials
    journal: Journal
    games: GameLog
    caution: str = ""  # set for a finished search of other versions, which is only read

    @property
    def total(self) -> int:
        return self.description["trials"]

    @property
    def varied(self) -> list[str]:
        return [name for name, (low, high, _step) in self.description["ranges"].items() if low < high]

    def finish(self, finished: OnTrial) -> list[Trial]:
        """Plays the trials that the journal lacks, and returns all. `finished` hears of each, played or stored."""
        if self.caution:
            for trial in self.journal.in_order():
                finished(trial)
        else:
            self.journal.rewrite()
            self._follow_method(finished)
            self.journal.rewrite()
        return self.journal.in_order()[: self.total]

    def _follow_method(self, finished: OnTrial) -> None:
        batches = METHODS[self.search.method](self.search.plan())
        candidates = next(batches)
        done = 0
        while True:
            batch = dict(zip(range(done, self.total), candidates, strict=False))
            self._score_batch(batch, finished)
            done += len(batch)
            if done == self.total:
                return
            candidates = batches.send([self.journal.trials[number].mean for number in batch])

    def _score_batch(self, batch: dict[int, Params], finished: OnTrial) -> None:
        waiting = []
        for number, params in batch.items():
            if number not in self.journal.trials:
                waiting.append((number, params))
            elif self.journal.trials[number].params == params:
                finished(self.journal.trials[number])
            else:
                raise InputError(
                    f"Trial {number} in {self.journal.path} is not this search's. Remove its row to play it again."
                )
        at_once = GAMES_AT_ONCE // self.search.games
        for first in range(0, len(waiting), at_once):
            self._play(waiting[first : first + at_once], finished)

    def _play(self, candidates: list[tuple[int, Params]], finished: OnTrial) -> None:
        """Plays each numbered candidate on every seed, and adds it to the journal as soon as it has played them all."""
        shared = self.search.setup
        side = self.search.tuned
        if versions_of(shared) != self.versions:
            raise InputError("The agent's or the team's files have changed during the search. Run it again.")

        def add_trial(index: int, scores: list[int]) -> None:
            trial = Trial(*candidates[index], tuple(side.sign * score for score in scores))
            self.journal.add(trial)
            finished(trial)

        setups = [side.with_params(shared, params) for _, params in candidates]
        self.games.play_all(setups, self.search.seeds, label=None, finished=add_trial)
        self.games.clear()


@contextmanager
def open_search(search: Search, folder: Path, workers: Workers, current_only: bool = False) -> Iterator[SearchRun]:
    """Takes a folder that is new, or that holds a search with the same options.

    Trials of other versions are never ranked with new ones: they are set aside, and the search starts again. The one
    exception is a search that was finished before an upgrade of wakka. That is a result, and is opened as it is,
    unless `current_only` is set.
    """
    description = search.description()
    versions = versions_of(search.setup)
    _stored_search(search, versions, folder)  # before anything is written, so that a refusal leaves no trace
    make_folder(folder)

    def run_of(search: Search, description: Description, versions: Versions) -> SearchRun:
        journal = Journal(folder / TRIALS, list(description["starts"][0]), search.seeds)
        return SearchRun(search, description, versions, journal, GameLog(folder / UNFINISHED_GAMES, workers))

    with locked(folder):
        if stored := _stored_search(search, versions, folder):
            run = run_of(as_begun(search, stored), stored.description, stored.versions)
            if stored.versions == versions and not stored.flaw:
                yield run
                return
            change = describe_change(stored, versions)
            complete = sorted(run.journal.trials) == list(range(run.total))
            if complete and not (current_only or stored.flaw or changed_by_user(search.agent, stored, versions)):
                run.caution = f"The search in {folder} is finished, and {change}. New games would score otherwise."
                logger.warning(run.caution)
                yield run
                return
            logger.warning(f"The search in {folder} starts again, as {change}. They are kept in {set_aside(folder)}.")
        write_search(folder, description, versions)
        yield run_of(search, description, versions)


def _stored_search(search: Search, versions: Versions, folder: Path) -> StoredSearch | None:
    if stored := read_search(folder):
        check_same_options(search, stored, versions, folder)
    return stored
