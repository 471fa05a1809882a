"""A game in a window as an `Emulator` in real time: played by the agent, or by a person while wakka only watches."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from typing import Any, Self

import numpy as np

from ..agents.agent import MapAgent
from ..bridge.ale import load_rom
from ..bridge.emulators import EmulatorClosed
from ..bridge.grabber import Area, Image
from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.platforms import platform_named
from ..perception.reader import Reader
from ..perception.rectifier import GAMES
from ..perception.tracker.key_delay import DelayEstimate
from ..play.emulators import Emulator, new_player
from ..play.outcome import Ending, Protocol
from ..play.player import Player
from ..play.setup import Setup
from ..play.starting import View
from ..support.progress import notes
from .monitor import GameMonitor, handling
from .opening import WindowOptions, open_game_window
from .starting import first_moves, start_game
from .watchers import Watcher
from .window import GameWindow


class WindowEmulator(Emulator):
    """A window in which the agent plays any number of games, one after another. Get one from `open`."""

    games = GAMES
    sources = ("pixels",)
    honours = ("mode", "rom")  # through the options with which it is opened
    real_time = True

    def __init__(self, setup: Setup, window: GameWindow) -> None:
        super().__init__(setup)
        self.window = window
        least_delay = window.known.least_delay if window.known else 0
        self.delay = DelayEstimate.in_real_time(window.feed.profile.key_delay_ms, least_delay)  # for all its games
        self.monitors: list[GameMonitor] = []  # one a game
        self._watcher = Watcher(window)
        self._first_moves: list[Direction] = []

    @classmethod
    def promised(cls, asked: Protocol) -> Protocol:
        """Blank the settings that the window's emulator has of its own, and the delay, which is measured later."""
        return replace(asked, source="screen", mode=None, level=None, sticky=None, delay=None)

    @classmethod
    @contextmanager
    def open(cls, setup: Setup, options: WindowOptions | None = None) -> Iterator[Self]:
        """Find or launch the window. All that this starts ends with the block."""
        if cls.obeys:
            warm_up(setup)
        options = options or WindowOptions(game=setup.game)
        with open_game_window(replace(options, sends_keys=cls.obeys)) as window:
            yield cls(setup, window)

    def start(self, seed: int = 0) -> None:
        start_game(self.window)
        self._watcher = Watcher(self.window)
        # On the board, the moment of the coin already changes the ghosts' random turns.
        self._first_moves = [] if self.window.coin_operated else first_moves(seed)

    def observe(self) -> Image | None:
        if not (shot := self.window.look()):
            return None
        self.elapsed = shot.frames
        return shot.observation

    def hold(self, stick: Direction) -> None:
        played = self.monitors[-1].frames_in_play
        self.stick = self._first_moves[played] if played < len(self._first_moves) else stick
        self.window.hold(self.stick)

    def open_books(self, player: Player | None = None) -> None:
        assert player
        self._watcher = Watcher(self.window)
        self.monitors.append(GameMonitor(self.window, player, self.delay))

    def book_frame(self) -> None:
        self.monitors[-1].watch(self._watcher)

    def booked(self) -> dict[str, Any]:
        figures = handling(self.monitors[-1:])
        own = {"delay": self.delay.frames, "void": self.monitors[-1].why_void(self._watcher)}
        return {"levels": self._watcher.levels_cleared.value, "handling": figures | own}

    def played(self, promised: Protocol) -> Protocol:
        timeline = self.window.timeline
        return replace(promised, speed=timeline.speed, jumps=tuple(timeline.jumps))

    def area(self) -> Area:
        return self.window.feed.area

    def picture(self) -> Image:
        return self.window.shot.observation

    def ending(self, state: GameState) -> Ending | None:
        return self._watcher.ending()

    def close(self) -> None:
        self.window.hold(Direction.NONE)

    def totals(self, games: int) -> dict[str, Any]:
        """Return the handling of the first `games` games, in total."""
        return handling(self.monitors[:games])


def warm_up(setup: Setup) -> None:
    """Compile or load a player's kernels, for which a running game wouldn't wait."""
    observation = np.zeros(Reader(setup.source, setup.game).shape, np.uint8)
    if setup.source == "ram" and platform_named(setup.game).in_ale:
        observation = load_rom().getRAM()  # blank RAM would be refused as another game's
    player = new_player(replace(setup, delay=1))
    for dropped in (0, 1):
        player.steer(observation, dropped)
    if isinstance(player.agent, MapAgent) and player.state:
        player.agent.thoughts(player.state)  # for a viewer or a video


class Coach(WindowEmulator):
    """A person's game in their own emulator, which wakka only watches. Its `state` is what it reads from the screen."""

    obeys = False
    asks_player = False
    _closed = False

    def start(self, seed: int = 0) -> None:
        """Wait for a game, or join one that is under way."""
        window = self.window
        window.gate.is_shut = True
        window.patience = inf  # a person may pause for as long as they like
        notes.print("Watching. Play a game, and it will be recorded until it ends.")
        watcher = Watcher(window)
        while (view := watcher.glance().view) != View.NEW_GAME:
            # The cartridge's demo looks like a game on its last life.
            if view == View.GAME and watcher.state and (window.coin_operated or watcher.state.lives > 1):
                return

    def observe(self) -> Image | None:
        try:
            picture = super().observe()
        except EmulatorClosed:
            if not self.state:
                raise
            notes.print("The emulator has closed, so the game ends here.")
            self._closed = True
            return None
        if picture is not None:
            self.state = self._watcher.read()
        return picture

    def hold(self, stick: Direction) -> None:
        """Leave the joystick centred, since the person's keys can't be seen."""

    def open_books(self, player: Player | None = None) -> None:
        self._watcher = Watcher(self.window)

    def book_frame(self) -> None:
        """Do nothing, since there is no steering of ours to judge."""

    def booked(self) -> dict[str, Any]:
        return {"levels": self._watcher.levels_cleared.value}

    def ending(self, state: GameState) -> Ending | None:
        return self._watcher.ending() or (Ending.INTERRUPTED if self._closed else None)
