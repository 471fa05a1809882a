"""`Feed`: each new frame of the game's window as it appears, or else what is wrong with the window."""

import time
from enum import StrEnum
from typing import NamedTuple, Protocol

import numpy as np

from ..bridge.grabber import Grabber, Image
from ..calibration.desktop import find_live_game, grab_area
from ..calibration.profile import Profile
from ..game.errors import InputError
from ..perception.grabs.scenery import Rect
from .key_delay import FRAME

# All in seconds. Keys must stop within half a second of trouble.
POLL = 0.001
HEAD_START = 0.004  # looking begins so long before the next frame is due
TURN = 0.03  # the longest that `next` keeps its caller waiting, unless it is searching: less than a key takes to repeat
QUIET = 0.25  # with no new frame
SEARCH_EVERY = 0.3

PROOF = 3  # new frames in quick succession that show the game to be back; a "Paused" sign makes one
LONGEST_PAUSE = 180  # frames; the game itself holds still for less, so a longer stillness isn't play


class Trouble(StrEnum):
    LOST = "The game's maze is out of view: covered, moved or closed."
    FROZEN = "The game is paused or frozen."


class Clock(Protocol):
    """The `time` module, or a stand-in."""

    def perf_counter(self) -> float: ...
    def sleep(self, seconds: float, /) -> None: ...


class Shot(NamedTuple):
    observation: Image
    frames: int  # since the last shot
    began: float  # when its grab did
    grabbed: float  # the picture is of this moment: on Windows, a grab first waits for the monitor's refresh


class Source(Protocol):
    trouble: Trouble | None

    def next(self) -> Shot | None: ...


class Feed:
    def __init__(self, grabber: Grabber, profile: Profile, region: Rect | None = None, clock: Clock = time) -> None:
        self._grabber, self._region, self._clock, self.game = grabber, region, clock, profile.game
        self._aim(profile)
        self.trouble: Trouble | None = None
        self.detail = ""  # why the last search failed
        self._grab = self._frame = np.zeros(0, np.uint8)
        self._proof = PROOF
        # When the last frame appeared by the game's own beat, and when things were last seen or done.
        self._beat = self._changed = self._stirred = clock.perf_counter()
        self._searched = -np.inf

    @property
    def profile(self) -> Profile:
        """Where the game is now, with every colour learnt so far."""
        return self._profile.model_copy(update=self._rectifier.learnt)

    @property
    def centre(self) -> tuple[int, int]:
        return self._area.centre

    @property
    def dark(self) -> bool:
        """Whether the maze has given way to a screen that is mostly black."""
        return self.trouble == Trouble.LOST and bool(np.mean(self._grab[::4, ::4, :3] > 60) < 0.1)

    @property
    def moving(self) -> bool:
        return self._clock.perf_counter() - self._stirred < QUIET

    def next(self) -> Shot | None:
        """The next frame, or None if it is slow to come or there is `trouble`."""
        clock = self._clock
        if self.trouble == Trouble.LOST and clock.perf_counter() - self._searched > SEARCH_EVERY:
            self._search()
        self._rectifier.study()
        start = clock.perf_counter()
        clock.sleep(max(min(self._beat, self._changed) + FRAME - HEAD_START - clock.perf_counter(), 0))
        while not (shot := self._look()) and clock.perf_counter() - start < TURN:
            clock.sleep(FRAME if self.trouble else POLL)
        if clock.perf_counter() - self._changed > QUIET and not shot:
            self._proof = 0
        if self._proof < PROOF:
            self.trouble = Trouble.FROZEN if self._visible else Trouble.LOST
        else:
            self.trouble, self.detail = None, ""
        return None if self.trouble or not shot else shot._replace(frames=self._count(shot.grabbed))

    def _aim(self, profile: Profile) -> None:
        self._profile, self._rectifier = profile, profile.rectifier()
        self._area, self._visible = grab_area(profile), True

    def _look(self) -> Shot | None:
        began = self._clock.perf_counter()
        grab = self._grabber.grab(self._area)
        grabbed = self._clock.perf_counter()
        if grab.shape == self._grab.shape and np.array_equal(grab.view(np.uint32), self._grab.view(np.uint32)):
            return None
        self._grab, self._stirred = grab, grabbed
        frame = self._rectifier.frame(grab)
        self._visible = self._rectifier.found
        if not self._visible or np.array_equal(frame, self._frame):
            return None
        self._frame, self._changed, self._proof = frame, grabbed, self._proof + 1
        return Shot(frame, 1, began, grabbed)

    def _count(self, seen: float) -> int:
        """Frames since the last shot. A frame can be seen late but never early, so the beat follows the early ones."""
        frames = max(int((seen - self._beat) / FRAME + 0.25), 1)
        lateness = seen - self._beat - frames * FRAME
        self._beat += frames * FRAME + (0.05 if lateness > 0 else 0.5) * lateness
        return min(frames, LONGEST_PAUSE)

    def _search(self) -> None:
        if not (self.dark and self.moving):
            try:
                found = find_live_game(self._grabber, self._region, self.game).profile
                self._aim(self.profile.model_copy(update={"box": found.box, "scale": found.scale}))
                self._grab = np.zeros(0, np.uint8)
            except InputError as error:
                self.detail = str(error)
        self._searched = self._clock.perf_counter()
