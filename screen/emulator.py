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
from ..bridge.mame import rom_folder
from ..calibration.desktop import grab_area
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
from ..support.progress import notes
from .monitor import GameMonitor, handling
from .opening import WindowOptions, open_game_window
from .starting import first_moves, start_game
from .watchers import Debounced, GameOverDetector, ViewWatcher, is_new_game
from .window import GameWindow


class WindowEmulator(Emulator):
    """Get one from `open`. It plays any number of games, one after another."""

    games = GAMES
    sources = ("pixels",)
    honours = frozenset({"mode", "rom"})
    real_time = True

    def __init__(self, setup: Setup, window: GameWindow) -> None:
        super().__init__(setup)
        self.window = window
        least_delay = window.known.least_delay if window.known else 0
        self.delay = DelayEstimate.in_real_time(window.feed.profile.key_delay_ms, least_delay)  # for all its games
        self.monitors: list[GameMonitor] = []  # one a game
        self._game_over = GameOverDetector(window)
        self._won = Debounced(False)
        self._first_moves: list[Direction] = []

    @classmethod
    def promised(cls, asked: Protocol) -> Protocol:
        """The window's emulator has settings of its own, and the delay is measured as the game goes."""
        return replace(asked, source="screen", mode=None, level=None, sticky=None, delay=None)

    @classmethod
    @contextmanager
    def open(cls, setup: Setup, options: WindowOptions | None = None) -> Iterator[Self]:
        """Finds or launches the window. All that it starts ends with the block."""
        warm_up(setup)
        with open_game_window(options or _options_for(setup)) as window:
            yield cls(setup, window)

    def start(self, seed: int = 0) -> None:
        start_game(self.window)
        self._game_over = GameOverDetector(self.window)
        self._won = Debounced(False)
        # On the board, the moment of the coin already changes the ghosts' random turns.
        self._first_moves = [] if self.window.coin_operated else first_moves(seed)

    def observe(self) -> Image | None:
        if not (shot := self.window.look()):
            return None
        self.elapsed = shot.frames
        return shot.observation

    def hold(self, stick: Direction) -> None:
        played = self.monitors[-1].stopwatch.frames_in_play
        self.stick = self._first_moves[played] if played < len(self._first_moves) else stick
        self.window.hold(self.stick)

    def frame_hook(self, player: Player | None) -> GameMonitor:
        assert player
        self.monitors.append(GameMonitor(self.window, player, self.delay))
        return self.monitors[-1]

    def played(self, promised: Protocol) -> Protocol:
        timeline = self.window.timeline
        return replace(promised, speed=timeline.speed, jumps=tuple(timeline.jumps))

    def area(self) -> Area:
        return grab_area(self.window.feed.profile)

    def picture(self) -> Image:
        return self.window.shot.observation

    def ending(self, state: GameState) -> Ending | None:
        self._won.update(state.is_won, self.window.shot.grabbed)
        if self._game_over.is_over(state):
            return Ending.GAME_OVER
        return Ending.LAST_LEVEL if self._won.value else None

    def close(self) -> None:
        self.window.hold(Direction.NONE)

    def totals(self, games: int) -> dict[str, Any]:
        """The handling of the first so many games."""
        return handling(self.monitors[:games])


def warm_up(setup: Setup) -> None:
    """Compiles or loads a player's kernels, for which a running game wouldn't wait."""
    observation = np.zeros(Reader(setup.source, setup.game).shape, np.uint8)
    if setup.source == "ram" and platform_named(setup.game).in_ale:
        observation = load_rom().getRAM()  # blank RAM would be refused as another game's
    player = new_player(replace(setup, delay=1))
    for dropped in (0, 1):
        player.steer(observation, dropped)
    if isinstance(player.agent, MapAgent) and player.state:
        player.agent.thoughts(player.state)  # for a viewer or a video


def _options_for(setup: Setup) -> WindowOptions:
    """A ROM set or a mode needs an emulator that we launch. Otherwise the game is on the screen already."""
    if setup.rom:
        return WindowOptions("mame", game=setup.game, rom=rom_folder(setup.rom))
    return WindowOptions("ale" if setup.mode else None, game=setup.game, mode=setup.mode)


# `Coach`: watches a person play in their own emulator, and sends no key.


class Coach(WindowEmulator):
    """Its `state` is what it reads from the screen."""

    obeys = False
    asks_player = False

    def __init__(self, setup: Setup, window: GameWindow) -> None:
        super().__init__(setup, window)
        window.gate.shut()
        window.patience = inf  # a person may pause for as long as they like
        self._reader = Reader("pixels", window.feed.game)
        self._reset = Debounced(False)
        self._closed = False
        self._levels_cleared = Debounced(0)

    @classmethod
    @contextmanager
    def open(cls, setup: Setup, options: WindowOptions | None = None) -> Iterator[Self]:
        with open_game_window(replace(options or _options_for(setup), sends_keys=False)) as window:
            yield cls(setup, window)

    def start(self, seed: int = 0) -> None:
        """Waits for a game, or joins one that is under way."""
        notes.print("Watching. Play a game, and it will be recorded until it ends.")
        watcher = ViewWatcher(self.window)
        while not watcher.sees_someone_play:
            watcher.look()

    def observe(self) -> Image | None:
        try:
            picture = super().observe()
        except EmulatorClosed:
            if not self.state:
                raise
            notes.print("The emulator has closed, so the game ends here.")
            self._closed = True
            return None
        if picture is None:
            return None
        state = self._reader.follow(picture, self.elapsed)
        is_reset = bool(self.state and self.state.score) and is_new_game(state, self.window.coin_operated)
        self._reset.update(is_reset, self.window.shot.grabbed)
        if not is_reset:  # the next game's first frames must not become this one's last
            self.state = state.copy()
            self._levels_cleared.update(state.levels_cleared, self.window.shot.grabbed)
        timeline = self.window.timeline
        jumps = len(timeline.jumps)
        timeline.watch(self.state or state, self.elapsed)
        if len(timeline.jumps) > jumps:
            self._reader.reset()  # what it believes is of another moment, and perhaps another level
        return picture

    def hold(self, stick: Direction) -> None:
        """The person's keys can't be seen, so the joystick stays centred."""

    def frame_hook(self, player: Player | None) -> Any:
        return self

    def watch(self) -> None:
        """There is no steering of ours to judge."""

    def report(self) -> dict[str, Any]:
        return {"levels": self._levels_cleared.value}

    def ending(self, state: GameState) -> Ending | None:
        ending = Ending.GAME_OVER if self._reset.value else super().ending(state)
        return ending or (Ending.INTERRUPTED if self._closed else None)
