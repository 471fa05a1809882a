"""The window's own program: it plays the pictures and sound that come on standard input, and answers with the keys.

Xlib ends a process whose display goes away, and that must not be the one that holds the game. Run by its path, this
imports nothing of wakka, and so starts at once.
"""

import pickle
import sys
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from typing import Any

import pygame

CLOSE_BOX = "escape"  # the key that closing the window counts as
MOST_OF_DESKTOP = 0.9


class Display:
    """The window, with the keys and clicks that it has had since its last answer."""

    def __init__(self) -> None:
        self._window: pygame.Window | None = None
        self._full = False
        self._size = (1, 1)  # the last picture's
        self._place = pygame.Rect(0, 0, 1, 1)  # and where it is in the window
        self._pointer: tuple[int, ...] | None = None  # the picture's pixel that was clicked, or dragged to
        self._pressed = list[str]()
        self._held = set[str]()

    def draw(self, picture: Any, full: bool) -> None:
        surface = pygame.image.frombuffer(picture, size := picture.shape[1::-1], "RGB")
        if not self._window:
            room = pygame.Rect((0, 0), pygame.display.get_desktop_sizes()[0]).scale_by(MOST_OF_DESKTOP)
            self._window = pygame.Window("wakka", min(size, surface.get_rect().fit(room).size), resizable=True)
        elif size != self._size and not self._full:  # a panel or a strip has come or gone
            self._window.size = [round(side * self._place.width / self._size[0]) for side in size]
        if full and not self._full:
            self._window.set_fullscreen(desktop=True)
        elif self._full and not full:
            self._window.set_windowed()
        self._full = full
        self._size = size
        self._place = fit_into(self._window.get_surface(), surface)
        self._window.flip()

    def read_events(self) -> None:
        for event in pygame.event.get():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self._pressed.append(CLOSE_BOX)
            elif event.type == pygame.KEYDOWN:
                name = pygame.key.name(event.key)
                self._pressed.append(f"shift+{name}" if event.mod & pygame.KMOD_SHIFT else name)
                self._held.add(name)
            elif event.type == pygame.KEYUP:
                self._held.discard(pygame.key.name(event.key))
            elif (event.type == pygame.MOUSEBUTTONDOWN and event.button == 1) or (
                event.type == pygame.MOUSEMOTION and event.buttons[0]
            ):
                x, y = (pygame.Vector2(event.pos) - self._place.topleft) * self._size[0] / self._place.width
                self._pointer = int(x), int(y)

    def answer(self) -> None:
        self.read_events()
        pickle.dump((self._pressed, self._held, self._pointer), sys.stdout.buffer)
        sys.stdout.flush()
        self._pressed.clear()
        self._pointer = None


def fit_into(screen: pygame.Surface, picture: pygame.Surface) -> pygame.Rect:
    """Draw the picture as large as it fits, and return where."""
    place = picture.get_rect().fit(screen.get_rect())
    screen.fill("black")
    screen.blit(picture if place.size == picture.size else pygame.transform.smoothscale(picture, place.size), place)
    return place


class Speaker:
    """The sound's player. Where there is no sound device, it is silent."""

    def __init__(self, rate: int) -> None:
        self._waiting = b""
        self._piece = rate // 15 * 2  # bytes: four frames, enough to bridge a late one
        self._channel = None
        with suppress(pygame.error):
            pygame.mixer.init(rate, -16, 1, allowedchanges=0)
            self._channel = pygame.mixer.Channel(0)

    def play(self, sound: bytes) -> None:
        self._waiting = (self._waiting + sound)[-2 * self._piece :]  # any more would lag behind the picture
        if self._channel and len(self._waiting) >= self._piece and not self._channel.get_queue():
            self._channel.queue(pygame.Sound(buffer=self._waiting))
            self._waiting = b""


def listen() -> Queue[Any]:
    """Return a queue that fills with whatever is unpickled from standard input, and at its end with None."""
    requests = Queue[Any]()

    def receive() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        requests.put(None)

    Thread(target=receive, daemon=True).start()
    return requests


def main(rate: int) -> None:
    pygame.display.init()
    if pygame.display.get_driver() == "offscreen":  # SDL's silent choice when DISPLAY is dead
        return
    display = Display()
    speaker = Speaker(rate)
    requests = listen()
    display.answer()
    while True:
        display.read_events()  # a window that leaves its events unread is taken for hung
        with suppress(Empty):
            if not (request := requests.get(timeout=0.05)):
                return
            picture, sound, full_screen = request
            display.answer()  # first, so that the game goes on meanwhile
            speaker.play(sound)
            if picture is not None:
                display.draw(picture, full_screen)


if __name__ == "__main__":
    main(int(sys.argv[1]))
