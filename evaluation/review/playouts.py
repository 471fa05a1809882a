"""`Playouts`: what a move is worth, when the agent plays on from it in the simulator."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...agents.lookahead import Lookahead
from ...game.direction import Direction
from ...game.game_state import GameState
from ...game.state import Phase
from ...play.emulators.simulator import Simulator
from ...play.setup import Setup
from ...simulator import step

QUICK = {"strength": 0.2, "futures": 8}  # the agent's parameters: many playouts tell more than a few better ones
HORIZON = 300  # frames of play, after which the network estimates the rest of the level
LIFE = 5000  # points
LIVES = 3  # so that a verdict doesn't depend on how many she had


class Playouts:
    def __init__(self, setup: Setup) -> None:
        self._simulator = Simulator(replace(setup, sticky=0.0))
        self._agent = Lookahead(**QUICK)
        states: Any = self._agent.states
        self._memory = states.view(np.uint8)
        self._fresh = self._memory.copy()  # quicker to restore than to load the weights again

    def worth(self, start: GameState, sticks: Sequence[Direction], dice: int) -> float:
        """The points from here to the level's end, less the price of their time, if she begins with these sticks."""
        simulator = self._simulator
        agent = self._agent
        self._memory[:] = self._fresh
        state = step(start, Direction.NONE, frames=0, seed=dice)
        state.game.lives = LIVES
        simulator.resume(state)
        played = 0
        while played < HORIZON and state.game.phase <= Phase.EATING:
            in_play = state.game.phase == Phase.PLAY
            simulator.hold(sticks[played] if played < len(sticks) else agent.decide(simulator.observe()))
            played += int(in_play)
        died = state.phase in (Phase.DYING, Phase.OVER)
        outlook = agent.outlook(state)
        time = outlook.frame_price * (played + outlook.frames)
        return state.score - start.score + outlook.points - time - LIFE * died
