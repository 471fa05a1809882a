"""The window's own program: it shows the pictures that come on standard input, and answers each with the keys.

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


def main() -> None:
    pygame.display.init()
    if pygame.display.get_driver() == "offscreen":  # SDL's silent choice when DISPLAY is dead
        return
    requests: Queue[dict[str, Any]] = Queue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    _answer([], set())
    pressed, held = list[str](), set[str]()
    while True:
        try:
            request = requests.get(timeout=0.05)
        except Empty:  # a window that leaves its events unread is taken for hung
            _read_keys(pressed, held)
            continue
        if not request:
            return
        _read_keys(pressed, held)
        _answer(pressed, held)  # before drawing, so that the game goes on meanwhile
        pressed.clear()
        if request["picture"] is not None:
            _draw(request["picture"], request["title"])


def _listen(requests: Queue[dict[str, Any]]) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    requests.put({})


def _answer(pressed: list[str], held: set[str]) -> None:
    pickle.dump((pressed, held), sys.stdout.buffer)
    sys.stdout.flush()


def _read_keys(pressed: list[str], held: set[str]) -> None:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            pressed.append(CLOSE_BOX)
        elif event.type == pygame.KEYDOWN:
            pressed.append(pygame.key.name(event.key))
            held.add(pressed[-1])
        elif event.type == pygame.KEYUP:
            held.discard(pygame.key.name(event.key))


def _draw(picture: Any, title: str) -> None:
    size = picture.shape[1::-1]
    if pygame.display.get_caption()[:1] != (title,):
        pygame.display.set_caption(title)
    screen = pygame.display.get_surface() or pygame.display.set_mode(size, pygame.RESIZABLE)
    surface = pygame.image.frombuffer(picture, size, "RGB")
    place = surface.get_rect().fit(screen.get_rect())
    screen.fill("black")
    screen.blit(surface if place.size == size else pygame.transform.smoothscale(surface, place.size), place)
    pygame.display.flip()


if __name__ == "__main__":
    main()
