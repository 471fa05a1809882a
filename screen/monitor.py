"""`GameMonitor`: measures an agent's play in a window: each stage's time, the frames dropped, and the keys' delay."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..game.direction import Direction
from ..game.state import Phase
from ..perception.tracker.key_delay import DelayEstimate
from ..play.player import Player
from .turns import TurnCounter
from .watchers import REPLACED, Watcher
from .window import GameWindow

STAGES = ("read", "perceive", "track", "decide", "send")
TOTAL = "read to key"
LEAST_SAMPLES = {50: 2, 95: 20, 99: 100}  # by percentile: with fewer, none would lie beyond it
# Of the frames in play. An idle machine drops under 1%, and one with every core overloaded up to half.
MOST_LOST_SHARE = 0.25
THINKING_TIME = 0.008  # seconds: half a frame, which leaves the rest for the next grab


class GameMonitor:
    """One game's figures. Only frames in play count, since in its pauses the game repeats pictures at no loss."""

    def __init__(self, window: GameWindow, player: Player, delay: DelayEstimate) -> None:
        self.frames_in_play = 0
        self.dropped_frames = 0
        self.frames_without_keys = 0
        self.seconds: dict[str, list[float]] = defaultdict(list)  # by stage
        self.turns = TurnCounter(window.feed.game)
        self._play_without_keys = 0  # frames in play, in which no key could be sent
        self._stick = Direction.NONE
        self._window = window
        self._player = player
        player.delay_estimate, player.delay = delay, delay.frames
        player.measures_delay = False  # it doesn't know which of its keys were sent, so `watch` tells it
        player.deadline = THINKING_TIME

    def watch(self, watcher: Watcher) -> None:
        """Take in the latest shot, once the player's answer to it has been sent."""
        window, player = self._window, self._player
        shot, seen, before = window.shot, player.seen, watcher.state
        assert seen and player.state
        moments = [shot.began, shot.grabbed, *player.marks, window.clock.perf_counter()]
        stick = Direction.NONE if window.gate.obstacle else window.stick
        without_keys = shot.frames if window.gate.obstacle else 0
        self.frames_without_keys += without_keys
        # After a long gap the reader may not know the phase, but points show that she was playing.
        if before and (seen.score > before.score or before.phase == seen.phase == Phase.PLAY):
            self.frames_in_play += shot.frames
            self.dropped_frames += shot.frames - 1
            self._play_without_keys += without_keys
            for stage, (start, end) in zip(STAGES, pairwise(moments), strict=True):
                if stick != self._stick or stage != "send":  # most frames send nothing
                    self.seconds[stage].append(end - start)
            if stick != self._stick:
                self.seconds[TOTAL].append(moments[-1] - moments[0])
        self._stick = stick
        watcher.check(seen, stick)
        self.turns.watch(seen, player.state, stick, shot.frames)
        player.measure_delay(seen, stick, shot.frames)

    def why_void(self, watcher: Watcher) -> str | None:
        """Return why the score says nothing about the agent, if that is so."""
        if watcher.before_absence:
            return REPLACED
        if void := self._window.timeline.void:
            return void
        if self._play_without_keys > MOST_LOST_SHARE * self.frames_in_play:
            return (
                f"No keys could be sent in {self._play_without_keys:,} of {self.frames_in_play:,} frames in play. "
                "Leave the focus and the keyboard to the game's window."
            )
        return starvation(self.dropped_frames, self.frames_in_play)


def handling(games: Sequence[GameMonitor]) -> dict[str, Any]:
    """Return how well these games were steered in real time, in total, as JSON values."""
    return {
        "intended_turns": sum(game.turns.intended for game in games),
        "missed_turns": sum(game.turns.missed for game in games),
        "frames_in_play": sum(game.frames_in_play for game in games),
        "dropped_frames": sum(game.dropped_frames for game in games),
        "frames_without_keys": sum(game.frames_without_keys for game in games),
        "grab_to_key": percentiles([seconds for game in games for seconds in game.seconds[TOTAL]]),
    }


def starvation(dropped: int, frames: int) -> str | None:
    """Return why figures from these frames are void, if too many were dropped."""
    if dropped <= MOST_LOST_SHARE * frames:
        return None
    return (
        f"{dropped:,} of {frames:,} frames in play were dropped: this machine was too busy, or the game out of view. "
        "Close other programs or make the window smaller, and run again."
    )


def percentiles(seconds: Sequence[float]) -> dict[str, float | None]:
    """Return p50, p95 and p99 in milliseconds, as JSON values. One with too few samples is None."""
    return {
        f"p{rank}_ms": round(1000 * float(np.percentile(seconds, rank)), 3) if len(seconds) >= least else None
        for rank, least in LEAST_SAMPLES.items()
    }
