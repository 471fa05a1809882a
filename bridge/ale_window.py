"""Our own emulator window: ALE at 60 frames a second, in a process of its own, steered by real keys."""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ..game.direction import PARTS, Direction
from .ale import ACTIONS, load_rom
from .keys import ALIASES, SPELT_OUT, Keys, keys_in
from .launch import Launched, throwaway_folder, windowed

FRAME = 1 / 60  # seconds
SIZE = (640, 420)
CATCH_UP = 4  # frames; after a longer stall the game goes on from where it was
REST = 150  # frames for which a finished game stays up, before the next starts by itself
SLOTS = 16

# The last frames, each with when it was emulated. Its number is written last, so none is read half made.
SLOT = np.dtype([("frame", "i8"), ("time", "f8"), ("ram", "u1", 128), ("picture", "u1", (210, 160, 3))])

# SDL's names, where ours differ, and the letters and digits of a US keyboard by SDL's scan code.
NAMES = ALIASES | {character: name for name, character in SPELT_OUT.items()} | {"gui": "system"}
US_KEYS = dict(enumerate("abcdefghijklmnopqrstuvwxyz1234567890", 4))


class AleWindow:
    """The running window. Only measurements read its slots; play goes by the screen."""

    def __init__(self, launched: Launched, shared: Path) -> None:
        self.launched, self.slots = launched, np.asarray(np.memmap(shared, SLOT, "r"))

    def newest(self) -> Any:
        return self.slots[self.slots["frame"].argmax()]

    def close(self) -> None:
        del self.slots  # this unmaps the file, which until then Windows can't delete


@contextmanager
def ale_window(keys: Keys, mode: int = 0) -> Iterator[AleWindow]:
    with throwaway_folder() as folder:
        shared = folder / "shared"
        shared.write_bytes(bytes(SLOTS * SLOT.itemsize))
        command = [sys.executable, "-m", __name__, str(shared), str(keys), str(mode)]
        with windowed(command, folder) as launched, closing(AleWindow(launched, shared)) as window:
            yield window


def _names(typed: str, scan_code: int) -> set[str]:
    """What a key may be called in --keys, from SDL's name for it."""
    name = typed.lower().removeprefix("left ").removeprefix("right ").replace(" ", "_")
    return {NAMES.get(name, name)} | (set() if name.isascii() and name.isalnum() else {US_KEYS.get(scan_code, "")})


def _show(path: str, keys: Keys, mode: int) -> None:
    import pygame

    slots = np.memmap(path, SLOT, "r+", shape=SLOTS)
    ale = load_rom(sticky=0, mode=mode)  # as in other emulators; real keys bring their own jitter
    pygame.display.init()
    pygame.display.set_mode(SIZE, pygame.RESIZABLE)
    pygame.display.set_caption("wakka: Ms. Pac-Man in ALE")
    ways = Direction.UP, Direction.RIGHT, Direction.DOWN, Direction.LEFT
    chords, start = {way: keys.of(way) for way in ways}, keys_in(keys.start)
    actions = {frozenset(PARTS[stick]): ACTIONS[stick] for stick in Direction}
    picture = ale.getScreenRGB()
    source = pygame.image.frombuffer(picture.data, picture.shape[1::-1], "RGB")
    down, due, rested = set[str](), time.perf_counter(), 0
    for frame in count(1):
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type in (pygame.KEYDOWN, pygame.KEYUP):
                names = _names(pygame.key.name(event.key, use_compat=False), event.scancode)
                down = down | names if event.type == pygame.KEYDOWN else down - names
                if names & start and start <= down:
                    ale.reset_game()
        held = frozenset(way for way, chord in chords.items() if chord <= down)
        ale.act(actions.get(held, ACTIONS[Direction.NONE]))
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
