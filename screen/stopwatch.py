"""`Stopwatch`: times each stage from a grab to its key, and counts the frames that go by unseen."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.state import Phase
from .feed import Shot

STAGES = ("read", "perceive", "track", "decide", "send")
TOTAL = "read to key"
LEAST_SAMPLES = {50: 2, 95: 20, 99: 100}  # by percentile: with fewer, none would lie beyond it
# Of the frames in play. An idle machine drops under 1%, and one with every core overloaded up to half.
MOST_LOST_SHARE = 0.25


class Stopwatch:
    """Only frames in play count. In its pauses the game repeats pictures, which is no loss."""

    def __init__(self) -> None:
        self.frames_in_play = 0
        self.dropped_frames = 0
        self.seconds: dict[str, list[float]] = defaultdict(list)  # by stage
        self._phase = Phase.INTRO
        self._score: int | None = None
        self._stick = Direction.NONE

    def record(self, shot: Shot, seen: GameState, stick: Direction, stage_ends: Sequence[float]) -> None:
        """`seen` was read from `shot`, and answered with `stick`. `stage_ends` are those of the stages after read."""
        # After a long gap the reader may not know the phase, but points show that she was playing.
        scored = self._score is not None and seen.score > self._score
        if scored or self._phase == seen.phase == Phase.PLAY:
            self.frames_in_play += shot.frames
            self.dropped_frames += shot.frames - 1
            self._time([shot.began, shot.grabbed, *stage_ends], key_changed=stick != self._stick)
        self._phase = seen.phase
        self._score = seen.score
        self._stick = stick

    def _time(self, moments: list[float], key_changed: bool) -> None:
        for stage, (start, end) in zip(STAGES, pairwise(moments), strict=True):
            if key_changed or stage != "send":  # most frames send nothing
                self.seconds[stage].append(end - start)
        if key_changed:
            self.seconds[TOTAL].append(moments[-1] - moments[0])


def starvation(dropped: int, frames: int) -> str | None:
    """Why figures from these frames are void, if they are."""
    if dropped <= MOST_LOST_SHARE * frames:
        return None
    return (
        f"{dropped:,} of {frames:,} frames in play were dropped: this machine was too busy, or the game out of view. "
        "Close other programs or make the window smaller, and run again."
    )


def percentiles(seconds: Sequence[float]) -> dict[str, float | None]:
    """In milliseconds, as JSON values. Those for which there are too few samples are None."""
    return {
        f"p{rank}_ms": round(1000 * float(np.percentile(seconds, rank)), 3) if len(seconds) >= least else None
        for rank, least in LEAST_SAMPLES.items()
    }
