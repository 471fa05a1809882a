"""Running a search in its folder. It resumes wherever it was stopped, and ranks only trials of the same versions."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..agents.parameters import Params
from ..evaluation.run_folder import GameLog
from ..evaluation.workers import Workers, open_workers
from ..game.errors import InputError
from ..play.provenance import Versions, versions_of
from .folder import TRIALS, UNFINISHED_GAMES, SearchFolder
from .journal import Journal, Trial
from .methods import METHODS
from .search import Description, Search

GAMES_AT_ONCE = 20_000  # bounds the memory that a batch of candidates takes

OnTrial = Callable[[Trial], object]

logger = logging.getLogger(__name__)


def run_search(
    search: Search, out: Path, jobs: int = 0, scheduler: str | None = None, finished: OnTrial = lambda _: None
) -> list[Trial]:
    """Return all of a search's trials, in order. Those that the folder `out` already holds are not played again."""
    # The workers come first, so that a wrong address leaves no folder behind.
    with open_workers(jobs, scheduler) as workers, open_search(search, out, workers) as run:
        return run.finish(finished)


@dataclass
class SearchRun:
    """A search that has locked its folder."""

    search: Search
    description: Description
    versions: Versions  # of all its trials
    journal: Journal
    games: GameLog
    caution: str = ""  # the warning for a finished search of other versions, which is read and not played

    @property
    def total(self) -> int:
        return self.description["trials"]

    @property
    def varied(self) -> list[str]:
        return [name for name, (low, high, _step) in self.description["ranges"].items() if low < high]

    def finish(self, finished: OnTrial) -> list[Trial]:
        """Play the trials that the journal lacks, and return all. `finished` is given each one, played or stored."""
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
        """Play each numbered candidate on every seed, and add it to the journal as soon as it has played them all."""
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
def open_search(search: Search, out: Path, workers: Workers, current_only: bool = False) -> Iterator[SearchRun]:
    """Open a search in a folder that is new, or that holds a search with the same options.

    Trials of other versions are never ranked with new ones: they are set aside, and the search starts again. The one
    exception is a search that was finished before an upgrade of wakka. That is a result, and is opened as it is,
    unless `current_only` is set.
    """
    description = search.description()
    versions = versions_of(search.setup)

    def run_of(search: Search, description: Description, versions: Versions) -> SearchRun:
        journal = Journal(out / TRIALS, list(description["starts"][0]), search.seeds)
        return SearchRun(search, description, versions, journal, GameLog(out / UNFINISHED_GAMES, workers))

    with SearchFolder(out) as folder:
        if stored := folder.read():
            run = run_of(folder.as_begun(search, stored, versions), stored.description, stored.versions)
            change = stored.change(versions)
            is_result = sorted(run.journal.trials) == list(range(run.total)) and not (current_only or stored.flaw)
            if change and is_result and not stored.changed_by_user(search.agent, versions):
                run.caution = f"The search in {out} is finished, and {change}. New games would score otherwise."
                logger.warning(run.caution)
            if run.caution or not change:
                yield run
                return
            # The manifest goes last, so a move that was cut short is finished by the next run.
            kept_in = folder.set_aside([*folder.present(), folder.manifest])
            logger.warning(f"The search in {out} starts again, as {change}. They are kept in {kept_in}.")
        folder.write(description, versions)
        yield run_of(search, description, versions)
