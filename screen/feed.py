"""`Feed`: each new frame of the game's window as it appears, or else what is wrong with the window."""

import math
import time
from enum import StrEnum
from typing import NamedTuple, Protocol

import numpy as np

from ..bridge.grabber import Grabber, Image
from ..calibration.desktop import find_live_game, grab_area
from ..calibration.profile import Profile
from ..game.errors import InputError
from ..perception.rectifier import Rect
from ..perception.tracker.key_delay import FRAME

# All in seconds.
POLL = 0.001
HEAD_START = 0.004  # polling begins this long before the next frame is due
LONGEST_WAIT = 0.03  # in `next`, unless it is searching: less than a held key takes to repeat
STALL = 0.25  # with no new frame, after which keys come up
FREEZE = 0.6  # and after which the game is frozen. In the arcade's READY, only 1UP changes, every 0.264
SEARCH_EVERY = 0.3

FRAMES_TO_RESUME = 3  # new ones that show the game to be back; a "Paused" sign makes one
LONGEST_GAP = 180  # frames; the game itself holds still for less, so a longer gap isn't play

BRIGHT = 60  # of 255, in any channel
MOST_BRIGHT_SHARE = 0.1  # of a dark screen
DARKNESS_STRIDE = 4  # pixels between those sampled

# A frame can be seen late but never early, so the estimate of when frames appear follows the early ones.
EARLY_GAIN = 0.5
LATE_GAIN = 0.05
EARLIEST = 0.25  # of a frame: one that is seen this long before it is due still counts as that frame


class Trouble(StrEnum):
    """The reasons why no frames come, in words for the user."""

    LOST = "The game's maze is out of view: covered, moved or closed."
    FROZEN = "The game is paused or frozen, or this machine is too busy to run it."


class Clock(Protocol):
    """The `time` module, or a stand-in."""

    def perf_counter(self) -> float: ...
    def sleep(self, seconds: float, /) -> None: ...


class Shot(NamedTuple):
    """An observation, with its times by `perf_counter`."""

    observation: Image
    frames: int  # since the last shot
    began: float  # when its grab began
    grabbed: float  # the picture is of this moment: on Windows, a grab first waits for the monitor's refresh


class Source(Protocol):
    """A supplier of observations: a `Feed`, or the RAM when latency is measured."""

    trouble: Trouble | None
    stalled: bool  # no frame has come for `STALL`

    def next(self) -> Shot | None: ...


class Feed:
    """A window's frames. It grabs the window, and rectifies each grab that differs from the last."""

    def __init__(self, grabber: Grabber, profile: Profile, region: Rect | None = None, clock: Clock = time) -> None:
        self.game = profile.game
        self.trouble: Trouble | None = None
        self.stalled = False
        self.speed = 1.0  # the emulator's, by which time is counted as frames
        self.search_failure = ""  # why the last search didn't find the game
        self._grabber = grabber
        self._region = region
        self._clock = clock
        self._aim(profile)
        self._frame: Image | None = None
        self._frames_to_resume = 0
        now = clock.perf_counter()
        self._frame_shown_at = now  # an estimate, in step with the game's own frame rate
        self._frame_seen_at = now
        self._grab_changed_at = now
        self._searched_at = -math.inf
        self._dark_since = math.inf

    @property
    def profile(self) -> Profile:
        """The game's present place, with every colour learnt so far."""
        return self._profile.model_copy(update=self._rectifier.learnt)

    @property
    def picture(self) -> Image | None:
        """The frame that is on the screen, new or not. None if no maze is."""
        return self._frame if self._maze_in_view else None

    @property
    def dark(self) -> bool:
        """Whether the maze has given way to a screen that stays mostly black."""
        return self._seconds_since(self._dark_since) > STALL

    @property
    def moving(self) -> bool:
        """Whether anything is changing where the game was."""
        return self._seconds_since(self._grab_changed_at) < STALL

    def next(self) -> Shot | None:
        """Return the next frame, or None if it is slow to come or there is `trouble`."""
        if self.trouble == Trouble.LOST and self._seconds_since(self._searched_at) > SEARCH_EVERY:
            self._search()
        self._rectifier.study()
        shot = self._poll()
        self._judge_trouble()
        if self.trouble or not shot:
            return None
        return shot._replace(frames=self._count_frames(shot.grabbed))

    def stop_clock(self) -> None:
        """Count no frames for the time since the last one, as the game is known not to have run."""
        self._frame_shown_at = self._clock.perf_counter()

    def _seconds_since(self, moment: float) -> float:
        return self._clock.perf_counter() - moment

    def _aim(self, profile: Profile) -> None:
        self._profile = profile
        self._rectifier = profile.rectifier()
        self.area = grab_area(profile)
        self._maze_in_view = True
        self._grab = np.zeros(0, np.uint8)

    def _poll(self) -> Shot | None:
        """Sleep until the next frame is nearly due, and then grab until it shows or the time is up."""
        start = self._clock.perf_counter()
        due = min(self._frame_shown_at, self._frame_seen_at) + FRAME / max(self.speed, 1)
        self._clock.sleep(max(due - HEAD_START - start, 0))
        while not (shot := self._grab_new_frame()) and self._seconds_since(start) < LONGEST_WAIT:
            self._clock.sleep(FRAME if self.trouble else POLL)
        return shot

    def _grab_new_frame(self) -> Shot | None:
        began = self._clock.perf_counter()
        grab = self._grabber.grab(self.area)
        grabbed = self._clock.perf_counter()
        # Whole pixels compare faster than their bytes.
        if grab.shape == self._grab.shape and np.array_equal(grab.view(np.uint32), self._grab.view(np.uint32)):
            return None
        self._grab = grab
        self._grab_changed_at = grabbed
        frame = self._rectifier.frame(grab)
        self._maze_in_view = self._rectifier.found
        sample = grab[::DARKNESS_STRIDE, ::DARKNESS_STRIDE, :3]
        dark = not self._maze_in_view and np.mean(sample > BRIGHT) < MOST_BRIGHT_SHARE
        self._dark_since = min(self._dark_since, grabbed) if dark else math.inf
        if not self._maze_in_view or (self._frame is not None and np.array_equal(frame, self._frame)):
            return None
        self._frame = frame
        self._frame_seen_at = grabbed
        self._frames_to_resume = max(self._frames_to_resume - 1, 0)
        return Shot(frame, 1, began, grabbed)

    def _judge_trouble(self) -> None:
        waited = self._seconds_since(self._frame_seen_at)
        self.stalled = waited > STALL
        if waited > (FREEZE if self._maze_in_view else STALL):
            self._frames_to_resume = FRAMES_TO_RESUME
        if self._frames_to_resume:
            self.trouble = Trouble.FROZEN if self._maze_in_view else Trouble.LOST
        else:
            self.trouble = None
            self.search_failure = ""

    def _count_frames(self, seen_at: float) -> int:
        """Return how many frames the game has played since the last shot, by the clock."""
        frame = FRAME / self.speed
        elapsed = seen_at - self._frame_shown_at
        frames = max(int(elapsed / frame + EARLIEST), 1)
        lateness = elapsed - frames * frame
        gain = LATE_GAIN if lateness > 0 else EARLY_GAIN
        if frames > 1:
            gain = 0  # we were busy when it appeared, and to follow our own rhythm would make the count drift
        self._frame_shown_at += frames * frame + gain * lateness
        return min(frames, LONGEST_GAP)

    def _search(self) -> None:
        """Look for the game on every monitor, unless its window seems to be showing the title."""
        if not (self.dark and self.moving):
            try:
                found = find_live_game(self._grabber, self._region, self.game).profile
                self._aim(self.profile.model_copy(update={"box": found.box, "scale": found.scale}))
            except InputError as error:
                self.search_failure = str(error)
        self._searched_at = self._clock.perf_counter()
