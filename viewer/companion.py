"""The window beside a live emulator. A process of its own draws it, and it never takes the focus."""

import ctypes
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from queue import Empty, Full, Queue
from threading import Thread
from typing import IO, Any

from ..bridge.ale_window import room_beside
from ..bridge.displays import VIRTUAL_SIZE, displaced
from ..bridge.grabber import Area, Grabber
from ..game.errors import InputError
from ..game.platforms import platform_named
from ..perception.reader import Reader
from ..play.loop import Match
from .panel import compose, size_with_panel
from .scene import Scene

FRAMES_A_PICTURE = 2
PERCENTAGES = range(100, 30, -5)  # of the picture's own size, at which the window may open
NO_ROOM = "There is no room for the viewer beside the game. Make the game's window smaller, or move it to one side."
NO_WINDOW = "Can't open the viewer's window on this desktop. Leave out --watch, or use --video FILE."
READY = b"ready\n"
SDL_SETTINGS = {
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "SDL_MAC_BACKGROUND_APP": "1",  # or macOS would bring it to the front
    "SDL_WINDOW_NO_ACTIVATION_WHEN_SHOWN": "1",
    "SDL_WINDOWS_DPI_AWARENESS": "permonitor",  # so that it counts pixels as mss does
    "SDL_NO_SIGNAL_HANDLERS": "1",
}
LOW_PRIORITY = getattr(subprocess, "IDLE_PRIORITY_CLASS", 0)  # on Windows
GWL_EXSTYLE = -20
WS_EX_NOACTIVATE_AND_APPWINDOW = 0x0804_0000
SW_SHOWNOACTIVATE = 4


class Companion:
    """The game's end of that window. It never waits: a scene is dropped if the window is busy, or has been closed."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._waiting = Queue[Scene | None](1)
        self._due = 0  # the frame of the next picture
        self._sender = Thread(target=self._send, args=(pipe,), daemon=True)
        self._sender.start()

    def show(self, _: Match, scene: Scene) -> None:
        if scene.frame >= self._due:
            with suppress(Full):
                self._waiting.put_nowait(scene)
                self._due = scene.frame + FRAMES_A_PICTURE

    def close(self) -> None:
        """Stop sending. Call this once the window's process has ended."""
        self._waiting.put(None)
        self._sender.join()

    def _send(self, pipe: IO[bytes]) -> None:
        while scene := self._waiting.get():
            with suppress(OSError, ValueError):  # the window has been closed
                pipe.write(pickle.dumps(scene, pickle.HIGHEST_PROTOCOL))


@contextmanager
def open_companion(game: str, beside: Area) -> Iterator[Companion]:
    """Open the window clear of the area `beside`. Call this before the game starts, as it takes a second."""
    environment = os.environ | SDL_SETTINGS | ({"SDL_VIDEODRIVER": "x11"} if sys.platform == "linux" else {})
    if displaced and displaced[-1]:  # under Wayland the game has a display of its own, which no window here can cover
        environment["DISPLAY"] = displaced[-1]
        place, stacked = place_beside(game, Area(0, 0, 0, 0), [Area(0, 0, *VIRTUAL_SIZE)])
    else:
        with Grabber() as grabber:
            place, stacked = place_beside(game, beside, grabber.monitors())
    command = [sys.executable, "-P", "-m", __name__, *map(str, [*place, int(stacked)])]
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "bufsize": 0}
    # It stays in our session, since Linux shares the processor among sessions whatever their processes' priorities.
    with subprocess.Popen(command, env=environment, creationflags=LOW_PRIORITY, **pipes) as process:
        assert process.stdin and process.stdout
        with closing(Companion(process.stdin)) as companion:
            try:
                if READY not in process.stdout:
                    raise InputError(NO_WINDOW)
                yield companion
            finally:
                process.kill()


def place_beside(game: str, taken: Area, monitors: list[Area]) -> tuple[Area, bool]:
    """Return the largest place for the window, and whether its panel is to be stacked below the maze."""
    viewport = platform_named(game).viewport
    rows, columns, _ = Reader("pixels", game).shape
    maze = columns * viewport.zoom[0], (viewport.rows or rows) * viewport.zoom[1]
    for percentage in PERCENTAGES:
        for stacked in (False, True):
            width, height = (side * percentage // 100 for side in size_with_panel(*maze, stacked))
            if place := room_beside(taken, monitors, [(width, height)]):
                return place, stacked
    raise InputError(NO_ROOM)


def _run_window(place: Area, stacked: bool) -> None:
    """Run the window, in its own process, until it is closed or the game ends."""
    import cv2
    import pygame

    from .display import fit_into, listen

    cv2.setNumThreads(0)
    os.environ["SDL_VIDEO_WINDOW_POS"] = f"{place.left},{place.top}"
    os.environ["SDL_FRAMEBUFFER_ACCELERATION"] = str(int(sys.platform == "darwin"))  # macOS has no window without it
    pygame.display.init()
    pygame.display.set_caption("wakka: her thoughts")
    pygame.display.set_mode((place.right - place.left, place.bottom - place.top), pygame.HIDDEN | pygame.RESIZABLE)
    _show_without_focus()
    os.write(sys.stdout.fileno(), READY)
    if sys.platform != "win32":
        os.nice(19)  # the game and her thinking come first
    scenes = listen()
    while not pygame.event.get(pygame.QUIT):
        pygame.event.clear()
        with suppress(Empty):  # a window that leaves its events unread is taken for hung
            scene = scenes.get(timeout=0.1)
            while not scenes.empty():  # only the newest is drawn, so that the window never lags behind the game
                scene = scenes.get()
            if not scene:
                return
            picture = compose(scene._replace(explained=True), stacked=stacked)
            screen: Any = pygame.display.get_surface()
            fit_into(screen, pygame.image.frombuffer(picture.data, picture.shape[1::-1], "RGB"))
        pygame.display.flip()


def _show_without_focus() -> None:
    """Show pygame's hidden window. SDL would give it the focus, and then no key would reach the game."""
    import pygame

    if sys.platform == "win32":
        handle = ctypes.c_void_p(pygame.display.get_wm_info()["window"])
        ctypes.windll.user32.SetWindowLongW(handle, GWL_EXSTYLE, WS_EX_NOACTIVATE_AND_APPWINDOW)
        ctypes.windll.user32.ShowWindow(handle, SW_SHOWNOACTIVATE)
    elif sys.platform == "darwin":
        pygame.display.set_mode(pygame.display.get_window_size(), pygame.SHOWN | pygame.RESIZABLE)
    else:
        from Xlib import Xutil

        from ..bridge.desktops.x11 import Client

        with closing(Client()) as client:
            window = client.display.create_resource_object("window", pygame.display.get_wm_info()["window"])
            window.set_wm_hints(flags=Xutil.InputHint, input=0)
            window.set_wm_protocols([client.display.get_atom("WM_DELETE_WINDOW")])  # and not WM_TAKE_FOCUS
            window.map()
            client.display.sync()


if __name__ == "__main__":
    *sides, is_stacked = map(int, sys.argv[1:])
    _run_window(Area(*sides), bool(is_stacked))
    os._exit(0)  # a usual exit would wait for the thread that is reading
