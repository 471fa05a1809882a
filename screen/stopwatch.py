"""`Stopwatch`: times a game in a window, and keeps the player's idea of the delay true."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ..game.direction import Direction
from ..game.state import Phase
from ..perception.reader import Reader
from ..play.player import Player
from ..play.setup import Setup
from .key_delay import Reversals
from .turns import Turns

if TYPE_CHECKING:
    from .emulator import WindowEmulator

STAGES = ("read", "perceive", "track", "decide", "send")
TOTAL = "read to key"
LEAST_SAMPLES = {50: 2, 95: 20, 99: 100}  # by percentile: with fewer, none would lie beyond it
THINKING_TIME = 0.008  # seconds: half a frame, which leaves the rest for the next grab


class Stopwatch:
    def __init__(self, window: "WindowEmulator", player: Player) -> None:
        self._window, self._player, self._delay = window, player, window.delay
        self._stick, self._was_playing = window.stick, False
        self._reversals = Reversals()
        self.turns = Turns()
        self.in_play = self.dropped = 0  # frames; in its pauses the game repeats pictures, which is no loss
        self.without_keys = 0
        self.seconds: dict[str, list[float]] = defaultdict(list)  # by stage
        player.delay = self._delay.frames
        player.deadline = THINKING_TIME

    def report(self) -> dict[str, Any]:
        return {"handling": handling([self]) | {"delay": self._player.delay}}

    def watch(self) -> None:
        sent = self._window.clock.perf_counter()
        player, shot, stick = self._player, self._window.shot, self._window.stick
        assert player.seen and player.state
        if self._window.controls.obstacle:
            stick = Direction.NONE
            self.without_keys += shot.frames
        self._window.watchdog.check(shot, player.seen, stick)
        changed, self._stick = stick != self._stick, stick
        was_playing, self._was_playing = self._was_playing, player.seen.phase == Phase.PLAY
        self.turns.watch(player.seen, player.state, stick, shot.frames)
        if response := self._reversals.seen(player.seen, shot.frames, shot.grabbed):
            self._delay.add(response)
            player.delay = self._delay.frames
        self._reversals.sent(stick, player.seen, sent)
        if was_playing and self._was_playing:
            self.in_play += shot.frames
            self.dropped += shot.frames - 1
            marks = (shot.began, shot.grabbed, *player.marks, sent)
            laps = dict(zip(STAGES, np.diff(marks).tolist(), strict=True)) | {TOTAL: sent - shot.began}
            for stage, seconds in laps.items():
                if changed or stage not in ("send", TOTAL):  # most frames send nothing
                    self.seconds[stage].append(seconds)


def handling(games: Sequence[Stopwatch]) -> dict[str, Any]:
    return {
        "intended_turns": sum(game.turns.intended for game in games),
        "missed_turns": sum(game.turns.missed for game in games),
        "frames_in_play": sum(game.in_play for game in games),
        "dropped_frames": sum(game.dropped for game in games),
        "frames_without_keys": sum(game.without_keys for game in games),
        "grab_to_key": percentiles([seconds for game in games for seconds in game.seconds[TOTAL]]),
    }


def warm_up(setup: Setup) -> None:
    """Compiles or loads a player's kernels, for which a running game wouldn't wait."""
    blank = np.zeros(Reader(setup.source, setup.game).shape, np.uint8)
    player = replace(setup, delay=1).player()
    for dropped in (0, 1):
        player.steer(blank, dropped)


def percentiles(seconds: Sequence[float]) -> dict[str, float | None]:
    return {
        f"p{rank}_ms": round(1000 * float(np.percentile(seconds, rank)), 3) if len(seconds) >= least else None
        for rank, least in LEAST_SAMPLES.items()
    }
