"""Look-ahead in the simulator, guided by a learnt evaluation and the influence map."""

import time
from pathlib import Path

import numpy as np

from ...game.direction import Direction
from ...game.game_state import GameState, Point
from ...game.platforms import ATARI
from ...game.state import Game, Phase
from ...game.world import GHOST_COUNT, World
from ...simulator.rules import step
from ...support.kernel import kernel
from ...support.record import Records
from ..agent import CompiledAgent, Thoughts
from ..influence import Influence
from ..parameters import declared_in
from .caution import Caution
from .learnt.appraisal import Learnt
from .learnt.weights import SHIPPED, network_in
from .mind import LookaheadMind, decide
from .moves import LIKELY_DICE, STRIDE
from .prices import Prices

ROUTE_FRAMES, GHOST_ROUTE_FRAMES = 160, 60  # shown in the viewer
SLOW_DOWN, SPEED_UP, LEAST_EFFORT = 0.7, 1.004, 0.02


class Lookahead(CompiledAgent, name="lookahead", mind=LookaheadMind, decide=decide):
    version = 4
    weights: str | Path = SHIPPED  # a subclass can name another file from `wakka train`
    # Real-time play sets this, in seconds. Without it the work is counted, not timed, so games repeat exactly.
    deadline: float | None = None
    guesses = 13  # prime to the futures' turns at being late

    def __init__(self, **params: float) -> None:
        super().__init__(**params)
        self.minds[0].learnt.network = network_in(Path(self.weights))[0]
        self._influence = Influence()
        self.minds[0].influence[0] = self._influence.minds[0]

    @classmethod
    def idle_on(cls, game: str) -> set[str]:
        parts = (Prices, Caution) if game == ATARI.name else (Learnt,)
        return {each.name for part in parts for each in declared_in(part)}

    def decide(self, state: GameState) -> Direction:
        if self.deadline is None:
            return super().decide(state)
        began, stick = time.perf_counter(), super().decide(state)
        self.minds[0].will_ponder = False
        self._keep_pace(began, SPEED_UP)
        return stick

    def ponder(self, state: GameState) -> None:
        """In real time, call this after each decision's key has gone. Most searches are then made here instead."""
        mind, began = self.minds[0], time.perf_counter()
        mind.pondering = True
        super().decide(state)
        mind.pondering, mind.will_ponder = False, self.deadline is not None
        self._keep_pace(began, 1)

    def _keep_pace(self, began: float, widening: float) -> None:
        """Narrow the search after a late answer, down to the influence map alone, and widen it again slowly."""
        beam, late = self.minds[0].beam, self.deadline is not None and time.perf_counter() - began > self.deadline
        effort = (1 - beam.hurry) * (SLOW_DOWN if late else widening)
        beam.hurry = 1 - min(max(effort, LEAST_EFFORT), 1)

    def thoughts(self, state: GameState) -> Thoughts:
        self._influence.decide(state)
        thoughts = self._influence.thoughts(state)
        hers, *ghosts = _foresee(self.minds, state.copy().games, state.worlds)[: 1 + state.game.ghost_count]
        thoughts.route = _points(hers)
        thoughts.ghost_routes = [_points(route[:GHOST_ROUTE_FRAMES]) for route in ghosts]
        return thoughts


def _points(route: np.ndarray) -> list[Point]:
    return list(zip(*route.T.tolist(), strict=True))


@kernel
def _foresee(minds: Records[LookaheadMind], games: Records[Game], worlds: Records[World]) -> np.ndarray:
    """Where the plan has her, then each ghost, in each frame of play."""
    plan, game = minds[0].plan, games[0]
    places = np.empty((1 + GHOST_COUNT, ROUTE_FRAMES, 2), np.int64)
    frame = move = 0
    while frame < ROUTE_FRAMES and move < plan.length and game.phase <= Phase.EATING:
        game.dice = LIKELY_DICE
        step(game, worlds[0], plan.moves[move])
        if game.phase == Phase.PLAY:
            places[0, frame, 0], places[0, frame, 1] = game.pacman.x, game.pacman.y
            for index in range(GHOST_COUNT):
                places[1 + index, frame, 0], places[1 + index, frame, 1] = game.ghosts[index].x, game.ghosts[index].y
            frame += 1
            move += (game.clock - plan.beat) % STRIDE == 0
    return places[:, :frame]
