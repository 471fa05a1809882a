"""Times the way from the game to the keys and back, from RAM and from the screen, on one running game."""

import os
import platform
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import cv2
import numpy as np

from ...bridge.ale_window import AleWindow
from ...bridge.mame_window import MameWindow
from ...game.direction import Direction
from ...perception.atari.grabs.scenery import PANEL_BOTTOM
from ...perception.reader import Reader
from ...play.loop import Match
from ...play.setup import Setup
from ...screen.emulator import WindowEmulator
from ...screen.feed import POLL, QUIET, TURN, Shot, Source, Trouble
from ...screen.key_delay import FRAME, DelayEstimate
from ...screen.key_trial import reverse_her
from ...screen.opening import WindowOptions, open_window_emulator
from ...screen.stopwatch import LEAST_SAMPLES, STAGES, TOTAL, percentiles, warm_up

STINT = 120  # frames of play; the sources take turns, so that a change in the machine's load falls on both
REVERSALS = 5  # after each stint
EXTRA_STINTS = 12  # at most, to see enough keys change for a p95

WAIT, MOTION = "wait", "key to motion"
ROWS = (WAIT, *STAGES, TOTAL, MOTION)


@dataclass
class Timing:
    """Of one source."""

    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # by stage
    frames: int = 0
    dropped: int = 0

    def as_dict(self) -> dict[str, Any]:
        stages = {stage: _figures(self.seconds[stage]) for stage in ROWS if self.seconds[stage]}
        return _figures(self.seconds[TOTAL]) | {"stages": stages, "frames": self.frames, "dropped": self.dropped}


class RamFeed:
    """The RAM of the game in the window, frame by frame. The keys still go through the desktop."""

    def __init__(self, window: AleWindow | MameWindow) -> None:
        self._window = window
        self._frame = int(window.newest()["frame"])
        self._changed = time.perf_counter()
        self.trouble: Trouble | None = None

    def next(self) -> Shot | None:
        start = time.perf_counter()
        while (began := time.perf_counter()) - start < TURN:
            slot = self._window.newest()
            if frames := int(slot["frame"]) - self._frame:
                self._frame, self._changed = self._frame + frames, began
                self.trouble = None
                return Shot(slot["ram"].copy(), frames, began, time.perf_counter())
            time.sleep(POLL)
        if began - self._changed > QUIET:
            self.trouble = Trouble.FROZEN
        return None


def measure(setup: Setup, options: WindowOptions, trials: int) -> dict[str, Timing]:
    """An emulator that shares its RAM gives "ram" and "screen"; any other, only the screen, under its own name."""
    for source in ("ram", "pixels"):
        warm_up(replace(setup, source=source))
    with open_window_emulator(options) as window:
        sources = {"ram": "ram", "screen": "pixels"} if window.own else {str(options.launch): "pixels"}
        timings = {name: Timing() for name in sources}
        delays = {name: DelayEstimate() for name in sources}
        window.start()
        for done in range(0, trials + EXTRA_STINTS * REVERSALS, REVERSALS):
            if done >= trials and all(len(each.seconds[TOTAL]) >= LEAST_SAMPLES[95] for each in timings.values()):
                break
            for name, source in sources.items():
                window.delay, window.source = delays[name], _feed(window, source)
                _play(window, replace(setup, source=source, max_frames=0), timings[name])
                window.source = _feed(window, source)
                responses = reverse_her(window, Reader(source, setup.game))
                wanted = min(REVERSALS, max(trials - done, 0))
                timings[name].seconds[MOTION] += [response.seconds for response in islice(responses, wanted)]
    return timings


def machine() -> dict[str, Any]:
    load = round(os.getloadavg()[0], 2) if hasattr(os, "getloadavg") else None
    return {"system": f"{platform.system()} {platform.machine()}", "cores": os.cpu_count(), "load": load}


def _feed(window: WindowEmulator, source: str) -> Source:
    window.hold(Direction.NONE)
    window.wait()  # the frames since the last stint are nobody's loss
    return RamFeed(window.own) if window.own and source == "ram" else window.feed


def _play(window: WindowEmulator, setup: Setup, timing: Timing) -> None:
    player = setup.player()
    match, last = Match(setup, 0, window, player), None
    stopwatch = window.stopwatches[-1]
    while stopwatch.in_play < STINT:
        before, seen = stopwatch.in_play, match.frames
        match.step()
        if match.frames > seen:
            shot = window.shot
            truth = _true_frame(window.own, shot) if isinstance(window.own, AleWindow) else None
            if stopwatch.in_play > before:
                frames = truth[0] - last[0] if truth and last else shot.frames
                timing.frames += frames
                timing.dropped += frames - 1
                timing.seconds[WAIT] += [max(shot.began - truth[1], 0)] if truth else []
            last = truth
        if player.seen and window.ending(player.seen):
            window.start()
            player.reset()
    for stage, seconds in stopwatch.seconds.items():
        timing.seconds[stage] += seconds


def _true_frame(window: AleWindow, shot: Shot) -> tuple[int, float] | None:
    """The number of the frame that was observed, and when it was emulated: of those made by then, the most alike."""
    kind = "ram" if shot.observation.ndim == 1 else "picture"
    newest = [index for index in np.argsort(-window.slots["time"]) if window.slots["time"][index] <= shot.grabbed]
    slot = min(
        (window.slots[index] for index in newest[:4]),
        key=lambda slot: cv2.norm(slot[kind][:PANEL_BOTTOM], shot.observation[:PANEL_BOTTOM], cv2.NORM_L1),
        default=None,
    )
    return None if slot is None else (int(slot["frame"]), float(slot["time"]))


def _figures(seconds: list[float]) -> dict[str, Any]:
    in_ms = percentiles(seconds)
    in_frames = {name.replace("ms", "frames"): ms and round(ms / 1000 / FRAME, 3) for name, ms in in_ms.items()}
    return in_ms | in_frames | {"samples": len(seconds)}
