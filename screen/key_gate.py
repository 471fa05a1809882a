"""`KeyGate`: the one way by which keys reach the game."""

from enum import StrEnum

from ..bridge.desktops import Point, Windows
from ..bridge.keyboard import Keyboard


class Obstacle(StrEnum):
    """Why a key would go astray, in words for the user."""

    UNFOCUSED = "The game's window doesn't have the focus: click it."
    GRABBED = "A menu or another program holds the keyboard: close it."
    MODIFIER = "Alt, Ctrl or the system key is down: let go of it, or press it once if it has stuck."


class KeyGate:
    """Lets keys down only while the game's window would get them unmodified, so that no other program is typed at."""

    def __init__(self, keyboard: Keyboard, windows: Windows) -> None:
        self.stop = keyboard.stop
        self.obstacle: Obstacle | None = None  # as of the last `hold`
        self._keyboard = keyboard
        self._windows = windows
        self._window = 0
        self.title = ""  # the window's, when it was aimed at
        self._point = (0, 0)
        self._is_shut = False

    def shut(self) -> None:
        """From now on no key gets through, and so nothing is an obstacle."""
        self._is_shut = True

    def aim(self, point: Point) -> None:
        """Takes the window at `point` for the game's. Call it while the game is in view there."""
        self._window = self._windows.at(point)
        self._point = point
        self.title = self._windows.title(self._window)

    def hold(self, keys: frozenset[str] = frozenset()) -> None:
        """Holds just these keys, or none if there is an obstacle."""
        if self._is_shut:
            return
        self.obstacle = self._find_obstacle()
        self._keyboard.hold(frozenset() if self.obstacle else keys)

    def take_focus(self) -> None:
        if not self._windows.has_focus(self._window):
            self._windows.give_focus(self._window)

    @property
    def in_front(self) -> bool:
        """Whether no other window covers the point aimed at."""
        return self._windows.at(self._point) == self._window

    @property
    def has_closed(self) -> bool:
        """Whether the window is gone, and none with its title has taken its place."""
        windows = self._windows
        return not (windows.exists(self._window) or (self.title and self.title in map(windows.title, windows.listed())))

    def _find_obstacle(self) -> Obstacle | None:
        if not self._windows.has_focus(self._window):
            return Obstacle.UNFOCUSED
        if self._windows.is_grabbed():
            return Obstacle.GRABBED
        return Obstacle.MODIFIER if self._keyboard.users_modifiers() else None
