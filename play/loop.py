"""The one loop: any player, on any emulator, before any spectators."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from threading import Event
from typing import Any

from ..bridge.signals import stop_requests
from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.platforms import part
from .emulators import EMULATORS, Emulator
from .outcome import Ending, Outcome
from .player import Player
from .setup import Setup

# Is shown the match after each frame, and may end it by raising.
Spectator = Callable[["Match"], None]


class Match:
    """One game, on an emulator that has started it. A replay has no player."""

    def __init__(self, setup: Setup, seed: int, emulator: Emulator, player: Player | None) -> None:
        self.setup, self.seed, self.emulator, self.player = setup, seed, emulator, player
        self.official = emulator.official(player)
        self.frames = 0
        self._observations: deque[Any] = deque(maxlen=setup.delay + 1)
        self._stick = Direction.NONE

    @property
    def state(self) -> GameState:
        """The truth, or on a screen what the player last saw. There is none before the first frame."""
        state = self.emulator.state or (self.player and self.player.seen)
        assert state
        return state

    def play(self, spectators: Sequence[Spectator] = ()) -> Outcome:
        """To the end. Asked to stop, it raises KeyboardInterrupt between two frames."""
        with stop_requests(Event()) as stop:
            while not self.ending():
                self.step(spectators)
                if stop.is_set():
                    raise KeyboardInterrupt
        return self.outcome()

    def step(self, spectators: Sequence[Spectator] = ()) -> None:
        emulator = self.emulator
        if (observation := emulator.observe()) is None:
            return
        self._observations.append(observation)
        if self.player and self.frames % self.setup.frame_skip == 0:
            self._stick = self.player.steer(self._observations[0], emulator.elapsed - 1)
        emulator.hold(self._stick)
        self.frames += emulator.elapsed
        self.official.watch()
        if self.player:
            self.player.ponder()
        for spectator in spectators:
            spectator(self)

    def ending(self) -> Ending | None:
        setup = self.setup
        if not self.frames and not self.emulator.state:
            return None
        if ending := self.emulator.ending(self.state):
            return ending
        if 0 < setup.max_frames <= self.frames:
            return Ending.FRAME_LIMIT
        return Ending.SCORE_LIMIT if 0 < setup.max_score <= self.state.score else None

    def outcome(self) -> Outcome:
        """As things stand."""
        state, frames = self.state, min(self.frames, self.setup.max_frames or self.frames)
        ending = self.ending() or Ending.INTERRUPTED
        return Outcome(self.seed, state.score, frames, state.levels_cleared, ending, **self.official.report())


def play_game(setup: Setup, seed: int, spectators: Sequence[Spectator] = (), given: Emulator | None = None) -> Outcome:
    """On the setup's emulator, unless one is given."""
    emulator = given or part(EMULATORS[setup.emulator])(setup)
    player = setup.player() if emulator.takes_input else None
    with closing(emulator):
        emulator.start(seed)
        return Match(setup, seed, emulator, player).play(spectators)
