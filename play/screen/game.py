"""One game in an emulator's window, and the sum of several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...game.direction import Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ..loop import Ending, Outcome, Setup
from .console import Console
from .feed import Shot
from .key_delay import DelayEstimate
from .pilot import TOTAL, Pilot, percentiles

Onlooker = Callable[[Shot, Pilot, Direction], None]


@dataclass
class ScreenOutcome(Outcome):
    """The score is the one read from the screen, and frames are counted by the clock. The seed is only a number."""

    intended_turns: int = 0
    missed_turns: int = 0
    frames_in_play: int = 0
    dropped_frames: int = 0
    grab_to_key: dict[str, float | None] = field(default_factory=dict)
    delay: int = 0  # frames, as last estimated


class Session:
    """Games one after another at one console, with a setup for pixels. What is learnt of the delay carries over."""

    def __init__(self, console: Console, setup: Setup) -> None:
        self._console, self._setup = console, setup
        self._delay = DelayEstimate(console.feed.profile.key_delay_ms)
        self._seconds: list[float] = []
        self.outcomes: list[ScreenOutcome] = []
        self.fault: InputError | None = None  # what cut the last game short, if not the user

    def play(self, number: int, onlookers: Sequence[Onlooker] = ()) -> ScreenOutcome:
        console, player = self._console, self._setup.player()
        console.start_game()
        pilot = Pilot(console, player, self._delay)
        try:
            while not (ending := self._ending(pilot.frames, player.seen)):
                if shot := console.look():
                    stick = pilot.answer(shot)
                    for onlooker in onlookers:
                        onlooker(shot, pilot, stick)
        except KeyboardInterrupt:
            ending = Ending.INTERRUPTED
        except InputError as error:
            ending, self.fault = Ending.INTERRUPTED, error
        finally:
            console.hold(Direction.NONE)
        outcome = ScreenOutcome(
            seed=number,
            score=player.seen.score if player.seen else 0,
            frames=min(pilot.frames, self._setup.max_frames or pilot.frames),
            levels=player.seen.levels_cleared if player.seen else 0,
            ending=ending,
            intended_turns=pilot.turns.intended,
            missed_turns=pilot.turns.missed,
            frames_in_play=pilot.in_play,
            dropped_frames=pilot.dropped,
            grab_to_key=percentiles(pilot.seconds[TOTAL]),
            delay=player.delay,
        )
        if ending != Ending.INTERRUPTED:
            self.outcomes.append(outcome)
            self._seconds += pilot.seconds[TOTAL]
        return outcome

    def totals(self) -> dict[str, Any]:
        """Over the finished games."""
        counts = ("intended_turns", "missed_turns", "frames_in_play", "dropped_frames")
        sums = {name: sum(getattr(outcome, name) for outcome in self.outcomes) for name in counts}
        return sums | {"grab_to_key": percentiles(self._seconds)}

    def _ending(self, frames: int, seen: GameState | None) -> Ending | None:
        setup = self._setup
        if seen and self._console.is_over(seen):
            return Ending.GAME_OVER
        if setup.max_frames and frames >= setup.max_frames:
            return Ending.FRAME_LIMIT
        return Ending.SCORE_LIMIT if seen and setup.max_score and seen.score >= setup.max_score else None
