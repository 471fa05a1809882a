"""Timing of the loop from the game to the keys and back, from RAM and from the screen, on one running game."""

import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import fmean
from typing import Any, NamedTuple

import cv2
import numpy as np

from ...bridge.ale_window import AleWindow
from ...bridge.emulators import OUR_WINDOW, KnownEmulator
from ...bridge.grabber import Area
from ...bridge.mame import MameWindow
from ...game.direction import Direction
from ...game.world import FRAME_RATE
from ...perception.atari.rectifier.scenery import PANEL_BOTTOM
from ...perception.reader import Reader
from ...perception.tracker.key_delay import DelayEstimate
from ...play.emulators import new_player
from ...play.loop import Match
from ...play.setup import Setup
from ...screen.emulator import WindowEmulator, warm_up
from ...screen.feed import FREEZE, LONGEST_WAIT, POLL, STALL, Shot, Trouble
from ...screen.key_trial import reverse_her
from ...screen.monitor import LEAST_SAMPLES, STAGES, TOTAL, percentiles, starvation
from ...screen.opening import WindowOptions, open_game_window
from ...screen.window import GameWindow
from ..statistics import unpaired_ci95

# The sources take turns, so that a change in the machine's load falls on both.
FRAMES_A_TURN = 120  # that the agent plays
REVERSALS_A_TURN = 5  # that are timed after that
MOST_EXTRA_TURNS = 12  # to see enough keys change for a p95
LIKELY_FRAMES = 4  # a grab is taken to show one of this many latest frames

OPEN_EMULATOR = "window"  # the source's name for one that we did not launch

WAIT = "wait"
MOTION = "key to motion"
ALL_STAGES = (WAIT, *STAGES, TOTAL, MOTION)
LOOP = (*STAGES, MOTION)  # from a read or a grab to the one that shows her answer
TRIMMED = 0.1  # the share of times that a mean leaves out at each end


@dataclass
class Timing:
    """The times measured for one source."""

    name: str  # for people
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # by stage
    frames: int = 0
    dropped: int = 0
    area: Area | None = None  # where its game was on the desktop

    @property
    def void(self) -> str | None:
        """Say why these times tell nothing of the source, if that is so."""
        return starvation(self.dropped, self.frames)

    @property
    def label(self) -> str:
        """Return the name for tables and plots, which must show by themselves that a source is void."""
        return f"{self.name} (void)" if self.void else self.name

    @property
    def loop_ms(self) -> float | None:
        """Return the sum of the stages' means, if they are sound."""
        means = [mean for stage in LOOP if (mean := self.mean_ms(stage)) is not None]
        return None if self.void or len(means) < len(LOOP) else sum(means)

    def mean_ms(self, stage: str) -> float | None:
        return _trimmed_mean_ms(self.seconds[stage])

    def as_dict(self) -> dict[str, Any]:
        stages = {stage: _figures(self.seconds[stage]) for stage in ALL_STAGES if self.seconds[stage]}
        counts = {
            "name": self.name,
            "loop_ms": self.loop_ms,
            "frames": self.frames,
            "dropped": self.dropped,
            "void": self.void,
        }
        return _figures(self.seconds[TOTAL]) | {"stages": stages} | counts


class RamFeed:
    """The RAM of the game in the window, frame by frame, in place of a `Feed`. Keys still go through the desktop."""

    def __init__(self, shared: AleWindow | MameWindow) -> None:
        self.trouble: Trouble | None = None
        self.stalled = False
        self._shared = shared
        self._frame = int(shared.newest()["frame"])
        self._frame_seen_at = time.perf_counter()

    def next(self) -> Shot | None:
        shot = self._poll()
        waited = time.perf_counter() - self._frame_seen_at
        self.stalled = waited > STALL
        self.trouble = Trouble.FROZEN if waited > FREEZE else None
        return shot

    def _poll(self) -> Shot | None:
        deadline = time.perf_counter() + LONGEST_WAIT
        while (began := time.perf_counter()) < deadline:
            slot = self._shared.newest()
            if frames := int(slot["frame"]) - self._frame:
                self._frame += frames
                self._frame_seen_at = began
                return Shot(slot["ram"].copy(), frames, began, time.perf_counter())
            time.sleep(POLL)
        return None


class _TrueFrame(NamedTuple):
    number: int
    emulated_at: float


def measure(setup: Setup, options: WindowOptions, trials: int) -> dict[str, Timing]:
    """Time one window. One that shares its RAM gives "ram" and "screen", and any other one source of its own name."""
    for source in ("ram", "pixels"):
        warm_up(replace(setup, source=source))
    with open_game_window(options) as window:
        sources = (
            {"ram": "ram", "screen": "pixels"} if window.shared_ram else {options.launch or OPEN_EMULATOR: "pixels"}
        )
        timings = {
            name: Timing("RAM" if name == "ram" else name_of(window.known), area=window.feed.area) for name in sources
        }
        delays = {name: DelayEstimate.in_real_time() for name in sources}
        emulator = WindowEmulator(setup, window)
        emulator.start()
        for timed in range(0, trials + MOST_EXTRA_TURNS * REVERSALS_A_TURN, REVERSALS_A_TURN):
            enough_keys = all(len(timing.seconds[TOTAL]) >= LEAST_SAMPLES[95] for timing in timings.values())
            if timed >= trials and enough_keys:
                break
            reversals = min(REVERSALS_A_TURN, max(trials - timed, 0))
            for name, source in sources.items():
                emulator.delay = delays[name]
                _time_play(emulator, replace(setup, source=source, max_frames=0), timings[name])
                timings[name].seconds[MOTION] += _time_reversals(window, source, reversals)
    return timings


def name_of(emulator: KnownEmulator | None) -> str:
    if emulator == OUR_WINDOW:
        return "wakka's window"
    return emulator.name if emulator else "your emulator"


def _switch_to(window: GameWindow, source: str) -> None:
    """Read from this source now. Skip to the present, or the other's turn would count as dropped frames."""
    window.hold(Direction.NONE)
    while not window.look(window.feed):
        pass
    window.source = RamFeed(window.shared_ram) if window.shared_ram and source == "ram" else window.feed


def _time_reversals(window: GameWindow, source: str, count: int) -> list[float]:
    _switch_to(window, source)
    responses = reverse_her(window, Reader(source, window.feed.game))
    return [response.seconds for response in islice(responses, count)]


def _time_play(emulator: WindowEmulator, setup: Setup, timing: Timing) -> None:
    """Let the agent play for one turn, and add what was measured to `timing`."""
    window = emulator.window
    _switch_to(window, setup.source)
    player = new_player(setup)
    match = Match(setup, 0, emulator, player)
    monitor = emulator.monitors[-1]
    last = None
    while monitor.frames_in_play < FRAMES_A_TURN:
        frames_before = match.frames
        played_before = monitor.frames_in_play
        match.step()
        if match.frames > frames_before:
            true = _true_frame(window)
            if monitor.frames_in_play > played_before:
                _count_frame(timing, window.shot, true, last)
            last = true
        if player.seen and emulator.ending(player.seen):
            emulator.start()
            player.reset()
    for stage, seconds in monitor.seconds.items():
        timing.seconds[stage] += seconds


def _count_frame(timing: Timing, shot: Shot, true: _TrueFrame | None, last: _TrueFrame | None) -> None:
    """Count the frames since the last shot: by the emulator's own numbers if they are known, or else by the clock."""
    frames = true.number - last.number if true and last else shot.frames
    timing.frames += frames
    timing.dropped += frames - 1
    if true:
        timing.seconds[WAIT].append(max(shot.began - true.emulated_at, 0))


def _true_frame(window: GameWindow) -> _TrueFrame | None:
    """Return the frame that the latest shot shows: the most alike of those emulated by then. Only our window tells."""
    if not isinstance(window.shared_ram, AleWindow):
        return None
    shot = window.shot
    slots = window.shared_ram.slots
    kind = "picture" if window.source is window.feed else "ram"
    newest_first = [index for index in np.argsort(-slots["time"]) if slots["time"][index] <= shot.grabbed]

    def difference(slot: Any) -> float:
        return cv2.norm(slot[kind][:PANEL_BOTTOM], shot.observation[:PANEL_BOTTOM], cv2.NORM_L1)

    slot = min((slots[index] for index in newest_first[:LIKELY_FRAMES]), key=difference, default=None)
    return None if slot is None else _TrueFrame(int(slot["frame"]), float(slot["time"]))


def in_frames(milliseconds: float) -> float:
    return milliseconds / 1000 * FRAME_RATE


def margin_between(one: Timing, other: Timing) -> float | None:
    """Return half the 95% interval of two loops' difference, in ms. Key to motion has nearly all of their spread.

    A trimmed mean's error is that of the times with their ends pulled in, over the share that it keeps (Yuen's method).
    """
    samples = [timing.seconds[MOTION] for timing in (one, other)]
    interval = unpaired_ci95(*(np.clip(each, _kept(each)[0], _kept(each)[-1]).tolist() for each in samples))
    return 1000 * (interval[1] - interval[0]) / 2 / (1 - 2 * TRIMMED) if interval else None


def _kept(seconds: list[float]) -> list[float]:
    cut = int(TRIMMED * len(seconds))
    return sorted(seconds)[cut : len(seconds) - cut]


def _trimmed_mean_ms(seconds: list[float]) -> float | None:
    """Return the trimmed mean. A key acts after a whole number of frames, so a median would jump from run to run."""
    return round(1000 * fmean(_kept(seconds)), 3) if len(seconds) >= LEAST_SAMPLES[50] else None


def _figures(seconds: list[float]) -> dict[str, Any]:
    """Return the mean and the percentiles, in milliseconds and in frames, as JSON values."""
    in_ms = {"mean_ms": _trimmed_mean_ms(seconds)} | percentiles(seconds)
    frames = {name.replace("ms", "frames"): ms and round(in_frames(ms), 3) for name, ms in in_ms.items()}
    return in_ms | frames | {"samples": len(seconds)}
