"""A search for an agent's best parameters, which resumes wherever it was stopped."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import cycle
from pathlib import Path
from typing import Any

from ..agents.registry import DEFAULT_AGENT, parameters_of
from ..evaluation.workers import Workers, open_workers, play_candidates
from ..game.errors import InputError, check_range
from ..perception.tracker import MAX_DELAY
from ..play.setup import SIMULATOR, Setup, versions_of
from .journal import TRIALS, Journal, Trial, claimed, held_in
from .methods import METHODS, SearchPlan, grid_shape
from .space import Range, Space, worth_varying

FIRST_SEED = 1000  # lower seeds are kept for measuring
USUAL_TRIALS, USUAL_GAMES, USUAL_STEP = 60, 8, 0.2
MAX_TRIALS, MAX_GAMES, MAX_GAMES_IN_ALL, MAX_SEED = 100_000, 10_000, 10_000_000, 10**9
MAX_GAME_FRAMES = 10**8  # there must be a limit, or a candidate that never dies would hold up the search
CONDITIONS = ("game", "max_frames", "delay", "sticky", "ghosts", "maze")


@dataclass(frozen=True)
class Search:
    """Everything that decides a search's result."""

    agent: str = DEFAULT_AGENT
    method: str = "cma"
    trials: int | None = None  # None for the usual number, or for the whole of a grid whose ranges all have steps
    games: int = USUAL_GAMES  # a trial
    seed: int = 0
    conditions: Setup = field(default_factory=Setup)
    ranges: Mapping[str, Range] = field(default_factory=dict)  # in place of the declared ones
    only: Sequence[str] = ()  # if given, parameters that are named neither here nor in `ranges` stay at the start
    starts: Sequence[Mapping[str, float]] = ({},)  # over the declared values; only hill climbing takes several
    step: float = USUAL_STEP  # the first of a climb, or CMA-ES's first deviation, as a share of each range

    @property
    def setup(self) -> Setup:
        """Its `params` are the agent's texts, which are the same in every trial."""
        start = self.starts[0] if self.starts else {}
        texts = {
            each.name: each.checked(start.get(each.name, each.default))
            for each in parameters_of(self.agent)
            if each.is_text
        }
        return replace(self.conditions, agent=self.agent, params=texts, emulator=SIMULATOR)

    @property
    def seeds(self) -> range:
        return range(FIRST_SEED + self.seed, FIRST_SEED + self.seed + self.games)

    def plan(self, names: Sequence[str] = ()) -> SearchPlan:
        """The search, checked and with nothing left to default. `names` limits it to those parameters."""
        if self.method not in METHODS:
            raise InputError(f"There is no method called {self.method!r}. Choose from {', '.join(METHODS)}.")
        if not 0 < self.step <= 1:
            raise InputError(f"The step is {self.step}. It must be above 0 and at most 1.")
        check_range("The number of starts", len(self.starts), 1, 1000 if self.method == "hill-climb" else 1)
        check_range("The delay", self.conditions.delay, 0, MAX_DELAY)
        check_range("--max-frames", self.conditions.max_frames, 1, MAX_GAME_FRAMES)
        space = Space(self.agent, self.ranges, self.only or worth_varying(self.agent, self.conditions.game), names)
        trials = USUAL_TRIALS if self.trials is None else check_range("--trials", self.trials, 1, MAX_TRIALS)
        if self.method == "grid":
            given_in_full = self.trials is None and all(span.step for span in space.free.values())
            trials = math.prod(grid_shape(space, MAX_TRIALS if given_in_full else trials))
        check_range("--games", self.games, 1, min(MAX_GAMES, MAX_GAMES_IN_ALL // trials))
        starts = [space.inside(start) for start in self.starts]
        return SearchPlan(space, starts, trials, self.step, check_range("--seed", self.seed, 0, MAX_SEED))

    def plan_in(self, held: Mapping[str, Any]) -> SearchPlan:
        """Another version of the agent may have declared other ranges and defaults, and its folder keeps those."""
        first = (held.get("earlier") or [held])[0].get("versions", {})
        if held.get("agent") != self.agent or first.get("agent") == versions_of(self.setup)["agent"]:
            return self.plan()
        kept_starts = held.get("starts", [{}])
        ranges = {
            name: Range(*span) for name, span in held.get("ranges", {}).items() if not self.only or name in self.only
        }
        starts = [{**kept, **given} for kept, given in zip(cycle(kept_starts), self.starts)]
        return replace(self, ranges={**ranges, **self.ranges}, only=[*ranges], starts=starts).plan([*kept_starts[0]])

    def description(self, plan: SearchPlan) -> dict[str, Any]:
        return {
            "agent": self.agent,
            "method": self.method,
            "trials": plan.trials,
            "games": self.games,
            "seed": self.seed,
            "step": self.step,
            **{name: getattr(self.conditions, name) for name in CONDITIONS},
            "ranges": plan.space.ranges,
            "starts": plan.starts,
            "sharp": None,
            "texts": self.setup.params or None,
        }


def run_search(
    search: Search,
    out: Path,
    jobs: int = 0,
    scheduler: str | None = None,
    finished: Callable[[Trial], object] = lambda _: None,
) -> list[Trial]:
    """All of a search's trials, in order. Those that the folder `out` already holds are not played again."""
    with opened(search, out, jobs, scheduler) as (plan, journal, workers):
        return play_trials(search, plan, journal, workers, finished)


def best_of(trials: Sequence[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.mean)


@contextmanager
def opened(
    search: Search, out: Path, jobs: int, scheduler: str | None
) -> Iterator[tuple[SearchPlan, Journal, Workers]]:
    plan = search.plan_in(held_in(out))
    # The workers come first, so that a wrong address leaves no folder behind.
    with open_workers(jobs, scheduler) as workers, claimed(out, search.description(plan), versions_of(search.setup)):
        journal = Journal(out / TRIALS, [*plan.starts[0]], search.seeds)
        journal.note_versions(versions_of(search.setup), going_on=len(journal.trials) < plan.trials)
        yield plan, journal, workers


def play_trials(
    search: Search, plan: SearchPlan, journal: Journal, workers: Workers, finished: Callable[[Trial], object]
) -> list[Trial]:
    batches = METHODS[search.method](plan)
    batch = dict(zip(range(plan.trials), next(batches), strict=False))
    while True:
        waiting = {}
        for number, params in batch.items():
            if number not in journal.trials:
                waiting[number] = params
            elif journal.trials[number].params == params:
                finished(journal.trials[number])
            else:
                raise InputError(f"Trial {number} in {journal.path} is not this search's. Choose another folder.")
        for number, scores in play_candidates(workers, search.setup, search.seeds, waiting):
            journal.add(Trial(number, batch[number], scores))
            finished(journal.trials[number])
        if not (later := range(max(batch) + 1, plan.trials)):
            journal.tidy()
            return [journal.trials[number] for number in range(plan.trials)]
        batch = dict(zip(later, batches.send([journal.trials[number].mean for number in batch]), strict=False))
