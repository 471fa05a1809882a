"""`Player`: an observation in, an action out, for anyone's emulator loop."""

import os
from collections.abc import Mapping
from time import perf_counter
from typing import Any

import numpy as np
from ale_py import Action
from numpy.typing import ArrayLike

from ..agents.agent import guesses_for, tell_frame_limit
from ..agents.registry import DEFAULT_AGENT, AgentChoice, load_params, make_agent, name_of, raw_source_of
from ..bridge.ale import ACTIONS
from ..game.direction import Direction
from ..game.errors import InputError, check_range
from ..game.game_state import GameState
from ..perception.arrays import OBS_TYPES, OBSERVERS, make_observer
from ..perception.reader import Reader
from ..perception.tracker import MAX_DELAY, Tracker

MAX_FRAME_SKIP = 16
LONGEST_LIMIT = 10**18  # frames


class Player:
    """`delay` is how many frames old each observation is; `frame_skip`, how many frames each action is held.

    `params` is a mapping or a TOML file's path. Without `compensate`, the agent takes old observations as current.
    With no `source`, observations are the simulator's states. `max_frames` tells the agent when the game will be
    cut off. Without it, or at 0, she plays to last.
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
        max_frames: int | None = None,
    ) -> None:
        self.delay = check_range("delay", delay, 0, MAX_DELAY)
        self.frame_skip = check_range("frame_skip", frame_skip, 1, MAX_FRAME_SKIP)
        self.compensate = compensate
        self.max_frames = 0 if max_frames is None else check_range("max_frames", max_frames, 0, LONGEST_LIMIT)
        self._choice, self.params = agent, load_params(agent, params)
        self._reader = None if source is None else Reader(source, game)
        if raw_source_of(agent) not in (None, source):
            wanted = raw_source_of(agent)
            raise InputError(
                f"The agent {name_of(agent)!r} observes {wanted!r}. Play it on a ROM, from the source {wanted!r}."
            )
        self.reset()

    def reset(self) -> None:
        """Get ready for another game."""
        self.agent: Any = make_agent(self._choice, self.params)
        tell_frame_limit(self.agent, self.max_frames)
        self._ponders = hasattr(self.agent, "ponder")
        self._observes = getattr(self.agent, "observes", None)
        if self._observes not in (None, *OBS_TYPES):
            raise InputError(f"An agent can't observe {self._observes!r}. Choose from {', '.join(OBS_TYPES)}.")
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
        seen = observation
        if self._reader:
            seen = self._reader.follow(observation, self.frame_skip + dropped, tracker.stick_behind(self.delay))
        self.seen, perceived = seen, perf_counter()
        self.state, tracked = tracker.predict(seen, self.delay if self.compensate else 0), perf_counter()
        if self.deadline and self._ponders:
            self.agent.deadline = self.deadline
        stick = self.agent.decide(self.state, *self._extra(observation, self.state))
        self.marks = perceived, tracked, perf_counter()
        if not isinstance(stick, Direction):
            raise InputError(f"The agent {name_of(self._choice)!r} returned {stick!r}. It must return a Direction.")
        tracker.sent(stick, self.frame_skip)
        return stick

    def ponder(self) -> None:
        """With a `deadline`, call this once each action has been sent, and the next will be ready sooner."""
        if self.deadline and self.state and self.frame_skip == 1 and self._ponders:
            self.agent.ponder(self.state)

    def _extra(self, observation: Any, state: GameState) -> tuple[Any, ...]:
        """What the agent has asked to be shown besides the state, as its own copy."""
        if self._observes not in OBSERVERS:
            return (np.array(observation),) if self._observes else ()
        return (make_observer(self._observes, state.worlds)(state.games)[0],)
