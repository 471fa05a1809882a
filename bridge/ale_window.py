"""Our own emulator window: ALE at 60 frames a second, in a process of its own, steered by real keys."""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..game.direction import Direction
from .ale import ACTIONS, MAX_SEED, load_rom
from .keys import Keys
from .processes import running

FRAME = 1 / 60  # seconds
SIZE = (640, 420)
CATCH_UP = 4  # frames; after a longer stall the game goes on from where it was
SLOTS = 16

# The window fills a slot and then counts it, so a reader never meets half a frame.
SHARED = np.dtype([("frame", np.int64), ("ram", np.uint8, (SLOTS, 128))])


class AleWindow:
    """The running window. Only measurements read its frame count and RAM; play goes by the screen."""

    def __init__(self, process: subprocess.Popen[bytes], shared: Any) -> None:
        self.process = process
        self._frame, self._ram = np.asarray(shared["frame"]), np.asarray(shared["ram"])[0]

    @property
    def frame(self) -> int:
        """How many frames it has emulated."""
        return int(self._frame[0])

    def ram(self) -> NDArray[np.uint8]:
        return self._ram[self.frame % SLOTS].copy()


@contextmanager
def ale_window(keys: Keys, seed: int | None = None, mode: int = 0) -> Iterator[AleWindow]:
    seed = secrets.randbelow(MAX_SEED) if seed is None else seed
    environment = os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
    if sys.platform == "linux":
        environment["SDL_VIDEODRIVER"] = "x11"
    with tempfile.TemporaryDirectory(prefix="wakka-ale-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "shared")
        shared = np.memmap(path, SHARED, "w+", shape=1)
        command = [sys.executable, "-m", __name__, str(path), str(keys), str(seed), str(mode)]
        with running(command, env=environment) as process:
            yield AleWindow(process, shared)


def _show(path: str, keys: Keys, seed: int, mode: int) -> None:
    import pygame

    shared = np.memmap(path, SHARED, "r+", shape=1)[0]
    ale = load_rom(seed, mode=mode)
    pygame.display.init()
    pygame.display.set_mode(SIZE, pygame.RESIZABLE)
    pygame.display.set_caption("wakka: Ms. Pac-Man in ALE")
    aliases = {"enter": "return", "esc": "escape"}
    roles = {pygame.key.key_code(aliases.get(key, key).replace("_", "")): key for key in keys.sent}
    actions = {keys.of(stick): ACTIONS[stick] for stick in Direction}
    picture = ale.getScreenRGB()
    source = pygame.image.frombuffer(picture.data, picture.shape[1::-1], "RGB")
    down, due = set[str](), time.perf_counter()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.KEYUP:
                down.discard(roles.get(event.key, ""))
            elif event.type == pygame.KEYDOWN and roles.get(event.key) == keys.start:
                ale.reset_game()
            elif event.type == pygame.KEYDOWN and event.key in roles:
                down.add(roles[event.key])
        ale.act(actions.get(frozenset(down), ACTIONS[Direction.NONE]))
        shared["ram"][(shared["frame"] + 1) % SLOTS] = ale.getRAM()
        shared["frame"] += 1
        ale.getScreenRGB(picture)
        window = pygame.display.get_surface()
        assert window
        pygame.transform.scale(source.convert(window), window.size, window)
        pygame.display.flip()
        due = max(due + FRAME, time.perf_counter() - CATCH_UP * FRAME)
        time.sleep(max(due - time.perf_counter(), 0))


if __name__ == "__main__":
    _show(sys.argv[1], Keys.parse(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
