"""Measures play in a window, frame by frame: how long each stage takes, the frames dropped, and the keys' delay."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.state import Phase
from ..perception.tracker.key_delay import DelayEstimate, Reversals
from ..play.player import Player
from .feed import Shot
from .turns import TurnCounter
from .watchers import REPLACED, Debounced, Watchdog
from .window import GameWindow

# `Stopwatch`: times each stage from a grab to its key, and counts the frames that go by unseen.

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


# `GameMonitor`: follows each frame of a game in a window, in place of the referee who would read its RAM.

THINKING_TIME = 0.008  # seconds: half a frame, which leaves the rest for the next grab


class GameMonitor:
    """Keeps the game's figures, and keeps the player's `delay` at what her responses to keys show."""

    def __init__(self, window: GameWindow, player: Player, delay: DelayEstimate) -> None:
        self.stopwatch = Stopwatch()
        self.turns = TurnCounter(window.feed.game)
        self.frames_without_keys = 0
        self._play_without_keys = 0  # those of them in which she could move
        self._window = window
        self._player = player
        self._delay = delay
        self._reversals = Reversals()
        self._watchdog = Watchdog(window)
        self._levels_cleared = Debounced(0)
        player.delay = delay.frames
        player.measures_delay = False  # it doesn't know which of its keys were sent
        player.deadline = THINKING_TIME

    def watch(self) -> None:
        """Takes in the latest shot, once the player's answer to it has been sent."""
        window = self._window
        sent_at = window.clock.perf_counter()
        player = self._player
        shot = window.shot
        assert player.seen and player.state
        stick = Direction.NONE if window.gate.obstacle else window.stick
        played_before = self.stopwatch.frames_in_play
        self.stopwatch.record(shot, player.seen, stick, [*player.marks, sent_at])
        if window.gate.obstacle:
            self.frames_without_keys += shot.frames
            self._play_without_keys += self.stopwatch.frames_in_play - played_before
        self._levels_cleared.update(player.seen.levels_cleared, shot.grabbed)
        self._watchdog.check(shot, player.seen, stick, self._levels_cleared.value)
        self.turns.watch(player.seen, player.state, stick, shot.frames)
        if response := self._reversals.seen(player.seen, shot.frames, shot.grabbed):
            self._delay.add(response)
            player.delay = self._delay.frames
        self._reversals.sent(stick, player.seen, sent_at)

    def report(self) -> dict[str, Any]:
        """Its fields of the `Outcome`."""
        own = {"delay": self._player.delay, "void": self._why_void()}
        return {"levels": self._levels_cleared.value, "handling": handling([self]) | own}

    def _why_void(self) -> str | None:
        """Why the score says nothing about the agent, if that is so."""
        frames = self.stopwatch.frames_in_play
        if self._watchdog.suspects_another_game:
            return REPLACED
        if void := self._window.timeline.void:
            return void
        if self._play_without_keys > MOST_LOST_SHARE * frames:
            return (
                f"No keys could be sent in {self._play_without_keys:,} of {frames:,} frames in play. "
                "Leave the focus and the keyboard to the game's window."
            )
        return starvation(self.stopwatch.dropped_frames, frames)


def handling(games: Sequence[GameMonitor]) -> dict[str, Any]:
    """How well these games were steered in real time, in total, as JSON values."""
    return {
        "intended_turns": sum(game.turns.intended for game in games),
        "missed_turns": sum(game.turns.missed for game in games),
        "frames_in_play": sum(game.stopwatch.frames_in_play for game in games),
        "dropped_frames": sum(game.stopwatch.dropped_frames for game in games),
        "frames_without_keys": sum(game.frames_without_keys for game in games),
        "grab_to_key": percentiles([seconds for game in games for seconds in game.stopwatch.seconds[TOTAL]]),
    }
