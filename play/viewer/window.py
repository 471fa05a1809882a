"""Scenes to a window, at the game's real speed."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...bridge.processes import running
from ...game.errors import InputError
from .scene import Scene
from .video import FRAME_RATE

NO_DISPLAY = "There is no display to open a window on. Use --video FILE instead, or set DISPLAY."
LOST_DISPLAY = "The window lost its display, so the game was stopped. Use --video FILE to film one without a window."


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


class Window:
    """Show it every frame's scene. Closing it, Esc or Q ends the game; holding Space hurries it."""

    pressed: list[str]  # the keys that went down since the scene before, by pygame's names

    def __init__(self, display: Any) -> None:
        self.title = "wakka (hold Space to hurry, Esc to quit)"
        self._display = display
        self._due = self._drawn = 0.0
        self._exchange(None, NO_DISPLAY)

    def show(self, scene: Scene) -> None:
        from .picture import draw

        now = time.monotonic()
        self._due = now if "space" in self._held else max(self._due + 1 / FRAME_RATE, now - 0.1)
        # When behind, drop pictures rather than slow the game.
        picture = None
        if self._due > now or now - self._drawn > 0.05:
            picture, self._drawn = draw(scene), now
        self._exchange({"picture": picture, "title": self.title}, LOST_DISPLAY)
        if {"escape", "q"} & set(self.pressed):
            raise KeyboardInterrupt
        time.sleep(max(self._due - time.monotonic(), 0))

    def _exchange(self, request: dict[str, Any] | None, failure: str) -> None:
        try:
            if request:
                pickle.dump(request, self._display.stdin, pickle.HIGHEST_PROTOCOL)
                self._display.stdin.flush()
            self.pressed, self._held = pickle.load(self._display.stdout)
        except (EOFError, OSError):
            raise InputError(failure) from None


@contextmanager
def open_window() -> Iterator[Window]:
    if not has_display():
        raise InputError(NO_DISPLAY)
    command = [sys.executable, "-P", str(Path(__file__).with_name("display.py"))]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with running(command, env=os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"}, **pipes) as display:
        try:
            yield Window(display)
        finally:
            with suppress(OSError):  # it may be gone, with a picture half sent
                display.stdin.close()  # pyright: ignore[reportOptionalMemberAccess]
