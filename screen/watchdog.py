"""`Watchdog`: ends a game on the screen whose result would say nothing true about the agent."""

from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.platforms import platform_named
from ..game.state import Phase
from ..perception.key_delay import HEADINGS, SETTLED, SURE_PIXELS, offset
from ..perception.reader import Reader
from ..play.outcome import Untrustworthy
from .debounce import LEAST_READINGS
from .feed import Shot
from .timeline import Timeline
from .window import GameWindow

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
