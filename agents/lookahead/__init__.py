"""The default agent. A search in the simulator writes the influence map, and Ms. Pac-Man steers by that."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...game.direction import Direction
from ...game.errors import InputError
from ...game.game_state import GameState, Point
from ...game.platforms import world_named
from ...game.state import STRIDE, Game, Phase
from ...game.world import GHOST_COUNT, World
from ...simulator.rules import step
from ...support.kernel import kernel
from ...support.record import Records
from ..agent import Legend, MapAgent, Thoughts
from ..influence import LEGEND as INFLUENCE_LEGEND
from ..influence import Influence
from ..influence_map import InfluenceMap
from .decision import GUESSES, LEAST_STRENGTH, LookaheadState, decide
from .learnt.encodings import ENCODINGS, encoding_of
from .learnt.weights import SHIPPED, load, weights_in
from .moves import LIKELY_DICE
from .style import ARCADE_ONLY, ATARI_ONLY, NO_LIMIT
from .value import CAUSES

LEGEND = Legend(CAUSES, fall=2.0, fall_cause="time")
ROUTE_FRAMES = 160  # of her plan, that the viewer shows
GHOST_ROUTE_FRAMES = 60

# In real time, the search is scaled by these after a late answer and after a prompt one, but not below the last.
SLOW_DOWN = 0.7
SPEED_UP = 1.004
LEAST_EFFORT = 0.02

# Parameters of earlier releases, which users' parameter files may hold.
RETIRED = frozenset({
    "discount", "dot_worth", "run_cost", "remoteness", "scent", "pill_worth", "dots_a_pill", "last_pill_cost",
    "long_pill_worth", "long_blue", "patience", "gather_worth", "gather_range", "gather_spread", "trust", "prey_flight",
    "prey_hope", "fruit_urgency", "full_doubt", "suspicion", "caution", "safe_time", "trap_cost", "wary_trust",
    "rate", "dot_haste", "width", "further", "frame_price", "death_price", "hunting_death_price", "fruit_price",
    "dice_discount", "move_discount", "error_discount", "hunting_width", "survival_width", "survival_depth",
    "search_every", "berth", "unease", "slip", "escape_depth", "straying", "hunting", "slack", "wary_berth",
})  # fmt: skip


class Lookahead(MapAgent, name="lookahead", state=LookaheadState, decide=decide):
    version = 13
    retired = RETIRED
    weights: str | Path = SHIPPED["atari"]  # a subclass can name a file from `wakka train`, for its game
    # Real-time play sets this, in seconds. Without it the work is counted, not timed, so games repeat exactly.
    deadline: float | None = None
    guesses = GUESSES

    def __init__(self, **params: float) -> None:
        super().__init__(**params)
        if not isinstance(self.weights, str | os.PathLike):
            raise InputError(f"weights is {self.weights!r}. Give the path of a file from `wakka train`.")
        self._decisions = 0
        self._searched = 0
        for path in (*SHIPPED.values(), Path(self.weights)):
            load(self.states[0].evaluation.network, weights_in(path), self.states[0].style.network)
        self.states[0].influence[0] = Influence().states[0]
        self.set_frame_limit(0)

    @classmethod
    def idle_on(cls, game: str) -> set[str]:
        return set(ARCADE_ONLY if ENCODINGS[_encoding_in(world_named(game))] == "atari" else ATARI_ONLY)

    def set_frame_limit(self, max_frames: int) -> None:
        """Tell her when the game will be cut off, since the price of a life depends on that. 0 is no limit."""
        self.states[0].style.frames_left = max_frames or NO_LIMIT

    @property
    def search_share(self) -> float:
        """The share of her decisions in play that had a search. A slow machine leaves the rest to `influence`."""
        return self._searched / self._decisions if self._decisions else float(self._searches)

    @property
    def _searches(self) -> bool:
        agent = self.states[0]
        return bool(agent.style.strength * (1 - agent.hurry) >= LEAST_STRENGTH)

    def decide(self, state: GameState) -> Direction:
        began = time.perf_counter()
        if state.phase == Phase.PLAY:
            self._decisions += 1
            self._searched += self._searches
        stick = super().decide(state)
        self.states[0].will_ponder = False
        if self.deadline is not None:
            self._keep_pace(began, SPEED_UP)
        return stick

    def ponder(self, state: GameState) -> None:
        """Make the next frame's search in advance. In real time, call this after each decision's key has been sent."""
        agent = self.states[0]
        began = time.perf_counter()
        agent.pondering = True
        decide(self.states, state.games, state.worlds)
        agent.pondering = False
        agent.will_ponder = self.deadline is not None
        self._keep_pace(began, 1)

    def thoughts(self, state: GameState) -> Thoughts:
        thoughts = super().thoughts(state)
        hers, *ghosts = _foresee(self.states, state.copy().games, state.worlds)[: 1 + state.game.ghost_count]
        thoughts.route = _points(hers)
        thoughts.ghost_routes = [_points(route[:GHOST_ROUTE_FRAMES]) for route in ghosts]
        return thoughts

    def _keep_pace(self, began: float, widening: float) -> None:
        """Narrow the search after a late answer, down to none at all, and widen it again slowly."""
        agent = self.states[0]
        late = self.deadline is not None and time.perf_counter() - began > self.deadline
        effort = (1 - agent.hurry) * (SLOW_DOWN if late else widening)
        agent.hurry = 1 - min(max(effort, LEAST_EFFORT), 1)

    def _maps(self) -> Sequence[InfluenceMap]:
        return self.states[0].map, self.states[0].influence[0].map

    def _deciding_map(self) -> tuple[InfluenceMap, Legend]:
        own, fallback = self._maps()
        return (fallback, INFLUENCE_LEGEND) if self.states[0].fell_back else (own, LEGEND)


def _points(route: np.ndarray) -> list[Point]:
    return list(zip(*route.T.tolist(), strict=True))


@kernel
def _encoding_in(worlds: Records[World]) -> int:
    return encoding_of(worlds[0])


@kernel
def _foresee(agents: Records[LookaheadState], games: Records[Game], worlds: Records[World]) -> np.ndarray:
    """Return where the plan has her, and then each ghost, in each frame of play."""
    plan = agents[0].plan
    game = games[0]
    places = np.empty((1 + GHOST_COUNT, ROUTE_FRAMES, 2), np.int64)
    frame = 0
    move = 0
    while frame < ROUTE_FRAMES and move < plan.route.length and game.phase <= Phase.EATING:
        game.dice = LIKELY_DICE
        step(game, worlds[0], plan.route.moves[move])
        if game.phase == Phase.PLAY:
            places[0, frame, 0] = game.pacman.x
            places[0, frame, 1] = game.pacman.y
            for index in range(GHOST_COUNT):
                places[1 + index, frame, 0] = game.ghosts[index].x
                places[1 + index, frame, 1] = game.ghosts[index].y
            frame += 1
            move += (game.clock - plan.beat) % STRIDE == 0
    return places[:, :frame]
