"""`Watcher`: judges a window from many frames, since any one of them may be misread."""

from typing import Generic, TypeVar

from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.platforms import platform_named
from ..game.state import Phase
from ..game.world import LIVES
from ..perception.reader import Reader
from ..perception.tracker.key_delay import FRAME, HEADINGS, SETTLED, SURE_PIXELS, offset
from ..play.outcome import Ending, Untrustworthy
from ..play.starting import Sight, View
from .timeline import Timeline
from .window import GameWindow

# All in seconds.
STEADY = 0.5  # longer than any misreading that has been seen
BANNER_WAIT = 1.0  # the board shows GAME OVER for two, and a misreading has lasted a third of one
ABSENCE = 2.5  # time enough for a game to end and another to take its place

# In frames. Those that go by unseen hardly count, so that a slow machine sets nothing off.
LEAST_READINGS = 3  # so that a frame or two are not enough, however seldom frames come
LONGEST_PAUSE = 600  # the opening tune is the game's longest, at 264
MOST_FRAMES_A_SHOT = 2
MOST_IGNORED = 60  # in which a way was open and steadily asked for, since she last took it in this life
PRESS_AGAIN_EVERY = 15  # of those. A press can be lost, as when the machine stalls and the keys' guard lets go

LEAST_LEVEL_SCORE = 1000  # a maze's dots alone give more
MOST_HIDDEN_DOTS = 8  # in a full maze: pills blink, and sprites cover dots
MISREAD_DOTS = 3
LAST_DOTS = 20  # as many as she might eat with no keys, and so reach a new maze

UNREADABLE = (
    "The maze is in view, but the game in it can't be read: {}. Turn off the emulator's filters and shaders, "
    "or use --launch. wakka calibrate saves a picture of what it sees."
)
REPLACED = "The game ended while it was out of view, so its score is unknown. Keep its window uncovered."

Value = TypeVar("Value")


class Debounced(Generic[Value]):
    """A value read from the screen, which takes up a new reading once that has been the same for `seconds`."""

    def __init__(self, value: Value, seconds: float = STEADY) -> None:
        self.value = value
        self.age = 0.0  # for how many seconds it has been read; 0 while the latest reading differs
        self._seconds = seconds
        self._value_since: float | None = None
        self._reading = value
        self._reading_times: list[float] = []  # the first few of the latest reading

    def update(self, reading: Value, now: float) -> None:
        """Take in a reading. A second with the same `now` is of the same frame, and doesn't count again."""
        if reading != self._reading:
            self._reading = reading
            self._reading_times = []
        times = self._reading_times
        if len(times) < LEAST_READINGS and now not in times:
            times.append(now)
        if reading != self.value and len(times) == LEAST_READINGS and now - times[0] >= self._seconds:
            self.value = reading
            self._value_since = times[0]
        if self._value_since is None:
            self._value_since = now
        self.age = now - self._value_since if reading == self.value else 0.0


def is_new_game(state: GameState, coin_operated: bool) -> bool:
    if state.score or state.dots_left < state.layout.dot_count - MOST_HIDDEN_DOTS:
        return False
    if coin_operated:  # its Lives switch has four settings
        return state.phase == Phase.INTRO
    # Only the lives tell the cartridge's demo apart. The phase is no guide: blended sprites can seem to move.
    return state.lives == LIVES


class Watcher:
    """The judge of one game in a window: which screen is showing, how the game ends, and whether its result is sound.

    Before the game, call `glance`. In it, call `check` for each shot that an agent has read, or else `read`.
    """

    def __init__(self, window: GameWindow, reader: Reader | None = None) -> None:
        self.state: GameState | None = None  # the latest
        self.levels_cleared = Debounced(0)
        self.before_absence: GameState | None = None  # kept until it is sure that the same game has come back
        window.timeline = Timeline(window.feed)
        self._window = window
        self._reader = reader or Reader("pixels", window.feed.game)
        self._platform = platform_named(window.feed.game)
        self._seen_at = window.clock.perf_counter()
        self._view = Debounced(View.HIDDEN)
        self._banner = Debounced(False, BANNER_WAIT)
        self._last_life = Debounced(False)
        self._last_death = Debounced(False)
        self._won = Debounced(False)
        self._reset = Debounced(False)
        self._regrown_frames = 0  # in a row since an absence, which show dots that had been eaten
        self._paused_frames = 0
        self._ignored_frames: dict[Direction, int] = dict.fromkeys(HEADINGS, 0)
        self._stick = Direction.NONE
        self._held_frames = 0
        self._was_at = (0, 0)

    def glance(self) -> Sight:
        """Look at the window with no key down. Its picture is read whether it is new or not, as READY hardly moves."""
        window = self._window
        shot = window.look(window.feed)
        window.hold(Direction.NONE)
        takes_keys = (bool(shot) or window.between_games) and not window.gate.obstacle
        now = window.clock.perf_counter()
        self._view.update(self._read_view(frames=max(round((now - self._seen_at) / FRAME), 1)), now)
        self._seen_at = now
        return Sight(self._view.value, self._view.age, now, takes_keys)

    def _read_view(self, frames: int) -> View:
        if (picture := self._window.feed.picture) is None:
            self._reader.reset()
            return View.DARK if self._window.between_games else View.HIDDEN
        self.state = state = self._reader.follow(picture, frames)
        if not self._reader.sees_maze:
            return View.UNREADABLE
        if state.phase == Phase.OVER:
            return View.GAME_OVER
        return View.NEW_GAME if is_new_game(state, self._window.coin_operated) else View.GAME

    def read(self) -> GameState:
        """Read the latest shot, and return the game's state. The first frames of a next game leave that as it was."""
        window = self._window
        state = self._reader.follow(window.shot.observation, window.shot.frames)
        is_reset = bool(self.state and self.state.score) and is_new_game(state, window.coin_operated)
        self._reset.update(is_reset, window.shot.grabbed)
        jumps = len(window.timeline.jumps)
        state = self._take_in(self.state if self.state and is_reset else state)
        if len(window.timeline.jumps) > jumps:
            self._reader.reset()  # what it believes is of another moment, and perhaps another level
        return state

    def _take_in(self, state: GameState) -> GameState:
        window = self._window
        self._seen_at = now = window.shot.grabbed
        self.levels_cleared.update(state.levels_cleared, now)
        self._won.update(state.is_won, now)
        self._banner.update(state.phase == Phase.OVER, now)
        self._last_life.update(state.lives <= 1, now)
        self._last_death.update(state.lives <= 1 and state.phase in (Phase.DYING, Phase.OVER), now)
        if window.source is window.feed:
            window.timeline.watch(state, window.shot.frames)
        self.state = state.copy()
        return self.state

    def ending(self) -> Ending | None:
        """Return why the game has ended, if it has.

        The arcade says GAME OVER. The cartridge holds still in ALE, and shows a black screen in other emulators.
        """
        window = self._window
        if window.seconds_away < STEADY:
            is_gone = False
        elif window.coin_operated:  # an intermission is dark too, so the last life alone says nothing
            is_gone = self._last_death.value and window.between_games
        else:
            is_gone = self._last_death.value or (self._last_life.value and window.between_games)
        if is_gone or self._banner.value or self._reset.value:
            return Ending.GAME_OVER
        return Ending.LAST_LEVEL if self._won.value else None

    def check(self, state: GameState, stick: Direction) -> None:
        """Take in what the agent read from the latest shot, and answered with `stick`.

        Raise `Untrustworthy` if another game has taken over, the picture is misread, or she ignores the keys.
        """
        self._check_same_game()
        self._take_in(state)
        frames = min(self._window.shot.frames, MOST_FRAMES_A_SHOT)
        self._paused_frames = 0 if state.phase == Phase.PLAY else self._paused_frames + frames
        if self._paused_frames > LONGEST_PAUSE:
            raise Untrustworthy(UNREADABLE.format("she is never seen in play"))
        if state.score < LEAST_LEVEL_SCORE * self.levels_cleared.value:
            raise Untrustworthy(UNREADABLE.format(f"a level seems cleared with {state.score} points"))
        self._held_frames = self._held_frames + 1 if stick == self._stick else 0
        self._stick = stick
        if state.phase == Phase.PLAY:
            self._check_steered(state)
        elif state.phase == Phase.INTRO:  # what seemed like play just now may have been a misread frame
            self._ignored_frames = dict.fromkeys(HEADINGS, 0)

    def _check_same_game(self) -> None:
        """After an absence, look for eaten dots that are back with no new level to explain it."""
        window = self._window
        if window.source is window.feed and window.shot.grabbed - self._seen_at > ABSENCE:
            self.before_absence = self.before_absence or self.state
        if not (before := self.before_absence):
            return
        self._reader.reset()  # a reader that remembers, as the agent's does, takes any picture for the same game
        regrown = set(self._reader.read(window.shot.observation).dots) - set(before.dots)
        if len(regrown) <= MISREAD_DOTS or before.dots_left <= LAST_DOTS or before.phase == Phase.LEVEL_CHANGE:
            self.before_absence, self._regrown_frames = None, 0
            return
        self._regrown_frames += 1
        if self._regrown_frames >= LEAST_READINGS:
            raise Untrustworthy(REPLACED)

    def _check_steered(self, state: GameState) -> None:
        """Judge the keys by where she goes, since the reader takes her heading partly from the joystick."""
        asked = set(state.exits) & set(self._platform.directions_in(self._stick))
        taken = {way for way in HEADINGS if offset(state.pacman, self._was_at, way).along > SURE_PIXELS}
        if taken:
            self._was_at = state.pacman
        # Either half of a diagonal answers both.
        for way in (taken | asked) if (taken & asked) else taken:
            self._ignored_frames[way] = 0
        if self._held_frames <= SETTLED:
            return
        for way in asked:
            self._ignored_frames[way] += 1
            if self._ignored_frames[way] > MOST_IGNORED:
                key = getattr(self._window.keys, way.name.lower())
                raise Untrustworthy(f"She doesn't answer the key {key!r}. {self._window.remedy_for_ignored_keys()}")
            if self._ignored_frames[way] % PRESS_AGAIN_EVERY == 0:
                self._window.hold(Direction.NONE)  # the next frame's answer presses it
