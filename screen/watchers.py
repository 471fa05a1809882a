"""Judges a window from many frames: which screen it shows, whether the game is over, and whether play is sound."""

from enum import Enum, auto
from typing import Generic, TypeVar

from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.platforms import platform_named
from ..game.state import Phase
from ..game.world import LIVES
from ..perception.reader import Reader
from ..perception.tracker.key_delay import FRAME, HEADINGS, SETTLED, SURE_PIXELS, offset
from ..play.outcome import Untrustworthy
from .feed import Shot
from .timeline import Timeline
from .window import GameWindow

# `Debounced`: a value read from the screen, which no single misread frame can change.

Value = TypeVar("Value")

STEADY = 0.5  # seconds: longer than any misreading that has been seen
LEAST_READINGS = 3  # so that a frame or two are not enough, however seldom frames come


class Debounced(Generic[Value]):
    """`value` takes up a new reading once that has been the same for `seconds`."""

    def __init__(self, value: Value, seconds: float = STEADY) -> None:
        self.value = value
        self.age = 0.0  # for how many seconds it has been read; 0 while the latest reading differs
        self._seconds = seconds
        self._value_since: float | None = None
        self._reading = value
        self._reading_times: list[float] = []  # the first few of the latest reading

    def update(self, reading: Value, now: float) -> None:
        """A second update with the same `now` is of the same frame, and doesn't count again."""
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


# `ViewWatcher`: which of its screens the window is showing, while no agent is playing.

MOST_HIDDEN_DOTS = 8  # in a full maze: pills blink, and sprites cover dots


class View(Enum):
    HIDDEN = auto()  # covered, or in the board's power-on test
    DARK = auto()  # a title, an intermission, or the board's prompt to press Start
    UNREADABLE = auto()  # a maze, in which the reader sees none
    GAME_OVER = auto()  # which the board's demo shows too
    NEW_GAME = auto()  # before her first move
    GAME = auto()


class ViewWatcher:
    def __init__(self, window: GameWindow) -> None:
        self.takes_keys = False  # whether the game is running in view, and would get a key
        self._window = window
        self._reader = Reader("pixels", window.feed.game)
        self._looked_at = window.clock.perf_counter()
        self._lives = 0
        self.forget()

    @property
    def view(self) -> View:
        return self._view.value

    @property
    def age(self) -> float:
        """For how many seconds the view has lasted."""
        return self._view.age

    @property
    def sees_someone_play(self) -> bool:
        """The cartridge's demo looks like a game on its last life."""
        under_way = self.view == View.GAME and (self._window.coin_operated or self._lives > 1)
        return under_way or self.view == View.NEW_GAME

    def forget(self) -> None:
        """Judges only by what is seen from now on."""
        self._view = Debounced(View.HIDDEN)
        self._reader.reset()

    def look(self) -> None:
        window = self._window
        shot = window.look(window.feed)
        window.hold(Direction.NONE)
        self.takes_keys = (bool(shot) or window.between_games) and not window.gate.obstacle
        now = window.clock.perf_counter()
        frames = max(round((now - self._looked_at) / FRAME), 1)
        self._looked_at = now
        self._view.update(self._read(frames), now)

    def _read(self, frames: int) -> View:
        """Reads the picture whether it is new or not, since READY hardly moves."""
        picture = self._window.feed.picture
        if picture is None:
            self._reader.reset()
            return View.DARK if self._window.between_games else View.HIDDEN
        state = self._reader.follow(picture, frames)
        if not self._reader.sees_maze:
            return View.UNREADABLE
        if state.phase == Phase.OVER:
            return View.GAME_OVER
        self._lives = state.lives
        return View.NEW_GAME if is_new_game(state, self._window.coin_operated) else View.GAME


def is_new_game(state: GameState, coin_operated: bool) -> bool:
    full_maze = state.dots_left >= state.layout.dot_count - MOST_HIDDEN_DOTS
    if state.score or not full_maze:
        return False
    if coin_operated:  # its Lives switch has four settings
        return state.phase == Phase.INTRO
    # Only the lives tell the cartridge's demo apart. The phase is no guide: blended sprites can seem to move.
    return state.lives == LIVES


# `GameOverDetector`: tells from many frames that a game in a window has ended.

BANNER_WAIT = 1.0  # seconds. The board shows GAME OVER for two, and a misreading has lasted a third of one


class GameOverDetector:
    """The arcade says GAME OVER. The cartridge holds still in ALE, and shows a black screen in other emulators."""

    def __init__(self, window: GameWindow) -> None:
        self._window = window
        self._banner = Debounced(False, BANNER_WAIT)
        self._last_life = Debounced(False)
        self._last_death = Debounced(False)

    def is_over(self, state: GameState) -> bool:
        """Call it after each look, with the state that was read from the window's latest shot."""
        window = self._window
        seen_at = window.shot.grabbed
        last_life = state.lives <= 1
        self._banner.update(state.phase == Phase.OVER, seen_at)
        self._last_life.update(last_life, seen_at)
        self._last_death.update(last_life and state.phase in (Phase.DYING, Phase.OVER), seen_at)
        if self._banner.value:
            return True
        if window.seconds_away < STEADY:
            return False
        if window.coin_operated:  # an intermission is dark too, so the last life alone says nothing
            return self._last_death.value and window.between_games
        return self._last_death.value or (self._last_life.value and window.between_games)


# `Watchdog`: ends a game on the screen whose result would say nothing true about the agent.

# In frames. Those that go by unseen hardly count, so that a slow machine sets nothing off.
LONGEST_PAUSE = 600  # the opening tune is the game's longest, at 264
MOST_FRAMES_A_SHOT = 2
MOST_IGNORED = 60  # in which a way was open and steadily asked for, since she last took it in this life
PRESS_AGAIN_EVERY = 15  # of those. A press can be lost, as when the machine stalls and the keys' guard lets go

LEAST_LEVEL_SCORE = 1000
ABSENCE = 2.5  # seconds: time enough for a game to end and another to take its place
MISREAD_DOTS = 3
LAST_DOTS = 20  # as many as she might eat with no keys, and so reach a new maze

UNREADABLE = (
    "The maze is in view, but the game in it can't be read: {}. Turn off the emulator's filters and shaders, "
    "or use --launch. wakka calibrate saves a picture of what it sees."
)
NAME_THE_KEYS = "Name the emulator's joystick keys with --keys, and take your hands off them."
REPLACED = "The game ended while it was out of view, so its score is unknown. Keep its window uncovered."


class Watchdog:
    """Raises `Untrustworthy` if the picture is misread, she ignores the keys, or another game has taken over.

    A key that she ignores is first pressed again.
    """

    def __init__(self, window: GameWindow) -> None:
        self._window = window
        window.timeline = Timeline(window.feed)
        self._platform = platform_named(window.feed.game)
        self._last: GameState | None = None
        self._last_seen_at = 0.0
        self._before_absence: GameState | None = None
        self._regrown_frames = 0  # in a row since the absence, which show dots that had been eaten
        self._paused_frames = 0
        self._ignored_frames: dict[Direction, int] = dict.fromkeys(HEADINGS, 0)
        self._stick = Direction.NONE
        self._held_frames = 0
        self._was_at = (0, 0)

    @property
    def suspects_another_game(self) -> bool:
        """True for the few frames that it takes to be sure."""
        return self._before_absence is not None

    def check(self, shot: Shot, state: GameState, stick: Direction, levels_cleared: int) -> None:
        """`state` was read from `shot`, and the keys for `stick` are down."""
        self._check_same_game(shot)
        if self._window.source is self._window.feed:
            self._window.timeline.watch(state, shot.frames)
        self._check_readable(state, min(shot.frames, MOST_FRAMES_A_SHOT), levels_cleared)
        self._held_frames = self._held_frames + 1 if stick == self._stick else 0
        self._stick = stick
        if state.phase == Phase.PLAY:
            self._check_steered(state)
        elif state.phase == Phase.INTRO:  # what seemed like play just now may have been a misread frame
            self._ignored_frames = dict.fromkeys(HEADINGS, 0)
        self._last = state.copy()
        self._last_seen_at = shot.grabbed

    def _check_same_game(self, shot: Shot) -> None:
        from_screen = self._window.source is self._window.feed
        if from_screen and shot.grabbed - self._last_seen_at > ABSENCE:
            self._before_absence = self._before_absence or self._last
        if not self._before_absence:
            return
        # The player's reader would take whatever it is shown for the same game.
        now = Reader("pixels", self._window.feed.game).read(shot.observation)
        self._regrown_frames = self._regrown_frames + 1 if _dots_have_regrown(self._before_absence, now) else 0
        if self._regrown_frames >= LEAST_READINGS:
            raise Untrustworthy(REPLACED)
        if not self._regrown_frames:
            self._before_absence = None

    def _check_readable(self, state: GameState, frames: int, levels_cleared: int) -> None:
        self._paused_frames = 0 if state.phase == Phase.PLAY else self._paused_frames + frames
        if self._paused_frames > LONGEST_PAUSE:
            raise Untrustworthy(UNREADABLE.format("she is never seen in play"))
        if state.score < LEAST_LEVEL_SCORE * levels_cleared:
            raise Untrustworthy(UNREADABLE.format(f"a level seems cleared with {state.score} points"))

    def _check_steered(self, state: GameState) -> None:
        """Judges by where she goes, since the reader takes her heading partly from the joystick."""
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
                remedy = self._window.remedy_for_ignored_keys(NAME_THE_KEYS)
                raise Untrustworthy(f"She doesn't answer the key {key!r}. {remedy}")
            if self._ignored_frames[way] % PRESS_AGAIN_EVERY == 0:
                self._window.hold(Direction.NONE)  # the next frame's answer presses it


def _dots_have_regrown(before: GameState, now: GameState) -> bool:
    """Whether eaten dots are back, and no new level explains it."""
    new_level_due = before.dots_left <= LAST_DOTS or before.phase == Phase.LEVEL_CHANGE
    return len(set(now.dots) - set(before.dots)) > MISREAD_DOTS and not new_level_due
