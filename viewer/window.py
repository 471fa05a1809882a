"""The viewer's window: it shows scenes at the game's speed, and lets a person pause, steer, seek and retry."""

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

from ..bridge.programs import running
from ..bridge.signals import stop_requests
from ..game.direction import Direction
from ..game.errors import InputError
from ..game.state import Phase
from ..game.world import FRAME_RATE
from ..play.emulators.replay import Goal, Moment, Replay
from ..play.loop import Match
from .camera import Camera
from .controls import SHIFT, Controls, KeyRow, Outline, frame_of, go_to
from .scene import SAMPLES, Image, Scene

NO_DISPLAY = "There is no display to open a window on. Use --video FILE instead, or set DISPLAY."
LOST_DISPLAY = "The window lost its display, so the game was stopped. Use --video FILE to film one without a window."
SLOWEST_DRAWING = 0.05  # seconds between pictures, when the game is behind or paused
MOST_BEHIND = 0.1  # seconds that are made up for; a longer wait is forgotten


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


class Window:
    """The game's end of the window. Show it every frame's scene, and it returns when the next is due."""

    def __init__(self, display: Any) -> None:
        self.controls = Controls()
        self.pressed: list[str] = []  # the keys that went down during the last scene, by pygame's names
        self.game_keys: KeyRow = ()  # for the legend: those that act on the game
        self.timeline: Outline | None = None  # of a replay
        self.goal: Goal | None = None  # of a retry
        self.sought: int | None = None  # the frame that was clicked on the timeline during the last scene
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
        from .panel import compose, draw_goal, draw_timeline, legend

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
        for key in self._exchange((picture, sound, self.controls.full_screen), LOST_DISPLAY):
            self.pressed.append(key)
            self.controls.press(key)
        width, top, bottom = self._timeline_box
        if self.timeline and not self.goal and self._pointer and top <= self._pointer[1] < bottom:
            from .panel import frame_at

            self.sought = frame_at(self._pointer[0], width, self.timeline)

    def _exchange(self, request: tuple[Image | None, bytes, bool] | None, failure: str) -> list[str]:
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


STEERING = {
    "up": Direction.UP,
    "w": Direction.UP,
    "right": Direction.RIGHT,
    "d": Direction.RIGHT,
    "down": Direction.DOWN,
    "s": Direction.DOWN,
    "left": Direction.LEFT,
    "a": Direction.LEFT,
}
STEPS = {"b": -1, "left": -2 * FRAME_RATE, "right": 2 * FRAME_RATE}  # in frames
JUMPS = {"d": Moment.DEATH, "e": Moment.CATCH, "l": Moment.LEVEL}

WATCHING: KeyRow = (("J", "take the joystick"),)
PLAYING: KeyRow = (("Arrows or WASD", "steer"), ("I", "hints"), ("J", "hand over"))
RETRYING: KeyRow = (("R", "retry again"), ("B", "back to the replay"))
REPLAYING: KeyRow = (
    ("B", "frame back"),
    ("Left, Right", "2 s"),
    ("D, E, L", "next death, catch, level (Shift: last)"),
    ("R", "retry"),
)


class Seat:
    """The seat at the window. Whoever is in it can pause, take the joystick, move about a replay, and retry."""

    def __init__(self, window: Window, camera: Camera, retry_from: int | None = None) -> None:
        self._window = window
        self._camera = camera
        self._first_retry = retry_from
        self._waiting = False  # for the person's first move
        self._explored = False  # so the replay's end is no reason to close the window
        self._is_new = True

    def show(self, match: Match, scene: Scene) -> None:
        """Show a scene and obey the keys. Return when the next frame is to be played."""
        window = self._window
        self._fill_in_legend(match)
        if self._is_new:  # this comes after the first frame, so that the kernels are compiled by the first key
            self._is_new = False
            self._waiting = match.person.steers
            self._prepare_hints(match)
            if isinstance(match.emulator, Replay):
                window.timeline = Outline(match.emulator)
            if self._first_retry is not None:
                self._retry(match, self._first_retry)
        else:
            window.show(scene)
        if window.timeline:
            window.timeline.look_further()
        if match.state.phase in (Phase.DYING, Phase.LEVEL_CHANGE):
            match.person.stick = Direction.NONE
        self._obey(match)
        while (prompt := self._prompt(match)) or window.controls.holds_the_game():
            self._fill_in_legend(match)
            window.hold(self._camera.shoot(match)._replace(prompt=prompt))
            self._obey(match)

    def _prepare_hints(self, match: Match) -> None:
        """Take one scene with hints, as their kernel would otherwise be compiled in mid-game."""
        match.person.hints = True
        self._camera.shoot(match)
        match.person.hints = False

    def _prompt(self, match: Match) -> str:
        """Return what the game is waiting for, if anything."""
        if self._explored and (ending := match.ending()):
            return f"{ending.capitalize()}. Esc quits."
        return "Press an arrow to start." if self._waiting else ""

    def _fill_in_legend(self, match: Match) -> None:
        keys = PLAYING if match.person.steers else WATCHING
        if isinstance(match.emulator, Replay):
            keys = keys + RETRYING if match.emulator.obeys else REPLAYING
            self._window.goal = match.emulator.goal
        self._window.game_keys = keys

    def _obey(self, match: Match) -> None:
        person = match.person
        if self._window.sought is not None and isinstance(match.emulator, Replay):
            self._go_to(match, match.emulator, self._window.sought)
        for pressed in self._window.pressed:
            key = pressed.removeprefix(SHIFT)
            if person.steers and key in STEERING:
                person.stick = STEERING[key]  # it stays in force, so a turn can be tapped before its corner
                self._waiting = False
            elif key == "i":
                person.hints = not person.hints
            elif key == "j" and match.emulator.obeys:
                person.steers = not person.steers
                person.stick = match.emulator.stick
                self._waiting = False
            elif isinstance(match.emulator, Replay):
                self._go_about(match, match.emulator, key, backward=key != pressed)

    def _go_about(self, match: Match, replay: Replay, key: str, backward: bool) -> None:
        origin = match.frames if replay.retry_from is None else replay.retry_from
        if key in ("r", "j"):
            self._retry(match, origin)
        elif key in STEPS:
            self._window.controls.paused |= key == "b"
            self._go_to(match, replay, origin + STEPS[key])
        elif key in JUMPS:
            self._go_to(match, replay, frame_of(replay, JUMPS[key], origin, backward))

    def _go_to(self, match: Match, replay: Replay, frame: int) -> None:
        go_to(match, replay, frame, self._camera)
        self._explored = True
        self._waiting = False

    def _retry(self, match: Match, frame: int) -> None:
        replay = match.emulator
        assert isinstance(replay, Replay)
        self._go_to(match, replay, frame)
        replay.retry()
        match.person.steers = self._waiting = True
        self._window.controls.paused = False
