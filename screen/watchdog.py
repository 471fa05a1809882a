"""`Watchdog`: ends a game on the screen whose result would say nothing true about the agent."""

from ..bridge.keys import Keys
from ..game.direction import PARTS, Direction
from ..game.game_state import GameState
from ..game.state import Phase
from ..perception.reader import Reader
from ..play.outcome import Untrustworthy
from .feed import Shot
from .key_delay import SETTLED, SURE, offset

# In frames. Those that go by unseen hardly count, so that a slow machine sets nothing off.
LONGEST_PAUSE = 600  # the opening tune is the game's longest, at 264
UNANSWERED = 60  # for which a way was open and steadily asked for, since she last took it

LEAST_LEVEL_SCORE = 1000
ABSENCE = 2.5  # seconds: time enough for a game to end and another to take its place
MISREAD_DOTS = 3
LAST_DOTS = 20  # as many as she might eat with no keys, and so reach a new maze

UNREADABLE = (
    "The maze is in view, but the game in it can't be read: {}. Turn off the emulator's filters and shaders, "
    "or use --launch. wakka calibrate saves a picture of what it sees."
)
DEAF = "She doesn't answer the key {!r}. Name the emulator's joystick keys with --keys, and take your hands off them."
REPLACED = "The game ended while it was out of view, so its score is unknown. Keep its window uncovered."


class Watchdog:
    def __init__(self, keys: Keys, game: str) -> None:
        self._keys, self._game = keys, game
        self._last: GameState | None = None
        self._seen_at, self._paused = 0.0, 0
        self._unanswered = [0] * 4  # by way
        self._stick, self._steady = Direction.NONE, 0
        self._was_at = (0, 0)

    def check(self, shot: Shot, state: GameState, stick: Direction) -> None:
        """`state` was read from `shot`, and the keys for `stick` are down."""
        last = self._last
        if last and shot.grabbed - self._seen_at > ABSENCE and shot.observation.ndim > 1:
            # The player's reader would take whatever it is shown for the same game.
            _check_same_game(last, Reader("pixels", self._game).read(shot.observation))
        self._check_readable(state, min(shot.frames, 2))
        self._steady, self._stick = self._steady + 1 if stick == self._stick else 0, stick
        if state.phase == Phase.PLAY:
            self._check_steered(state)
        self._last, self._seen_at = state.copy(), shot.grabbed

    def _check_readable(self, state: GameState, frames: int) -> None:
        self._paused = 0 if state.phase == Phase.PLAY else self._paused + frames
        if self._paused > LONGEST_PAUSE:
            raise Untrustworthy(UNREADABLE.format("she is never seen in play"))
        if state.score < LEAST_LEVEL_SCORE * state.levels_cleared:
            raise Untrustworthy(UNREADABLE.format(f"a level seems cleared with {state.score} points"))

    def _check_steered(self, state: GameState) -> None:
        """By where she goes: the reader takes her heading partly on trust from the joystick."""
        asked = [way for way in state.exits if way in PARTS[self._stick]]
        if taken := [way for way in range(4) if offset(state.pacman, self._was_at, way)[0] > SURE]:
            self._was_at = state.pacman
            for way in taken + (asked if set(taken) & set(asked) else []):
                self._unanswered[way] = 0
        for way in asked if self._steady > SETTLED else ():
            self._unanswered[way] += 1
            if self._unanswered[way] > UNANSWERED:
                raise Untrustworthy(DEAF.format(getattr(self._keys, Direction(way).name.lower())))


def _check_same_game(before: GameState, now: GameState) -> None:
    regrown = len(set(now.dots) - set(before.dots)) > MISREAD_DOTS
    if regrown and before.dots_left > LAST_DOTS and before.phase != Phase.LEVEL_CHANGE:
        raise Untrustworthy(REPLACED)
