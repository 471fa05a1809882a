"""`WindowEmulator`: a game in a window, in real time. No key is down unless the game is in view and would get it."""

import time
from typing import Any

from ...bridge.ale_window import AleWindow
from ...bridge.grabber import Image
from ...bridge.keys import Keys, keys_in
from ...bridge.launch import Launched
from ...bridge.mame_window import MameWindow
from ...calibration.desktop import FoundGame
from ...game.direction import Direction
from ...game.errors import InputError
from ...game.game_state import GameState
from ...game.points import LIVES
from ...game.state import Phase
from ...perception.reader import Reader
from ..outcome import Ending
from ..player import Player
from ..progress import notes
from ..screen.controls import Controls
from ..screen.feed import Clock, Feed, Shot, Source, Trouble
from ..screen.finding import PATIENCE
from ..screen.key_delay import DelayEstimate
from ..screen.stopwatch import Stopwatch, handling
from ..screen.watchdog import Watchdog
from . import Emulator

# All in seconds.
MENTION = 3.0  # of trouble before the user hears of it: the cartridge's own pauses are shorter
INTERMISSION = 25.0  # and the arcade's than this
TAP = 0.15  # an emulator looks at its keys once a frame, and less often on a busy machine
COIN_WAIT = 0.5
START_WAIT = 2.0

ROUNDS = 3  # of the start keys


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
        self._coin_operated = feed.game == "arcade"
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
        last_life = state.lives <= 1 and not self._coin_operated
        gone = last_life and self.feed.trouble and (state.phase == Phase.DYING or self._between_games())
        return Ending.GAME_OVER if gone or state.phase == Phase.OVER else None

    def start(self, seed: int = 0) -> None:
        if self._coin_operated:
            self._await_game_over()
        for keys in self._choices * ROUNDS:
            if keys.coin:
                self._tap(keys.coin)
                self.clock.sleep(COIN_WAIT)
            self._tap(keys.start)
            if self._begins():
                self.keys, self._choices = keys, list(dict.fromkeys([keys, *self._choices]))
                self.watchdog = Watchdog(keys, self.feed.game)
                return
        tried = " or ".join(repr(keys.start) for keys in self._choices)
        switch = "start and coin keys with --keys start=KEY,coin=KEY"
        switch = switch if self._coin_operated else "Game Reset key with --keys start=KEY"
        raise InputError(
            f"No new game was seen after the key {tried}. Name the emulator's {switch}, "
            "and run wakka doctor to see whether keys can be sent at all."
        )

    def _between_games(self) -> bool:
        """Whether the game's own window is black but for a few things. On the cartridge, those move."""
        return self.feed.dark and (self.feed.moving or self._coin_operated) and self.controls.in_front

    def _tap(self, chord: str) -> None:
        """As soon as the window shows the game, or the black screen that comes between two."""
        self.hold(Direction.NONE)
        while True:
            if self.look(self.feed) or self._between_games():
                self.controls.hold(keys_in(chord))
                if not self.controls.obstacle:
                    break
        self.clock.sleep(TAP)
        self.hold(Direction.NONE)

    def _begins(self) -> bool:
        deadline = self.clock.perf_counter() + START_WAIT
        while self.clock.perf_counter() < deadline:
            if shot := self.look(self.feed):
                state = Reader("pixels", self.feed.game).read(shot.observation)
                if state.score == 0 and state.lives == LIVES:  # the demonstration has no spare lives
                    return True
        return False

    def _await_game_over(self) -> None:
        """The board has no reset switch."""
        reader, said = Reader("pixels", self.feed.game), False
        self.hold(Direction.NONE)
        while not self._between_games():
            if shot := self.look(self.feed):
                self.hold(Direction.NONE)
                if reader.follow(shot.observation, shot.frames).phase == Phase.OVER:
                    return
                if not said:
                    notes.print("Waiting for the game in progress to end.")
                    said = True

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
        quiet = INTERMISSION if trouble and self._coin_operated else MENTION
        if now - self._troubled > quiet and cause != self._mentioned:
            notes.print(f"{told} Meanwhile no keys are sent.")
            self._mentioned = cause
