"""The loop's compiled twin, for a built-in agent in the simulator. A test holds the two to the same games."""

from typing import Annotated, Any

import numpy as np

from ..agents.agent import CompiledAgent, guesses_for, tell_frame_limit
from ..agents.registry import think
from ..game.direction import NONE, opposite
from ..game.game_state import GameState
from ..game.state import Game, Phase
from ..game.world import World
from ..perception.tracker import MAX_DELAY, note_stick, predict
from ..simulator.arcade.team import Team
from ..support.kernel import kernel
from ..support.record import Array, Int64, Record, Records
from .emulators.simulator import Joystick, Simulator, play_frame
from .outcome import Ending, Outcome
from .setup import Setup

OSCILLATION = 16  # frames within which turning back a second time counts as an oscillation


class History(Record):
    frames: Int64
    delay: Int64
    oscillations: Int64
    last_reversal: Int64  # its frame
    sent: Annotated[Array, np.int8, MAX_DELAY + 1]
    past: Annotated[Array, Game, MAX_DELAY + 1]  # a ring of the last `delay` + 1 states


class CompiledMatch:
    """A game from any state, which can be played a stretch at a time. `state` is kept up to date."""

    def __init__(self, agent: CompiledAgent, state: GameState, setup: Setup) -> None:
        self.agent, self.state, self.setup, self._simulator = agent, state, setup, Simulator(setup)
        self._simulator.resume(state)
        tell_frame_limit(agent, setup.max_frames)
        self._histories, self._shown = History.zeros(), Game.zeros(guesses_for(agent) if setup.delay else 1)
        history = self.history = self._histories[0]
        history.delay, history.sent[:], history.last_reversal = setup.delay, NONE, -OSCILLATION - 1
        history.past[: setup.delay + 1] = state.game

    def play(self, frames: int) -> bool:
        """Returns whether the game goes on."""
        state, teams, joysticks = self.state, self._simulator.teams, self._simulator.joysticks
        until = min(int(self.history.frames) + frames, self.setup.max_frames)
        _run(self.agent.minds, self._histories, self._shown, state.games, state.worlds, teams, joysticks, until)
        return until < self.setup.max_frames and state.phase != Phase.OVER

    def outcome(self, seed: int = 0) -> Outcome:
        ending = self._simulator.ending(self.state) or Ending.FRAME_LIMIT
        return Outcome(seed, self.state.score, int(self.history.frames), self.state.levels_cleared, ending)


@kernel
def _run(
    minds: Records[Any],
    histories: Records[History],
    shown: Records[Game],
    games: Records[Game],
    worlds: Records[World],
    teams: Records[Team] | None,
    joysticks: Records[Joystick],
    until: int,
) -> None:
    history, game = histories[0], games[0]
    while history.frames < until and game.phase != Phase.OVER:
        oldest = history.frames % (history.delay + 1)
        predict(shown, history.past[oldest:], worlds, history.sent, history.delay)  # which also hides the dice
        stick = think(minds, shown, worlds)
        note_stick(history.sent, stick, 1)
        heading, playing = game.pacman.heading, game.phase == Phase.PLAY
        play_frame(games, worlds, teams, joysticks, stick)
        if playing and game.pacman.heading == opposite(heading):
            history.oscillations += history.frames - history.last_reversal <= OSCILLATION
            history.last_reversal = history.frames
        history.past[oldest] = game
        history.frames += 1
