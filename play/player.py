"""`Player`: an observation in, an action out, for anyone's emulator loop."""

import os
from collections.abc import Mapping
from time import perf_counter
from typing import Any

from ale_py import Action
from numpy.typing import ArrayLike

from ..agents.agent import guesses_for
from ..agents.lookahead import Lookahead
from ..agents.registry import DEFAULT_AGENT, AgentChoice, load_params, make_agent, name_of
from ..bridge.ale import ACTIONS
from ..game.direction import Direction
from ..game.errors import InputError, check_range
from ..game.game_state import GameState
from ..perception.reader import Reader
from ..perception.tracker import MAX_DELAY, Tracker

MAX_FRAME_SKIP = 16


class Player:
    """`delay` is how many frames old each observation is; `frame_skip`, how many frames each action is held.

    `params` is a mapping or a TOML file's path. Without `compensate`, the agent takes old observations as current.
    With no `source`, observations are the simulator's states.
    """

    deadline: float | None = None  # in real time: the seconds that a look-ahead may take over a decision
    seen: GameState | None  # what the last observation showed
    state: GameState | None  # what the last decision was based on
    marks: tuple[float, float, float]  # the `perf_counter` when each of those was ready, and the decision

    def __init__(
        self,
        agent: AgentChoice = DEFAULT_AGENT,
        source: str | None = "ram",
        delay: int = 0,
        frame_skip: int = 1,
        *,
        game: str = "atari",
        params: Mapping[str, object] | str | os.PathLike[str] | None = None,
        compensate: bool = True,
    ) -> None:
        self.delay = check_range("delay", delay, 0, MAX_DELAY)
        self.frame_skip = check_range("frame_skip", frame_skip, 1, MAX_FRAME_SKIP)
        self.compensate = compensate
        self._choice, self.params = agent, load_params(agent, params)
        self._reader = None if source is None else Reader(source, game)
        self.reset()

    def reset(self) -> None:
        """Get ready for another game."""
        self.agent = make_agent(self._choice, self.params)
        if self._reader:
            self._reader.reset()
        self._tracker = Tracker(guesses_for(self.agent))
        self.seen = self.state = None

    def act(self, observation: ArrayLike) -> Action:
        return ACTIONS[self.steer(observation)]

    def steer(self, observation: Any, dropped: int = 0) -> Direction:
        """As `act`, but as a position of the joystick. `dropped` frames went by unseen, with the joystick unmoved."""
        tracker, dropped = self._tracker, min(dropped, MAX_DELAY)
        if dropped:
            tracker.sent(tracker.stick_behind(0), dropped)
        if self._reader:
            observation = self._reader.follow(observation, self.frame_skip + dropped, tracker.stick_behind(self.delay))
        self.seen, perceived = observation, perf_counter()
        self.state, tracked = tracker.predict(observation, self.delay if self.compensate else 0), perf_counter()
        if self.deadline and isinstance(self.agent, Lookahead):
            self.agent.deadline = self.deadline
        stick = self.agent.decide(self.state)
        self.marks = perceived, tracked, perf_counter()
        if not isinstance(stick, Direction):
            raise InputError(f"The agent {name_of(self._choice)!r} returned {stick!r}. It must return a Direction.")
        tracker.sent(stick, self.frame_skip)
        return stick


class GymPlayer:
    """A `Player` for a Gymnasium environment. It takes the source, frame skip and action set from `env`."""

    def __init__(self, env: Any, agent: AgentChoice = DEFAULT_AGENT, **options: Any) -> None:
        atari = env.unwrapped
        frame_skip = atari._frameskip  # ale-py has no public name for it
        if not isinstance(frame_skip, int):
            raise InputError(f"The environment skips a random {frame_skip} frames. Make it with frameskip=4.")
        source = "ram" if len(env.observation_space.shape) == 1 else "pixels"
        self.player = Player(agent, source, frame_skip=frame_skip, **options)
        self._meanings: list[str] = atari.get_action_meanings()

    def reset(self) -> None:
        self.player.reset()

    def act(self, observation: ArrayLike) -> int:
        """An index into the environment's action space."""
        return self._meanings.index(self.player.act(observation).name)
