"""The strip at the foot of the window: what the colours mean, and the keys."""

from functools import lru_cache

import numpy as np

from .controls import KeyRow
from .heat_map import BEST, WORST
from .picture import GHOST_COLOURS
from .scene import Image
from .text import BACKGROUND, GREY, WHITE, YELLOW, write

# In pixels
ROW = 20
MARGIN = 8
GAP = 14
SWATCH = 12

MEANINGS = (
    (BEST, "best for her"),
    (WORST, "worst"),
    (WHITE, "her plan and her move"),
    (GHOST_COLOURS[0], "a ghost's expected route"),
)
KEYS = (
    (("P", "pause"), ("N", "next frame"), ("-", "slower"), ("+", "faster"), ("Space", "hurry"), ("Esc", "quit")),
    (("C", "one cause"), ("O", "overlays"), ("F", "full screen"), ("M", "sound"), ("H", "this legend")),
)


@lru_cache(4)
def legend(width: int, status: str, game_keys: KeyRow) -> Image:
    strip = np.full((4 * ROW + MARGIN, width, 3), BACKGROUND, np.uint8)
    top = MARGIN // 2
    x = MARGIN
    for colour, meaning in MEANINGS:
        strip[MARGIN : MARGIN + SWATCH, x : x + SWATCH] = colour
        x = write(strip, meaning, x + SWATCH + 5, top, GREY) + GAP
    for row, keys in enumerate((game_keys, *KEYS), 1):
        x = MARGIN
        for key, meaning in keys:
            x = write(strip, f"{key}  ", x, top + row * ROW, YELLOW)
            x = write(strip, meaning, x, top + row * ROW, GREY) + GAP
    write(strip, status, width - MARGIN, top + 3 * ROW, WHITE, align=1)
    return strip
