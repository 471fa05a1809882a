"""`Search`: the options of a search for an agent's best parameters."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ..agents.registry import DEFAULT_AGENT, agent_class, load_params, name_of
from ..evaluation.games import FIRST_TUNING_SEED, MAX_SEARCH_SEED
from ..game.errors import InputError, check_range
from ..play.setup import Setup
from ..play.simulated import Conditions
from ..support.plug_ins import ClassName
from .methods import METHODS, SearchPlan, grid_shape
from .space import GHOSTS, PLAYER, Range, Side, Space

Description = dict[str, Any]  # a search's options, as JSON values


DEFAULT_METHOD = "cma"
DEFAULT_TRIALS = 60
DEFAULT_GAMES = 8
DEFAULT_STEP = 0.2

MAX_TRIALS = 100_000
MAX_GAMES = 10_000  # of a trial, or of a check
MAX_GAMES_IN_ALL = 10_000_000
MAX_CLIMBS = 1000
MAX_GAME_FRAMES = 10**8  # there must be a limit, or a candidate that never dies would hold up the search


@dataclass(frozen=True)
class Search:
    """Everything that decides a search's result."""

    agent: Any = DEFAULT_AGENT  # a name, or a class, which becomes its name
    method: str = DEFAULT_METHOD
    trials: int | None = None  # None for the default number, or for the whole of a grid whose ranges all have steps
    games: int = DEFAULT_GAMES  # of each trial
    seed: int = 0
    conditions: Conditions = field(default_factory=Conditions)
    ranges: Mapping[str, Range] = field(default_factory=dict)  # in place of the declared ones
    only: Sequence[str] = ()  # if given, parameters that are named neither here nor in `ranges` stay at the start
    starts: Sequence[Mapping[str, Any]] = ({},)  # over the agent's defaults; only hill climbing takes several
    step: float = DEFAULT_STEP  # the first of a climb, or CMA-ES's first deviation, as a share of each range
    side: str = PLAYER  # whose parameters are searched
    player_params: Mapping[str, Any] = field(default_factory=dict)  # while the ghosts' are

    def __post_init__(self) -> None:
        if isinstance(self.agent, str):
            return
        found = agent_class(self.agent)
        if found is not self.agent:
            raise InputError("An agent that is already made can't be tuned. Give Search its class.")
        name = ClassName(name_of(found))
        name.plug_in = found
        object.__setattr__(self, "agent", name)

    @property
    def tuned(self) -> Side:
        return Side(self.side, self.agent, self.conditions.game, self.conditions.ghosts)

    @property
    def setup(self) -> Setup:
        """Return the setup that all trials share. Its `params` are those of the agent that are never varied."""
        fixed = load_params(self.agent, self.player_params) if self.side == GHOSTS else self._texts_in(self.starts[0])
        return self.conditions.setup(agent=self.agent, params=fixed)

    @property
    def seeds(self) -> range:
        """Return the seeds that every trial plays."""
        first = FIRST_TUNING_SEED + self.seed
        return range(first, first + self.games)

    def plan(self) -> SearchPlan:
        """Check the options, and fill in whatever they leave to a default."""
        self._check()
        space = Space(self.tuned, self.ranges, self.only)
        trials = self._trial_count(space)
        check_range("--games", self.games, 1, min(MAX_GAMES, MAX_GAMES_IN_ALL // trials))
        starts = [space.clamped(start) for start in self.starts]
        return SearchPlan(space, starts, trials, self.step, self.seed)

    def description(self) -> Description:
        """Return the options as search.json holds them."""
        plan = self.plan()
        options = {
            "agent": self.agent,
            "method": self.method,
            "trials": plan.trials,
            "games": self.games,
            "seed": self.seed,
            "step": self.step,
            **asdict(self.conditions),
            "ranges": plan.space.ranges,
            "starts": plan.starts,
            "texts": self._texts_in(self.starts[0]) or None,
            "fixed_player": self.setup.params if self.side == GHOSTS else None,
        }
        return json.loads(json.dumps(options))

    def _check(self) -> None:
        if not isinstance(self.conditions, Conditions):
            raise InputError("A search's conditions must be a wakka.play.simulated.Conditions. Give it one.")
        if self.method not in METHODS:
            raise InputError(f"There is no method called {self.method!r}. Choose from {', '.join(METHODS)}.")
        if self.side not in (PLAYER, GHOSTS):
            raise InputError(f"There is no side called {self.side!r}. Choose {PLAYER} or {GHOSTS}.")
        if not 0 < self.step <= 1:
            raise InputError(f"The step is {self.step}. It must be above 0 and at most 1.")
        check_range("The number of starts", len(self.starts), 1, MAX_CLIMBS if self.method == "hill-climb" else 1)
        check_range("--max-frames", self.conditions.max_frames, 1, MAX_GAME_FRAMES)
        check_range("--seed", self.seed, 0, MAX_SEARCH_SEED)
        if any(self._texts_in(start) != self._texts_in(self.starts[0]) for start in self.starts):
            raise InputError("The starts differ in a text parameter, which all climbs share. Give each the same text.")

    def _trial_count(self, space: Space) -> int:
        asked = DEFAULT_TRIALS if self.trials is None else check_range("--trials", self.trials, 1, MAX_TRIALS)
        if self.method != "grid":
            return asked
        whole_grid = self.trials is None and all(span.step for span in space.free.values())
        return math.prod(grid_shape(space, MAX_TRIALS if whole_grid else asked))

    def _texts_in(self, start: Mapping[str, Any]) -> dict[str, str]:
        texts = [parameter for parameter in self.tuned.parameters if parameter.is_text]
        return {text.name: text.checked(start.get(text.name, text.default)) for text in texts}
