"""`Player`: an observation in, an action out, for anyone's emulator loop. A `Person` may take the joystick from it."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from ale_py import Action
from numpy.typing import ArrayLike

from ..agents.agent import guesses_for, tell_frame_limit
from ..agents.registry import DEFAULT_AGENT, AgentChoice, ParamsChoice, load_params, make_agent, raw_source_of, title_of
from ..bridge.ale import ACTIONS
from ..game.direction import Direction
from ..game.errors import InputError, check_range
from ..game.game_state import GameState
from ..game.platforms import world_named
from ..perception.arrays import OBS_TYPES, OBSERVERS, make_observer
from ..perception.reader import Reader
from ..perception.tracker import MAX_DELAY, Tracker
from ..perception.tracker.key_delay import DelayEstimate, Reversals
from ..support.plug_ins import check_method

MAX_FRAME_SKIP = 16
LARGEST_LIMIT = 10**18  # on frames or points: it must fit in 64 bits


class Player:
    """A reader, a tracker and an agent, joined: it reads each observation, predicts the present, and decides.

    `delay` is how many frames old each observation is. Without `compensate`, the agent takes it as current.
    On the arcade the player raises it, if its keys turn out to land later.
    `frame_skip` is how many frames each action is held. With no `source`, observations are the simulator's states.
    `max_frames` tells the agent when the game will be cut off. Without it, or at 0, the agent plays to last.
    """

    deadline: float | None = None  # in real time: the seconds that a search may take over a decision
    seen: GameState | None  # what the last observation showed
    state: GameState | None  # the prediction from it, on which the last decision was based
    marks: tuple[float, float, float]  # the `perf_counter` when those two were ready, and when the decision was

    def __init__(
        self,
        agent: AgentChoice = DEFAULT_AGENT,
        source: str | None = "ram",
        delay: int = 0,
        frame_skip: int = 1,
        *,
        game: str = "atari",
        params: ParamsChoice = None,
        compensate: bool = True,
        max_frames: int | None = None,
    ) -> None:
        self.delay = check_range("delay", delay, 0, MAX_DELAY)
        self.frame_skip = check_range("frame_skip", frame_skip, 1, MAX_FRAME_SKIP)
        self.compensate = compensate
        self.max_frames = 0 if max_frames is None else check_range("max_frames", max_frames, 0, LARGEST_LIMIT)
        self.params = load_params(agent, params, game)
        self._choice = agent
        self._title = title_of(agent)
        self._reader = None if source is None else Reader(source, game)
        # The 2600's timing is proven, and the simulator's is our own.
        self.measures_delay = compensate and source is not None and not world_named(game)[0].proven
        self.delay_estimate = DelayEstimate.in_lock_step(self.delay)
        if (wanted := raw_source_of(agent)) not in (None, source):
            raise InputError(f"The {self._title} observes {wanted!r}. Play it on a ROM, from the source {wanted!r}.")
        self.reset()

    def reset(self) -> None:
        """Get ready for another game."""
        self.agent: Any = make_agent(self._choice, self.params)
        self._observes: Any = getattr(self.agent, "observes", None)
        if self._observes not in (None, *OBS_TYPES):
            raise InputError(f"An agent can't observe {self._observes!r}. Choose from {', '.join(OBS_TYPES)}.")
        check_method(self.agent, self._title, "decide", "state", *(["observation"] if self._observes else []))
        tell_frame_limit(self.agent, self.max_frames)
        self._ponders = hasattr(self.agent, "ponder")
        if self._reader:
            self._reader.reset()
        self._tracker = Tracker(guesses_for(self.agent))
        self._reversals = Reversals()
        self.seen = self.state = None

    def act(self, observation: ArrayLike) -> Action:
        """Return the action to send to ALE."""
        return ACTIONS[self.steer(observation)]

    def steer(self, observation: Any, dropped: int = 0) -> Direction:
        """Return where to hold the joystick. `dropped` frames went by unseen, with the joystick unmoved."""
        dropped = min(dropped, MAX_DELAY)
        frames = self.frame_skip + dropped
        tracker = self._tracker
        if dropped:
            tracker.sent(tracker.stick_behind(0), dropped)
        held = tracker.stick_behind(self.delay)
        self.seen = seen = self._reader.follow(observation, frames, held) if self._reader else observation
        read_at = perf_counter()
        tracker.learn(seen, self.delay, frames)
        self.state = tracker.predict(seen, self.delay if self.compensate else 0)
        predicted_at = perf_counter()
        stick = self._decide(self.state, observation)
        self.marks = (read_at, predicted_at, perf_counter())
        tracker.sent(stick, self.frame_skip)
        if self.measures_delay:
            self.measure_delay(seen, stick, frames)
        return stick

    def overrule(self, stick: Direction) -> None:
        """Note, after `steer` or `act`, that someone else has the joystick and holds it at `stick`."""
        self._tracker.amend(stick, self.frame_skip)
        self._reversals = Reversals()

    def ponder(self) -> None:
        """Search ahead, if there is a `deadline`. Call it after sending each action, and the next is ready sooner."""
        if self.deadline and self.state and self.frame_skip == 1 and self._ponders:
            self.agent.ponder(self.state)

    def measure_delay(self, seen: GameState, stick: Direction, frames: int) -> None:
        """Keep `delay` at what her reversals show. `seen` came `frames` after the last, and `stick` was sent for it."""
        now = self.marks[0]
        if response := self._reversals.seen(seen, frames, now):
            self.delay_estimate.add(response)
            self.delay = self.delay_estimate.frames
        self._reversals.sent(stick, seen, now)

    def _decide(self, state: GameState, observation: Any) -> Direction:
        if self.deadline and self._ponders:
            self.agent.deadline = self.deadline
        if self._observes in OBSERVERS:
            stick = self.agent.decide(state, make_observer(self._observes, state.worlds)(state.games[:1])[0])
        elif self._observes:
            stick = self.agent.decide(state, np.array(observation))  # its own copy
        else:
            stick = self.agent.decide(state)
        if not isinstance(stick, Direction):
            raise InputError(f"The {self._title} returned {stick!r}. It must return a Direction.")
        return stick


@dataclass
class Person:
    """A person at the viewer, who may take the joystick from the agent."""

    steers: bool = False
    stick: Direction = Direction.NONE
    hints: bool = False  # they see the agent's thoughts while they steer
