"""Going about a replay: by frames, along its timeline, and from one death, catch or level to another."""

from dataclasses import replace

from ..play.emulators.replay import Moment, Replay
from ..play.loop import Match
from .scene import FRAME_RATE, Camera

WARM_UP = 8  # frames played before the one that is shown, for the agent's plan and for ghosts that flicker
LEAD_IN = {Moment.DEATH: 3 * FRAME_RATE, Moment.CATCH: FRAME_RATE, Moment.LEVEL: 0}  # frames
GRACE = FRAME_RATE  # so soon after a jump, a jump back goes to the moment before
SCOUTED_FRAMES = 30  # for each that is shown, which takes a few milliseconds


class Timeline:
    """A replay's length and its moments. A second replay runs ahead to find those, so the window needn't wait."""

    def __init__(self, replay: Replay) -> None:
        self._scout = type(replay)(replace(replay.setup, sound=False), replay.recording)
        self._scout.start()
        self.length = replay.length
        self.moments = self._scout.moments

    def look_further(self) -> None:
        self._scout.seek(self._scout.frame + SCOUTED_FRAMES)


def go_to(match: Match, replay: Replay, frame: int, camera: Camera) -> None:
    """The camera sees the last frames on the way."""
    frame = min(max(frame, 1), replay.length)
    replay.seek(frame - WARM_UP)
    match.restart_at(replay.frame)
    while match.frames < frame and not match.ending():
        match.step([camera.shoot])


def frames_to_advise(filmed: range) -> range:
    return range(filmed.start - WARM_UP, filmed.stop)


def frame_of(replay: Replay, moment: Moment, origin: int, backward: bool) -> int:
    """Where the lead-in to the next such moment starts, or to the one before. Without any, it is `origin`."""
    lead_in = LEAD_IN[moment]
    if backward:
        starts = [frame - lead_in for frame in replay.moments[moment]]
        first = 0 if moment == Moment.LEVEL else origin
        return max((start for start in starts if start < origin - GRACE), default=first)
    found = replay.next_moment(moment, origin + lead_in)
    return origin if found is None else found - lead_in
