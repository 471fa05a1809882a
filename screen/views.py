"""`ViewWatcher`: which of its screens the window is showing, while no agent is playing."""

from enum import Enum, auto

from ..game.direction import Direction
from ..game.game_state import GameState
from ..game.points import LIVES
from ..game.state import Phase
from ..perception.key_delay import FRAME
from ..perception.reader import Reader
from .debounce import Debounced
from .window import GameWindow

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
