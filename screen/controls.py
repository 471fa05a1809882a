"""`Controls`: the one way by which keys reach the game. They go down only if its window would get them, as they are."""

from enum import StrEnum

from ..bridge.desktops import Point, Windows
from ..bridge.keyboard import Keyboard


class Obstacle(StrEnum):
    UNFOCUSED = "The game's window doesn't have the focus: click it."
    GRABBED = "A menu or another program holds the keyboard: close it."
    MODIFIER = "Alt, Ctrl or the system key is down: let go of it, or press it once if it has stuck."


class Controls:
    def __init__(self, keyboard: Keyboard, windows: Windows) -> None:
        self.stop = keyboard.stop
        self.obstacle: Obstacle | None = None  # as of the last `hold`
        self._keyboard, self._windows = keyboard, windows
        self._window, self._point = 0, (0, 0)

    def aim(self, point: Point) -> None:
        """Call it while the game is in view there. Whatever covers it later is another window, and gets no key."""
        self._window, self._point = self._windows.at(point), point

    def hold(self, keys: frozenset[str] = frozenset()) -> None:
        self.obstacle = self._obstacle()
        self._keyboard.hold(frozenset() if self.obstacle else keys)

    def take_focus(self) -> None:
        if not self._windows.has_focus(self._window):
            self._windows.give_focus(self._window)

    @property
    def in_front(self) -> bool:
        return self._windows.at(self._point) == self._window

    @property
    def title(self) -> str:
        return self._windows.title(self._window)

    def _obstacle(self) -> Obstacle | None:
        if not self._windows.has_focus(self._window):
            return Obstacle.UNFOCUSED
        if self._windows.is_grabbed():
            return Obstacle.GRABBED
        return Obstacle.MODIFIER if self._keyboard.users_modifiers() else None
