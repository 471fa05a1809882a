"""`WindowEmulator`: a game in a window, in real time. No key is down unless the game is in view and would get it."""

import time
from typing import Any

from ..bridge.ale_window import AleWindow
from ..bridge.emulators import takes_coins
from ..bridge.grabber import Image
from ..bridge.keys import Keys
from ..bridge.launch import Launched
from ..bridge.mame_window import MameWindow
from ..calibration.desktop import FoundGame
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.game_state import GameState
from ..game.state import Phase
from ..play.emulators import Emulator
from ..play.outcome import Ending
from ..play.player import Player
from ..support.progress import notes
from .controls import Controls
from .feed import Clock, Feed, Shot, Source, Trouble
from .finding import PATIENCE
from .key_delay import DelayEstimate
from .starting import start_game
from .stopwatch import Stopwatch, handling
from .watchdog import Watchdog

# All in seconds.
MENTION = 3.0  # of trouble before the user hears of it: the cartridge's own pauses are shorter
INTERMISSION = 25.0  # and the arcade's than this


class WindowEmulator(Emulator):
    """`choices` are the keys to try, where it isn't known which starts a game."""

    found: FoundGame  # the first
    own: AleWindow | MameWindow | None = None  # if the emulator shares its RAM
    shot: Shot  # the last observed
    watchdog: Watchdog  # of the game last started

    def __init__(
        self,
        feed: Feed,
        controls: Controls,
        choices: list[Keys],
        launched: Launched | None = None,
        clock: Clock = time,
    ) -> None:
        self.feed, self.controls, self.clock, self.keys = feed, controls, clock, choices[0]
        self.source: Source = feed  # measurements may put our own window's RAM in its place
        self.delay = DelayEstimate(feed.profile.key_delay_ms)  # what is learnt of it carries over from game to game
        self.stopwatches: list[Stopwatch] = []  # one a game
        self._choices, self._launched = choices, launched
        self._sticks = [self.keys.of(stick) for stick in Direction]
        self.coin_operated = takes_coins(feed.game)
        self._troubled: float | None = None  # since when
        self._mentioned: str | None = None

    def observe(self) -> Image | None:
        if shot := self.look():
            self.shot, self.elapsed = shot, shot.frames
        return shot.observation if shot else None

    def totals(self, games: int) -> dict[str, Any]:
        return handling(self.stopwatches[:games])

    def official(self, player: Player | None) -> Stopwatch:
        assert player
        self.stopwatches.append(Stopwatch(self, player))
        return self.stopwatches[-1]

    def close(self) -> None:
        self.hold(Direction.NONE)

    def picture(self) -> Image:
        return self.shot.observation

    def look(self, source: Source | None = None) -> Shot | None:
        """The next frame, or None if it is slow to come. Raises KeyboardInterrupt when asked to stop.

        Frames keep coming while keys can't be sent, so that a game which ends meanwhile is seen to.
        """
        source = source or self.source
        was_away, shot = source.trouble, source.next()
        if self.controls.stop.is_set():
            self.hold(Direction.NONE)
            raise KeyboardInterrupt
        if not shot:
            self.hold(Direction.NONE if source.trouble else self.stick)
        elif was_away:
            self.controls.aim(self.feed.centre)
        self._report(source.trouble)
        return shot

    def hold(self, stick: Direction) -> None:
        """Call it in answer to each shot."""
        self.stick = stick
        self.controls.hold(self._sticks[stick])

    def wait(self) -> Shot:
        while not (shot := self.look(self.feed)):
            pass
        return shot

    def ending(self, state: GameState) -> Ending | None:
        """The arcade says GAME OVER. The cartridge holds still in ALE, and shows a black screen in other emulators."""
        last_life = state.lives <= 1 and not self.coin_operated
        gone = last_life and self.feed.trouble and (state.phase == Phase.DYING or self.between_games())
        return Ending.GAME_OVER if gone or state.phase == Phase.OVER else None

    def start(self, seed: int = 0) -> None:
        self.keys = start_game(self, self._choices)
        self._choices = list(dict.fromkeys([self.keys, *self._choices]))
        self.watchdog = Watchdog(self.keys, self.feed.game)

    def between_games(self) -> bool:
        """Whether the game's own window is black but for a few things. On the cartridge, those move."""
        return self.feed.dark and (self.feed.moving or self.coin_operated) and self.controls.in_front

    def _report(self, trouble: Trouble | None) -> None:
        now, cause = self.clock.perf_counter(), trouble or self.controls.obstacle
        if not cause:
            if self._mentioned:
                notes.print("Playing on.")
            self._troubled = self._mentioned = None
            return
        self._troubled = self._troubled or now
        if self._launched:
            self._launched.check_running()
        told = f"{cause} {self.feed.detail}".strip()
        if now - self._troubled > PATIENCE:
            raise InputError(f"{told} Gave up after {PATIENCE:.0f} seconds.")
        quiet = INTERMISSION if trouble and self.coin_operated else MENTION
        if now - self._troubled > quiet and cause != self._mentioned:
            notes.print(f"{told} Meanwhile no keys are sent.")
            self._mentioned = cause
