"""`WindowEmulator`: a game in a window as an emulator, for the one loop to play in real time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

import numpy as np

from ..agents.map_agent import MapAgent
from ..bridge.ale import load_rom
from ..bridge.grabber import Area, Image
from ..bridge.mame import rom_folder
from ..calibration.desktop import grab_area
from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.platforms import platform_named
from ..perception.grabs.rectifier import GAMES
from ..perception.key_delay import DelayEstimate
from ..perception.reader import Reader
from ..play.emulators import Emulator
from ..play.outcome import Ending
from ..play.player import Player
from ..play.protocol import Protocol
from ..play.setup import Setup
from .debounce import Debounced
from .first_moves import first_moves
from .game_over import GameOverDetector
from .monitor import GameMonitor, handling
from .opening import WindowOptions, open_window
from .starting import start_game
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
        with open_window(options or options_for(setup)) as window:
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
    player = replace(setup, delay=1).player()
    for dropped in (0, 1):
        player.steer(observation, dropped)
    if isinstance(player.agent, MapAgent) and player.state:
        player.agent.thoughts(player.state)  # for a viewer or a video


def options_for(setup: Setup) -> WindowOptions:
    """A ROM set or a mode needs an emulator that we launch. Otherwise the game is on the screen already."""
    if setup.rom:
        return WindowOptions("mame", game=setup.game, rom=rom_folder(setup.rom))
    return WindowOptions("ale" if setup.mode else None, game=setup.game, mode=setup.mode)
