"""`GameMonitor`: follows each frame of a game in a window, in place of the referee who would read its RAM."""

from collections.abc import Sequence
from typing import Any

from ..game.direction import Direction
from ..perception.key_delay import DelayEstimate, Reversals
from ..play.player import Player
from .debounce import Debounced
from .stopwatch import MOST_LOST_SHARE, TOTAL, Stopwatch, percentiles, starvation
from .turns import TurnCounter
from .watchdog import REPLACED, Watchdog
from .window import GameWindow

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
