"""`GameOverDetector`: tells from many frames that a game in a window has ended."""

from ..game.game_state import GameState
from ..game.state import Phase
from .debounce import STEADY, Debounced
from .window import GameWindow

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
