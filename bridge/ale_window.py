"""Our own emulator window: ALE at 60 frames a second, in a process of its own, steered by real keys."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count, product
from pathlib import Path
from typing import Any

import numpy as np

from ..game.direction import PARTS, Direction
from ..game.world import FRAME_RATE
from .ale import ACTIONS, load_rom
from .emulators import Launched, throwaway_folder, windowed
from .grabber import Area
from .keys import ALIASES, SPELT_OUT, Keys, keys_in

SIZES = ((640, 420), (320, 210), (160, 210))  # the first, unless there is no room for it
CLEARANCE = (12, 60)  # around the window, for its frame and title bar and those of its neighbour
CATCH_UP = 4  # frames; after a longer stall the game goes on from where it was
GAME_OVER_FRAMES = 150  # for which a finished game stays up, before the next starts by itself
SLOTS = 16

# The window shares its latest frames in a ring of slots. A frame's number is written last, so none is read half made.
SLOT = np.dtype([("frame", "i8"), ("time", "f8"), ("ram", "u1", 128), ("picture", "u1", (210, 160, 3))])

# By SDL's name for a key, where ours differs.
OUR_NAMES = ALIASES | {character: name for name, character in SPELT_OUT.items()} | {"gui": "system"}
US_KEYS = dict(enumerate("abcdefghijklmnopqrstuvwxyz1234567890", start=4))  # by SDL's scan code


class AleWindow:
    """The running window. Only measurements read its slots; play goes by the screen."""

    def __init__(self, launched: Launched, shared: Path) -> None:
        self.launched = launched
        self.slots = np.asarray(np.memmap(shared, SLOT, "r"))

    def newest(self) -> Any:
        """Return the latest frame's slot."""
        return self.slots[self.slots["frame"].argmax()]

    def close(self) -> None:
        del self.slots  # this unmaps the file, which until then Windows can't delete


def room_beside(taken: Area, monitors: Sequence[Area], sizes: Sequence[tuple[int, int]] = SIZES) -> Area | None:
    """Find a place next to `taken` for a window, of the first of these sizes for which a monitor has room."""
    across, down = CLEARANCE
    for (width, height), monitor in product(sizes, monitors):
        lefts = monitor.left + across, monitor.right - across - width  # the least and the most
        tops = monitor.top + down, monitor.bottom - across - height
        if lefts[0] > lefts[1] or tops[0] > tops[1]:
            continue
        to_the_sides = [(left, taken.top) for left in (taken.right + across, taken.left - across - width)]
        for left, top in (*to_the_sides, (taken.left, taken.bottom + down), (taken.left, taken.top - down - height)):
            left, top = min(max(left, lefts[0]), lefts[1]), min(max(top, tops[0]), tops[1])
            place = Area(left, top, left + width, top + height)
            is_beside = place.right + across <= taken.left or taken.right + across <= place.left
            if is_beside or place.bottom + down <= taken.top or taken.bottom + down <= place.top:
                return place
    return None


@contextmanager
def ale_window(keys: Keys, mode: int = 0, place: Area | None = None) -> Iterator[AleWindow]:
    """Run the window for the length of the block. Without a `place`, the desktop chooses one."""
    with throwaway_folder() as folder:
        shared = folder / "shared"
        shared.write_bytes(bytes(SLOTS * SLOT.itemsize))
        command = [sys.executable, "-m", __name__, str(shared), str(keys), str(mode), *map(str, place or ())]
        with windowed(command, folder) as launched, closing(AleWindow(launched, shared)) as window:
            yield window


def _key_names(sdl_name: str, scan_code: int) -> set[str]:
    """Return what a key may be called in --keys. One with no Latin letter also has its name on a US keyboard."""
    name = sdl_name.lower().removeprefix("left ").removeprefix("right ").replace(" ", "_")
    names = {OUR_NAMES.get(name, name)}
    if not (name.isascii() and name.isalnum()) and scan_code in US_KEYS:
        names.add(US_KEYS[scan_code])
    return names


def _run_window(shared: str, keys: Keys, mode: int, place: Area | None) -> None:
    """Be the window's process, with the joystick and the reset switch on the keyboard, until it is closed."""
    import pygame

    ale = load_rom(sticky=0, mode=mode)  # as in other emulators
    slots = np.memmap(shared, SLOT, "r+", shape=SLOTS)
    size = SIZES[0]
    if place:
        size = place.right - place.left, place.bottom - place.top
        os.environ["SDL_VIDEO_WINDOW_POS"] = f"{place.left},{place.top}"
        os.environ["SDL_WINDOWS_DPI_AWARENESS"] = "permonitor"  # so that it counts pixels as mss does
    pygame.display.init()
    pygame.display.set_mode(size, pygame.RESIZABLE)
    pygame.display.set_caption("wakka: Ms. Pac-Man in ALE")
    picture = ale.getScreenRGB()
    height, width, _ = picture.shape
    surface = pygame.image.frombuffer(picture.data, (width, height), "RGB")  # it shares the picture's memory
    actions = {frozenset(PARTS[stick]): ACTIONS[stick] for stick in Direction}
    start_chord = keys_in(keys.start)
    down: set[str] = set()
    frames_over = 0
    due = time.perf_counter()
    for frame in count(1):
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type in (pygame.KEYDOWN, pygame.KEYUP):
                names = _key_names(pygame.key.name(event.key, use_compat=False), event.scancode)
                down = down | names if event.type == pygame.KEYDOWN else down - names
                if (names & start_chord) and start_chord <= down:
                    ale.reset_game()
        ways = frozenset(way for way in Direction if way < Direction.NONE and keys.of(way) <= down)
        ale.act(actions.get(ways, ACTIONS[Direction.NONE]))
        frames_over = frames_over + 1 if ale.game_over() else 0
        if frames_over > GAME_OVER_FRAMES:
            ale.reset_game()
        ale.getScreenRGB(picture)

        slot = slots[frame % SLOTS]
        slot["time"] = time.perf_counter()
        slot["ram"] = ale.getRAM()
        slot["picture"] = picture
        slot["frame"] = frame

        window = pygame.display.get_surface()
        assert window
        pygame.transform.scale(surface.convert(window), window.size, window)
        pygame.display.flip()
        due = max(due + 1 / FRAME_RATE, time.perf_counter() - CATCH_UP / FRAME_RATE)
        time.sleep(max(due - time.perf_counter(), 0))


if __name__ == "__main__":
    _, shared_path, key_text, mode_text, *sides = sys.argv
    _run_window(shared_path, Keys.parse(key_text), int(mode_text), Area(*map(int, sides)) if sides else None)
