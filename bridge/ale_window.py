"""Our own emulator window: ALE at 60 frames a second, in a process of its own, steered by real keys."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..game.direction import Direction
from .ale import ACTIONS, load_rom
from .keys import Keys
from .processes import running

FRAME = 1 / 60  # seconds
SIZE = (640, 420)
CATCH_UP = 4  # frames; after a longer stall the game goes on from where it was
REST = 150  # frames for which a finished game stays up, before the next starts by itself
SLOTS = 16

# The last frames, each with when it was emulated. Its number is written last, so none is read half made.
SLOT = np.dtype([("frame", "i8"), ("time", "f8"), ("ram", "u1", 128), ("picture", "u1", (210, 160, 3))])


class AleWindow(NamedTuple):
    """The running window. Only measurements read its slots; play goes by the screen."""

    process: subprocess.Popen[bytes]
    slots: Any

    def newest(self) -> Any:
        return self.slots[self.slots["frame"].argmax()]


@contextmanager
def ale_window(keys: Keys, mode: int = 0) -> Iterator[AleWindow]:
    environment = os.environ | {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
    if sys.platform == "linux":
        environment["SDL_VIDEODRIVER"] = "x11"
    with tempfile.TemporaryDirectory(prefix="wakka-ale-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "shared")
        shared = np.memmap(path, SLOT, "w+", shape=SLOTS)
        command = [sys.executable, "-m", __name__, str(path), str(keys), str(mode)]
        with running(command, env=environment) as process:
            yield AleWindow(process, np.asarray(shared))


def _show(path: str, keys: Keys, mode: int) -> None:
    import pygame

    slots = np.memmap(path, SLOT, "r+", shape=SLOTS)
    ale = load_rom(sticky=0, mode=mode)  # as in other emulators; real keys bring their own jitter
    pygame.display.init()
    pygame.display.set_mode(SIZE, pygame.RESIZABLE)
    pygame.display.set_caption("wakka: Ms. Pac-Man in ALE")
    aliases = {"enter": "return", "esc": "escape"}
    roles = {pygame.key.key_code(aliases.get(key, key).replace("_", "")): key for key in keys.sent}
    actions = {keys.of(stick): ACTIONS[stick] for stick in Direction}
    picture = ale.getScreenRGB()
    source = pygame.image.frombuffer(picture.data, picture.shape[1::-1], "RGB")
    down, due, rested = set[str](), time.perf_counter(), 0
    for frame in count(1):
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
        rested = rested + 1 if ale.game_over() else 0
        if rested > REST:
            ale.reset_game()
        ale.getScreenRGB(picture)
        slot = slots[frame % SLOTS]
        slot["time"], slot["ram"], slot["picture"] = time.perf_counter(), ale.getRAM(), picture
        slot["frame"] = frame
        window = pygame.display.get_surface()
        assert window
        pygame.transform.scale(source.convert(window), window.size, window)
        pygame.display.flip()
        due = max(due + FRAME, time.perf_counter() - CATCH_UP * FRAME)
        time.sleep(max(due - time.perf_counter(), 0))


if __name__ == "__main__":
    _show(sys.argv[1], Keys.parse(sys.argv[2]), int(sys.argv[3]))
