"""Scenes to a window, at the game's real speed unless its keys say otherwise."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from ..bridge.processes import running
from ..bridge.signals import stop_requests
from ..game.errors import InputError
from ..play.emulators.replay import Goal
from .controls import Controls, KeyRow
from .navigation import Timeline
from .scene import FRAME_RATE, Image, Scene
from .sound import SAMPLES

NO_DISPLAY = "There is no display to open a window on. Use --video FILE instead, or set DISPLAY."
LOST_DISPLAY = "The window lost its display, so the game was stopped. Use --video FILE to film one without a window."
SLOWEST_DRAWING = 0.05  # seconds between pictures, when the game is behind or paused
MOST_BEHIND = 0.1  # seconds that are made up for; a longer wait is forgotten


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


class Window:
    """Show it every frame's scene. It returns when the next is due."""

    def __init__(self, display: Any) -> None:
        self.controls = Controls()
        self.pressed: list[str] = []  # the keys that went down during the last scene, by pygame's names
        self.game_keys: KeyRow = ()  # for the legend: those that act on the game
        self.timeline: Timeline | None = None  # of a replay
        self.goal: Goal | None = None  # of a retry
        self.sought: int | None = None  # the frame that was clicked on it during the last scene
        self._timeline_box = (0, 0, 0)  # its width, top and bottom in the last picture
        self._display = display
        self._due = self._drawn = 0.0
        self._exchange(None, NO_DISPLAY)

    def show(self, scene: Scene) -> None:
        controls = self.controls
        now = time.monotonic()
        self.pressed = []
        self.sought = None
        hurried = "space" in self._held
        self._due = now if hurried else max(self._due + 1 / (FRAME_RATE * controls.speed), now - MOST_BEHIND)
        # When behind, drop pictures rather than slow the game.
        on_time = self._due > now and self._due - self._drawn > 1 / FRAME_RATE
        drawing = on_time or controls.paused or now - self._drawn > SLOWEST_DRAWING
        audible = controls.speed == 1 and not (hurried or controls.muted or controls.paused)
        self._send(self._picture(scene) if drawing else None, scene.sound.tobytes() if audible else b"")
        self._drawn = now if drawing else self._drawn
        time.sleep(max(self._due - time.monotonic(), 0))

    def hold(self, scene: Scene) -> None:
        """Stay on this scene until a key is pressed, or the timeline clicked."""
        self.pressed = []
        self.sought = None
        picture = self._picture(scene)
        with stop_requests(Event()) as stop:  # the loop would hear Ctrl-C only afterwards
            self._send(picture, b"")
            while not self.pressed and self.sought is None:
                time.sleep(SLOWEST_DRAWING)
                if stop.is_set():
                    raise KeyboardInterrupt
                self._send(picture, b"")
        self._due = time.monotonic()

    def _picture(self, scene: Scene) -> Image:
        from .legend import draw_goal, draw_timeline, legend
        from .panel import compose

        picture = compose(scene, self.controls.overlays, self.controls.cause_among(list(scene.thoughts.causes)))
        height, width, _ = picture.shape
        strips = []
        if self.goal:
            strips.append(draw_goal(width, str(self.goal), self.goal.met))
        elif self.timeline:
            strips.append(draw_timeline(width, self.timeline, scene.frame))
            self._timeline_box = width, height, height + len(strips[0])
        if self.controls.legend:
            strips.append(legend(width, self.controls.status(), self.game_keys))
        return np.vstack([picture, *strips])

    def _send(self, picture: Image | None, sound: bytes) -> None:
        request = {"picture": picture, "sound": sound, "full_screen": self.controls.full_screen}
        for key in self._exchange(request, LOST_DISPLAY):
            self.pressed.append(key)
            self.controls.press(key)
        width, top, bottom = self._timeline_box
        if self.timeline and not self.goal and self._pointer and top <= self._pointer[1] < bottom:
            from .legend import frame_at

            self.sought = frame_at(self._pointer[0], width, self.timeline)

    def _exchange(self, request: dict[str, Any] | None, failure: str) -> list[str]:
        try:
            if request:
                pickle.dump(request, self._display.stdin, pickle.HIGHEST_PROTOCOL)
                self._display.stdin.flush()
            pressed, self._held, self._pointer = pickle.load(self._display.stdout)
        except (EOFError, OSError):
            raise InputError(failure) from None
        return pressed


@contextmanager
def open_window() -> Iterator[Window]:
    if not has_display():
        raise InputError(NO_DISPLAY)
    command = [sys.executable, "-P", str(Path(__file__).with_name("display.py")), str(SAMPLES * FRAME_RATE)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with running(command, env=os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"}, **pipes) as display:
        try:
            yield Window(display)
        finally:
            with suppress(OSError):  # it may be gone, with a picture half sent
                display.stdin.close()  # pyright: ignore[reportOptionalMemberAccess]
