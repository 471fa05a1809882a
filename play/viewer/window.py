"""Scenes to a window, at the game's real speed."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...game.errors import InputError
from .scene import Scene
from .video import FRAME_RATE

NO_DISPLAY = "There is no display to open a window on. Use --video FILE instead, or set DISPLAY."


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


class Window:
    """Show it every frame's scene. Closing it, Esc or Q ends the game; holding Space hurries it."""

    def __init__(self, pygame: Any) -> None:
        self.pygame = pygame
        self._due = self._drawn = 0.0

    def show(self, scene: Scene) -> None:
        pygame, now = self.pygame, time.monotonic()
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (
                event.type == pygame.KEYDOWN and event.key in (pygame.K_ESCAPE, pygame.K_q)
            ):
                raise KeyboardInterrupt
        hurried = pygame.key.get_pressed()[pygame.K_SPACE]
        self._due = now if hurried else max(self._due + 1 / FRAME_RATE, now - 0.1)
        # When behind, drop pictures rather than slow the game.
        if self._due > now or now - self._drawn > 0.05:
            self._draw(scene)
            self._drawn = now
        time.sleep(max(self._due - time.monotonic(), 0))

    def _draw(self, scene: Scene) -> None:
        from .picture import draw

        pygame, picture = self.pygame, draw(scene)
        size = picture.shape[1::-1]
        screen = pygame.display.get_surface() or pygame.display.set_mode(size, pygame.RESIZABLE)
        surface = pygame.image.frombuffer(picture, size, "RGB")
        place = surface.get_rect().fit(screen.get_rect())
        screen.fill("black")
        screen.blit(surface if place.size == size else pygame.transform.smoothscale(surface, place.size), place)
        pygame.display.flip()


@contextmanager
def open_window() -> Iterator[Window]:
    if not has_display():
        raise InputError(NO_DISPLAY)
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    try:
        pygame.display.init()
    except pygame.error:
        raise InputError(NO_DISPLAY) from None
    try:
        if pygame.display.get_driver() == "offscreen":  # SDL's silent choice when DISPLAY is dead
            raise InputError(NO_DISPLAY)
        pygame.display.set_caption("wakka (hold Space to hurry, Esc to quit)")
        yield Window(pygame)
    finally:
        pygame.display.quit()
