"""What the viewer's keys control: how a game is shown, and where in a replay it is."""

from dataclasses import dataclass, replace

from ..game.world import FRAME_RATE
from ..play.emulators.replay import Moment, Replay
from ..play.loop import Match
from .camera import Camera

SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8)
SWITCHES = {"p": "paused", "f": "full_screen", "o": "overlays", "m": "muted", "h": "legend"}
# By pygame's names. On many keyboards + shares a key with =, and the keypad's have brackets.
SHIFTS = {"-": -1, "[-]": -1, "+": 1, "=": 1, "[+]": 1}
SHIFT = "shift+"  # before the name of a key that was pressed with it

KeyRow = tuple[tuple[str, str], ...]  # keys and their meanings, for the legend


@dataclass
class Controls:
    paused: bool = False
    full_screen: bool = False
    overlays: bool = True
    muted: bool = False
    legend: bool = True
    speed: float = 1
    steps: int = 0  # frames still to let through a pause
    cause: int = 0  # presses of C, which shows the whole map on the floor, and then each cause in turn

    def press(self, key: str) -> None:
        key = key.removeprefix(SHIFT)
        if key in ("escape", "q"):
            raise SystemExit(0)  # a quit that was asked for is no failure
        if key in SWITCHES:
            setattr(self, SWITCHES[key], not getattr(self, SWITCHES[key]))
        elif key in SHIFTS:
            self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + SHIFTS[key], 0), len(SPEEDS) - 1)]
        elif key == "c":
            self.cause += 1
        elif key == "n":
            self.steps += self.paused
            self.paused = True

    def cause_among(self, causes: list[str]) -> str | None:
        """Return the cause that the floor shows, or None for the whole map."""
        return [None, *causes][self.cause % (len(causes) + 1)]

    def holds_the_game(self) -> bool:
        """Tell whether to stay on this frame. Asking uses up a step."""
        stepping = self.steps > 0
        self.steps = max(self.steps - 1, 0)
        return self.paused and not stepping

    def status(self) -> str:
        states = (("paused", self.paused), (f"speed {self.speed:g}x", self.speed != 1), ("muted", self.muted))
        return ", ".join(words for words, holds in states if holds)


# Going about a replay: by frames, along its timeline, and from one death, catch or level to another.

WARM_UP = 8  # frames played before the one that is shown, for the agent's plan and for ghosts that flicker
LEAD_IN = {Moment.DEATH: 3 * FRAME_RATE, Moment.CATCH: FRAME_RATE, Moment.LEVEL: 0}  # frames
GRACE = FRAME_RATE  # within this time of a moment's start, a jump back goes to the moment before
SCOUTED_FRAMES = 30  # for each frame that is shown, which takes a few milliseconds


class Outline:
    """A replay's length and its moments. A second replay runs ahead to find those, so the window needn't wait."""

    def __init__(self, replay: Replay) -> None:
        self._scout = type(replay)(replace(replay.setup, sound=False), replay.recording)
        self._scout.start()
        self.length = replay.length
        self.moments = self._scout.moments

    def look_further(self) -> None:
        self._scout.seek(self._scout.frame + SCOUTED_FRAMES)


def go_to(match: Match, replay: Replay, frame: int, camera: Camera) -> None:
    """Move a replay to a frame. The camera sees the last frames on the way."""
    frame = min(max(frame, 1), replay.length)
    replay.seek(frame - WARM_UP)
    match.restart_at(replay.frame)
    while match.frames < frame and not match.ending():
        match.step([camera.shoot])


def frames_to_advise(filmed: range) -> range:
    return range(filmed.start - WARM_UP, filmed.stop)


def frame_of(replay: Replay, moment: Moment, origin: int, backward: bool) -> int:
    """Return where the lead-in to the next such moment starts, or to the one before. With none, return `origin`."""
    lead_in = LEAD_IN[moment]
    if backward:
        starts = [frame - lead_in for frame in replay.moments[moment]]
        first = 0 if moment == Moment.LEVEL else origin
        return max((start for start in starts if start < origin - GRACE), default=first)
    found = replay.next_moment(moment, origin + lead_in)
    return origin if found is None else found - lead_in
