"""Games one after another in an emulator's window."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...game.direction import Direction
from ..emulators.window import Say, WindowEmulator, WindowOptions, open_window_emulator
from ..loop import Match, Spectator
from ..outcome import Outcome
from ..setup import Setup
from .key_delay import DelayEstimate
from .stopwatch import Stopwatch, warm_up


class Session:
    """What is learnt of the delay carries over from game to game."""

    def __init__(self, window: WindowEmulator) -> None:
        self._window, self._delay = window, DelayEstimate(window.feed.profile.key_delay_ms)
        self.stopwatches: list[Stopwatch] = []  # of the finished games

    def play_game(self, setup: Setup, seed: int, spectators: Sequence[Spectator] = ()) -> Outcome:
        match = Match(setup, seed, self._window, setup.player())
        stopwatch = Stopwatch(match, self._window, self._delay)
        self._window.start(seed)
        try:
            outcome = match.play([stopwatch, *spectators])
        finally:
            self._window.hold(Direction.NONE)
        self.stopwatches.append(stopwatch)
        return outcome


@contextmanager
def open_session(setup: Setup, options: WindowOptions, say: Say) -> Iterator[Session]:
    warm_up(setup)
    with open_window_emulator(options, say) as window:
        say(f"Found the game. Press {options.keys.stop.upper()} to stop.")
        yield Session(window)
