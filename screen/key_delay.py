"""How late keys arrive, from her reversals: the one move that she can make at any pixel."""

from collections import deque
from typing import NamedTuple

from ..game.direction import NONE, STEPS, opposite
from ..game.game_state import GameState
from ..game.state import Phase
from ..perception.tracker import Tracker

FRAME = 1 / 60  # seconds
SURE = 3  # pixels back from her furthest point, which no misreading explains
SETTLED = 15  # frames since the same key was last down, so that the response can only be to this press
TOO_LATE = 45  # frames
JUMP = 40  # pixels: a tunnel

# With no delay at all, a reversal shows in the picture 2 or 3 frames after the one that prompted it.
FRAMES_TO_SHOW = 2.5
USUAL_DELAY = 2
MOST_DELAY = 20
REMEMBERED = 16  # reversals
# A key that comes early waits for its junction, and one that comes late misses it: so allow for most.
ALLOWED_FOR = 0.8


class Response(NamedTuple):
    seconds: float  # from the key to the first observation of her going back
    delay: int  # in frames, as `Player` counts it: the least that explains where she was seen
    longest_gap: int  # frames between two observations meanwhile


class _Trial:
    def __init__(self, state: GameState, stick: int, frame: int, time: float) -> None:
        self.heading, self.origin, self.frame, self.time = int(state.heading), state.pacman, frame, time
        self._state, self._stick = state.copy(), stick  # the stick that the reversal replaced
        self._state.game.unsteered = False
        self.furthest = self.longest_gap = 0
        self.turned: float | None = None

    def delay_for(self, along: int, waited: int) -> int:
        """By the rules, since she moves by fits and starts: her mean speed can make it a step too long."""
        tracker = Tracker()
        for delay in range(waited):
            tracker.sent(self._stick, delay)
            tracker.sent(opposite(self.heading), waited - delay)
            if offset(tracker.predict(self._state, waited).pacman, self.origin, self.heading)[0] >= along:
                return delay
        return waited


class Reversals:
    """For each observation call `seen`, then `sent` with the joystick's new position."""

    def __init__(self) -> None:
        self._frame, self._stick = 0, NONE
        self._last_held = dict.fromkeys(range(4), -SETTLED)
        self._trial: _Trial | None = None

    @property
    def waiting(self) -> bool:
        return self._trial is not None

    def sent(self, stick: int, seen: GameState, time: float) -> None:
        if stick != self._stick and stick == opposite(int(seen.heading)):
            clean = self._frame - self._last_held[stick] >= SETTLED and seen.phase == Phase.PLAY
            self._trial = _Trial(seen, self._stick, self._frame, time) if clean else None
        self._stick = stick

    def seen(self, state: GameState, frames: int, time: float) -> Response | None:
        """`frames` have passed since the last observation."""
        self._frame += frames
        self._last_held[self._stick] = self._frame
        if not (trial := self._trial):
            return None
        along, aside = offset(state.pacman, trial.origin, trial.heading)
        waited = self._frame - trial.frame
        if aside or abs(along) > JUMP or waited > TOO_LATE or state.phase != Phase.PLAY:
            self._trial = None
            return None
        trial.longest_gap = max(trial.longest_gap, frames)
        if along >= trial.furthest:
            trial.furthest, trial.turned = along, None
            return None
        trial.turned = trial.turned or time
        if trial.furthest - along < SURE:
            return None
        self._trial = None
        return Response(trial.turned - trial.time, trial.delay_for(along, waited), trial.longest_gap)


class DelayEstimate:
    """The delay to make up for. It starts from a calibration, if there is one, and follows her responses."""

    least = 0  # frames

    def __init__(self, key_delay_ms: float | None = None) -> None:
        first = USUAL_DELAY if key_delay_ms is None else key_delay_ms / 1000 / FRAME - FRAMES_TO_SHOW + 1
        self._delays = deque([max(round(first), 0)], maxlen=REMEMBERED)

    def add(self, response: Response) -> None:
        if response.longest_gap <= 4:  # or else her furthest point went unseen
            self._delays.append(response.delay)

    @property
    def frames(self) -> int:
        ordered = sorted(self._delays)
        return min(max(ordered[int(ALLOWED_FOR * len(ordered))], self.least), MOST_DELAY)


def offset(point: tuple[int, int], origin: tuple[int, int], heading: int) -> tuple[int, int]:
    """How far `point` is from `origin` along a heading, and how far to one side."""
    (dx, dy), x, y = STEPS[heading], point[0] - origin[0], point[1] - origin[1]
    return x * dx + y * dy, abs(x * dy - y * dx)
