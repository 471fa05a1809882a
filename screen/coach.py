"""`Coach`: watches a person play in their own emulator, and sends no key."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from typing import Any, Self

from ..bridge.grabber import Image
from ..bridge.launch import EmulatorClosed
from ..game.direction import Direction
from ..game.game_state import GameState
from ..perception.reader import Reader
from ..play.outcome import Ending
from ..play.player import Player
from ..play.setup import Setup
from ..support.progress import notes
from .debounce import Debounced
from .emulator import WindowEmulator, options_for
from .opening import WindowOptions, open_window
from .views import ViewWatcher, is_new_game
from .window import GameWindow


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
        with open_window(replace(options or options_for(setup), sends_keys=False)) as window:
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
