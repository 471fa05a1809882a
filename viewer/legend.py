"""The strip below the window's picture: what the colours mean, and the keys."""

from functools import lru_cache

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from .picture import ATTRACTS, GHOST_COLOURS, REPELS, WHITE
from .scene import Image

LINE, MARGIN, GAP = 20, 8, 14  # pixels
BACKGROUND, GREY, YELLOW = (16, 16, 24), (175, 175, 190), (255, 225, 80)
MEANINGS = (
    (ATTRACTS, "attracts her"),
    (REPELS, "repels her"),
    (WHITE, "her plan and joystick"),
    (GHOST_COLOURS[0], "a ghost's expected route"),
)
KEYS = (
    (("P", "pause"), ("N", "next frame"), ("-", "slower"), ("+", "faster"), ("Space", "hurry"), ("Esc", "quit")),
    (("F", "full screen"), ("O", "overlays"), ("M", "sound"), ("H", "this legend")),
)
STEERING = ("Arrows or WASD", "steer")


@lru_cache(4)
def legend(width: int, status: str, steering: bool) -> Image:
    strip = Pillow.new("RGB", (width, 3 * LINE + MARGIN), BACKGROUND)
    pen, font = ImageDraw.Draw(strip), ImageFont.load_default(14)

    def write(x: float, line: int, text: str, colour: tuple[int, ...]) -> float:
        pen.text((x, MARGIN // 2 + line * LINE), text, colour, font)
        return x + font.getlength(text)

    x = MARGIN
    for colour, meaning in () if steering else MEANINGS:
        pen.rectangle((x, MARGIN, x + 11, MARGIN + 11), colour)
        x = write(x + 17, 0, meaning, GREY) + GAP
    for line, keys in enumerate(([STEERING] if steering else [], *KEYS)):
        x = MARGIN
        for key, meaning in keys:
            x = write(write(x, line, f"{key}  ", YELLOW), line, meaning, GREY) + GAP
    write(width - MARGIN - font.getlength(status), 2, status, WHITE)
    return np.asarray(strip)
