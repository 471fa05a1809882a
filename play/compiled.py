"""`CompiledMatch`: a built-in agent's game in the simulator, played by the compiled loop."""

from ..agents.agent import CompiledAgent, guesses_for, tell_frame_limit
from ..game.direction import NONE
from ..game.game_state import GameState
from ..game.state import Game
from .compiled_loop import OSCILLATION_FRAMES, History, play_until
from .emulators.simulator import Simulator
from .outcome import Ending, Outcome
from .referee import Referee
from .setup import Setup


class CompiledMatch:
    """A game from any state, which can be played some frames at a time. `state` is kept up to date."""

    def __init__(self, agent: CompiledAgent, state: GameState, setup: Setup) -> None:
        self.agent = agent
        self.state = state
        self.setup = setup
        tell_frame_limit(agent, setup.max_frames)
        self._simulator = Simulator(setup)
        self._simulator.resume(state)
        self._referee = Referee(state)
        self._histories = History.zeros()
        self.history = history = self._histories[0]
        history.delay = setup.delay
        history.predicted_frames = setup.delay if setup.compensate else 0
        history.frame_skip = setup.frame_skip
        history.max_score = setup.max_score
        history.last_reversal = -OSCILLATION_FRAMES - 1
        history.tracks[0].sticks[:] = NONE
        history.past[: setup.delay + 1] = state.game
        self._shown = Game.zeros(guesses_for(agent) if history.predicted_frames else 1)

    @property
    def frames(self) -> int:
        return int(self.history.frames)

    def play(self, frames: int) -> bool:
        """Play so many more frames, or to the end if that is sooner. Returns whether the game goes on."""
        last_frame = self.setup.within_frame_limit(self.frames + frames)
        self._play_until(last_frame)
        while self.history.decided:
            self._simulator.answer()
            self._play_until(last_frame)
        return not self.ending()

    def _play_until(self, last_frame: int) -> None:
        play_until(
            last_frame,
            self.agent.states,
            self._histories,
            self._shown,
            self.state.games,
            self.state.worlds,
            self._simulator.teams,
            self._simulator.joysticks,
            self._referee.ledgers,
        )

    def ending(self) -> Ending | None:
        return self._simulator.ending(self.state) or self.setup.limit_reached(self.frames, self.state.score)

    def outcome(self, seed: int = 0) -> Outcome:
        """The outcome so far."""
        levels = self.setup.levels_cleared(self.state)
        ending = self.ending() or Ending.INTERRUPTED
        return Outcome(seed, self.state.score, self.frames, levels, ending, self._referee.accounts)
