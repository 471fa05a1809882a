"""Measures how late keys arrive, from Ms. Pac-Man's reversals: the one move that she can make at any pixel."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...game.direction import NONE, STEPS, Direction, opposite
from ...game.game_state import GameState, Point
from ...game.state import Phase
from ...game.world import FRAME_RATE
from . import Tracker

FRAME = 1 / FRAME_RATE  # seconds
HEADINGS = (Direction.UP, Direction.RIGHT, Direction.DOWN, Direction.LEFT)

SURE_PIXELS = 3  # of motion, which no misreading explains
TUNNEL_JUMP = 40  # pixels

# All in frames.
SETTLED = 15  # since the same key was last down, so that a response can only be to this press
TOO_LATE = 45
MOST_GAP = 4  # between two observations of a reversal; in a longer one her furthest point goes unseen
FRAMES_TO_SHOW = 1.5  # from a key to the picture of her reversing, with no delay at all
USUAL_DELAY = 2
MOST_DELAY = 20

REMEMBERED = 24  # reversals
# The quantile of their delays to make up for. An early key waits for its junction, but a late one misses it.
REAL_TIME_QUANTILE = 0.8
LOCK_STEP_QUANTILE = 0.4  # there the delay is steady, and only a sticky joystick varies it
LEEWAY = 0.18  # on either side of that quantile: over twice its sampling error


class Offset(NamedTuple):
    along: int
    aside: int


class Response(NamedTuple):
    """How she answered one key."""

    seconds: float  # from the key to the first observation of her going back
    delay: int  # in frames, as `Player` counts it: the least that explains where she was seen
    well_seen: bool  # few frames were dropped meanwhile


@dataclass
class _Reversal:
    """A reversal that has been asked for, and not yet seen."""

    state: GameState  # as she was seen when the key was sent
    replaced_stick: int
    sent_at: float
    waited: int = 0  # frames
    longest_gap: int = 0
    furthest: int = 0  # pixels along her old heading
    turned_at: float | None = None

    def offset_of(self, state: GameState) -> Offset:
        return offset(state.pacman, self.state.pacman, int(self.state.heading))

    def least_delay(self, along: int) -> int:
        """Return the least delay that leaves her `along` pixels on. It plays by the rules, as her speed is uneven."""
        self.state.game.unsteered = False
        tracker = Tracker()
        for delay in range(self.waited):
            tracker.sent(self.replaced_stick, delay)
            tracker.sent(opposite(int(self.state.heading)), self.waited - delay)
            if self.offset_of(tracker.predict(self.state, self.waited)).along >= along:
                return delay
        return self.waited


class Reversals:
    """A timer of her reversals. For each observation call `seen`, then `sent` with the joystick's new position."""

    def __init__(self) -> None:
        self._frame = 0
        self._stick = NONE
        self._last_held: dict[int, int] = dict.fromkeys(HEADINGS, -SETTLED)  # the frame, by position of the joystick
        self._pending: _Reversal | None = None

    @property
    def waiting(self) -> bool:
        return self._pending is not None

    def sent(self, stick: int, seen: GameState, now: float) -> None:
        if stick != self._stick and stick == opposite(int(seen.heading)):
            settled = self._frame - self._last_held[stick] >= SETTLED
            self._pending = _Reversal(seen.copy(), self._stick, now) if settled and seen.phase == Phase.PLAY else None
        self._stick = stick

    def seen(self, state: GameState, frames: int, now: float) -> Response | None:
        """Return her response to the last reversal, once that is sure. `frames` have passed since the last call."""
        self._frame += frames
        self._last_held[self._stick] = self._frame
        if not (reversal := self._pending):
            return None
        reversal.waited += frames
        reversal.longest_gap = max(reversal.longest_gap, frames)
        along, aside = reversal.offset_of(state)
        if aside or abs(along) > TUNNEL_JUMP or reversal.waited > TOO_LATE or state.phase != Phase.PLAY:
            self._pending = None
            return None
        if along >= reversal.furthest:
            reversal.furthest = along
            reversal.turned_at = None
            return None
        reversal.turned_at = reversal.turned_at or now
        if reversal.furthest - along < SURE_PIXELS:
            return None
        self._pending = None
        seconds = reversal.turned_at - reversal.sent_at
        return Response(seconds, reversal.least_delay(along), well_seen=reversal.longest_gap <= MOST_GAP)


class DelayEstimate:
    """The distribution of the keys' delays, and the one delay, `frames`, that the tracker should make up for.

    That delay starts at `first`, and is never below `least`. Each change upsets her plan, so it moves reluctantly.
    """

    def __init__(self, first: int, least: int, quantile: float) -> None:
        self._weights = np.zeros(MOST_DELAY + 1)  # by delay
        self._weights[min(first, MOST_DELAY)] = 1
        self._delay = first
        self._least = least
        self._quantile = quantile

    @classmethod
    def in_real_time(cls, key_delay_ms: float | None = None, least: int = 0) -> Self:
        """Return an estimate that starts from a calibration, if there is one."""
        first = USUAL_DELAY if key_delay_ms is None else key_delay_ms / 1000 / FRAME - FRAMES_TO_SHOW
        return cls(max(round(first), 0), least, REAL_TIME_QUANTILE)

    @classmethod
    def in_lock_step(cls, known_delay: int) -> Self:
        """Return an estimate for a game that may add some frames of its own to those that the player is told of."""
        return cls(known_delay, known_delay, LOCK_STEP_QUANTILE)

    def add(self, response: Response) -> None:
        if not response.well_seen:
            return
        self._weights *= 1 - 1 / REMEMBERED
        self._weights[min(response.delay, MOST_DELAY)] += 1
        below = np.cumsum(self._weights) / self._weights.sum()
        lowest, best, highest = np.searchsorted(below, self._quantile + np.array([-LEEWAY, 0, LEEWAY]))
        if not lowest <= self._delay <= highest:
            self._delay = int(best)

    @property
    def frames(self) -> int:
        return max(self._delay, self._least)


def offset(point: Point, origin: Point, heading: int) -> Offset:
    """Return how far `point` is from `origin` along a heading, and how far to one side."""
    step_x, step_y = STEPS[heading]
    x, y = point[0] - origin[0], point[1] - origin[1]
    return Offset(along=x * step_x + y * step_y, aside=abs(x * step_y - y * step_x))
