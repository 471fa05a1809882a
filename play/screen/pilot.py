"""`Pilot`: a `Player` at a console, with a stopwatch."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...agents.lookahead import Lookahead
from ...game.direction import Direction
from ...game.state import Phase
from ...perception.atari.ram import RAM_SHAPE
from ...perception.grabs.scenery import BLANK_FRAME
from ...perception.tracker import MAX_DELAY
from ..loop import Setup
from ..player import Player
from .console import Console
from .feed import Shot
from .key_delay import DelayEstimate, Reversals
from .turns import Turns

STAGES = ("read", "perceive", "track", "decide", "send")
TOTAL = "read to key"
THINKING_TIME = 0.008  # seconds: half a frame, which leaves the rest for the grab and the key


class Pilot:
    def __init__(self, console: Console, player: Player, delay: DelayEstimate) -> None:
        self._console, self.player, self._delay = console, player, delay
        self._reversals = Reversals()
        self.turns = Turns()
        self.frames = 0
        self.in_play = self.dropped = 0  # frames; in its pauses the game repeats pictures, which is no loss
        self.seconds: dict[str, list[float]] = defaultdict(list)  # by stage
        player.delay = delay.frames
        if isinstance(player.agent, Lookahead):
            player.agent.deadline = THINKING_TIME

    def answer(self, shot: Shot) -> Direction:
        console, player, now = self._console, self.player, self._console.clock.perf_counter
        was_playing = player.seen is not None and player.seen.phase == Phase.PLAY
        stick = player.steer(shot.observation, min(shot.frames - 1, MAX_DELAY))
        decided, changed = now(), stick != console.stick
        console.hold(stick)
        sent = now()

        # The key is on its way, so there is time for the books.
        assert player.seen and player.state
        self.frames += shot.frames
        self.turns.watch(player.seen, player.state, stick, shot.frames)
        if response := self._reversals.seen(player.seen, shot.frames, shot.grabbed):
            self._delay.add(response)
            player.delay = self._delay.frames
        self._reversals.sent(stick, player.seen, sent)
        if was_playing and player.seen.phase == Phase.PLAY:
            self.in_play += shot.frames
            self.dropped += shot.frames - 1
            marks = (shot.began, shot.grabbed, *player.marks, decided, sent)
            laps = dict(zip(STAGES, np.diff(marks).tolist(), strict=True)) | {TOTAL: sent - shot.began}
            for stage, seconds in laps.items():
                if changed or stage not in ("send", TOTAL):  # most frames send nothing
                    self.seconds[stage].append(seconds)
        return stick


def warm_up(setup: Setup) -> None:
    """Compiles or loads a player's kernels, for which a running game wouldn't wait."""
    blank = np.zeros(RAM_SHAPE, np.uint8) if setup.source == "ram" else BLANK_FRAME
    player = replace(setup, delay=1).player()
    for dropped in (0, 1):
        player.steer(blank, dropped)


def percentiles(seconds: Sequence[float]) -> dict[str, float | None]:
    return {
        f"p{rank}_ms": round(1000 * float(np.percentile(seconds, rank)), 3) if len(seconds) else None
        for rank in (50, 95, 99)
    }
